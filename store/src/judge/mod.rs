//! Drawing findings and changes from a run that has ended.

mod changes;
mod hosts;
mod ledger;
mod resources;

use jhound_analyzer::VERSION;
use jhound_model::{Cause, Verdict};
use jiff::Timestamp;
use serde::Deserialize;

use self::ledger::Ledger;
pub use self::ledger::{Category, State};
use crate::{
    DocumentId, ResourceKey, Result, RunId,
    db::{Session, params},
};

/// Runs in a row for which a verdict must be `unknown`, or a host down, before that is an error.
const RUNS_BEFORE_ERROR: u64 = 3;
/// Resources whose findings are in memory at once.
const PAGE: usize = 2000;

/// The run that is being judged.
#[derive(Debug, Deserialize)]
struct Judged {
    run_id: RunId,
    portal: String,
    finished_at: Timestamp,
    is_complete: bool,
    narrowed: bool,
    publishers: Option<String>,
    sees_private: bool,
}

/// One row of `checks`, with what earlier runs made of its resource.
#[derive(Debug, Deserialize)]
struct Check {
    resource_key: ResourceKey,
    member: Option<String>,
    cause: Option<Cause>,
    detail: Option<String>,
    document_id: Option<DocumentId>,
    host: Option<String>,
    publisher: Option<String>,
    private: bool,
    /// Its label does not say JSON, and it has never been JSON.
    only_guessed: bool,
    known: bool,
    unknown_runs: u64,
    /// Its bytes are those that an older analyzer judged.
    is_reread: bool,
}

impl Check {
    fn verdict(&self) -> Verdict {
        self.cause.map_or(Verdict::Ok, Cause::verdict)
    }

    /// Nothing was had of the resource, not even the list of an archive's members.
    fn is_total_failure(checks: &[Self]) -> bool {
        matches!(checks, [only] if only.cause.is_some() && only.member.is_none())
    }
}

/// Brings the portal's findings up to date with a run that was just closed, and stores the run's changes.
pub(crate) async fn judge(tx: &mut Session, run: RunId) -> Result<()> {
    let sql = "UPDATE run_rows SET judged = TRUE WHERE run_id = $1
               RETURNING run_id, portal, finished_at, status = 'complete' AS is_complete, narrowed, publishers,
                   sees_private";
    let run: Judged = tx.one(sql, &params![run]).await?;
    let sql = "SELECT c.resource_key, c.member, c.cause, c.detail, c.document_id, e.host, e.publisher, e.private,
                   e.guessed AND s.last_ok IS NULL AND NOT EXISTS (SELECT 1 FROM baseline_rows b
                       WHERE b.resource_key = c.resource_key AND b.document_id IS NOT NULL) AS only_guessed,
                   s.known, s.unknown_runs,
                   coalesce(c.download_bytes IS NOT NULL AND s.judged_by < $2 AND s.judged_hash = v.hash, FALSE)
                       AS is_reread
               FROM check_rows c
               JOIN entry_rows e ON e.entry_key = c.entry_key
               JOIN state_rows s ON s.resource_key = c.resource_key
               LEFT JOIN validator_rows v ON v.resource_key = c.resource_key
               WHERE c.run_id = $1 ORDER BY c.resource_key, c.part";
    let checks: Vec<Check> = tx.all(sql, &params![run.run_id, VERSION]).await?;
    let sql = "UPDATE state_rows SET judged_hash = v.hash, judged_by = $2 FROM validator_rows v
               WHERE state_rows.run_id = $1 AND v.resource_key = state_rows.resource_key
                   AND v.hash <> coalesce(state_rows.judged_hash, '')";
    tx.execute(sql, &params![run.run_id, VERSION]).await?;
    let by_resource: Vec<&[Check]> = checks.chunk_by(|a, b| a.resource_key == b.resource_key).collect();

    let mut ledger = Ledger::open(tx, &run).await?;
    let down = hosts::judge(tx, &mut ledger, &run, &checks).await?;
    let earlier = changes::Earlier::of(tx, &run).await?;
    for page in by_resource.chunks(PAGE) {
        let drawn = changes::draw(tx, &run, earlier, page).await?;
        resources::judge(tx, &mut ledger, &down, page, &drawn).await?;
        ledger.save(tx).await?;
    }
    if run.is_complete && (!run.narrowed || run.publishers.is_some()) {
        let removed = changes::remove_unseen(tx, &run).await?;
        ledger.fix_all_of(tx, &removed).await?;
    }
    ledger.close(tx).await
}

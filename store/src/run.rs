//! Beginning, resuming and closing a run.

use jhound_audit::{Policy, news::audience};
use jhound_model::{Listener, RunId, RunKind, RunStatus, fingerprint};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::{
    Problem, Result, Store,
    db::{Param, Session, params, to_json},
    lock::PortalLock,
    news,
};

/// An interrupted run is resumed for this long after its last outcome.
pub(crate) const RESUME_WITHIN: SignedDuration = SignedDuration::from_hours(24);

/// What is asked of a run.
#[derive(Debug, Clone, Default)]
pub struct NewRun {
    /// The portal's address, or a name for local files. It must hold no secret.
    pub portal: String,
    /// What it reads.
    pub kind: RunKind,
    /// The options, for workers. A run is resumed only with equal settings. They must hold no secret.
    pub settings: String,
    /// Only a part of the portal is asked for, so what lies outside it is not gone.
    pub narrowed: bool,
    /// Names the publishers, if that part is everything of theirs.
    pub publishers: Option<String>,
    /// It has a token. Without one, a private dataset that is not seen is not gone.
    pub sees_private: bool,
    /// Who waits for its news.
    pub listener: Listener,
    /// Which part is asked for, if it is narrowed, in any form that stays the same from run to run.
    pub selection: String,
    /// The [`reading_of`](crate::reading_of) its options.
    pub reading: String,
    /// An audit's own rules, which replace those that the portal had. `None` leaves them as they are.
    pub policy: Option<Policy>,
    /// The kind of catalogue that it lists.
    pub platform: Option<String>,
    /// Begin anew even if a run could be resumed.
    pub restart: bool,
}

/// A run that this process leads. Nobody else can crawl its portal until it is finished or dropped.
///
/// Dropping it leaves the run to be resumed.
#[derive(Debug)]
pub struct Run {
    /// Its number.
    pub id: RunId,
    /// Its portal.
    pub portal: String,
    /// It was begun earlier, and interrupted.
    pub resumed: bool,
    /// Its listing was whole before the interruption, and need not be made again.
    pub listed: bool,
    _lock: PortalLock,
}

#[derive(Deserialize)]
struct Interrupted {
    run_id: RunId,
    settings: String,
    narrowed: bool,
    sees_private: bool,
    listed_whole: Option<bool>,
    active_at: Timestamp,
}

impl Interrupted {
    fn suits(&self, wanted: &NewRun, now: Timestamp) -> bool {
        !wanted.restart
            && (&self.settings, self.narrowed, self.sees_private)
                == (&wanted.settings, wanted.narrowed, wanted.sees_private)
            && now.duration_since(self.active_at) <= RESUME_WITHIN
    }
}

impl Store {
    /// Resumes the portal's interrupted run, or else closes it as incomplete and begins a new one.
    pub async fn begin_run(&self, wanted: &NewRun) -> Result<Run> {
        let lock = self.lock(&wanted.portal).await?;
        let (mut tx, now) = (self.transaction().await?, Timestamp::now());
        if let Some(policy) = &wanted.policy {
            let replace = "ON CONFLICT (portal) DO UPDATE SET policy = excluded.policy";
            tx.insert("policy_rows (portal, policy)", &[params![&wanted.portal, to_json(policy)]], replace).await?;
        }
        let interrupted: Option<Interrupted> = tx
            .first(
                "SELECT run_id, settings, narrowed, sees_private, listed_whole,
                     coalesce((SELECT max(checked_at) FROM check_rows c WHERE c.run_id = r.run_id), started_at) AS active_at
                 FROM run_rows r WHERE portal = $1 AND status = 'running'",
                &params![&wanted.portal],
            )
            .await?;
        let portal = wanted.portal.clone();
        if let Some(old) = interrupted {
            if old.suits(wanted, now) {
                let listed = old.listed_whole == Some(true);
                set_audience(&mut tx, old.run_id, wanted).await?;
                tx.commit().await?;
                return Ok(Run { id: old.run_id, portal, resumed: true, listed, _lock: lock });
            }
            close(&mut tx, old.run_id, RunStatus::Incomplete, old.active_at).await?;
            let note = "UPDATE run_rows SET note = 'interrupted, and not resumed' WHERE run_id = $1";
            tx.execute(note, &params![old.run_id]).await?;
        }
        let NewRun { kind, settings, narrowed, publishers, sees_private, .. } = wanted;
        let id = tx
            .one(
                "INSERT INTO run_rows (portal, kind, status, started_at, settings, narrowed, publishers, sees_private,
                     platform)
                 VALUES ($1, $2, 'running', $3, $4, $5, $6, $7, $8) RETURNING run_id",
                &params![
                    &portal,
                    Param::name(kind),
                    now,
                    settings,
                    *narrowed,
                    publishers,
                    *sees_private,
                    &wanted.platform
                ],
            )
            .await?;
        set_audience(&mut tx, id, wanted).await?;
        tx.commit().await?;
        Ok(Run { id, portal, resumed: false, listed: false, _lock: lock })
    }

    /// The portal of an earlier crawl that an address names, or lies in. The innermost, if there are several.
    pub async fn known_portal(&self, address: &str) -> Result<Option<String>> {
        let portals: Vec<String> = self.all("SELECT DISTINCT portal FROM run_rows WHERE kind = 'crawl'", &[]).await?;
        let holds_address = |portal: &String| {
            let rest = address.strip_prefix(portal.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
        };
        Ok(portals.into_iter().filter(holds_address).max_by_key(String::len))
    }

    /// The portal and the settings of a run, for a worker. None once the run has ended.
    pub async fn running_settings(&self, run: RunId) -> Result<Option<(String, String)>> {
        self.first("SELECT portal, settings FROM run_rows WHERE run_id = $1 AND status = 'running'", &params![run])
            .await
    }
}

/// Whoever finishes a run is told of it, even if another command began it.
async fn set_audience(tx: &mut Session, run: RunId, wanted: &NewRun) -> Result<()> {
    let NewRun { portal, listener, reading, .. } = wanted;
    let selection = if wanted.narrowed { fingerprint(&(&wanted.selection, &wanted.publishers)) } else { String::new() };
    let audience = news::audience_key(tx, portal, run, &audience(portal, *listener, &selection, reading)).await?;
    let sql = "UPDATE run_rows SET listener = $2, selection = $3, reading = $4, audience_key = $5 WHERE run_id = $1";
    tx.execute(sql, &params![run, Param::name(listener), selection, reading, audience]).await
}

/// Ends a run, keeps its counts and drops its list of work.
pub(crate) async fn close(tx: &mut Session, run: RunId, status: RunStatus, at: Timestamp) -> Result<()> {
    // Deleting first waits for any worker that is still storing an outcome, so that the counts include it.
    let listed: u64 = tx.one("SELECT count(*) FROM listed_rows WHERE run_id = $1", &params![run]).await?;
    tx.execute("DELETE FROM listed_rows WHERE run_id = $1", &params![run]).await?;
    let closed: Option<RunId> = tx
        .first(
            "UPDATE run_rows SET status = $2, finished_at = $3, listed = $4, (ok, broken, unknown, bytes) = (
                 SELECT count(*) FILTER (WHERE verdict = 'ok'), count(*) FILTER (WHERE verdict = 'broken'),
                     count(*) FILTER (WHERE verdict = 'unknown'),
                     coalesce(sum(download_bytes) FILTER (WHERE part = 0), 0)
                 FROM check_rows WHERE run_id = $1)
             WHERE run_id = $1 AND status = 'running' RETURNING run_id",
            &params![run, Param::name(status), at, listed],
        )
        .await?;
    closed.map(drop).ok_or_else(|| tx.error(Problem::RunEnded(run)))
}

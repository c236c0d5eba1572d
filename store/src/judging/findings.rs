//! Loading findings, and saving their fates in bulk.

use jhound_audit::{Fate, Finding, Sighting, State, Unseen};
use jhound_model::{FindingId, RunRecord};
use jiff::Timestamp;

use crate::{
    Result,
    db::{Param, Session, params},
    waivers,
};

const COLUMNS: &str = "portal, resource_key, member, host, publisher, private, category, rule, severity, path, detail, \
     fix, count, runs_down, state, changed_in, first_seen, opened_at, last_seen, fixed_at, times_opened";

/// The first sight and the waiver stay as they are.
const UPDATE: &str = "ON CONFLICT (finding_id) DO UPDATE SET
    member = excluded.member, publisher = excluded.publisher, private = excluded.private, rule = excluded.rule,
    severity = excluded.severity, detail = excluded.detail, fix = excluded.fix, count = excluded.count,
    runs_down = excluded.runs_down, last_seen = excluded.last_seen, fixed_at = NULL, state = excluded.state,
    times_opened = finding_rows.times_opened + excluded.times_opened,
    opened_at = CASE WHEN excluded.times_opened > 0 THEN excluded.opened_at ELSE finding_rows.opened_at END,
    changed_in = CASE WHEN excluded.state = 'new' THEN excluded.changed_in ELSE finding_rows.changed_in END";

/// The stored findings that meet a condition, fixed ones too.
pub(super) async fn load(tx: &mut Session, condition: &str, params: &[Param<'_>]) -> Result<Vec<Finding>> {
    let sql = format!(
        "SELECT finding_id, state, resource_key, member, host, publisher, private, category, rule, severity, path,
             detail, fix, count, runs_down
         FROM finding_rows WHERE {condition} ORDER BY finding_id"
    );
    tx.all(&sql, params).await
}

pub(super) async fn of_hosts(tx: &mut Session, portal: &str) -> Result<Vec<Finding>> {
    load(tx, "resource_key IS NULL AND portal = $1", &params![portal]).await
}

pub(super) async fn unfixed_of(tx: &mut Session, resources: &[Unseen]) -> Result<Vec<FindingId>> {
    let sql = "SELECT finding_id FROM finding_rows WHERE resource_key IN (EACH $1) AND state <> 'fixed'";
    tx.all(sql, &[Param::ints(resources.iter().map(|unseen| unseen.key))]).await
}

/// Makes what was new before this run open. Only the run before it can have left any new.
pub(super) async fn age(tx: &mut Session, run: &RunRecord) -> Result<()> {
    let sql = "UPDATE finding_rows SET state = 'open' WHERE state = 'new' AND changed_in =
                   (SELECT max(run_id) FROM run_rows WHERE portal = $1 AND judged AND run_id < $2)";
    tx.execute(sql, &params![&run.portal, run.run_id]).await
}

pub(super) async fn save(tx: &mut Session, run: &RunRecord, now: Timestamp, fates: Vec<Fate>) -> Result<()> {
    let mut found = Vec::new();
    let mut updated = Vec::new();
    let mut unchanged = Vec::new();
    let mut fixed = Vec::new();
    let mut made_private = Vec::new();
    let mut update = |id: FindingId, sighting, state, openings| {
        let mut row = row(run, now, sighting, state, openings);
        row.push(id.into());
        updated.push(row);
    };
    for fate in fates {
        match fate {
            Fate::Found(sighting) => found.push(row(run, now, sighting, State::New, 1)),
            Fate::Updated(id, sighting) => update(id, sighting, State::Open, 0),
            Fate::Worsened(id, sighting) => update(id, sighting, State::New, 0),
            Fate::Reopened(id, sighting) => update(id, sighting, State::New, 1),
            Fate::Unchanged(id) => unchanged.push(id),
            Fate::Fixed(id) => fixed.push(id),
            Fate::MadePrivate(id) => made_private.push(id),
        }
    }
    let set = |columns: &str| format!("UPDATE finding_rows SET {columns} WHERE finding_id IN (EACH $1)");
    tx.execute(&set("private = TRUE"), &[Param::ints(made_private)]).await?;
    tx.execute(&set("last_seen = $2"), &params![Param::ints(unchanged), now]).await?;
    let fix = set("state = 'fixed', fixed_at = $2, changed_in = $3");
    tx.execute(&fix, &params![Param::ints(fixed), now, run.run_id]).await?;
    tx.insert(&format!("finding_rows ({COLUMNS}, finding_id)"), &updated, UPDATE).await?;
    tx.insert(&format!("finding_rows ({COLUMNS})"), &found, "").await
}

/// Ends the waivers whose time is up, and notes an event for each finding that the run made new or fixed.
pub(super) async fn close(tx: &mut Session, run: &RunRecord, now: Timestamp) -> Result<()> {
    let sql = "SELECT finding_id FROM finding_rows WHERE portal = $1 AND waived_until < $2";
    let expired = tx.all(sql, &params![&run.portal, now]).await?;
    waivers::end(tx, run.run_id, expired).await?;
    // The finding of a breaking change closes silently.
    let events = "INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at)
                  SELECT changed_in, finding_id, state, severity, $2 FROM finding_rows
                  WHERE changed_in = $1 AND NOT (state = 'fixed' AND category = 'change') ON CONFLICT DO NOTHING";
    tx.execute(events, &params![run.run_id, now]).await
}

fn row(run: &RunRecord, now: Timestamp, seen: Sighting, state: State, openings: u64) -> Vec<Param<'static>> {
    Vec::from(params![
        run.portal.clone(),
        seen.resource_key,
        seen.member,
        seen.host,
        seen.publisher,
        seen.visibility,
        Param::name(seen.category),
        seen.rule,
        Param::name(seen.severity),
        seen.path,
        seen.detail,
        seen.fix,
        seen.count,
        seen.runs_down,
        Param::name(state),
        run.run_id,
        now,
        now,
        now,
        None::<Timestamp>,
        openings,
    ])
}

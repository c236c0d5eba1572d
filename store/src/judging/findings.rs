//! Loading findings, and saving their fates in bulk.

use std::collections::{BTreeMap, HashSet};

use jhound_audit::{Category, Context, Fate, Finding, Resolution, Sighting, news::renews};
use jhound_model::{FindingId, ResourceKey};

use crate::{
    Result,
    db::{Param, Session, params},
    news, waivers,
};

const SIGHTING: &str = "resource_key, member, host, publisher, private, category, rule, severity, path, detail, fix, \
     count, runs_down, old_document, old_datasets, extent, dataset, basis";
const LIFE: &str = "portal, state, changed_in, first_seen, opened_at, last_seen, times_opened, revision";

/// The first sight and the waiver stay as they are. The last two columns of a row are added to what is stored.
const UPDATE: &str = "ON CONFLICT (finding_id) DO UPDATE SET
    member = excluded.member, publisher = excluded.publisher, private = excluded.private, rule = excluded.rule,
    severity = excluded.severity, detail = excluded.detail, fix = excluded.fix, count = excluded.count,
    runs_down = excluded.runs_down, old_document = excluded.old_document, old_datasets = excluded.old_datasets,
    basis = excluded.basis, last_seen = excluded.last_seen, fixed_at = NULL, resolution = NULL, lingers = FALSE,
    times_opened = finding_rows.times_opened + excluded.times_opened,
    revision = finding_rows.revision + excluded.revision,
    opened_at = CASE WHEN excluded.times_opened > 0 THEN excluded.opened_at ELSE finding_rows.opened_at END,
    state = CASE WHEN excluded.revision > 0 THEN 'new' ELSE finding_rows.state END,
    changed_in = CASE WHEN excluded.revision > 0 THEN excluded.changed_in ELSE finding_rows.changed_in END";

/// The findings of some resources, ended ones too.
pub(super) async fn of_resources(tx: &mut Session, keys: impl Iterator<Item = ResourceKey>) -> Result<Vec<Finding>> {
    load(tx, "resource_key IN (EACH $1)", &[Param::ints(keys)]).await
}

/// A portal's findings of one category, ended ones too.
pub(super) async fn of_category(tx: &mut Session, portal: &str, category: Category) -> Result<Vec<Finding>> {
    load(tx, "portal = $1 AND category = $2", &params![portal, Param::name(category)]).await
}

async fn load(tx: &mut Session, condition: &str, params: &[Param<'_>]) -> Result<Vec<Finding>> {
    let columns = format!("finding_id, resolution, lingers, opened_at, {SIGHTING}");
    tx.all(&format!("SELECT {columns} FROM finding_rows WHERE {condition} ORDER BY finding_id"), params).await
}

/// What a sighting adds to the life of its finding.
#[derive(Clone, Copy)]
struct Step {
    openings: u64,
    revisions: u64,
}

const OPENING: Step = Step { openings: 1, revisions: 1 };

pub(super) async fn save(tx: &mut Session, context: &Context, fates: Vec<Fate>) -> Result<()> {
    let mut found = Vec::new();
    let mut updated = Vec::new();
    let mut unchanged = Vec::new();
    let mut ended: BTreeMap<Resolution, Vec<_>> = BTreeMap::new();
    let mut cleared = Vec::new();
    let mut made_private = Vec::new();
    let mut update = |id: FindingId, sighting, step| {
        let mut row = row(context, sighting, step);
        row.push(id.into());
        updated.push(row);
    };
    for fate in fates {
        match fate {
            Fate::Found(sighting) => found.push(row(context, sighting, OPENING)),
            Fate::Reopened(id, sighting) => update(id, sighting, OPENING),
            Fate::Worsened(id, sighting) => update(id, sighting, Step { openings: 0, revisions: 1 }),
            Fate::Updated(id, sighting) => update(id, sighting, Step { openings: 0, revisions: 0 }),
            Fate::Unchanged(id) => unchanged.push(id),
            Fate::Ended(id, resolution) => ended.entry(resolution).or_default().push(id),
            Fate::Cleared(id) => cleared.push(id),
            Fate::MadePrivate(id) => made_private.push(id),
        }
    }
    set(tx, made_private, "private = TRUE", &[]).await?;
    set(tx, cleared, "lingers = FALSE", &[]).await?;
    set(tx, unchanged, "last_seen = $2", &params![context.now]).await?;
    for (resolution, ids) in ended {
        let end = "state = 'fixed', resolution = $2, fixed_at = $3, changed_in = $4, revision = revision + 1";
        set(tx, ids, end, &params![Param::name(resolution), context.now, context.run.run_id]).await?;
    }
    tx.insert(&format!("finding_rows ({SIGHTING}, {LIFE}, finding_id)"), &updated, UPDATE).await?;
    tx.insert(&format!("finding_rows ({SIGHTING}, {LIFE})"), &found, "").await
}

/// Ends the waivers whose time is up, notes the run's events, and settles which findings are `new` after it.
pub(super) async fn close(tx: &mut Session, Context { run, now, .. }: &Context) -> Result<()> {
    let sql = "SELECT finding_id FROM finding_rows WHERE portal = $1 AND waived_until < $2";
    let expired = tx.all(sql, &params![&run.portal, *now]).await?;
    waivers::end(tx, run.run_id, expired).await?;
    let accepted_since = "UPDATE finding_rows SET changed_in = $2 WHERE changed_in = 0 AND portal = $1";
    tx.execute(accepted_since, &params![&run.portal, run.run_id]).await?;
    let events = "INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at, resolution)
                  SELECT changed_in, finding_id, state, severity, coalesce(fixed_at, $2), resolution FROM finding_rows
                  WHERE changed_in = $1 ON CONFLICT DO NOTHING";
    tx.execute(events, &params![run.run_id, *now]).await?;

    let news = news::of_run(tx, run).await?.findings;
    let open_news: HashSet<_> = news.iter().filter(|it| it.resolution.is_none()).map(|it| it.finding_id).collect();
    let sql = "SELECT finding_id FROM finding_rows WHERE portal = $1 AND state = 'new' AND changed_in <> $2";
    let mut no_longer_new: Vec<FindingId> = tx.all(sql, &params![&run.portal, run.run_id]).await?;
    no_longer_new.retain(|id| !open_news.contains(id));
    set(tx, no_longer_new, "state = 'open'", &[]).await?;
    let found_earlier = news.iter().filter(|it| it.resolution.is_none() && it.changed_in != Some(run.run_id));
    let renewed = found_earlier.filter(|_| renews(run)).map(|it| it.finding_id);
    set(tx, renewed.collect(), "state = 'new'", &[]).await
}

/// Sets some columns of some findings. The parameters start at `$2`.
async fn set(tx: &mut Session, findings: Vec<FindingId>, columns: &str, params: &[Param<'_>]) -> Result<()> {
    if findings.is_empty() {
        return Ok(());
    }
    let sql = format!("UPDATE finding_rows SET {columns} WHERE finding_id IN (EACH $1)");
    tx.execute(&sql, &[&[Param::ints(findings)], params].concat()).await
}

fn row(Context { run, now, .. }: &Context, seen: Sighting, step: Step) -> Vec<Param<'static>> {
    Vec::from(params![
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
        seen.old_document,
        seen.old_datasets,
        seen.extent,
        seen.dataset,
        seen.basis,
        run.portal.clone(),
        "new",
        run.run_id,
        *now,
        *now,
        *now,
        step.openings,
        step.revisions,
    ])
}

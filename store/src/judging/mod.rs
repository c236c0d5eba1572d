//! Loads what the audit needs to judge a run that has ended, and saves its judgements.

mod datasets;
mod findings;
mod load;
mod save;
mod successions;
mod trends;

use jhound_audit::{
    Category, Context, Fate, Finding, Resolution, Seen, judge, judge_hosts, judge_portal, stale::judge_dataset,
};
use jhound_model::RunId;
use jiff::Timestamp;

use crate::{
    Result, catalogues,
    db::{Session, params},
    evidence,
    history::RUNS,
};

/// Resources whose findings are in memory at once.
const PAGE: usize = 2000;

/// Brings the portal's findings up to date with a run that was closed at `now`, and stores the run's changes.
pub(crate) async fn judge_run(tx: &mut Session, run: RunId, now: Timestamp) -> Result<()> {
    let context = begin(tx, run, now).await?;
    let seen = load::seen(tx, run).await?;
    let spent = "DELETE FROM violation_rows WHERE run_id NOT IN (SELECT run_id FROM run_rows WHERE status = 'running')";
    tx.execute(spent, &[]).await?;

    let of_portal = findings::of_category(tx, &context.run.portal, Category::Portal).await?;
    findings::save(tx, &context, judge_portal(&of_portal, &context)).await?;
    judge_resources(tx, &context, &seen).await?;
    if context.may_remove() {
        remove_what_is_gone(tx, &context).await?;
    }
    if context.run.is_standard && !seen.is_empty() {
        let datasets = datasets::load(tx, &context.run).await?;
        findings::save(tx, &context, datasets.iter().flat_map(|dataset| judge_dataset(dataset, &context)).collect())
            .await?;
    }
    findings::close(tx, &context).await
}

/// Saves what `judge` makes of the findings of the operator's own checks, as a part of a run that has been judged.
pub(crate) async fn judge_own_checks(
    tx: &mut Session,
    run: RunId,
    judge: impl FnOnce(&[Finding], &Context) -> Vec<Fate>,
) -> Result<()> {
    let context = begin(tx, run, Timestamp::now()).await?;
    let mut known = findings::of_category(tx, &context.run.portal, Category::Check).await?;
    known.retain(|finding| finding.last.basis.is_some());
    findings::save(tx, &context, judge(&known, &context)).await?;
    findings::close(tx, &context).await
}

async fn begin(tx: &mut Session, run: RunId, now: Timestamp) -> Result<Context> {
    let sql = format!(
        "{RUNS} WHERE portal = (SELECT portal FROM run_rows WHERE run_id = $1) AND run_id < $1 ORDER BY run_id"
    );
    let earlier = tx.all(&sql, &params![run]).await?;
    let record = tx.one(&format!("{RUNS} WHERE run_id = $1"), &params![run]).await?;
    let mut context = Context::new(record, catalogues::listing(tx, run).await?, &earlier, now);
    let sql = "SELECT policy FROM policy_rows WHERE portal = $1";
    if let Some(policy) = tx.first::<String>(sql, &params![&context.run.portal]).await? {
        context.policy = tx.parse(&policy)?;
    }
    let sql = "UPDATE run_rows SET judged = TRUE, is_standard = $2 WHERE run_id = $1";
    tx.execute(sql, &params![run, context.run.is_standard]).await?;
    Ok(context)
}

async fn judge_resources(tx: &mut Session, context: &Context, seen: &[Seen]) -> Result<()> {
    let run = context.run.run_id;
    let of_hosts = findings::of_category(tx, &context.run.portal, Category::Host).await?;
    let (fates, down) = judge_hosts(&of_hosts, seen, context);
    findings::save(tx, context, fates).await?;
    let successions = successions::find(tx, context).await?;
    for page in seen.chunks(PAGE) {
        let mut before = load::before(tx, page).await?;
        successions::inherit(tx, &successions, page, &mut before).await?;
        trends::load(tx, &successions, page, &mut before).await?;
        let pairs = before.iter().zip(page).flat_map(|(before, seen)| before.pairs(seen)).collect();
        let mut evidence = evidence::of_pairs(tx, pairs).await?;
        evidence.findings = evidence::findings_in(tx, page).await?;
        let judgements: Vec<_> =
            before.iter().zip(page).map(|(before, seen)| judge(before, seen, &evidence, &down, context)).collect();
        save::resources(tx, run, page, &before, &judgements).await?;
        trends::save(tx, page, &judgements).await?;
        findings::save(tx, context, judgements.into_iter().flat_map(|judgement| judgement.fates).collect()).await?;
    }
    save::judged_bytes(tx, run).await
}

async fn remove_what_is_gone(tx: &mut Session, context: &Context) -> Result<()> {
    let mut gone = load::unseen(tx, &context.run).await?;
    gone.retain(|unseen| context.is_gone(unseen));
    save::removals(tx, context.run.run_id, &gone).await?;
    let left = findings::of_resources(tx, gone.iter().map(|unseen| unseen.key)).await?;
    findings::save(tx, context, left.iter().filter_map(|known| known.end(Resolution::Withdrawn)).collect()).await?;
    match context.listing.datasets {
        Some(datasets) => catalogues::save_size(tx, &context.run, datasets).await,
        None => Ok(()),
    }
}

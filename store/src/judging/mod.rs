//! Loads what the audit needs to judge a run that has ended, and saves its judgements.

mod findings;
mod load;
mod save;

use jhound_audit::{Context, Fate, judge, judge_hosts};
use jhound_model::RunId;
use jiff::Timestamp;

use crate::{
    Result,
    db::{Session, params},
    evidence,
    history::RUNS,
};

/// Resources whose findings are in memory at once.
const PAGE: usize = 2000;

/// Brings the portal's findings up to date with a run that was closed at `now`, and stores the run's changes.
pub(crate) async fn judge_run(tx: &mut Session, run: RunId, now: Timestamp) -> Result<()> {
    tx.execute("UPDATE run_rows SET judged = TRUE WHERE run_id = $1", &params![run]).await?;
    let sql = format!("{RUNS} WHERE portal = (SELECT portal FROM run_rows WHERE run_id = $1) AND run_id < $1");
    let earlier = tx.all(&sql, &params![run]).await?;
    let context = Context::new(tx.one(&format!("{RUNS} WHERE run_id = $1"), &params![run]).await?, &earlier);
    let record = &context.run;
    let seen = load::seen(tx, run).await?;
    findings::age(tx, record).await?;

    let (fates, down) = judge_hosts(&findings::of_hosts(tx, &record.portal).await?, &seen, &context);
    findings::save(tx, record, now, fates).await?;

    for page in seen.chunks(PAGE) {
        let before = load::before(tx, page).await?;
        let pairs = before.iter().zip(page).flat_map(|(before, seen)| before.baseline.pairs(seen)).collect();
        let mut evidence = evidence::of_pairs(tx, pairs).await?;
        evidence.findings = evidence::findings_in(tx, page).await?;
        let judgements: Vec<_> =
            before.iter().zip(page).map(|(before, seen)| judge(before, seen, &evidence, &down, &context)).collect();
        save::resources(tx, run, page, &before, &judgements).await?;
        findings::save(tx, record, now, judgements.into_iter().flat_map(|judgement| judgement.fates).collect()).await?;
    }
    save::judged_bytes(tx, run).await?;

    if context.may_remove() {
        let mut gone = load::unseen(tx, record).await?;
        gone.retain(|unseen| context.is_gone(unseen));
        save::removals(tx, run, &gone).await?;
        let left = findings::unfixed_of(tx, &gone).await?;
        findings::save(tx, record, now, left.into_iter().map(Fate::Fixed).collect()).await?;
    }
    findings::close(tx, record, now).await
}

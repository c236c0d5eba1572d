//! What a run that has just ended comes to.

use jhound_analyzer::Type;
use jhound_audit::{
    Category, ResourceChange,
    figures::{Column, Condition, STRING_ABUSES},
    news::Untold,
    report::{BySeverity, Headed, ListedFinding, MOST_LISTED, Summary},
};
use jhound_model::{FindingId, RunId, RunRecord};
use strum::VariantArray;

use crate::{
    Result, Store,
    db::{Param, Session, params},
    news::{self, News},
    sql::count_where,
};

/// The changes, as `c`, that are news to the audience of run `$1` of portal `$2`, which was last told of run `$3`.
/// A narrowed run, as `$4` says, tells of no other resources than its own.
const UNTOLD_CHANGES: &str =
    "c.run_id IN (SELECT run_id FROM run_rows WHERE portal = $2 AND run_id > $3 AND run_id <= $1)
    AND (NOT $4 OR c.run_id = $1
        OR EXISTS (SELECT 1 FROM check_rows own WHERE own.run_id = $1 AND own.resource_key = c.resource_key))";

/// A row for each rule that stands against each resource, host or extent of portal `$1`.
const STANDING_TASKS: &str = "SELECT DISTINCT severity, rule, resource_key, host, extent FROM finding_rows WHERE portal = $1 AND state <> 'fixed'";

impl Store {
    /// What the latest run of a portal comes to, with all that its audience has not [been told](Self::mark_told).
    pub async fn summary(&self, run: RunId) -> Result<Summary> {
        let record = self.run_record(run).await?;
        let session = &mut self.session().await?;
        let News { told_through, findings } = news::of_run(session, &record).await?;
        let news = Headed::new(&findings);
        let (harmless_changes, changes) = changes(session, &record, told_through).await?;

        let previous = "SELECT max(run_id) FROM run_rows WHERE run_id < $1 AND portal = $2 AND judged";
        let causes = "SELECT verdict, cause, count(*) AS count FROM check_rows WHERE run_id = $1 AND cause IS NOT NULL
                      GROUP BY verdict, cause ORDER BY count(*) DESC, cause";
        let now = format!(
            "SELECT count(*) FILTER (WHERE severity = 'error') AS errors,
                 count(*) FILTER (WHERE severity = 'warning') AS warnings,
                 count(*) FILTER (WHERE severity = 'note') AS notes
             FROM ({STANDING_TASKS} AND waiver IS NULL) AS tasks"
        );
        let waived =
            format!("SELECT count(*) FROM ({STANDING_TASKS} AND waiver IS NOT NULL AND severity <> 'note') AS tasks");
        let broken = "SELECT count(DISTINCT c.resource_key) FROM check_rows c CROSS JOIN finding_rows f
                      WHERE c.run_id = $1 AND c.verdict = 'broken' AND f.resource_key = c.resource_key
                          AND f.category = 'broken' AND f.severity = 'error' AND f.state <> 'fixed' AND f.waiver IS NULL";
        let of_portal =
            "SELECT finding_id FROM finding_rows WHERE resource_key IS NULL AND portal = $1 AND category = $2
                             AND state <> 'fixed' AND waiver IS NULL AND coalesce(extent, $3) = $3";
        let of_portal: Vec<FindingId> =
            session.all(of_portal, &params![&record.portal, Param::name(Category::Portal), record.extent()]).await?;

        Ok(Summary {
            previous_run: session.one(previous, &params![run, &record.portal]).await?,
            causes: session.all(causes, &params![run]).await?,
            figures: session.one(&figures_query(), &params![run]).await?,
            now: session.one(&now, &params![&record.portal]).await?,
            new: BySeverity::of(&news.new),
            fixed: BySeverity::of(&news.fixed),
            ended: news.ended(),
            waived: session.one(&waived, &params![&record.portal]).await?,
            broken_now: session.one(broken, &params![run]).await?,
            mended: news.mended(),
            breaking_changes: news.breaking_changes(),
            harmless_changes,
            new_findings: listed(session, run, first_public(&news.new)).await?,
            fixed_findings: listed(session, run, first_public(&news.fixed)).await?,
            ended_findings: listed(session, run, first_public(&news.ended)).await?,
            portal_findings: listed(session, run, of_portal).await?,
            changes,
            unmatched_waivers: Vec::new(),
            revisions: findings.iter().map(|untold| (untold.finding_id, untold.revision)).collect(),
            run: record,
        })
    }
}

fn first_public(news: &[&Untold]) -> Vec<FindingId> {
    news.iter().filter(|untold| !untold.visibility.is_private()).take(MOST_LISTED).map(|it| it.finding_id).collect()
}

/// Some findings as people are shown them, the gravest first, beside what a run saw of their resources.
pub(crate) async fn listed(
    session: &mut Session,
    run: RunId,
    findings: impl IntoIterator<Item = FindingId>,
) -> Result<Vec<ListedFinding>> {
    let sql =
        "SELECT finding_id, severity, category, rule, resource_id, member, dataset, dataset_url, publisher, contact,
                   name, url, host, path, detail, fix, resolution,
                   (SELECT min(cause) FROM check_rows c WHERE c.run_id = $1 AND c.resource_key = f.resource_key
                       AND (c.member = f.member OR c.member IS NULL)) AS cause_now
               FROM findings f WHERE finding_id IN (EACH $2) ORDER BY finding_id";
    let mut findings: Vec<ListedFinding> = session.all(sql, &params![run, Param::ints(findings)]).await?;
    // Sorted here, where there are few, and where no collation differs.
    findings.sort_by_cached_key(|of| (of.severity, of.publisher.clone(), of.dataset.clone(), of.resource_id.clone()));
    Ok(findings)
}

/// How many harmless changes are news, and the first public changes of each kind.
async fn changes(session: &mut Session, run: &RunRecord, told_through: RunId) -> Result<(u64, Vec<ResourceChange>)> {
    let untold = params![run.run_id, &run.portal, told_through, run.narrowed];
    let sql = format!("SELECT count(*) FROM change_rows c WHERE {UNTOLD_CHANGES} AND NOT breaking");
    let harmless = session.one(&sql, &untold).await?;
    let mut changes = Vec::new();
    for kind in ["breaking", "NOT breaking"] {
        let sql = format!(
            "SELECT * FROM changes c WHERE {UNTOLD_CHANGES} AND NOT private AND {kind} ORDER BY change_id LIMIT {MOST_LISTED}"
        );
        changes.extend(session.all(&sql, &untold).await?);
    }
    Ok((harmless, ResourceChange::in_order(changes)))
}

/// The query for a run's [`Structure`](jhound_audit::report::Structure).
fn figures_query() -> String {
    let mut summed = vec![Column::VALUE_COUNT, Column::REQUIRED_PROPERTIES, Column::OPTIONAL_PROPERTIES];
    summed.extend(Type::VARIANTS.iter().copied().map(Column::values_of));
    let mut counted = vec![
        ("geojson_documents".to_owned(), Condition::any_geojson()),
        ("flat_documents".to_owned(), Condition::flat()),
        ("documents_with_bulk_deepest".to_owned(), Condition::bulk_is_deepest()),
    ];
    for abuse in STRING_ABUSES {
        summed.push(abuse.column);
        counted.push((format!("documents_with_{}", abuse.column.name), abuse.column.has_any()));
    }
    let sums = summed.iter().map(|Column { name, .. }| format!("coalesce(sum({name}), 0) AS {name}, "));
    let counts = counted.iter().map(|(name, condition)| format!("{} AS {name}, ", count_where(condition)));
    let figures: String = sums.chain(counts).collect();
    format!(
        "SELECT {figures} count(*) AS documents, coalesce(max(tree_level), 0) AS deepest_tree_level
         FROM check_rows c JOIN document_rows d ON d.document_id = c.document_id WHERE c.run_id = $1"
    )
}

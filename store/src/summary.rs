//! What a run that has just ended comes to.

use jhound_analyzer::Type;
use jhound_audit::{
    ResourceChange,
    figures::{Column, Condition, STRING_ABUSES},
    report::{ListedFinding, Summary},
};
use jhound_model::RunId;
use strum::VariantArray;

use crate::{Result, Store, db::params, sql::count_where};

/// The most findings or changes in one list. The views have them all.
const MOST_LISTED: u64 = 500;

const BY_SEVERITY: &str = "count(*) FILTER (WHERE f.severity = 'error') AS errors,
    count(*) FILTER (WHERE f.severity = 'warning') AS warnings, count(*) FILTER (WHERE f.severity = 'note') AS notes";

/// The findings that run `$1` made new or fixed, as `$2` says.
const EVENTS: &str = "v.run_id = $1 AND v.event = $2 AND f.finding_id = v.finding_id AND f.waiver IS NULL";

impl Store {
    /// What the latest run of a portal comes to.
    pub async fn summary(&self, run: RunId) -> Result<Summary> {
        let record = self.run_record(run).await?;
        let of_run = params![run];
        let of_portal = params![&record.portal];
        let mut session = self.session().await?;

        let sql = "SELECT max(run_id) FROM run_rows WHERE run_id < $1 AND portal = $2 AND judged";
        let previous_run = session.one(sql, &params![run, &record.portal]).await?;
        let sql = "SELECT verdict, cause, count(*) AS count FROM check_rows WHERE run_id = $1 AND cause IS NOT NULL
                   GROUP BY verdict, cause ORDER BY count(*) DESC, cause";
        let causes = session.all(sql, &of_run).await?;
        let figures = session.one(&figures_query(), &of_run).await?;

        let unfixed = "FROM finding_rows f WHERE portal = $1 AND state <> 'fixed'";
        let now = session.one(&format!("SELECT {BY_SEVERITY} {unfixed} AND waiver IS NULL"), &of_portal).await?;
        let waived =
            session.one(&format!("SELECT count(*) {unfixed} AND waived_until IS NOT NULL"), &of_portal).await?;
        let sql = format!("SELECT {BY_SEVERITY} FROM event_rows v CROSS JOIN finding_rows f WHERE {EVENTS}");
        let of_new = params![run, "new"];
        let of_fixed = params![run, "fixed"];
        let new = session.one(&sql, &of_new).await?;
        let fixed = session.one(&sql, &of_fixed).await?;
        let sql = format!(
            "SELECT f.severity, category, rule, resource_id, member, dataset, publisher, name, url, host, path, detail, fix,
                 (SELECT min(cause) FROM check_rows c WHERE c.run_id = $1 AND c.resource_key = f.resource_key
                     AND (c.member = f.member OR c.member IS NULL)) AS cause_now
             FROM event_rows v CROSS JOIN findings f WHERE {EVENTS} AND NOT f.private
             ORDER BY f.severity <> 'error', f.severity <> 'warning', f.finding_id LIMIT {MOST_LISTED}"
        );
        let new_findings = in_order(session.all(&sql, &of_new).await?);
        let fixed_findings = in_order(session.all(&sql, &of_fixed).await?);

        let sql = "SELECT count(DISTINCT c.resource_key) FROM check_rows c CROSS JOIN finding_rows f
                   WHERE c.run_id = $1 AND c.verdict = 'broken' AND f.resource_key = c.resource_key
                       AND f.category = 'broken' AND f.severity = 'error' AND f.state <> 'fixed' AND f.waiver IS NULL";
        let broken_now = session.one(sql, &of_run).await?;
        let sql = format!(
            "SELECT count(DISTINCT f.resource_key) + count(f.host) FROM event_rows v CROSS JOIN finding_rows f
             WHERE {EVENTS} AND (f.category = 'host' OR (f.category IN ('broken', 'unreachable') AND EXISTS (
                 SELECT 1 FROM check_rows c WHERE c.run_id = $1 AND c.resource_key = f.resource_key AND c.verdict = 'ok')))"
        );
        let mended = session.one(&sql, &of_fixed).await?;
        let sql = format!(
            "SELECT count(*) FROM event_rows v CROSS JOIN finding_rows f WHERE {EVENTS} AND category = 'change'"
        );
        let breaking_changes = session.one(&sql, &of_new).await?;
        let sql = "SELECT count(*) FROM change_rows WHERE run_id = $1 AND NOT breaking";
        let harmless_changes = session.one(sql, &of_run).await?;
        let sql = format!(
            "SELECT * FROM changes WHERE run_id = $1 AND NOT private AND breaking = $2 ORDER BY change_id LIMIT {MOST_LISTED}"
        );
        let mut changes = session.all(&sql, &params![run, true]).await?;
        changes.extend(session.all(&sql, &params![run, false]).await?);
        let changes = ResourceChange::in_order(changes);

        Ok(Summary {
            run: record.clone(),
            previous_run,
            causes,
            figures,
            now,
            new,
            fixed,
            waived,
            broken_now,
            mended,
            breaking_changes,
            harmless_changes,
            new_findings,
            fixed_findings,
            changes,
        })
    }
}

/// Sorted here, where there are few, and where no collation differs.
fn in_order(mut findings: Vec<ListedFinding>) -> Vec<ListedFinding> {
    findings.sort_by_cached_key(|of| (of.severity, of.publisher.clone(), of.dataset.clone(), of.resource_id.clone()));
    findings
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

//! What a run that has just ended comes to.

use jhound_analyzer::{Counts, Severity};
use jhound_model::{Cause, Verdict};
use serde::{Deserialize, Serialize};

use crate::{Category, ResourceChange, Result, RunId, RunRecord, Store, db::params};

/// The most findings or changes in one list. The views have them all.
const MOST_LISTED: u64 = 500;

/// A run, and where it leaves its portal. Private datasets are counted, and never listed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The run.
    #[serde(flatten)]
    pub run: RunRecord,
    /// The run before it, if there was one.
    pub previous_run: Option<RunId>,
    /// Why the unusable resources are so, the commonest cause first.
    pub causes: Vec<CauseCount>,
    /// The structure of the usable ones.
    pub figures: Figures,
    /// The portal's findings that are not fixed or waived.
    pub now: Tally,
    /// Those of them that are new in this run.
    pub new: Tally,
    /// The findings that this run found fixed.
    pub fixed: Tally,
    /// Findings that are not fixed, and are waived.
    pub waived: u64,
    /// Resources that this run found broken, and that are not waived.
    pub broken_now: u64,
    /// Resources and hosts that were of no use, and now are.
    pub mended: u64,
    /// This run's breaking changes that are not waived.
    pub breaking_changes: u64,
    /// Its harmless changes.
    pub harmless_changes: u64,
    /// The first of the new findings, the gravest first.
    pub new_findings: Vec<ListedFinding>,
    /// The first of the fixed ones.
    pub fixed_findings: Vec<ListedFinding>,
    /// The first of the breaking changes, and then of the harmless ones.
    pub changes: Vec<ResourceChange>,
}

impl Summary {
    /// Whether there is a new finding, a mended resource or a new change.
    pub fn has_news(&self) -> bool {
        self.new.total() + self.mended + self.harmless_changes > 0
    }
}

/// How many checks had one cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct CauseCount {
    pub verdict: Verdict,
    pub cause: Cause,
    pub count: u64,
}

/// Findings by severity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Tally {
    pub errors: u64,
    pub warnings: u64,
    pub notes: u64,
}

impl Tally {
    /// All of them.
    pub fn total(&self) -> u64 {
        self.errors + self.warnings + self.notes
    }
}

/// The structure of a run's documents. Each counts as often as it is listed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    /// How many there are.
    pub documents: u64,
    /// Their values by type.
    #[serde(flatten)]
    pub counts: Counts,
    /// Members that every object on their level holds.
    pub required_properties: u64,
    /// The other members.
    pub optional_properties: u64,
    /// Documents that are GeoJSON, or hold some.
    pub geojson_documents: u64,
    /// Documents with numbers written as strings.
    pub documents_with_numeric_strings: u64,
    /// Documents with booleans written as strings.
    pub documents_with_boolean_strings: u64,
    /// Documents with empty strings.
    pub documents_with_empty_strings: u64,
    /// Documents of tree level 0.
    pub flat_documents: u64,
    /// Documents whose bulk level is their tree level.
    pub documents_with_bulk_deepest: u64,
    /// The greatest tree level.
    pub deepest_tree_level: u64,
}

/// A finding in a summary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct ListedFinding {
    pub severity: Severity,
    pub category: Category,
    pub rule: String,
    pub resource_id: Option<String>,
    pub member: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    pub name: Option<String>,
    pub url: Option<String>,
    pub host: Option<String>,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    /// Why its resource is of no use in this run. A dead link that now leads to a web page is fixed, and no better.
    pub cause_now: Option<Cause>,
}

const TALLY: &str = "count(*) FILTER (WHERE f.severity = 'error') AS errors,
    count(*) FILTER (WHERE f.severity = 'warning') AS warnings, count(*) FILTER (WHERE f.severity = 'note') AS notes";

/// The findings that run `$1` made new or fixed, as `$2` says.
const EVENTS: &str = "v.run_id = $1 AND v.event = $2 AND f.finding_id = v.finding_id AND f.waiver IS NULL";

impl Store {
    /// What the latest run of a portal comes to.
    pub async fn summary(&self, run: RunId) -> Result<Summary> {
        let record = self.run_record(run).await?;
        let (of_run, of_portal) = (params![run], params![&record.portal]);
        let mut session = self.session().await?;

        let sql = "SELECT max(run_id) FROM run_rows WHERE run_id < $1 AND portal = $2 AND judged";
        let previous_run = session.one(sql, &params![run, &record.portal]).await?;
        let sql = "SELECT verdict, cause, count(*) AS count FROM check_rows WHERE run_id = $1 AND cause IS NOT NULL
                   GROUP BY verdict, cause ORDER BY count(*) DESC, cause";
        let causes = session.all(sql, &of_run).await?;
        let figures = session.one(&figures_query(), &of_run).await?;

        let unfixed = "FROM finding_rows f WHERE portal = $1 AND state <> 'fixed'";
        let now = session.one(&format!("SELECT {TALLY} {unfixed} AND waiver IS NULL"), &of_portal).await?;
        let waived =
            session.one(&format!("SELECT count(*) {unfixed} AND waived_until IS NOT NULL"), &of_portal).await?;
        let sql = format!("SELECT {TALLY} FROM event_rows v CROSS JOIN finding_rows f WHERE {EVENTS}");
        let (of_new, of_fixed) = (params![run, "new"], params![run, "fixed"]);
        let (new, fixed) = (session.one(&sql, &of_new).await?, session.one(&sql, &of_fixed).await?);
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

fn figures_query() -> String {
    let summed = "value_count object_count array_count string_count number_count boolean_count null_count \
                  numeric_strings boolean_strings empty_strings required_properties optional_properties";
    let sums: String = summed.split(' ').map(|column| format!("coalesce(sum({column}), 0) AS {column}, ")).collect();
    format!(
        "SELECT {sums} count(*) AS documents,
             count(*) FILTER (WHERE geojson <> 'none') AS geojson_documents,
             count(*) FILTER (WHERE numeric_strings > 0) AS documents_with_numeric_strings,
             count(*) FILTER (WHERE boolean_strings > 0) AS documents_with_boolean_strings,
             count(*) FILTER (WHERE empty_strings > 0) AS documents_with_empty_strings,
             count(*) FILTER (WHERE tree_level = 0) AS flat_documents,
             count(*) FILTER (WHERE bulk_level = tree_level) AS documents_with_bulk_deepest,
             coalesce(max(tree_level), 0) AS deepest_tree_level
         FROM check_rows c JOIN document_rows d ON d.document_id = c.document_id WHERE c.run_id = $1"
    )
}

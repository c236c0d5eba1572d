//! Ready questions. They use only the public views, so each can be copied and changed.

use std::sync::LazyLock;

use jhound_model::{Cause, CauseGroup};
use jiff::{SignedDuration, Timestamp};

use super::{Asked, Question, paper};
use crate::db::Param;

/// A question with a name.
#[derive(Debug, Clone)]
pub struct NamedQuery {
    /// What `jhound sql` calls it.
    pub name: &'static str,
    /// What it answers.
    pub about: &'static str,
    /// Its text, in which `$1` is the argument.
    pub sql: String,
    pooled_sql: Option<String>,
    takes: Takes,
}

#[derive(Debug, Clone, Copy)]
enum Takes {
    Nothing,
    DaysAgo(u16),
    Name,
}

impl NamedQuery {
    pub(super) fn new(name: &'static str, about: &'static str, sql: impl Into<String>) -> Self {
        Self { name, about, sql: sql.into(), pooled_sql: None, takes: Takes::Nothing }
    }

    fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    pub(super) fn with_pooled(self, sql: String) -> Self {
        Self { pooled_sql: Some(sql), ..self }
    }

    /// The same question over all portals together, where each address counts once. Only the paper's tables have one.
    pub fn pooled(&self) -> Option<Self> {
        Some(Self::new(self.name, self.about, self.pooled_sql.as_ref()?))
    }

    /// Its name, and the argument that it takes.
    pub fn usage(&self) -> String {
        let argument = match self.takes {
            Takes::Nothing => "",
            Takes::DaysAgo(_) => " [DAYS]",
            Takes::Name => " NAME",
        };
        format!("{}{argument}", self.name)
    }

    /// None where the argument does not fit its [usage](Self::usage).
    pub fn question<'a>(&'a self, argument: Option<&'a str>) -> Option<Question<'a>> {
        let days_ago = |days: u16| Param::from(Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)));
        let params = match (self.takes, argument) {
            (Takes::Nothing, None) => vec![],
            (Takes::DaysAgo(days), None) => vec![days_ago(days)],
            (Takes::DaysAgo(_), Some(days)) => vec![days_ago(days.parse().ok()?)],
            (Takes::Name, Some(name)) => {
                vec![name.into(), recased(name, str::to_lowercase).into(), recased(name, str::to_uppercase).into()]
            }
            (Takes::Nothing, Some(_)) | (Takes::Name, None) => return None,
        };
        Some(Question(Asked::Named(&self.sql, params)))
    }
}

/// A name in another case, letter for letter. `ß` stays, since `SS` would shift the letters after it.
fn recased(name: &str, recase: fn(&str) -> String) -> String {
    // Whole, so that a Greek sigma at the end gets its final form.
    let whole = recase(name);
    if whole.chars().count() == name.chars().count() {
        return whole;
    }
    name.chars().map(|letter| recase(&letter.to_string()).parse().unwrap_or(letter)).collect()
}

/// Every named query.
pub static NAMED_QUERIES: LazyLock<Vec<NamedQuery>> =
    LazyLock::new(|| for_operators().into_iter().chain(paper::queries()).collect());

/// The causes that pass a test, as a list for `IN`.
fn causes(test: impl Fn(Cause) -> bool) -> String {
    Cause::all_that(test).map(|cause| format!("'{cause}'")).collect::<Vec<_>>().join(", ")
}

fn dead() -> String {
    let ours = causes(Cause::is_ours);
    format!(
        "SELECT portal, publisher, dataset, resource_id, cause, failing_since, last_ok, url
FROM resources
WHERE failing_since <= $1
    AND cause NOT IN ({ours})
ORDER BY failing_since, portal, resource_id"
    )
}

fn failing_hosts() -> String {
    // A server that fails has still answered, and one that is preparing an export has not refused.
    let no_answer = causes(|cause| cause.is_outage() && cause != Cause::ServerError);
    let refused = causes(|cause| {
        cause == Cause::ServerError || (cause.group() == CauseGroup::Refused && cause != Cause::Pending)
    });
    let dead_links = causes(|cause| cause.group() == CauseGroup::DeadLink);
    format!(
        "SELECT host, count(*) AS resources,
    count(*) FILTER (WHERE cause IN ({no_answer})) AS no_answer,
    count(*) FILTER (WHERE cause IN ({refused})) AS refused,
    count(*) FILTER (WHERE cause IN ({dead_links})) AS dead_links
FROM resources
WHERE host IS NOT NULL
GROUP BY host
HAVING count(*) FILTER (WHERE cause IN ({no_answer},
    {refused}, {dead_links})) > 0
ORDER BY no_answer DESC, refused DESC, dead_links DESC, host"
    )
}

fn for_operators() -> Vec<NamedQuery> {
    vec![
        NamedQuery::new(
            "unusable",
            "every JSON resource that is of no use, and why",
            "SELECT portal, publisher, dataset, resource_id, member, verdict, cause, detail, url
FROM resources
WHERE verdict <> 'ok'
ORDER BY portal, publisher NULLS LAST, dataset, resource_id, member",
        ),
        NamedQuery::new(
            "broken-links",
            "every link that is broken, in any format that was checked, and since when",
            "SELECT portal, publisher, dataset, resource_id, rule AS cause, opened_at AS since, detail, url
FROM findings
WHERE category = 'broken' AND state <> 'fixed'
ORDER BY opened_at, portal, resource_id, finding_id",
        ),
        NamedQuery::new(
            "formats",
            "how many links each portal has of each format, and their share",
            "SELECT portal, upper(declared_format) AS format, count(*) AS links,
    round(100.0 * count(*) / sum(count(*)) OVER (PARTITION BY portal), 1) AS percent,
    count(verdict) AS checked, count(*) FILTER (WHERE verdict = 'broken') AS broken
FROM links
GROUP BY portal, upper(declared_format)
ORDER BY portal, links DESC, format NULLS LAST",
        ),
        NamedQuery::new(
            "licences",
            "how many datasets each portal has under each licence, and their share",
            "SELECT portal, licence, count(*) AS datasets,
    round(100.0 * count(*) / sum(count(*)) OVER (PARTITION BY portal), 1) AS percent
FROM datasets
GROUP BY portal, licence
ORDER BY portal, datasets DESC, licence NULLS LAST",
        ),
        NamedQuery::new(
            "unusable-by-publisher",
            "how many of each publisher's resources are of no use",
            "SELECT portal, publisher, count(*) AS resources,
    count(*) FILTER (WHERE verdict = 'broken') AS broken,
    count(*) FILTER (WHERE verdict = 'unknown') AS unknown,
    round(100.0 * count(*) FILTER (WHERE verdict <> 'ok') / count(*), 1) AS unusable_percent
FROM resources
GROUP BY portal, publisher
HAVING count(*) FILTER (WHERE verdict <> 'ok') > 0
ORDER BY broken DESC, unknown DESC, portal, publisher NULLS LAST",
        ),
        NamedQuery::new(
            "open-errors",
            "findings of severity error that are not fixed or waived, the oldest first",
            "SELECT portal, publisher, dataset, resource_id, rule, state, opened_at, detail, fix, finding_id
FROM findings
WHERE severity = 'error' AND state <> 'fixed' AND waiver IS NULL
ORDER BY opened_at, portal, resource_id NULLS FIRST, finding_id",
        ),
        NamedQuery::new(
            "stale",
            "datasets that should have changed by now and have not, the longest overdue first",
            "SELECT f.portal, f.publisher, f.dataset, d.frequency, min(r.changed_at) AS changed_at, f.detail, f.contact
FROM findings f
JOIN resources r ON r.resource_key = f.resource_key
LEFT JOIN datasets d ON d.portal = f.portal AND d.dataset = f.dataset
WHERE f.rule = 'stale' AND f.state <> 'fixed'
GROUP BY f.portal, f.publisher, f.dataset, d.frequency, f.detail, f.contact
ORDER BY changed_at, f.portal, f.dataset",
        ),
        NamedQuery::new(
            "time-to-fix",
            "how many errors each publisher has mended, the days that took, and how many are still open",
            "SELECT portal, publisher, count(*) FILTER (WHERE resolution = 'mended') AS mended,
    round(CAST(avg(days_open) FILTER (WHERE resolution = 'mended') AS numeric), 1) AS mean_days,
    round(CAST(max(days_open) FILTER (WHERE resolution = 'mended') AS numeric), 1) AS most_days,
    count(*) FILTER (WHERE resolution IS NULL) AS still_open,
    min(opened_at) FILTER (WHERE resolution IS NULL) AS open_since
FROM findings
WHERE severity = 'error'
GROUP BY portal, publisher
ORDER BY mean_days DESC NULLS LAST, portal, publisher NULLS LAST",
        ),
        NamedQuery::new(
            "dead",
            "resources that have failed every check for over 30 days, or as many as are given",
            dead(),
        )
        .taking(Takes::DaysAgo(30)),
        NamedQuery::new(
            "mislabelled",
            "resources that are labelled JSON and are something else",
            "SELECT portal, publisher, dataset, resource_id, declared_format, actual_format, detail, url
FROM resources
WHERE actual_format <> 'json' AND declared_format IS NOT NULL AND NOT guessed
ORDER BY portal, publisher NULLS LAST, resource_id",
        ),
        NamedQuery::new("failing-hosts", "hosts by how many of their resources could not be fetched", failing_hosts()),
        NamedQuery::new(
            "flapping",
            "resources that failed, worked and failed again in their portal's last ten runs",
            "WITH recent AS (
    SELECT run_id
    FROM (SELECT run_id, row_number() OVER (PARTITION BY portal ORDER BY run_id DESC) AS age FROM runs) AS aged
    WHERE age <= 10
), failures AS (
    SELECT resource_key, count(DISTINCT run_id) AS failed_runs, min(run_id) AS first_run, max(run_id) AS last_run
    FROM checks
    WHERE run_id IN (SELECT run_id FROM recent) AND verdict <> 'ok' AND member IS NULL
    GROUP BY resource_key
)
SELECT r.portal, r.publisher, r.dataset, r.resource_id, f.failed_runs, r.verdict, r.url
FROM failures f
JOIN resources r ON r.resource_key = f.resource_key
WHERE EXISTS (
    SELECT 1 FROM checks c
    WHERE c.resource_key = f.resource_key AND c.run_id > f.first_run AND c.run_id < f.last_run AND c.verdict = 'ok'
)
ORDER BY f.failed_runs DESC, r.portal, r.resource_id",
        ),
        NamedQuery::new(
            "breaking-changes",
            "changes that may break a reader, the latest first",
            "SELECT run_id, portal, publisher, dataset, resource_id, change, path, old_value, new_value
FROM changes
WHERE breaking
ORDER BY run_id DESC, resource_id, change_id",
        ),
        NamedQuery::new(
            "numbers-as-text",
            "fields that hold numbers as strings; codes such as 007 are left out",
            "SELECT portal, publisher, dataset, resource_id, path, count AS strings
FROM findings
WHERE rule IN ('numbers_as_text', 'formatted_numbers') AND state <> 'fixed'
ORDER BY count DESC, portal, resource_id, path",
        ),
        NamedQuery::new(
            "has-field",
            "resources with a field of this key or path, in any letter case",
            "WITH RECURSIVE letters (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM letters WHERE i < length($1)),
-- $2 and $3 are the name in lower and upper case, since lower() may know only ASCII.
keys AS (
    SELECT last_key
    FROM (SELECT last_key FROM fields UNION SELECT last_key FROM positional_fields) AS every
    WHERE length(last_key) = length($1) AND NOT EXISTS (
        SELECT 1 FROM letters WHERE substr(last_key, i, 1) NOT IN (substr($1, i, 1), substr($2, i, 1), substr($3, i, 1))
    )
)
SELECT r.portal, r.dataset, r.resource_id, r.member, f.path, f.value_count, r.document_id
FROM resources r
JOIN fields f ON f.document_id = r.document_id
WHERE f.last_key IN (SELECT last_key FROM keys) OR f.path = $1 OR f.name = $1
UNION ALL
SELECT r.portal, r.dataset, r.resource_id, r.member, f.path, f.value_count, r.document_id
FROM resources r
JOIN positional_fields f ON f.document_id = r.document_id
WHERE f.last_key IN (SELECT last_key FROM keys) OR f.name = $1
ORDER BY 1, 2, 3, 4, 5",
        )
        .taking(Takes::Name),
        NamedQuery::new(
            "duplicates",
            "resources whose bytes are exactly those of another",
            "SELECT hash, copies, bytes, portal, dataset, resource_id, url
FROM (
    SELECT substr(d.hash, 1, 12) AS hash, count(*) OVER (PARTITION BY d.hash) AS copies, d.bytes,
        r.portal, r.dataset, r.resource_id, r.url
    FROM resources r
    JOIN documents d ON d.document_id = r.document_id
) AS counted
WHERE copies > 1
ORDER BY copies DESC, hash, portal, resource_id",
        ),
    ]
}

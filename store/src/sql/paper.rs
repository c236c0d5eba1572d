//! The tables of the jHound paper, over the resources that are listed now.
//!
//! Each is given for every portal, where a document counts each time that it is listed, or pooled over all portals, where
//! an address counts once.

use jhound_analyzer::{Geojson, Type};
use jhound_audit::figures::{Column, Condition, STRING_ABUSES};
use strum::VariantArray;

use super::{NamedQuery, count_where};

/// One resource for each address: the one that was checked last, and of those a usable one.
const POOLED: &str = "pooled AS (
    SELECT * FROM resources WHERE resource_key IN (
        SELECT resource_key FROM (
            SELECT resource_key,
                row_number() OVER (PARTITION BY url ORDER BY checked_at DESC, verdict <> 'ok', resource_key) AS nth
            FROM resources
        ) AS ranked
        WHERE nth = 1
    )
)";

/// What a table's figures are taken over.
#[derive(Clone, Copy)]
enum Over {
    EachPortal,
    Pool,
}

impl Over {
    /// The start of a query that has the table `listed`: the document of each usable resource.
    fn with_listed(self) -> String {
        let (pool, resources) = match self {
            Self::EachPortal => (String::new(), "resources"),
            Self::Pool => (format!("{POOLED}, "), "pooled"),
        };
        format!(
            "WITH {pool}listed AS (
    SELECT r.portal, d.* FROM {resources} r JOIN documents d ON d.document_id = r.document_id
)"
        )
    }

    /// What comes first in a list of columns to select, group or sort by.
    fn portal(self) -> &'static str {
        self.per_portal("portal, ")
    }

    /// The window of the rows that make up a hundred per cent.
    fn partition(self) -> &'static str {
        self.per_portal("PARTITION BY portal")
    }

    /// The end of a query that has no other column to group by.
    fn one_row_each(self) -> &'static str {
        self.per_portal("\nGROUP BY portal\nORDER BY portal")
    }

    fn per_portal(self, sql: &'static str) -> &'static str {
        match self {
            Self::EachPortal => sql,
            Self::Pool => "",
        }
    }
}

pub(super) fn queries() -> [NamedQuery; 7] {
    let query = |name, about, sql: fn(Over) -> String| {
        NamedQuery::new(name, about, sql(Over::EachPortal)).with_pooled(sql(Over::Pool))
    };
    [
        query("repositories", "each portal's links, and how many were downloaded and usable", repositories),
        query("types", "values by JSON type, and the documents that hold each", types),
        query(
            "tree-and-bulk",
            "documents by how deep they nest, and by the level that holds most of their values",
            tree_and_bulk,
        ),
        query("required-share", "required and optional properties by level, and fields by path", required_share),
        query("string-abuse", "strings that spell numbers or booleans, or are empty", string_abuse),
        query("geojson-share", "documents that are GeoJSON, or hold some", geojson_share),
        query("error-causes", "why resources are of no use", error_causes),
    ]
}

/// Turns some columns of `listed` into rows, each with its name under `heading` and its count under `n`.
fn unpivoted<'a>(heading: &str, columns: impl Iterator<Item = (&'a str, Column)>) -> String {
    let select = |(at, (label, Column { name, .. }))| match at {
        0 => format!("    SELECT portal, '{label}' AS {heading}, {name} AS n FROM listed"),
        _ => format!("    UNION ALL SELECT portal, '{label}', {name} FROM listed"),
    };
    columns.enumerate().map(select).collect::<Vec<_>>().join("\n")
}

fn repositories(over: Over) -> String {
    let downloaded = count_where(&Condition::downloaded());
    let usable = count_where(&Condition::usable());
    // In an outer join, a portal with no resource has one row of nulls, which `count(*)` would count.
    let figures = format!(
        "count(url) AS links,
    {downloaded} AS downloaded,
    {usable} AS usable,
    round(100.0 * {usable} / nullif(count(url), 0), 1) AS usable_percent,
    count(DISTINCT document_id) AS distinct_documents"
    );
    let latest = "latest AS (
    SELECT portal, status, note FROM runs WHERE run_id IN (SELECT max(run_id) FROM runs GROUP BY portal)
)";
    match over {
        Over::EachPortal => format!(
            "WITH {latest}
SELECT portal, {figures}, status, note
FROM latest LEFT JOIN resources USING (portal)
GROUP BY portal, status, note
ORDER BY portal"
        ),
        Over::Pool => format!(
            "WITH {latest}, {POOLED}
SELECT (SELECT count(*) FROM latest) AS portals, (SELECT count(*) FROM latest WHERE status = 'failed') AS failed_portals,
    {figures}
FROM pooled"
        ),
    }
}

fn types(over: Over) -> String {
    let with_listed = over.with_listed();
    let portal = over.portal();
    let partition = over.partition();
    let typed = unpivoted("type", Type::VARIANTS.iter().map(|&kind| (kind.into(), Column::values_of(kind))));
    format!(
        "{with_listed}, typed AS (
{typed}
)
SELECT {portal}type, sum(n) AS value_count,
    round(100.0 * sum(n) / nullif(sum(sum(n)) OVER ({partition}), 0), 1) AS percent,
    count(*) FILTER (WHERE n > 0) AS documents
FROM typed
GROUP BY {portal}type
ORDER BY {portal}value_count DESC, type"
    )
}

fn tree_and_bulk(over: Over) -> String {
    let with_listed = over.with_listed();
    let portal = over.portal();
    format!(
        "{with_listed}
SELECT {portal}tree_level, bulk_level, count(*) AS documents
FROM listed
GROUP BY {portal}tree_level, bulk_level
ORDER BY {portal}tree_level, bulk_level"
    )
}

fn required_share(over: Over) -> String {
    let with_listed = over.with_listed();
    let portal = over.portal();
    let one_row_each = over.one_row_each();
    format!(
        "{with_listed}
SELECT {portal}sum(required_properties) AS required_properties, sum(optional_properties) AS optional_properties,
    round(100.0 * sum(required_properties) / nullif(sum(required_properties + optional_properties), 0), 1)
        AS required_percent,
    sum(required_fields) AS required_fields, sum(optional_fields) AS optional_fields
FROM listed{one_row_each}"
    )
}

fn string_abuse(over: Over) -> String {
    let with_listed = over.with_listed();
    let portal = over.portal();
    let abused = unpivoted("abuse", STRING_ABUSES.iter().map(|abuse| (abuse.name, abuse.column)));
    format!(
        "{with_listed}, abused AS (
{abused}
)
SELECT {portal}abuse, sum(n) AS strings, count(*) FILTER (WHERE n > 0) AS documents,
    round(100.0 * count(*) FILTER (WHERE n > 0) / count(*), 1) AS percent_of_documents
FROM abused
GROUP BY {portal}abuse
ORDER BY {portal}abuse"
    )
}

fn geojson_share(over: Over) -> String {
    let with_listed = over.with_listed();
    let portal = over.portal();
    let one_row_each = over.one_row_each();
    let root = count_where(&Condition::geojson(Geojson::Root));
    let embedded = count_where(&Condition::geojson(Geojson::Embedded));
    let any = count_where(&Condition::any_geojson());
    format!(
        "{with_listed}
SELECT {portal}count(*) AS documents, {root} AS root,
    {embedded} AS embedded,
    round(100.0 * {any} / nullif(count(*), 0), 1) AS percent
FROM listed{one_row_each}"
    )
}

fn error_causes(over: Over) -> String {
    let portal = over.portal();
    let partition = over.partition();
    let (with_pool, resources) = match over {
        Over::EachPortal => (String::new(), "resources"),
        Over::Pool => (format!("WITH {POOLED}\n"), "pooled"),
    };
    format!(
        "{with_pool}SELECT {portal}verdict, cause, count(*) AS resources,
    round(100.0 * count(*) / sum(count(*)) OVER ({partition}), 1) AS percent
FROM {resources}
WHERE cause IS NOT NULL
GROUP BY {portal}verdict, cause
ORDER BY {portal}resources DESC, cause"
    )
}

//! The tables of the jHound paper, over the resources that are listed now. A document counts each time it is listed.

use jhound_analyzer::{Geojson, Type};
use jhound_audit::figures::{Column, Condition, STRING_ABUSES};
use strum::VariantArray;

use super::{NamedQuery, count_where};

/// The start of a query that has the table `listed`: the document of each usable resource.
const WITH_LISTED: &str = "WITH listed AS (
    SELECT r.portal, d.* FROM resources r JOIN documents d ON d.document_id = r.document_id
)";

pub(super) fn queries() -> [NamedQuery; 7] {
    [
        NamedQuery::new("repositories", "each portal's links, and how many were downloaded and usable", repositories()),
        NamedQuery::new("types", "values by JSON type, and the documents that hold each", types()),
        NamedQuery::new(
            "tree-and-bulk",
            "documents by how deep they nest, and by the level that holds most of their values",
            tree_and_bulk(),
        ),
        NamedQuery::new(
            "required-share",
            "required and optional properties by level, and fields by path",
            required_share(),
        ),
        NamedQuery::new("string-abuse", "strings that spell numbers or booleans, or are empty", string_abuse()),
        NamedQuery::new("geojson-share", "documents that are GeoJSON, or hold some", geojson_share()),
        NamedQuery::new("error-causes", "why resources are of no use", error_causes()),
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

fn repositories() -> String {
    let downloaded = count_where(&Condition::downloaded());
    let usable = count_where(&Condition::usable());
    format!(
        "SELECT portal, count(*) AS links,
    {downloaded} AS downloaded,
    {usable} AS usable,
    round(100.0 * {usable} / count(*), 1) AS usable_percent,
    count(DISTINCT document_id) AS distinct_documents
FROM resources
GROUP BY portal
ORDER BY portal"
    )
}

fn types() -> String {
    let typed = unpivoted("type", Type::VARIANTS.iter().map(|&kind| (kind.into(), Column::values_of(kind))));
    format!(
        "{WITH_LISTED}, typed AS (
{typed}
)
SELECT portal, type, sum(n) AS value_count,
    round(100.0 * sum(n) / nullif(sum(sum(n)) OVER (PARTITION BY portal), 0), 1) AS percent,
    count(*) FILTER (WHERE n > 0) AS documents
FROM typed
GROUP BY portal, type
ORDER BY portal, value_count DESC, type"
    )
}

fn tree_and_bulk() -> String {
    format!(
        "{WITH_LISTED}
SELECT portal, tree_level, bulk_level, count(*) AS documents
FROM listed
GROUP BY portal, tree_level, bulk_level
ORDER BY portal, tree_level, bulk_level"
    )
}

fn required_share() -> String {
    format!(
        "{WITH_LISTED}
SELECT portal, sum(required_properties) AS required_properties, sum(optional_properties) AS optional_properties,
    round(100.0 * sum(required_properties) / nullif(sum(required_properties + optional_properties), 0), 1)
        AS required_percent,
    sum(required_fields) AS required_fields, sum(optional_fields) AS optional_fields
FROM listed
GROUP BY portal
ORDER BY portal"
    )
}

fn string_abuse() -> String {
    let abused = unpivoted("abuse", STRING_ABUSES.iter().map(|abuse| (abuse.name, abuse.column)));
    format!(
        "{WITH_LISTED}, abused AS (
{abused}
)
SELECT portal, abuse, sum(n) AS strings, count(*) FILTER (WHERE n > 0) AS documents,
    round(100.0 * count(*) FILTER (WHERE n > 0) / count(*), 1) AS percent_of_documents
FROM abused
GROUP BY portal, abuse
ORDER BY portal, abuse"
    )
}

fn geojson_share() -> String {
    let root = count_where(&Condition::geojson(Geojson::Root));
    let embedded = count_where(&Condition::geojson(Geojson::Embedded));
    let any = count_where(&Condition::any_geojson());
    format!(
        "{WITH_LISTED}
SELECT portal, count(*) AS documents, {root} AS root,
    {embedded} AS embedded,
    round(100.0 * {any} / count(*), 1) AS percent
FROM listed
GROUP BY portal
ORDER BY portal"
    )
}

fn error_causes() -> String {
    "SELECT portal, verdict, cause, count(*) AS resources,
    round(100.0 * count(*) / sum(count(*)) OVER (PARTITION BY portal), 1) AS percent
FROM resources
WHERE cause IS NOT NULL
GROUP BY portal, verdict, cause
ORDER BY portal, resources DESC, cause"
        .into()
}

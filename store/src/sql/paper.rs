//! The tables of the jHound paper, over the resources that are listed now. A document counts each time it is listed.

use super::NamedQuery;

/// A query that starts with the table `listed`: the document of each usable resource.
macro_rules! over_listed {
    ($sql:literal) => {
        concat!(
            "WITH listed AS (
    SELECT r.portal, d.* FROM resources r JOIN documents d ON d.document_id = r.document_id
)",
            $sql
        )
    };
}

pub(super) const REPOSITORIES: NamedQuery = NamedQuery::new(
    "repositories",
    "each portal's links, and how many were downloaded and usable",
    "SELECT portal, count(*) AS links,
    count(*) FILTER (WHERE actual_format IS NOT NULL OR cause = 'empty') AS downloaded,
    count(*) FILTER (WHERE verdict = 'ok') AS usable,
    round(100.0 * count(*) FILTER (WHERE verdict = 'ok') / count(*), 1) AS usable_percent,
    count(DISTINCT document_id) AS distinct_documents
FROM resources
GROUP BY portal
ORDER BY portal",
);

pub(super) const TYPES: NamedQuery = NamedQuery::new(
    "types",
    "values by JSON type, and the documents that hold each",
    over_listed!(
        ", typed AS (
    SELECT portal, 'object' AS type, object_count AS n FROM listed
    UNION ALL SELECT portal, 'array', array_count FROM listed
    UNION ALL SELECT portal, 'string', string_count FROM listed
    UNION ALL SELECT portal, 'number', number_count FROM listed
    UNION ALL SELECT portal, 'boolean', boolean_count FROM listed
    UNION ALL SELECT portal, 'null', null_count FROM listed
)
SELECT portal, type, sum(n) AS value_count,
    round(100.0 * sum(n) / nullif(sum(sum(n)) OVER (PARTITION BY portal), 0), 1) AS percent,
    count(*) FILTER (WHERE n > 0) AS documents
FROM typed
GROUP BY portal, type
ORDER BY portal, value_count DESC, type"
    ),
);

pub(super) const TREE_AND_BULK: NamedQuery = NamedQuery::new(
    "tree-and-bulk",
    "documents by how deep they nest, and by the level that holds most of their values",
    over_listed!(
        "
SELECT portal, tree_level, bulk_level, count(*) AS documents
FROM listed
GROUP BY portal, tree_level, bulk_level
ORDER BY portal, tree_level, bulk_level"
    ),
);

pub(super) const REQUIRED_SHARE: NamedQuery = NamedQuery::new(
    "required-share",
    "required and optional properties by level, and fields by path",
    over_listed!(
        "
SELECT portal, sum(required_properties) AS required_properties, sum(optional_properties) AS optional_properties,
    round(100.0 * sum(required_properties) / nullif(sum(required_properties + optional_properties), 0), 1)
        AS required_percent,
    sum(required_fields) AS required_fields, sum(optional_fields) AS optional_fields
FROM listed
GROUP BY portal
ORDER BY portal"
    ),
);

pub(super) const STRING_ABUSE: NamedQuery = NamedQuery::new(
    "string-abuse",
    "strings that spell numbers or booleans, or are empty",
    over_listed!(
        ", abused AS (
    SELECT portal, 'numeric' AS abuse, numeric_strings AS n FROM listed
    UNION ALL SELECT portal, 'boolean', boolean_strings FROM listed
    UNION ALL SELECT portal, 'empty', empty_strings FROM listed
)
SELECT portal, abuse, sum(n) AS strings, count(*) FILTER (WHERE n > 0) AS documents,
    round(100.0 * count(*) FILTER (WHERE n > 0) / count(*), 1) AS percent_of_documents
FROM abused
GROUP BY portal, abuse
ORDER BY portal, abuse"
    ),
);

pub(super) const GEOJSON_SHARE: NamedQuery = NamedQuery::new(
    "geojson-share",
    "documents that are GeoJSON, or hold some",
    over_listed!(
        "
SELECT portal, count(*) AS documents, count(*) FILTER (WHERE geojson = 'root') AS root,
    count(*) FILTER (WHERE geojson = 'embedded') AS embedded,
    round(100.0 * count(*) FILTER (WHERE geojson <> 'none') / count(*), 1) AS percent
FROM listed
GROUP BY portal
ORDER BY portal"
    ),
);

pub(super) const ERROR_CAUSES: NamedQuery = NamedQuery::new(
    "error-causes",
    "why resources are of no use",
    "SELECT portal, verdict, cause, count(*) AS resources,
    round(100.0 * count(*) / sum(count(*)) OVER (PARTITION BY portal), 1) AS percent
FROM resources
WHERE cause IS NOT NULL
GROUP BY portal, verdict, cause
ORDER BY portal, resources DESC, cause",
);

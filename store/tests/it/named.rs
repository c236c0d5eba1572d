//! The answer of every named query.

use jhound_model::Cause::*;
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(every_named_query_gives_its_answer);

/// The name, the argument, the columns that are checked, and the rows.
type Case = (&'static str, Option<&'static str>, &'static [usize], &'static [&'static str]);

async fn every_named_query_gives_its_answer(database: Database) {
    let store = database.open().await;
    let flat =
        Json(r#"[{"Town":"","count":"12","open":"true","zip":"007"},{"Town":"Bern","count":"3.5","zip":"012"}]"#);
    let point = Json(
        r#"{"type":"Feature","geometry":{"type":"Point","coordinates":[7,47]},"properties":{"town":null,"lit":true}}"#,
    );
    for (flaps, shape) in
        [(Failing(NotFound), r#"[{"k":1}]"#), (Json("[1]"), r#"[{"k":1}]"#), (Failing(NotFound), r#"[{"k":true}]"#)]
    {
        let rest = [
            ("page", Json("<html><title>Map</title></html>")),
            ("robots", Failing(Robots)),
            ("x@h", Failing(Dns)),
            ("y@h", Failing(Dns)),
        ];
        crawl(
            &store,
            &[[("a", flat), ("b", flat), ("c", point), ("d", Json(shape)), ("flaps", flaps)].as_slice(), &rest]
                .concat(),
        )
        .await;
    }
    database
        .execute(
            "UPDATE finding_rows SET opened_at = '2020-01-01T00:00:00Z';
             UPDATE state_rows SET last_ok = NULL, failing_since = '2020-01-01T00:00:00Z' WHERE resource_key IN
                 (SELECT resource_key FROM resources WHERE resource_id IN ('page', 'robots'))",
        )
        .await;

    let expected: &[Case] = &[
        ("unusable", None, &[3, 6], &["flaps|not_found", "page|html", "robots|robots", "x|dns", "y|dns"]),
        ("unusable-by-publisher", None, &[1, 2, 3, 4, 5], &["Roads|4|1|3|100.0", "Parks|5|1|0|20.0"]),
        (
            "open-errors",
            None,
            &[3, 4, 5],
            &["|host_down|new", "d|field_retyped|new", "flaps|not_found|new", "page|html|open"],
        ),
        ("broken-links", None, &[3, 4], &["flaps|not_found", "page|html"]),
        ("dead", None, &[3, 4, 5], &["page|html|2020-01-01T00:00:00Z"]),
        ("dead", Some("0"), &[3], &["page", "flaps", "x", "y"]),
        ("mislabelled", None, &[3, 4, 5], &["page|JSON|html"]),
        ("failing-hosts", None, &[0, 1, 2, 3, 4], &["h.example|2|2|0|0", "flaps.example|1|0|0|1"]),
        ("flapping", None, &[3, 4, 5], &["flaps|2|broken"]),
        ("breaking-changes", None, &[0, 4, 5, 6, 7, 8], &["3|d|field_retyped|k|number|boolean"]),
        ("numbers-as-text", None, &[3, 4, 5], &["a|count|2", "b|count|2"]),
        ("has-field", Some("town"), &[2, 4, 5], &["a|Town|2", "b|Town|2", "c|properties.town|1"]),
        ("has-field", Some("geometry.type"), &[2, 4], &["c|geometry.type"]),
        ("duplicates", None, &[1, 5], &["2|a", "2|b"]),
        ("repositories", None, &[1, 2, 3, 4, 5], &["9|5|4|44.4|3"]),
        (
            "types",
            None,
            &[1, 2, 3, 4],
            &[
                "string|16|66.7|3",
                "boolean|2|8.3|2",
                "number|2|8.3|1",
                "object|2|8.3|1",
                "array|1|4.2|1",
                "null|1|4.2|1",
            ],
        ),
        // These runs list no datasets. The binary's tests of links give both their answers.
        ("formats", None, &[], &[]),
        ("licences", None, &[], &[]),
        // Nor do they span any time. The binary's tests of weeks give their answers.
        ("stale", None, &[], &[]),
        ("time-to-fix", None, &[1, 2], &["Parks|0", "Roads|0"]),
        ("tree-and-bulk", None, &[1, 2, 3], &["0|0|3", "1|1|1"]),
        ("required-share", None, &[1, 2, 3, 4, 5], &["16|6|72.7|14|2"]),
        ("string-abuse", None, &[1, 2, 3, 4], &["boolean|2|2|50.0", "empty|2|2|50.0", "numeric|8|2|50.0"]),
        ("geojson-share", None, &[1, 2, 3, 4], &["4|1|0|25.0"]),
        ("error-causes", None, &[2, 3, 4], &["dns|2|40.0", "html|1|20.0", "not_found|1|20.0", "robots|1|20.0"]),
    ];
    for &(name, argument, columns, rows) in expected {
        let question = NAMED_QUERIES.iter().find(|query| query.name == name).unwrap().question(argument).unwrap();
        let checked =
            |line: &String| columns.iter().map(|&at| line.split('|').nth(at).unwrap()).collect::<Vec<_>>().join("|");
        let mut found: Vec<_> = answer(&store, &question).await.unwrap().iter().map(checked).collect();
        if argument == Some("0") {
            // They began to fail within a second or two of each other.
            found[1..].sort();
        }
        assert_eq!(found, rows, "{name}");
    }
    for query in NAMED_QUERIES.iter() {
        assert!(expected.iter().any(|case| case.0 == query.name), "{} has no test", query.name);
    }
}

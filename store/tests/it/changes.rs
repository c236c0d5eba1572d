//! Changes against the last good version, and between any two runs.

use jhound_analyzer::Options;
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(
    a_breaking_change_is_reported_once_and_closes_silently,
    a_resource_is_added_only_if_a_whole_run_lacked_it,
    other_options_are_no_change,
    any_two_runs_can_be_compared,
);

const BEFORE: Is = Json(r#"[{"id":1,"name":"x"}]"#);
const AFTER: Is = Json(r#"[{"id":1.5,"title":"x"}]"#);

async fn changes(store: &Store) -> Vec<String> {
    rows(
        store,
        "SELECT run_id, resource_id, change, path, old_value, new_value, breaking FROM changes ORDER BY change_id",
    )
    .await
}

async fn a_breaking_change_is_reported_once_and_closes_silently(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", BEFORE)]).await;
    crawl(&store, &[("a", Failing(Cause::Timeout))]).await;
    let summary = crawl(&store, &[("a", AFTER)]).await;
    assert_eq!((summary.breaking_changes, summary.harmless_changes, summary.new.errors), (1, 2, 1));
    assert_eq!(summary.new_findings[0].detail, "name (string) is gone");
    assert_eq!(findings(&store).await, ["a|field_removed|error|new"]);

    let summary = crawl(&store, &[("a", AFTER)]).await;
    assert_eq!((summary.has_news(), summary.fixed.total(), summary.now.total()), (false, 0, 0));
    assert_eq!(findings(&store).await, ["a|field_removed|error|fixed"]);
    assert_eq!(
        changes(&store).await,
        [
            "3|a|field_removed|name|string||true",
            "3|a|integers_became_decimals|id|integer|decimal|false",
            "3|a|field_added|title||string|false"
        ]
    );
}

async fn a_resource_is_added_only_if_a_whole_run_lacked_it(database: Database) {
    let store = database.open().await;
    crawl_as(&store, &NewRun { narrowed: true, ..whole() }, &[("a", BEFORE)]).await;
    crawl(&store, &[("a", BEFORE), ("b", BEFORE)]).await;
    crawl_as(&store, &NewRun { sees_private: true, ..whole() }, &[("a", BEFORE), ("c", BEFORE), ("secret", BEFORE)])
        .await;
    crawl(&store, &[("a", BEFORE), ("b", AFTER), ("c", BEFORE)]).await;
    assert_eq!(
        changes(&store).await,
        ["3|c|resource_added||||false", "3|b|resource_removed||||false", "4|b|resource_added||||false"]
    );
}

async fn other_options_are_no_change(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", Json(r#"{"big":[{"x":1},{"x":2},{"x":3}],"small":[{"y":1}]}"#))]).await;
    let options = Options { rows: Some("small[]".parse().unwrap()), ..Options::default() };
    let later = [("a", Json(r#"{"big":[],"small":[{"y":2}]}"#))];
    finish(&store, check(&store, &whole(), &options, &later).await).await;
    assert_eq!(changes(&store).await, NOTHING);
}

async fn any_two_runs_can_be_compared(database: Database) {
    let (store, dead) = (database.open().await, Failing(Cause::NotFound));
    crawl(&store, &[("a", BEFORE), ("b", BEFORE), ("c", BEFORE)]).await;
    crawl(&store, &[("a", dead), ("b", BEFORE), ("c", BEFORE)]).await;
    crawl(&store, &[("a", Json(r#"[{"id":1}]"#)), ("b", dead), ("d", BEFORE)]).await;
    crawl_as(&store, &NewRun { narrowed: true, ..whole() }, &[("d", Failing(Cause::Timeout))]).await;
    let runs = store.runs().await.unwrap();
    let between = async |old: usize, new: usize| {
        let changes = store.compare_runs(&runs[old], &runs[new]).await.unwrap();
        changes.iter().map(|of| format!("{} {}", of.resource_id, of.change.change)).collect::<Vec<_>>()
    };
    assert_eq!(between(0, 1).await, ["a resource_broke"]);
    assert_eq!(
        between(1, 2).await,
        ["a field_removed", "b resource_broke", "a resource_mended", "c resource_removed", "d resource_added"]
    );
    assert_eq!(between(2, 3).await, NOTHING);
}

//! Changes against the last good version, and between any two runs.

use jhound_analyzer::Options;
use jhound_model::{Cause, Scope};
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(
    a_breaking_change_is_told_once_and_stands_for_a_month,
    a_resource_is_added_only_if_a_whole_run_lacked_it,
    other_options_are_no_change,
    any_two_runs_can_be_compared,
    a_resource_that_returns_is_compared_with_its_last_good_version,
    a_resource_that_is_added_again_under_its_name_follows_the_old_one,
    pruning_keeps_the_shape_that_must_return,
    a_comparison_looks_past_what_the_old_run_could_not_read,
    private_fields_never_show_in_a_public_change,
    what_only_the_token_opens_is_private_in_every_scope,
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

async fn between(store: &Store, old: usize, new: usize) -> Vec<String> {
    let runs = store.runs().await.unwrap();
    let changes = store.compare_runs(&runs[old], &runs[new]).await.unwrap().changes;
    changes.iter().map(|of| format!("{} {}", of.member.as_ref().unwrap_or(&of.resource_id), of.change.change)).collect()
}

async fn a_breaking_change_is_told_once_and_stands_for_a_month(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", BEFORE)]).await;
    crawl(&store, &[("a", Failing(Cause::Timeout))]).await;
    let summary = crawl(&store, &[("a", AFTER)]).await;
    assert_eq!((summary.breaking_changes, summary.harmless_changes, summary.new.errors), (1, 2, 1));
    assert_eq!(summary.new_findings[0].detail, "name (string) is gone");
    assert_eq!(findings(&store).await, ["a|field_removed|error|new"]);

    let summary = crawl(&store, &[("a", AFTER)]).await;
    assert_eq!((summary.has_news(), summary.fixed.tasks(), summary.now.tasks()), (false, 0, 1));
    assert_eq!(findings(&store).await, ["a|field_removed|error|open"]);

    database.execute("UPDATE finding_rows SET opened_at = '2020-01-01T00:00:00Z'").await;
    let summary = crawl(&store, &[("a", AFTER)]).await;
    assert_eq!((summary.has_news(), summary.fixed.tasks(), summary.ended.accepted), (false, 0, 1));
    assert_eq!(rows(&store, "SELECT state, resolution FROM findings").await, ["fixed|accepted"]);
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
    crawl(&store, &[("a", BEFORE), ("b", BEFORE), ("c", BEFORE)]).await;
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
    assert_eq!(between(&store, 0, 1).await, ["a resource_broke"]);
    assert_eq!(
        between(&store, 1, 2).await,
        ["a field_removed", "b resource_broke", "a resource_mended", "c resource_removed", "d resource_added"]
    );
    assert_eq!(between(&store, 2, 3).await, NOTHING);
}

async fn a_resource_that_returns_is_compared_with_its_last_good_version(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", BEFORE), ("b", BEFORE)]).await;
    crawl(&store, &[("a", BEFORE)]).await;
    assert_eq!(crawl(&store, &[("a", BEFORE), ("b", AFTER)]).await.breaking_changes, 1);
}

async fn a_resource_that_is_added_again_under_its_name_follows_the_old_one(database: Database) {
    let store = database.open().await;
    let upload = async |wanted: NewRun, id: &str, served: Is<'_>| {
        let run = store.begin_run(&wanted).await.unwrap();
        let listed = jhound_model::Resource { name: Some("Ponds".into()), dataset: "water".into(), ..resource(id) };
        let key = store.add_resources(&run, &[listed]).await.unwrap()[0];
        store.mark_listed(run.id, &jhound_audit::Listing::default()).await.unwrap();
        store.record(run.id, &[served.outcome(key, &Options::default())]).await.unwrap();
        finish(&store, run).await.breaking_changes
    };
    upload(whole(), "a", BEFORE).await;
    assert_eq!(upload(whole(), "b", BEFORE).await, 0);
    assert_eq!(upload(NewRun { narrowed: true, ..whole() }, "c", AFTER).await, 0, "a trial cannot tell that b is gone");
    assert_eq!(upload(whole(), "c", AFTER).await, 1);
    assert_eq!(upload(whole(), "d", BEFORE).await, 0, "the old shape is back");
    assert_eq!(upload(whole(), "d", AFTER).await, 1);
}

async fn pruning_keeps_the_shape_that_must_return(database: Database) {
    let store = database.open().await;
    let restored = Json(r#"[{"id":2,"name":"y"}]"#);
    for (is, open) in [(BEFORE, 0), (AFTER, 1), (Json("[]"), 2), (Json("[ ]"), 2), (AFTER, 1), (restored, 0)] {
        let summary = crawl(&store, &[("a", is)]).await;
        assert_eq!(summary.now.errors, open, "{is:?}");
        store.prune(summary.run.run_id, 1).await.unwrap();
    }
}

async fn a_comparison_looks_past_what_the_old_run_could_not_read(database: Database) {
    let store = database.open().await;
    let good = r#"[{"id":1,"name":"x"}]"#;
    crawl(&store, &[("a", BEFORE), ("zip", Zip(&[("x.json", good), ("y.json", good)]))]).await;
    crawl(&store, &[("a", Failing(Cause::Timeout)), ("zip", Zip(&[("x.json", "[1"), ("y.json", good)]))]).await;
    let last = Zip(&[("x.json", r#"[{"id":1}]"#), ("y.json", "[1")]);
    crawl(&store, &[("a", Failing(Cause::NotFound)), ("zip", last)]).await;
    assert_eq!(
        between(&store, 1, 2).await,
        ["a resource_broke", "y.json resource_broke", "x.json field_removed", "x.json resource_mended"]
    );
}

async fn open_with_token(store: &Store, id: &str, served: Is<'_>) {
    let run = store.begin_run(&whole()).await.unwrap();
    let key = store.add_resources(&run, &[resource(id)]).await.unwrap()[0];
    let mut outcome = served.outcome(key, &Options::default());
    outcome.transfer.with_token = true;
    store.record(run.id, &[outcome]).await.unwrap();
    finish(store, run).await;
}

async fn private_fields_never_show_in_a_public_change(database: Database) {
    let store = database.open().await;
    open_with_token(&store, "a", Json(r#"[{"id":1,"income":2,"illness":"x"}]"#)).await;
    open_with_token(&store, "a", Json(r#"[{"id":1,"income":2}]"#)).await;
    crawl(&store, &[("a", Failing(Cause::Forbidden))]).await;
    crawl(&store, &[("a", Json(r#"[{"id":1}]"#))]).await;
    crawl(&store, &[("a", Json(r#"[{"key":1}]"#))]).await;

    let removed = "SELECT path FROM changes WHERE change = 'field_removed' AND";
    assert_eq!(rows(&store, &format!("{removed} private ORDER BY path")).await, ["illness", "income"]);
    assert_eq!(rows(&store, &format!("{removed} NOT private")).await, ["id"]);
    assert_eq!(rows(&store, "SELECT path FROM findings WHERE category = 'change' AND NOT private").await, ["id"]);
    let runs = store.runs().await.unwrap();
    let compared = store.compare_runs(&runs[2], &runs[3]).await.unwrap().changes;
    assert!(!compared.is_empty() && compared.iter().all(|change| change.visibility.is_private()));
}

async fn what_only_the_token_opens_is_private_in_every_scope(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", BEFORE), ("b", BEFORE)]).await;
    open_with_token(&store, "b", AFTER).await;
    crawl_as(&store, &NewRun { sees_private: true, ..whole() }, &[("a", BEFORE)]).await;

    assert_eq!(rows(&store, "SELECT run_id, resource_id FROM checks WHERE private").await, ["2|b"]);
    let first = Scope { run: Some(store.runs().await.unwrap()[0].run_id), ..Scope::default() };
    let checks = store.snapshot(&first).await.unwrap().checks;
    assert_eq!(Vec::from_iter(checks.iter().map(|check| &*check.resource_id)), ["a"]);
}

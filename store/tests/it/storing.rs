//! Outcomes and their metrics.

use jhound_analyzer::{Input, Options};
use jhound_model::{Cause, Resource, Transfer};
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(
    a_profile_reads_back_whole_and_through_the_views,
    equal_content_is_stored_once_for_each_set_of_options,
    an_outcome_given_twice_is_stored_once,
    each_member_of_a_zip_is_a_check,
    an_unchanged_download_is_recorded_without_its_bytes,
    odd_text_sinks_no_batch,
    writers_that_share_content_store_it_once,
    resources_know_since_when_they_fail,
);

async fn a_profile_reads_back_whole_and_through_the_views(database: Database) {
    let store = database.open().await;
    let text = r#"{"data":[{"id":1,"tag":"7"},{"id":12345678901234567890123,"at":{"x":1.5}}]}"#;
    crawl(&store, &[("a", Json(text))]).await;
    let sql = "SELECT bytes, layout, kind, rows_path, row_count, tree_level, bulk_level, value_count, numeric_strings FROM documents";
    assert_eq!(rows(&store, sql).await, [format!("{}|document|other|data[]|2|2|1|8|1", text.len())]);
    assert_eq!(rows(&store, "SELECT level, value_count FROM levels ORDER BY 1").await, ["0|3", "1|4", "2|1"]);
    let sql = "SELECT path, name, last_key, present_rows, required, min FROM fields WHERE last_key <> 'data' ORDER BY position";
    assert_eq!(
        rows(&store, sql).await,
        [
            "data[].id|id|id|2|true|1.0",
            "data[].tag|tag|tag|1|false|",
            "data[].at|at|at|1|false|",
            "data[].at.x|at.x|x|1|true|1.5"
        ]
    );
    let made = Input::bytes("download", text).profile(&Options::default()).remove(0).result.unwrap();
    let stored = store.stored_documents(&[jhound_model::DocumentId(1)]).await.unwrap().remove(0);
    assert_eq!(store.parse_document(stored).unwrap().profile, made);
}

async fn equal_content_is_stored_once_for_each_set_of_options(database: Database) {
    let (store, same) = (database.open().await, Json(r#"{"a":1}"#));
    assert_eq!(store.known(&same.key(&Options::default())).await.unwrap(), None);
    crawl(&store, &[("a", same), ("b", same)]).await;
    crawl(&store, &[("a", same), ("b", same), ("c", same)]).await;
    let counts =
        "SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM fields), count(document_id) FROM checks";
    assert_eq!(rows(&store, counts).await, ["1|1|5"]);
    assert!(store.known(&same.key(&Options::default())).await.unwrap().unwrap()[0].document_id.is_some());

    let other = Options { maps: false, ..Options::default() };
    assert!(!same.key(&Options::default()).is_current(&other) && same.key(&other).is_current(&other));
    finish(&store, check(&store, &whole(), &other, &[("a", same)]).await).await;
    assert_eq!(rows(&store, counts).await, ["2|2|6"]);
}

async fn an_outcome_given_twice_is_stored_once(database: Database) {
    let (store, options) = (database.open().await, Options::default());
    let run = store.begin_run(&whole()).await.unwrap();
    let key = store.add_resources(&run, &["a", "a"].map(resource)).await.unwrap()[0];
    store
        .record(run.id, &[Json("[1]").outcome(key, &options), Failing(Cause::Dns).outcome(key, &options)])
        .await
        .unwrap();
    store.record(run.id, &[Zip(&[("x", "[1]"), ("y", "[2]")]).outcome(key, &options)]).await.unwrap();
    let id = finish(&store, run).await.run.run_id;
    store.record(id, &[Failing(Cause::Dns).outcome(key, &options)]).await.unwrap();
    assert_eq!(rows(&store, "SELECT resource_id, member, verdict, cause FROM checks").await, ["a||ok|"]);
}

async fn each_member_of_a_zip_is_a_check(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", Zip(&[("good.json", "[1]"), ("page.json", "<html></html>")]))]).await;
    let sql = "SELECT member, verdict, cause, actual_format, document_id FROM resources ORDER BY 1";
    assert_eq!(rows(&store, sql).await, ["good.json|ok||json|1", "page.json|broken|html|html|"]);
}

async fn an_unchanged_download_is_recorded_without_its_bytes(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", Json("[1]")), ("moves", Json("[2]"))]).await;
    crawl(&store, &[("a", Failing(Cause::Timeout)), ("moves", Json("[2]"))]).await;

    let run = store.begin_run(&whole()).await.unwrap();
    let renamed = Resource { name: Some("renamed".into()), ..resource("a") };
    let keys = store.add_resources(&run, &[renamed, resource("moves@elsewhere")]).await.unwrap();
    assert_eq!(store.pending_among(run.id, &keys[1..]).await.unwrap()[0].previous, None);
    let previous = store.pending_among(run.id, &keys[..1]).await.unwrap().remove(0).previous.unwrap();
    assert_eq!(previous.validators.etag.as_deref(), Some("\"v1\""));

    let mut transfer = Transfer { status: Some(304), ..Transfer::default() };
    previous.fill(&mut transfer);
    let stored = |key, content| Outcome {
        resources: vec![key],
        transfer: transfer.clone(),
        content: Ok(Content::stored(content)),
        file: None,
    };
    let never_stored = Json("[3]").key(&Options::default());
    store.record(run.id, &[stored(keys[0], previous.content), stored(keys[1], never_stored)]).await.unwrap();
    let sql = "SELECT c.http_status, c.download_bytes, f.min FROM checks c JOIN fields f USING (document_id) WHERE run_id = 3";
    assert_eq!(rows(&store, sql).await, ["304|3|1.0"]);
    assert_eq!(store.pending_among(run.id, &keys).await.unwrap()[0].id, "moves");
}

async fn odd_text_sinks_no_batch(database: Database) {
    let store = database.open().await;
    // Hashes do not compress, so this is too long for an index of PostgreSQL's.
    let long: String = (0..200u8).map(|n| blake3::hash(&[n]).to_string()).collect();
    let (odd, text) = (format!("nul\0{long}'); --"), format!(r#"[{{"{long}":"1","a\u0000b":"\u0000","huge":1e999}}]"#));
    let every = Some(odd.clone());
    let listing = [
        Resource {
            id: odd.clone(),
            url: odd.clone(),
            dataset: odd.clone(),
            name: every.clone(),
            publisher: every,
            ..resource("a")
        },
        resource("plain"),
    ];
    for text in [&*text, "[{}]"] {
        let run = store.begin_run(&whole()).await.unwrap();
        let keys = store.add_resources(&run, &listing).await.unwrap();
        assert!(store.pending_among(run.id, &keys[..1]).await.unwrap()[0].url.starts_with("nul%00"));
        let outcomes = [
            Zip(&[(&odd, text)]).outcome(keys[0], &Options::default()),
            Json("[1]").outcome(keys[1], &Options::default()),
        ];
        store.record(run.id, &outcomes).await.unwrap();
        assert_eq!(finish(&store, run).await.run.ok, Some(2));
    }
    let sql = "SELECT resource_id FROM resources WHERE member IS NOT NULL";
    assert_eq!(rows(&store, sql).await, [odd.replace('\0', "\u{2400}")]);
    assert_eq!(rows(&store, "SELECT path FROM changes ORDER BY change_id").await, [&long, r#"["a\u0000b"]"#, "huge"]);
}

async fn writers_that_share_content_store_it_once(database: Database) {
    let store = database.open().await;
    let run = store.begin_run(&whole()).await.unwrap();
    let listing: Vec<_> = (0..600).map(|n| resource(&format!("r{n}"))).collect();
    let keys = store.add_resources(&run, &listing).await.unwrap();
    let mut tasks = tokio::task::JoinSet::new();
    for shift in [0, 150, 300] {
        let (writer, mut work) =
            (database.open().await.writer(run.id), Vec::from_iter(keys.iter().copied().enumerate()));
        work.rotate_left(shift);
        tasks.spawn(async move {
            for (n, key) in work {
                writer.send(Json(&format!(r#"{{"n":{}}}"#, n % 300)).outcome(key, &Options::default())).await.unwrap();
            }
            writer.flush().await.unwrap();
        });
    }
    tasks.join_all().await;
    let sql = "SELECT count(*), count(DISTINCT document_id), (SELECT count(*) FROM fields),
                   count(*) FILTER (WHERE CAST(substr(resource_id, 2) AS INTEGER) % 300 <> f.min)
               FROM checks JOIN fields f USING (document_id)";
    assert_eq!(rows(&store, sql).await, ["600|300|300|0"]);
}

async fn resources_know_since_when_they_fail(database: Database) {
    let (store, good, dead) = (database.open().await, Json("[1]"), Failing(Cause::NotFound));
    crawl(&store, &[("dies", good), ("mends", dead), ("stays", dead), ("withdrawn", good)]).await;
    let then = "2020-01-02T03:04:05Z";
    for column in ["failing_since", "last_ok"] {
        database.execute(&format!("UPDATE state_rows SET {column} = '{then}' WHERE {column} IS NOT NULL")).await;
    }
    crawl(&store, &[("dies", dead), ("mends", good), ("stays", dead)]).await;
    let now = rows(&store, "SELECT max(checked_at) FROM checks").await.remove(0);
    assert_eq!(
        rows(&store, "SELECT resource_id, failing_since, last_ok FROM resources ORDER BY 1").await,
        [format!("dies|{now}|{then}"), format!("mends||{now}"), format!("stays|{then}|")]
    );
}

#[tokio::test]
async fn a_further_version_takes_little_room_and_pruning_gives_that_back() {
    let database = Database::sqlite();
    let Location::Sqlite(path) = &database.location else { unreachable!() };
    let size_after = async |versions: std::ops::Range<usize>, keep| {
        let store = database.open().await;
        for version in versions {
            let row =
                |at| Vec::from_iter((0..50).map(|field| format!(r#""a_long_name_{field}":{}"#, at * version + field)));
            let text =
                format!("[{}]", Vec::from_iter((0..30).map(|at| format!("{{{}}}", row(at).join(",")))).join(","));
            let run = crawl(&store, &[("feed", Json(&text))]).await.run.run_id;
            store.prune(run, keep).await.unwrap();
        }
        assert_eq!(rows(&store, "SELECT count(*) FROM fields JOIN resources USING (document_id)").await, ["50"]);
        store.close().await;
        path.metadata().unwrap().len()
    };
    let first = size_after(100..101, 99).await;
    let grown = size_after(101..131, 99).await;
    assert!((grown - first) / 30 < 8_000, "a version takes {} bytes", (grown - first) / 30);
    let pruned = size_after(131..132, 1).await;
    assert!(pruned < first + (grown - first) / 4, "{first} bytes grew to {grown}, and were pruned to {pruned}");
}

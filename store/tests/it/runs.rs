//! Beginning, resuming and ending runs.

use jhound_analyzer::Options;
use jhound_model::{Cause, ResourceKey, RunStatus};
use jhound_store::*;
use jhound_testkit::Postgres;

use crate::support::{Is::*, *};

on_both_databases!(
    an_interrupted_run_is_resumed_with_only_what_is_left,
    a_run_is_begun_anew_when_told_when_different_and_when_stale,
    one_portal_has_one_live_crawl,
    a_run_with_anything_left_out_is_incomplete,
    workers_and_tries_are_counted,
    pruning_keeps_history_and_what_is_current,
);

async fn an_interrupted_run_is_resumed_with_only_what_is_left(database: Database) {
    let store = database.open().await;
    let run = check(&store, &whole(), &Options::default(), &[("a", Json("[1]"))]).await;
    let listing = ["a", "b", "c"].map(resource);
    let (id, keys) = (run.id, store.add_resources(&run, &listing).await.unwrap());
    drop(run);

    let run = store.begin_run(&whole()).await.unwrap();
    assert_eq!((run.id, run.resumed, run.listed), (id, true, true));
    assert_eq!(store.add_resources(&run, &listing).await.unwrap(), keys);
    let first = store.pending(id, ResourceKey::default(), 1).await.unwrap();
    let rest = store.pending(id, first[0].key, 10).await.unwrap();
    let mut left: Vec<_> = first.iter().chain(&rest).map(|pending| &*pending.id).collect();
    left.sort_unstable();
    assert_eq!((first.len(), left), (1, vec!["b", "c"]));
    assert_eq!(store.pending_among(id, &keys[..2]).await.unwrap()[0].url, listing[1].url);
    assert_eq!(store.progress(id).await.unwrap(), Progress { listed: 3, done: 1, failed: 0, bytes: 3 });
}

async fn a_run_is_begun_anew_when_told_when_different_and_when_stale(database: Database) {
    let store = database.open().await;
    let other = NewRun { settings: "other".into(), ..whole() };
    for wanted in [whole(), NewRun { restart: true, ..whole() }, other.clone()] {
        assert!(!store.begin_run(&wanted).await.unwrap().resumed);
    }
    database.execute("UPDATE run_rows SET started_at = '2020-01-01T00:00:00Z'").await;
    assert!(!store.begin_run(&other).await.unwrap().resumed);
    let statuses = rows(&store, "SELECT status FROM runs ORDER BY run_id").await;
    assert_eq!(statuses, ["incomplete", "incomplete", "incomplete", "running"]);
}

async fn one_portal_has_one_live_crawl(database: Database) {
    let (first, second) = (database.open().await, database.open().await);
    let run = first.begin_run(&whole()).await.unwrap();
    assert_eq!(second.begin_run(&whole()).await.unwrap_err().problem, Problem::AlreadyRunning(PORTAL.into()));
    second.begin_run(&NewRun { portal: "https://other.example".into(), ..whole() }).await.unwrap();
    let record = second.run_record(run.id).await.unwrap();
    assert!(!second.activity(&record).await.unwrap().unwrap().interrupted);
    drop(run);
    assert!(second.begin_run(&whole()).await.unwrap().resumed);
}

async fn a_run_with_anything_left_out_is_incomplete(database: Database) {
    let store = database.open().await;
    let run = check(&store, &whole(), &Options::default(), &[("a", Json("[1]"))]).await;
    store.add_resources(&run, &[resource("never-checked")]).await.unwrap();
    finish(&store, run).await;
    let run = check(&store, &whole(), &Options::default(), &[("a", Json("[1]"))]).await;
    store.mark_listed(run.id, &cut_short("1 of 2 datasets")).await.unwrap();
    finish(&store, run).await;
    crawl(&store, &[("a", Json("[1]")), ("b", Failing(Cause::NotFound)), ("c", Failing(Cause::Dns))]).await;
    assert_eq!(
        rows(&store, "SELECT status, note, listed, ok, broken, unknown, bytes FROM runs ORDER BY run_id").await,
        ["incomplete||2|1|0|0|3", "incomplete|1 of 2 datasets|1|1|0|0|3", "complete||3|1|1|1|3"]
    );
}

async fn workers_and_tries_are_counted(database: Database) {
    let store = database.open().await;
    let run = store.begin_run(&NewRun { settings: "{}".into(), ..whole() }).await.unwrap();
    let keys = store.add_resources(&run, &["a", "b"].map(resource)).await.unwrap();
    assert_eq!(store.note_try(run.id, &keys[..1]).await.unwrap(), 1);
    assert_eq!(store.note_try(run.id, &keys).await.unwrap(), 2);
    store.refund_tries(run.id, &keys[..1]).await.unwrap();
    assert!(store.pending_among(run.id, &keys).await.unwrap().iter().all(|pending| pending.tries == 1));
    assert_eq!(store.running_settings(run.id).await.unwrap(), Some((PORTAL.into(), "{}".into())));

    let started_at = "2026-01-01T00:00:00Z".parse().unwrap();
    let worker =
        |id: &str| Worker { worker_id: id.into(), run_id: Some(run.id), machine: "m".into(), pid: 7, started_at };
    for id in ["stays", "leaves", "dies", "stays"] {
        store.worker_seen(&worker(id)).await.unwrap();
    }
    store.worker_left("leaves").await.unwrap();
    database.execute("UPDATE worker_rows SET seen_at = started_at WHERE worker_id = 'dies'").await;
    assert_eq!(store.workers().await.unwrap(), [worker("stays")]);

    let id = finish(&store, run).await.run.run_id;
    assert_eq!(store.running_settings(id).await.unwrap(), None);
}

async fn pruning_keeps_history_and_what_is_current(database: Database) {
    let store = database.open().await;
    let dead = Failing(Cause::NotFound);
    crawl_as(&store, &NewRun { portal: "https://other.example".into(), ..whole() }, &[("o", Json("[0]"))]).await;
    crawl(&store, &[("a", dead), ("b", Json(r#"{"x":1}"#)), ("c", Json("[1]")), ("d", Json("[7]"))]).await;
    crawl(&store, &[("a", Json("[2]")), ("b", dead), ("c", Json("[3]"))]).await;
    crawl_as(&store, &NewRun { narrowed: true, ..whole() }, &[("c", Json("[4]"))]).await;
    let last = crawl_as(&store, &NewRun { narrowed: true, ..whole() }, &[("c", Json("[5]"))]).await.run.run_id;

    let history = [
        "SELECT * FROM findings ORDER BY 1",
        "SELECT * FROM finding_events ORDER BY 1, 2",
        "SELECT * FROM resources ORDER BY 1, 3",
    ];
    let before = futures_util::future::join_all(history.map(|sql| rows(&store, sql))).await;
    assert_eq!(store.prune(last, 1).await.unwrap(), 2);
    assert_eq!(futures_util::future::join_all(history.map(|sql| rows(&store, sql))).await, before);
    assert_eq!(rows(&store, "SELECT run_id FROM runs ORDER BY 1").await, ["1", "3", "5"]);
    // The last good version of b stays, although no run that saw it does.
    assert_eq!(rows(&store, "SELECT min FROM fields ORDER BY 1").await, ["0.0", "1.0", "2.0", "3.0", "5.0"]);
    let summary = crawl(&store, &[("a", Json("[2]")), ("b", Json(r#"{"x":"one"}"#)), ("c", Json("[5]"))]).await;
    assert_eq!(summary.breaking_changes, 1);
}

#[tokio::test]
async fn a_restart_of_postgres_loses_neither_outcomes_nor_the_lock() {
    let Some(server) = Postgres::start() else { return };
    let database = Database::postgres(&server);
    let store = database.open().await;
    let run = store.begin_run(&whole()).await.unwrap();
    let keys = store.add_resources(&run, &["a", "b"].map(resource)).await.unwrap();
    store.mark_listed(run.id, &jhound_audit::Listing::default()).await.unwrap();
    let writer = store.writer(run.id);
    writer.send(Json("[1]").outcome(keys[0], &Options::default())).await.unwrap();
    writer.flush().await.unwrap();

    server.stop();
    writer.send(Json("[2]").outcome(keys[1], &Options::default())).await.unwrap();
    let restarted = tokio::task::spawn_blocking(move || {
        server.start_again();
        server
    });
    writer.flush().await.unwrap();
    let record = store.run_record(run.id).await.unwrap();
    let relocked = async {
        while store.activity(&record).await.unwrap().unwrap().interrupted {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), relocked).await.unwrap();
    let ended = finish(&store, run).await.run;
    assert_eq!((ended.status, ended.ok), (RunStatus::Complete, Some(2)));
    drop(restarted.await);
}

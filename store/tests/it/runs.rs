use jhound_store::*;

use crate::support::Database;

on_both_databases!(smoke);

async fn smoke(database: Database) {
    let store = database.open().await;
    let wanted = NewRun { portal: "https://a.example".into(), ..NewRun::default() };
    let run = store.begin_run(&wanted).await.unwrap();
    assert!(store.begin_run(&wanted).await.is_err());
    let resources: Vec<_> = (0..300).map(|n| Resource { id: n.to_string(), ..Resource::default() }).collect();
    let keys = store.add_resources(&run, &resources).await.unwrap();
    store.mark_listed(run.id, true, None).await.unwrap();
    assert_eq!(store.pending(run.id, ResourceKey(0), 1000).await.unwrap().len(), 300);
    let writer = store.writer(run.id);
    let options = jhound_analyzer::Options::default();
    for key in keys {
        let parts = [(None, Err(Fault::new(Cause::Html, "x")))];
        let content = Ok(Content::read(ContentKey::new("ab", "a", &options), &options, parts));
        writer
            .send(Outcome { resources: vec![key], transfer: Transfer::default(), content, file: None })
            .await
            .unwrap();
    }
    writer.flush().await.unwrap();
    assert_eq!(store.progress(run.id).await.unwrap(), Progress { listed: 300, done: 300, failed: 300, bytes: 0 });
    tokio::spawn(async move { store.finish_run(run).await.unwrap() }).await.unwrap();
}

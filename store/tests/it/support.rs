//! Databases, and runs whose outcomes a test dictates.

use jhound_analyzer::{Input, Options};
use jhound_audit::report::Summary;
use jhound_model::{Answer, Cause, Fault, Resource, ResourceKey, RunId, Transfer, Value};
use jhound_store::*;
use jhound_testkit::Postgres;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor};
use sqlx_sqlite::SqliteConnectOptions;

pub const PORTAL: &str = "https://data.example.org";

/// Makes two tests of each `async fn(Database)`: one on SQLite and one on PostgreSQL.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                super::$test($crate::support::Database::sqlite()).await;
            }
        )*}
        mod postgres {$(
            #[tokio::test]
            async fn $test() {
                if let Some(server) = jhound_testkit::Postgres::shared() {
                    super::$test($crate::support::Database::postgres(server)).await;
                }
            }
        )*}
    };
}

/// A database that has not been opened yet.
pub struct Database {
    pub location: Location,
    _folder: Option<tempfile::TempDir>,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { location: Location::Sqlite(folder.path().join("jhound.db")), _folder: Some(folder) }
    }

    pub fn postgres(server: &Postgres) -> Self {
        Self { location: server.database().parse().unwrap(), _folder: None }
    }

    pub async fn open(&self) -> Store {
        Store::open(&self.location).await.unwrap()
    }

    /// Writes behind the store's back.
    pub async fn execute(&self, sql: &str) {
        match &self.location {
            Location::Sqlite(path) => {
                let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
                let mut connection = options.connect().await.unwrap();
                connection.execute(AssertSqlSafe(sql)).await.unwrap();
                connection.close().await.unwrap();
            }
            Location::Postgres(address) => {
                address.connect().await.unwrap().connection.execute(AssertSqlSafe(sql)).await.unwrap();
            }
        }
    }
}

/// What a resource turns out to be.
#[derive(Debug, Clone, Copy)]
pub enum Is<'a> {
    Json(&'a str),
    Zip(&'a [(&'a str, &'a str)]),
    Failing(Cause),
}

impl Is<'_> {
    pub fn outcome(self, key: ResourceKey, options: &Options) -> Outcome {
        let members = match self {
            Self::Json(text) => vec![(None, text)],
            Self::Zip(members) => members.iter().map(|&(name, text)| (Some(name.to_owned()), text)).collect(),
            Self::Failing(cause) => {
                let content = Err(Fault::new(cause, format!("it is {cause}")));
                return Outcome { resources: vec![key], transfer: Transfer::default(), content, file: None };
            }
        };
        let read = |text: &str| Input::bytes("download", text).profile(options).remove(0).result;
        let results: Vec<_> = members.iter().map(|(_, text)| read(text)).collect();
        let parts = members
            .iter()
            .zip(&results)
            .map(|((member, _), result)| (member.clone(), result.as_ref().map_err(|error| fault_of(error).unwrap())));
        let content = Ok(Content::read(self.key(options), options, parts));
        let bytes = Some(members.iter().map(|(_, text)| text.len() as u64).sum());
        let mut transfer = Transfer { status: Some(200), bytes, ..Transfer::default() };
        transfer.validators.etag = Some("\"v1\"".into());
        Outcome { resources: vec![key], transfer, content, file: None }
    }

    pub fn key(self, options: &Options) -> ContentKey {
        ContentKey::new(&blake3::hash(format!("{self:?}").as_bytes()).to_hex(), "download", options)
    }
}

/// `name` is on a host of its own, and `name@host` on a shared one. It may start with `secret` or `guessed`.
pub fn resource(name: &str) -> Resource {
    let (id, host) = name.split_once('@').unwrap_or((name, name));
    Resource {
        id: id.into(),
        url: format!("https://{host}.example/{id}.json"),
        declared_format: Some("JSON".into()),
        dataset: format!("about-{id}"),
        publisher: Some(if id < "m" { "Parks" } else { "Roads" }.into()),
        guessed: id.starts_with("guessed"),
        visibility: id.starts_with("secret").into(),
        ..Resource::default()
    }
}

pub fn whole() -> NewRun {
    NewRun { portal: PORTAL.into(), ..NewRun::default() }
}

pub fn cut_short(why: &str) -> jhound_audit::Listing {
    jhound_audit::Listing { shortfall: Some(why.into()), ..Default::default() }
}

/// Lists and checks these resources, and leaves the run unfinished.
pub async fn check(store: &Store, wanted: &NewRun, options: &Options, found: &[(&str, Is<'_>)]) -> Run {
    let run = store.begin_run(wanted).await.unwrap();
    let resources: Vec<_> = found.iter().map(|(name, _)| resource(name)).collect();
    let keys = store.add_resources(&run, &resources).await.unwrap();
    store.mark_listed(run.id, &jhound_audit::Listing::default()).await.unwrap();
    let outcomes: Vec<_> = keys.into_iter().zip(found).map(|(key, (_, is))| is.outcome(key, options)).collect();
    store.record(run.id, &outcomes).await.unwrap();
    run
}

pub async fn finish(store: &Store, run: Run) -> Summary {
    let id = run.id;
    store.finish_run(run).await.unwrap();
    tell(store, id).await
}

pub async fn tell(store: &Store, run: RunId) -> Summary {
    let summary = store.summary(run).await.unwrap();
    store.mark_told(&summary).await.unwrap();
    summary
}

pub async fn crawl_as(store: &Store, wanted: &NewRun, found: &[(&str, Is<'_>)]) -> Summary {
    finish(store, check(store, wanted, &Options::default(), found).await).await
}

pub async fn crawl(store: &Store, found: &[(&str, Is<'_>)]) -> Summary {
    crawl_as(store, &whole(), found).await
}

/// A line for each row, with `|` between its cells.
pub async fn answer(store: &Store, question: &Question<'_>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let take = |answer| {
        if let Answer::Row(row) = answer {
            lines.push(row.iter().map(Value::to_string).collect::<Vec<_>>().join("|"));
        }
        Ok(())
    };
    store.ask(question, take).await.map(|()| lines)
}

pub async fn rows(store: &Store, sql: &str) -> Vec<String> {
    answer(store, &Question::typed(sql)).await.unwrap()
}

/// Every finding, in order.
pub async fn findings(store: &Store) -> Vec<String> {
    rows(store, "SELECT coalesce(resource_id, host), rule, severity, state FROM findings ORDER BY 1, 2, 4").await
}

pub const NOTHING: [&str; 0] = [];

use jhound_store::{Location, Store};
use jhound_testkit::Postgres;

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
}

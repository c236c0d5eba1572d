//! The files in which crawls have kept resources.

use jhound_model::RunId;
use serde::Deserialize;

use crate::{
    Result, Store,
    db::{Param, params},
};

/// A file in which some crawl has kept a resource.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct KeptFile {
    /// Its absolute path.
    pub file: String,
    /// The file in which the run that was asked about has kept the same resource, if it has.
    pub latest: Option<String>,
    /// Whether its resource is still in the catalogue.
    pub listed: bool,
}

impl Store {
    /// The kept files of all portals, since several may share a folder, each beside what `run` did with its resource.
    pub async fn kept_files(&self, run: RunId) -> Result<Vec<KeptFile>> {
        let sql = "SELECT k.file, c.file AS latest, s.listed FROM kept_rows k
                   JOIN state_rows s ON s.resource_key = k.resource_key
                   LEFT JOIN check_rows c ON c.run_id = $1 AND c.resource_key = k.resource_key AND c.part = 0";
        self.all(sql, &params![run]).await
    }

    /// Forgets that these files held resources which `run` has kept in others.
    pub async fn forget_replaced_files(&self, run: RunId, files: &[String]) -> Result<()> {
        let sql = "DELETE FROM kept_rows WHERE file IN (EACH $2) AND EXISTS (SELECT 1 FROM check_rows c
                       WHERE c.run_id = $1 AND c.resource_key = kept_rows.resource_key AND c.file <> kept_rows.file)";
        self.execute(sql, &params![run, Param::texts(files.iter().map(String::as_str))]).await
    }
}

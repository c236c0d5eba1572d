//! What earlier runs over the user's own files and addresses have left.

use jhound_model::{Resource, fingerprint};

use crate::{Result, Run, Store, db::params};

impl Store {
    /// The id and the name of each resource of a run's portal that earlier runs listed and this one has not.
    pub async fn not_listed_again(&self, run: &Run) -> Result<Vec<(String, String)>> {
        let sql = "SELECT e.resource_id, coalesce(e.name, e.url)
                   FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
                   WHERE s.portal = $1 AND s.listed AND s.run_id <> $2 ORDER BY s.resource_key";
        self.all(sql, &params![&run.portal, run.id]).await
    }

    /// The ids of a portal's resources that are web addresses with a query.
    pub async fn ids_with_a_query(&self, portal: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT resource_id FROM entry_rows WHERE portal = $1 AND resource_id LIKE $2";
        self.all(sql, &params![portal, "http%?%"]).await
    }

    /// Gives a resource another id, name and address. It keeps its history, in which the old ones no longer occur.
    pub async fn rename_resource(&self, portal: &str, old_id: &str, new: &Resource) -> Result<()> {
        let mut tx = self.transaction().await?;
        let sql = "UPDATE resource_rows SET fingerprint = $2 WHERE fingerprint = $1";
        tx.execute(sql, &params![fingerprint(&(portal, old_id)), fingerprint(&(portal, &new.id))]).await?;
        // The old fingerprint would let a guess at the old id be checked. Any text that is unique will do in its place.
        let sql = "UPDATE entry_rows SET resource_id = $3, name = $4, url = $5, fingerprint = 'renamed ' || entry_key
                   WHERE portal = $1 AND resource_id = $2";
        tx.execute(sql, &params![portal, old_id, &new.id, &new.name, &new.url]).await?;
        tx.commit().await
    }
}

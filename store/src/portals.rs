//! What is remembered of a portal besides its runs: the addresses that lead to it, and the publishers that are followed.

use jhound_model::{RunId, fingerprint};
use jiff::Timestamp;

use crate::{Result, Run, Store, db::params, run::RESUME_WITHIN, store::retry};

impl Store {
    /// The portal that an address last led to.
    pub async fn portal_at(&self, address: &str) -> Result<Option<String>> {
        self.first("SELECT portal FROM address_rows WHERE fingerprint = $1", &params![fingerprint(&address)]).await
    }

    /// The platform that a portal ran when it was last reached.
    pub async fn platform_of(&self, portal: &str) -> Result<Option<String>> {
        let sql =
            "SELECT platform FROM run_rows WHERE portal = $1 AND platform IS NOT NULL ORDER BY run_id DESC LIMIT 1";
        self.first(sql, &params![portal]).await
    }

    /// Notes where an address leads.
    ///
    /// A portal that has only ever been down goes by the address itself. Its history then moves to its real name.
    pub async fn note_portal_at(&self, address: &str, portal: &str) -> Result<()> {
        // As the first write of a run it is not tried again, so that a locked database is soon told of.
        let mut tx = self.transaction().await?;
        let sql = "SELECT count(*) > 0 AND count(*) = count(*) FILTER (WHERE portal <> $2 AND status = 'failed')
                       FROM run_rows WHERE portal IN ($1, $2)";
        if tx.one(sql, &params![address, portal]).await? {
            for table in ["run_rows", "finding_rows"] {
                let sql = format!("UPDATE {table} SET portal = $2 WHERE portal = $1");
                tx.execute(&sql, &params![address, portal]).await?;
            }
        }
        let replace = "ON CONFLICT (fingerprint) DO UPDATE SET portal = excluded.portal";
        tx.insert("address_rows (fingerprint, portal)", &[params![fingerprint(&address), portal]], replace).await?;
        tx.commit().await
    }

    /// Each publisher of a portal as it was typed, with the id of an organization that has answered to that.
    pub async fn followed_publishers(&self, portal: &str) -> Result<Vec<(String, String)>> {
        self.all("SELECT typed, publisher_id FROM publisher_rows WHERE portal = $1", &params![portal]).await
    }

    /// Adds to the [followed publishers](Self::followed_publishers).
    pub async fn follow_publisher(&self, portal: &str, typed: &str, id: &str) -> Result<()> {
        let sql = "INSERT INTO publisher_rows VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.execute(sql, &params![fingerprint(&(portal, typed, id)), portal, typed, id]).await
    }

    /// Takes back a run that has checked nothing, because what it was asked for is not there.
    pub async fn discard_run(&self, run: Run) -> Result<()> {
        retry(|| async {
            let mut tx = self.transaction().await?;
            // One that was resumed may have outcomes already, and is left to be finished or given up.
            if !tx.one::<bool>("SELECT EXISTS (SELECT 1 FROM check_rows WHERE run_id = $1)", &params![run.id]).await? {
                for table in ["listed_rows", "run_rows"] {
                    tx.execute(&format!("DELETE FROM {table} WHERE run_id = $1"), &params![run.id]).await?;
                }
            }
            tx.commit().await
        })
        .await
    }

    /// The targets that a command had dealt with when it was stopped, each with its run. `command` and each target are
    /// fingerprints. Like a run, a command can be resumed for a day.
    pub async fn ended_targets(&self, command: &str) -> Result<Vec<(String, RunId)>> {
        let sql = "SELECT t.target, t.run_id, r.finished_at FROM round_rows t JOIN run_rows r ON r.run_id = t.run_id
                   WHERE t.command = $1";
        let ended: Vec<(String, RunId, Timestamp)> = self.all(sql, &params![command]).await?;
        let is_recent = |(.., at): &(String, RunId, Timestamp)| Timestamp::now().duration_since(*at) <= RESUME_WITHIN;
        Ok(ended.into_iter().filter(is_recent).map(|(target, run, _)| (target, run)).collect())
    }

    /// Adds to the [ended targets](Self::ended_targets).
    pub async fn note_ended_target(&self, command: &str, target: &str, run: RunId) -> Result<()> {
        let sql = "INSERT INTO round_rows VALUES ($1, $2, $3)
                   ON CONFLICT (command, target) DO UPDATE SET run_id = excluded.run_id";
        self.execute(sql, &params![command, target, run]).await
    }

    /// Lets the command begin with every target the next time.
    pub async fn forget_ended_targets(&self, command: &str) -> Result<()> {
        self.execute("DELETE FROM round_rows WHERE command = $1", &params![command]).await
    }
}

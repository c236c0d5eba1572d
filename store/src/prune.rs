//! Deleting old runs. Findings and their history stay.

use jhound_model::{DocumentId, RunId};

use crate::{
    Problem, Result, Store,
    db::{Link, Param, Pool, Session, params},
    store::retry,
};

/// A file is rewritten when one page in this many is unused. The next run would soon fill fewer.
const UNUSED_ONE_IN: u64 = 8;

impl Store {
    /// Deletes all but the latest `keep` runs of a run's portal, and what only they used. Gives how many went.
    ///
    /// An older run stays for as long as it holds the latest check of a listed resource.
    pub async fn prune(&self, run: RunId, keep: usize) -> Result<usize> {
        let mut is_alone = true;
        for portal in self.all::<String>("SELECT portal FROM run_rows WHERE status = 'running'", &[]).await? {
            is_alone &= !self.is_locked(&portal).await?;
        }
        let pruned = retry(|| async {
            let mut tx = self.transaction().await?;
            let sql = "WITH ours AS (SELECT run_id, portal, status FROM run_rows
                           WHERE portal = (SELECT portal FROM run_rows WHERE run_id = $1))
                       SELECT run_id FROM ours WHERE status <> 'running' AND run_id < $1
                       EXCEPT SELECT run_id FROM (SELECT run_id FROM ours ORDER BY run_id DESC LIMIT $2) AS latest
                       EXCEPT SELECT run_id FROM state_rows WHERE listed";
            let old: Vec<RunId> = tx.all(sql, &params![run, keep]).await?;
            for table in ["check_rows", "change_rows", "run_rows"] {
                let sql = format!("DELETE FROM {table} WHERE run_id IN (EACH $1)");
                tx.execute(&sql, &[Param::ints(old.iter().copied())]).await?;
            }
            // A live crawl may be about to name a document that nothing names now. The next pruning will get it.
            if is_alone && !old.is_empty() {
                delete_unused(&mut tx).await?;
            }
            tx.commit().await.map(|()| old.len())
        })
        .await?;
        if is_alone && pruned > 0 && matches!(self.pool, Pool::Sqlite(_)) {
            self.give_room_back().await?;
        }
        Ok(pruned)
    }

    /// Shrinks a SQLite file of which much is unused. PostgreSQL reuses its room, and is tidied by its own vacuum.
    async fn give_room_back(&self) -> Result<()> {
        let mut session = self.session().await?;
        let sql = "SELECT freelist_count * $1 > page_count FROM pragma_freelist_count, pragma_page_count";
        if !session.one::<bool>(sql, &params![UNUSED_ONE_IN]).await? {
            return Ok(());
        }
        match session.execute("VACUUM", &[]).await {
            // It takes room for a copy, and the database to itself. The next pruning will try again.
            Err(error) if matches!(error.problem, Problem::Full(_) | Problem::Locked) => Ok(()),
            done => done,
        }
    }
}

/// With `EXCEPT`, which both databases do in one pass although the columns have no index.
async fn delete_unused(tx: &mut Session) -> Result<()> {
    if let Link::Postgres(_) = tx.link() {
        tx.execute("LOCK TABLE shape_rows, document_rows, part_rows, entry_rows", &[]).await?;
    }
    let statements = [
        "DELETE FROM validator_rows WHERE resource_key IN (SELECT resource_key FROM state_rows WHERE NOT listed)",
        "DELETE FROM baseline_rows WHERE resource_key IN (SELECT resource_key FROM state_rows
             WHERE NOT listed AND run_id NOT IN (SELECT run_id FROM run_rows))",
        "DELETE FROM trend_rows WHERE resource_key IN (SELECT resource_key FROM trend_rows
             EXCEPT SELECT resource_key FROM baseline_rows)",
        "DELETE FROM link_resource_rows WHERE link_key IN (SELECT link_key FROM link_resource_rows
             EXCEPT SELECT link_key FROM link_rows)",
        "DELETE FROM part_rows WHERE content IN (SELECT content FROM part_rows EXCEPT SELECT content FROM validator_rows)",
        // The first entry of a publisher stays, since its files in the report are named after the title that it had then.
        "DELETE FROM entry_rows WHERE entry_key IN (SELECT entry_key FROM entry_rows
             EXCEPT SELECT entry_key FROM check_rows EXCEPT SELECT entry_key FROM state_rows
             EXCEPT SELECT entry_key FROM validator_rows EXCEPT SELECT entry_key FROM listed_rows
             EXCEPT SELECT min(entry_key) FROM entry_rows WHERE publisher_id IS NOT NULL GROUP BY portal, publisher_id)",
    ];
    for statement in statements {
        tx.execute(statement, &[]).await?;
    }
    let sql = "SELECT document_id FROM document_rows EXCEPT SELECT document_id FROM check_rows
               EXCEPT SELECT document_id FROM baseline_rows EXCEPT SELECT with_rows FROM baseline_rows
               EXCEPT SELECT old_document FROM finding_rows WHERE state <> 'fixed'
               EXCEPT SELECT document_id FROM part_rows";
    let unused = [Param::ints(tx.all::<DocumentId>(sql, &[]).await?)];
    for table in ["field_rows", "level_rows", "profile_rows", "family_member_rows", "document_rows"] {
        tx.execute(&format!("DELETE FROM {table} WHERE document_id IN (EACH $1)"), &unused).await?;
    }
    let sql = "SELECT shape_key FROM path_rows WHERE position = 0 UNION SELECT shape_key FROM shape_rows
               EXCEPT SELECT shape_key FROM document_rows";
    let unused = [Param::Ints(tx.all(sql, &[]).await?)];
    for table in ["path_rows", "shape_rows"] {
        tx.execute(&format!("DELETE FROM {table} WHERE shape_key IN (EACH $1)"), &unused).await?;
    }
    Ok(())
}

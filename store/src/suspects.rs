//! Content that was being profiled when a crawl died. Storing the content clears its count.

use crate::{
    ContentKey, Result, Store,
    db::{Param, params},
};

impl Store {
    /// How many crawls have died while they had this content.
    pub async fn deaths(&self, key: &ContentKey) -> Result<u64> {
        let sql = "SELECT deaths FROM suspect_rows WHERE content = $1";
        Ok(self.first(sql, &params![&key.fingerprint]).await?.unwrap_or_default())
    }

    /// Sets that count. A crawl raises it beforehand, since it can report nothing once it is dead.
    pub async fn set_deaths(&self, key: &ContentKey, deaths: u64) -> Result<()> {
        let sql =
            "INSERT INTO suspect_rows VALUES ($1, $2) ON CONFLICT (content) DO UPDATE SET deaths = excluded.deaths";
        self.execute(sql, &params![&key.fingerprint, deaths]).await
    }

    /// Takes one death back from each of these that is still counted, for a crawl that stops in good order.
    pub async fn refund_deaths(&self, keys: &[ContentKey]) -> Result<()> {
        let sql = "UPDATE suspect_rows SET deaths = deaths - 1 WHERE content IN (EACH $1) AND deaths > 0";
        self.execute(sql, &[Param::texts(keys.iter().map(|key| key.fingerprint.as_str()))]).await
    }
}

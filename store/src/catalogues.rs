//! How the listing of a run went, and how large its catalogue was the time before.

use jhound_audit::{Listing, rules::CATALOGUE_SHRANK};
use jhound_model::{RunId, RunRecord};

use crate::{
    Result, Run, Store,
    db::{Session, params, to_json},
};

impl Store {
    /// Notes that the listing has ended. One that is not whole makes the run incomplete.
    pub async fn mark_listed(&self, run: RunId, listing: &Listing) -> Result<()> {
        let sql =
            "UPDATE run_rows SET listed_whole = $2, note = $3, listing = $4 WHERE run_id = $1 AND status = 'running'";
        self.execute(sql, &params![run, listing.is_whole(), listing.remark(), to_json(listing)]).await
    }

    /// Whether someone has accepted the loss of so many datasets, which nothing could confirm in the run before this.
    pub async fn is_loss_accepted(&self, run: &Run, datasets: u64) -> Result<bool> {
        let sql =
            "SELECT EXISTS (SELECT 1 FROM finding_rows WHERE portal = $1 AND extent = $2 AND rule = $3 AND lingers
                           AND old_datasets IS NULL AND count >= $4)
                       AND coalesce((SELECT status = 'incomplete' FROM run_rows WHERE portal = $1 AND selection = $5
                           AND status IN ('complete', 'incomplete') ORDER BY run_id DESC LIMIT 1), FALSE)";
        let run = self.run_record(run.id).await?;
        let wanted = params![&run.portal, run.extent(), CATALOGUE_SHRANK.name, datasets, &run.selection];
        Ok(self.first(sql, &wanted).await?.unwrap_or_default())
    }

    /// Makes a run incomplete if any of its resources was refused for too many requests.
    pub async fn mark_short_if_limited(&self, run: RunId, shortfall: &str) -> Result<()> {
        let sql = "SELECT 1 FROM check_rows WHERE run_id = $1 AND cause = 'rate_limited' LIMIT 1";
        if self.first::<i64>(sql, &params![run]).await?.is_none() {
            return Ok(());
        }
        let mut listing = listing(&mut self.session().await?, run).await?;
        listing.shortfall.get_or_insert_with(|| shortfall.into());
        self.mark_listed(run, &listing).await
    }

    /// How many datasets the last whole listing of what a run asks for had. None for a trial, which removes nothing.
    pub async fn datasets_before(&self, run: &Run) -> Result<Option<u64>> {
        let run = self.run_record(run.id).await?;
        if run.is_trial() {
            return Ok(None);
        }
        let sql = "SELECT datasets FROM catalogue_rows WHERE portal = $1 AND extent = $2";
        let counted = self.first(sql, &params![&run.portal, run.extent()]).await?;
        if counted.is_some() {
            return Ok(counted);
        }
        // Other runs may have met its resources all the same, and it is about to remove those that it does not list.
        let sql = "SELECT count(DISTINCT e.dataset) FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
                   WHERE s.portal = $1 AND s.listed AND e.is_json AND ($2 OR NOT e.private)
                       AND (NOT $3 OR s.run_id IN (SELECT run_id FROM run_rows WHERE portal = $1 AND publishers = $4))";
        let at_least = self.first(sql, &params![&run.portal, run.clearance, run.narrowed, &run.publishers]).await?;
        Ok(at_least.filter(|&datasets| datasets > 0))
    }
}

pub(crate) async fn listing(tx: &mut Session, run: RunId) -> Result<Listing> {
    let json: Option<String> = tx.one("SELECT listing FROM run_rows WHERE run_id = $1", &params![run]).await?;
    json.map_or_else(|| Ok(Listing::default()), |json| tx.parse(&json))
}

/// Remembers the size of a catalogue for the next run of the same extent.
pub(crate) async fn save_size(tx: &mut Session, run: &RunRecord, datasets: u64) -> Result<()> {
    let row = params![&run.portal, run.extent(), datasets];
    let replace = "ON CONFLICT (portal, extent) DO UPDATE SET datasets = excluded.datasets";
    tx.insert("catalogue_rows (portal, extent, datasets)", &[row], replace).await
}

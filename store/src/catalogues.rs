//! How the listing of a run went, and how large its catalogue was the time before.

use jhound_audit::Listing;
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

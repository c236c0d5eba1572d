//! The last word of a crawl or an audit that did not do all that it was asked to.

use anyhow::bail;
use jhound_pipeline::Ending;

/// Fails if the crawl was stopped, or if any of its `portals` could not be crawled.
pub fn require_whole(ending: &Ending, portals: usize) -> anyhow::Result<()> {
    match &ending.failures[..] {
        _ if ending.is_interrupted => bail!("interrupted; the work so far is stored, and the same command resumes it"),
        [] => Ok(()),
        [failure] if portals == 1 => bail!("{failure}"),
        failures => bail!("{} of {portals} portals could not be crawled", failures.len()),
    }
}

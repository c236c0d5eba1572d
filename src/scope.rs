//! The flags that say which resources a report or a list of families is about.

use jhound_reports::human;
use jhound_store::{RunId, Scope, Store};

use crate::exit;

/// Which resources to look at.
#[derive(clap::Args)]
pub struct ScopeFlags {
    /// Only this portal: its address, or any part of it that no other has
    #[arg(long, value_name = "URL")]
    portal: Option<String>,
    /// What one run saw, in place of the latest; `jhound runs` lists them
    #[arg(long, value_name = "ID")]
    run: Option<RunId>,
    /// Show private datasets too
    #[arg(long)]
    include_private: bool,
}

impl ScopeFlags {
    /// Checks the flags against what the database holds.
    pub async fn resolve(&self, store: &Store) -> anyhow::Result<Scope> {
        let portals = store.portals(self.run).await?;
        if let Some(run) = self.run.filter(|_| portals.is_empty()) {
            return Err(exit::usage(format!("there is no run {run}; `jhound runs` lists them")));
        }
        let portal = self.portal.as_deref().map(|wanted| choose(wanted, &portals)).transpose()?;
        Ok(Scope { portal, run: self.run, include_private: self.include_private })
    }
}

pub fn choose(wanted: &str, portals: &[String]) -> anyhow::Result<String> {
    let wanted = wanted.trim_end_matches('/');
    let exact = portals.iter().find(|portal| portal.trim_end_matches('/') == wanted);
    let near: Vec<_> = portals.iter().filter(|portal| portal.contains(wanted)).collect();
    match (exact, &near[..]) {
        (Some(portal), _) | (None, &[portal]) => Ok(portal.clone()),
        (None, []) => Err(exit::usage(format!("no portal matches {wanted}; choose from {}", human::list(portals, 10)))),
        (None, _) => Err(exit::usage(format!("{wanted} could be {}; give more of it", human::list(near, 10)))),
    }
}

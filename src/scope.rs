//! The flags that say which resources a report or a list of families is about.

use jhound_audit::report::Family;
use jhound_model::{CommandContext, RunId, Scope, Visibility};
use jhound_reports::human;
use jhound_store::Store;

use crate::{database, exit};

/// Which resources to look at.
#[derive(clap::Args)]
pub struct ScopeFlags {
    /// Only this portal: its address, or any part of it that no other has
    #[arg(long, value_name = "URL")]
    pub portal: Option<String>,
    /// What one run saw, in place of the latest; `jhound runs` lists them
    #[arg(long, value_name = "ID")]
    pub run: Option<RunId>,
    /// Show private datasets too
    #[arg(long)]
    pub include_private: bool,
}

impl ScopeFlags {
    /// Checks the flags against what the database holds.
    pub async fn resolve(&self, store: &Store) -> anyhow::Result<Scope> {
        let portals = store.portals(self.run).await?;
        if let Some(run) = self.run.filter(|_| portals.is_empty()) {
            return Err(database::no_such_run(store, run));
        }
        let portal = match &self.portal {
            Some(wanted) => Some(choose(wanted, &portals)?),
            None => self.run.and(portals.into_iter().next()),
        };
        Ok(Scope { portal, run: self.run, clearance: Visibility::private_if(self.include_private) })
    }
}

/// What a command that is shown to the user needs to look at the same resources.
pub fn command_context(store: &Store, scope: &Scope) -> CommandContext {
    CommandContext { scope: scope.clone(), ..database::command_context(store.location()) }
}

/// The members of a family that are in scope. It is wrong usage to name a family that has none.
pub async fn family(store: &Store, scope: &Scope, id: &str) -> anyhow::Result<Family> {
    store.family(scope, id).await?.ok_or_else(|| {
        let families = command_context(store, scope).families();
        exit::usage(format_args!("there is no family {id}; `{families}` lists them"))
    })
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

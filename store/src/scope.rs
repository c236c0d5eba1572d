//! Which resources a report is about.

use crate::{Result, RunId, Store, db::params};

/// Which resources to look at. The default is the latest check of every public resource of every portal.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// Only this portal, as the view `runs` names it.
    pub portal: Option<String>,
    /// The checks of this run, in place of the latest.
    pub run: Option<RunId>,
    /// Private datasets too.
    pub include_private: bool,
}

impl Scope {
    /// A query on these resources, as `r`, that runs as it stands on either database. It is also shown to users.
    pub fn select(&self, columns: &str, joins: &[&str], conditions: &[&str]) -> String {
        let view = if self.run.is_some() { "checks" } else { "resources" };
        let run = self.run.map(|run| format!("r.run_id = {run}"));
        let own = self.conditions().chain(run);
        let conditions: Vec<_> = conditions.iter().map(|&condition| condition.to_owned()).chain(own).collect();
        let mut sql = format!("SELECT {columns}\nFROM {view} r");
        sql.extend(joins.iter().flat_map(|join| ["\nJOIN ", join]));
        sql.extend(
            conditions.iter().enumerate().flat_map(|(at, it)| [if at == 0 { "\nWHERE " } else { "\n  AND " }, it]),
        );
        sql
    }

    /// The conditions on the portal and on privacy, for any view as `r`.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = String> {
        let portal = self.portal.as_ref().map(|portal| format!("r.portal = '{}'", portal.replace('\'', "''")));
        let private_since =
            |run| format!("r.resource_key NOT IN (SELECT resource_key FROM checks WHERE private AND run_id > {run})");
        let public = ["NOT r.private".to_owned()].into_iter().chain(self.run.map(private_since));
        portal.into_iter().chain(public.filter(|_| !self.include_private))
    }
}

impl Store {
    /// The portals that have runs, or the portal of one run.
    pub async fn portals(&self, run: Option<RunId>) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT portal FROM runs WHERE run_id = coalesce($1, run_id) ORDER BY 1", &params![run]).await
    }
}

//! A [`Scope`] in SQL.

use jhound_model::{RunId, Scope};

use crate::{Result, Store, db::params};

/// A query on the resources of a scope, as `r`, that runs as it stands on either database. It is also shown to users.
pub(crate) fn select(scope: &Scope, columns: &str, joins: &[&str], tests: &[&str]) -> String {
    let view = if scope.run.is_some() { "checks" } else { "resources" };
    let mut sql = format!("SELECT {columns}\nFROM {view} r");
    for join in joins {
        sql += &format!("\nJOIN {join}");
    }
    let mut tests: Vec<_> = tests.iter().map(|&test| test.to_owned()).chain(conditions(scope)).collect();
    if let Some(run) = scope.run {
        tests.push(format!("r.run_id = {run}"));
    }
    if !tests.is_empty() {
        sql += &format!("\nWHERE {}", tests.join("\n  AND "));
    }
    sql
}

/// The conditions on the portal and on privacy, for any view as `r`.
pub(crate) fn conditions(scope: &Scope) -> Vec<String> {
    let mut conditions = Vec::new();
    if let Some(portal) = &scope.portal {
        conditions.push(format!("r.portal = '{}'", portal.replace('\'', "''")));
    }
    if !scope.clearance.is_private() {
        conditions.push("NOT r.private".into());
        // An earlier run must not show what has become private since.
        if let Some(run) = scope.run {
            let since = format!("SELECT resource_key FROM checks WHERE private AND run_id > {run}");
            conditions.push(format!("r.resource_key NOT IN ({since})"));
        }
    }
    conditions
}

impl Store {
    /// The portals that have runs, or the portal of one run.
    pub async fn portals(&self, run: Option<RunId>) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT portal FROM runs WHERE run_id = coalesce($1, run_id) ORDER BY 1", &params![run]).await
    }
}

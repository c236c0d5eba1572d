//! Asking the operator's own questions, and saving their rows as findings.

use std::collections::{HashMap, HashSet};

use jhound_audit::{
    Finding,
    own_checks::{OwnCheck, Row, judge_checks},
};
use jhound_model::{Answer, ResourceKey, RunId, RunStatus, Visibility};
use serde::Deserialize;

use crate::{
    Error, Problem, Question, Result, Store,
    db::{Pool, params},
    judging,
    sql::single_query,
    store::retry,
};

/// The rows of one check. More are no list of things to do, and likely a join that has gone wrong.
const MOST_ROWS: usize = 10_000;
/// The views that have the columns `portal` and `private`.
const SCOPED_VIEWS: [&str; 6] = ["checks", "resources", "findings", "changes", "datasets", "links"];

/// A dataset or a resource that a row may name.
#[derive(Deserialize)]
struct Listed {
    dataset: String,
    publisher: Option<String>,
    resource_id: Option<String>,
    resource_key: Option<ResourceKey>,
}

impl Store {
    /// Asks a check of no portal, to find a mistake in it before anything is crawled.
    pub async fn try_check(&self, check: &OwnCheck) -> Result<()> {
        self.answer(check, "", Visibility::Public).await.map(drop)
    }

    /// Makes the rows of these checks the findings of a run's portal, in place of those of any earlier checks.
    pub async fn apply_checks(&self, run: RunId, checks: &[OwnCheck]) -> Result<()> {
        let record = self.run_record(run).await?;
        let sql = "SELECT 1 FROM finding_rows WHERE portal = $1 AND category = 'check' AND basis IS NOT NULL LIMIT 1";
        let had_checks = self.first::<i64>(sql, &params![&record.portal]).await?.is_some();
        if record.status == RunStatus::Failed || (checks.is_empty() && !had_checks) {
            return Ok(());
        }
        let sql = "SELECT dataset, publisher, resource_id, resource_key FROM resources WHERE portal = $1
                   UNION SELECT dataset, publisher, resource_id, resource_key FROM links WHERE portal = $1 AND verdict IS NOT NULL
                   UNION SELECT dataset, publisher, NULL, NULL FROM datasets WHERE portal = $1";
        let listed: Vec<Listed> = self.all(sql, &params![&record.portal]).await?;
        let datasets: HashMap<_, _> = listed.iter().map(|it| (it.dataset.as_str(), it)).collect();
        let by_id: HashMap<_, _> = listed.iter().filter_map(|it| Some((it.resource_id.as_deref()?, it))).collect();
        let by_key: HashMap<_, _> = listed.iter().filter_map(|it| Some((it.resource_key?, it))).collect();

        let mut answers = Vec::new();
        for check in checks {
            let public: HashSet<_> =
                self.answer(check, &record.portal, Visibility::Public).await?.into_iter().collect();
            let row = |cells: Vec<(String, String)>| {
                let cell = |name| cells.iter().find(|(column, _)| column == name).map(|(_, value)| value.as_str());
                let keyed = cell("resource_key").and_then(|key| by_key.get(&key.parse().ok()?));
                let resource = keyed.or_else(|| by_id.get(cell("resource_id")?));
                let dataset = resource.or_else(|| datasets.get(cell("dataset")?));
                Row {
                    visibility: Visibility::private_if(!public.contains(&cells)),
                    resource_key: resource.and_then(|it| it.resource_key),
                    dataset: dataset.map(|it| it.dataset.clone()),
                    publisher: dataset.and_then(|it| it.publisher.clone()).or(cell("publisher").map(String::from)),
                    cells,
                }
            };
            let all = self.answer(check, &record.portal, Visibility::Private).await?;
            answers.push((check, all.into_iter().map(row).collect()));
        }
        let is_listed = |known: &Finding| {
            known.last.resource_key.is_none_or(|key| by_key.contains_key(&key))
                && known.last.dataset.as_deref().is_none_or(|name| datasets.contains_key(name))
        };
        retry(|| async {
            let mut tx = self.transaction().await?;
            judging::judge_own_checks(&mut tx, run, |known, context| judge_checks(known, &answers, is_listed, context))
                .await?;
            tx.commit().await
        })
        .await
    }

    /// The rows of a check, where the views hold only one portal, and only what a clearance may see.
    async fn answer(
        &self,
        check: &OwnCheck,
        portal: &str,
        clearance: Visibility,
    ) -> Result<Vec<Vec<(String, String)>>> {
        let is_sqlite = matches!(self.pool, Pool::Sqlite(_));
        let of_check = |why: String| self.error(Problem::Statement(format!("the check {}: {why}", check.name)));
        let query = single_query(&check.sql, is_sqlite).map_err(|problem| of_check(problem.to_string()))?;
        let query = query.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
        // SQLite would take a name inside its own definition for a recursion.
        let schema = if is_sqlite { "main." } else { "" };
        let of_portal = format!("portal = '{}'", portal.replace('\'', "''"));
        let public = if clearance.is_private() { "" } else { " AND NOT private" };
        let views =
            SCOPED_VIEWS.map(|view| format!("{view} AS (SELECT * FROM {schema}{view} WHERE {of_portal}{public})"));
        let sql = format!(
            "WITH runs AS (SELECT * FROM {schema}runs WHERE {of_portal}), {}\nSELECT * FROM (\n{query}\n) AS own LIMIT {}",
            views.join(", "),
            MOST_ROWS + 1,
        );
        let mut columns = Vec::new();
        let mut rows = Vec::new();
        let take = |answer| {
            match answer {
                Answer::Columns(names) => columns = names,
                Answer::Row(values) => {
                    rows.push(columns.iter().cloned().zip(values.iter().map(ToString::to_string)).collect())
                }
            }
            Ok::<_, Error>(())
        };
        match self.ask(&Question::typed(&sql), take).await {
            Err(Error { problem: problem @ (Problem::Statement(_) | Problem::NotAQuery), .. }) => {
                Err(of_check(problem.to_string()))
            }
            Ok(()) if rows.len() > MOST_ROWS => Err(of_check(format!("it returns more than {MOST_ROWS} rows"))),
            asked => asked.map(|()| rows),
        }
    }
}

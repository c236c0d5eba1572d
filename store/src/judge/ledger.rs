//! The life of a finding: new, open, fixed, and perhaps new again.

use std::mem::take;

use jhound_analyzer::Severity;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Judged;
use crate::{
    ResourceKey, Result,
    db::{Param, Session, params},
    waivers,
};

const COLUMNS: &str = "portal, resource_key, member, host, publisher, private, category, rule, severity, path, detail, \
     fix, count, runs_down, state, changed_in, first_seen, opened_at, last_seen, fixed_at, times_opened";

/// The first sight and the waiver stay as they are.
const UPDATE: &str = "ON CONFLICT (finding_id) DO UPDATE SET
    member = excluded.member, publisher = excluded.publisher, private = excluded.private, rule = excluded.rule,
    severity = excluded.severity, detail = excluded.detail, fix = excluded.fix, count = excluded.count,
    runs_down = excluded.runs_down, last_seen = excluded.last_seen, fixed_at = NULL, state = excluded.state,
    times_opened = finding_rows.times_opened + excluded.times_opened,
    opened_at = CASE WHEN excluded.times_opened > 0 THEN excluded.opened_at ELSE finding_rows.opened_at END,
    changed_in = CASE WHEN excluded.state = 'new' THEN excluded.changed_in ELSE finding_rows.changed_in END";

/// What kind of trouble a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Category {
    /// The verdict is `broken`.
    Broken,
    /// The verdict has been `unknown` for several runs in a row.
    Unreachable,
    /// A whole host does not answer.
    Host,
    /// A usable document breaks a rule.
    Quality,
    /// A document changed in a way that breaks its readers.
    Change,
}

/// Where a finding stands after its portal's latest run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// That run found it, found it again after a fix, or made it an error.
    New,
    /// It was known before that run.
    Open,
    /// It is gone.
    Fixed,
}

/// A problem as one run sees it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub(super) struct Sighting {
    pub resource_key: Option<ResourceKey>,
    pub member: Option<String>,
    pub host: Option<String>,
    pub publisher: Option<String>,
    pub private: bool,
    pub category: Category,
    pub rule: String,
    pub severity: Severity,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub count: u64,
    pub runs_down: u64,
}

/// A stored finding.
#[derive(Debug, Deserialize)]
pub(super) struct Finding {
    #[serde(rename = "finding_id")]
    pub id: i64,
    pub state: State,
    #[serde(flatten)]
    pub last: Sighting,
}

/// The fates of findings, gathered so that they are stored in bulk.
pub(super) struct Ledger<'a> {
    run: &'a Judged,
    inserted: Vec<Vec<Param<'static>>>,
    updated: Vec<Vec<Param<'static>>>,
    seen: Vec<i64>,
    fixed: Vec<i64>,
    made_private: Vec<i64>,
}

impl<'a> Ledger<'a> {
    pub async fn open(tx: &mut Session, run: &'a Judged) -> Result<Self> {
        // Only the run before can have left any new.
        let age = "UPDATE finding_rows SET state = 'open' WHERE state = 'new' AND changed_in =
                       (SELECT max(run_id) FROM run_rows WHERE portal = $1 AND judged AND run_id < $2)";
        tx.execute(age, &params![&run.portal, run.run_id]).await?;
        Ok(Self { run, inserted: vec![], updated: vec![], seen: vec![], fixed: vec![], made_private: vec![] })
    }

    /// The stored findings that meet a condition, fixed ones too.
    pub async fn load(tx: &mut Session, condition: &str, params: &[Param<'_>]) -> Result<Vec<Finding>> {
        let sql = format!(
            "SELECT finding_id, state, resource_key, member, host, publisher, private, category, rule, severity, path,
                 detail, fix, count, runs_down
             FROM finding_rows WHERE {condition} ORDER BY finding_id"
        );
        tx.all(&sql, params).await
    }

    /// The problem is there, whether or not it was `known`.
    pub fn see(&mut self, known: Option<&Finding>, now: Sighting) {
        let Some(known) = known else {
            return self.inserted.push(self.row(now, State::New, 1));
        };
        // Each breaking change is an event of its own, even at the same path.
        let reopened = known.state == State::Fixed || now.category == Category::Change;
        if !reopened && known.last == now {
            return self.seen.push(known.id);
        }
        let state = if reopened || now.severity < known.last.severity { State::New } else { State::Open };
        let mut row = self.row(now, state, reopened.into());
        row.push(known.id.into());
        self.updated.push(row);
    }

    /// The problem is gone.
    pub fn fix(&mut self, finding: &Finding) {
        self.fixed.extend((finding.state != State::Fixed).then_some(finding.id));
    }

    /// A dataset may become private while a finding of it is not seen. Only a public sighting makes one public.
    pub fn make_private(&mut self, finding: &Finding) {
        self.made_private.extend((!finding.last.private).then_some(finding.id));
    }

    pub async fn fix_all_of(&mut self, tx: &mut Session, resources: &[ResourceKey]) -> Result<()> {
        let sql = "SELECT finding_id FROM finding_rows WHERE resource_key IN (EACH $1) AND state <> 'fixed'";
        self.fixed.extend(tx.all::<i64>(sql, &[Param::ints(resources.iter().copied())]).await?);
        Ok(())
    }

    pub async fn save(&mut self, tx: &mut Session) -> Result<()> {
        let (run, now) = (self.run.run_id, self.run.finished_at);
        let update = |set: &str| format!("UPDATE finding_rows SET {set} WHERE finding_id IN (EACH $1)");
        tx.execute(&update("private = TRUE"), &[Param::Ints(take(&mut self.made_private))]).await?;
        tx.execute(&update("last_seen = $2"), &params![Param::Ints(take(&mut self.seen)), now]).await?;
        let fixed = params![Param::Ints(take(&mut self.fixed)), now, run];
        tx.execute(&update("state = 'fixed', fixed_at = $2, changed_in = $3"), &fixed).await?;
        tx.insert(&format!("finding_rows ({COLUMNS}, finding_id)"), &take(&mut self.updated), UPDATE).await?;
        tx.insert(&format!("finding_rows ({COLUMNS})"), &take(&mut self.inserted), "").await
    }

    pub async fn close(mut self, tx: &mut Session) -> Result<()> {
        self.save(tx).await?;
        let Judged { run_id, portal, finished_at, .. } = self.run;
        waivers::end(tx, *run_id, "portal = $2 AND waived_until < $3", &params![portal, *finished_at]).await?;
        // The finding of a breaking change closes silently.
        let events = "INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at)
                      SELECT changed_in, finding_id, state, severity, $2 FROM finding_rows
                      WHERE changed_in = $1 AND NOT (state = 'fixed' AND category = 'change') ON CONFLICT DO NOTHING";
        tx.execute(events, &params![*run_id, *finished_at]).await
    }

    fn row(&self, seen: Sighting, state: State, opened: u64) -> Vec<Param<'static>> {
        let now = self.run.finished_at;
        Vec::from(params![
            self.run.portal.clone(),
            seen.resource_key,
            seen.member,
            seen.host,
            seen.publisher,
            seen.private,
            Param::name(seen.category),
            seen.rule,
            Param::name(seen.severity),
            seen.path,
            seen.detail,
            seen.fix,
            seen.count,
            seen.runs_down,
            Param::name(state),
            self.run.run_id,
            now,
            now,
            now,
            None::<Timestamp>,
            opened,
        ])
    }
}

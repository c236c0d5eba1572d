//! Findings that are known and accepted for a while.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Deserialize;

use crate::{
    Result, RunId, Store,
    db::{Param, Session, params},
    store::patiently,
};

/// Accepts the findings that match all that it names. They are kept, but raise no alarm.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Waiver {
    /// The findings.
    pub subject: Subject,
    /// Why they are accepted.
    pub reason: String,
    /// The last day on which they are, in UTC. After it they are new again.
    pub until: Date,
}

/// What a finding is about, or what a waiver names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Subject {
    pub resource_id: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    pub host: Option<String>,
    pub rule: Option<String>,
    pub path: Option<String>,
}

impl Subject {
    fn parts(&self) -> [&Option<String>; 6] {
        [&self.resource_id, &self.dataset, &self.publisher, &self.host, &self.rule, &self.path]
    }

    fn covers(&self, finding: &Self) -> bool {
        self.parts().into_iter().zip(finding.parts()).all(|(named, actual)| named.is_none() || named == actual)
    }
}

impl Waiver {
    fn end(&self) -> Timestamp {
        TimeZone::UTC.to_timestamp(self.until.at(23, 59, 59, 0)).unwrap_or(Timestamp::MAX)
    }
}

#[derive(Deserialize)]
struct Candidate {
    finding_id: i64,
    waiver: Option<String>,
    #[serde(flatten)]
    subject: Subject,
}

impl Store {
    /// Makes these the waivers of a portal, after a run of it. Findings that lose theirs are new in that run.
    ///
    /// Later runs honour a finding's waiver until its end, whether or not they call this.
    pub async fn apply_waivers(&self, run: RunId, waivers: &[Waiver]) -> Result<()> {
        let now = Timestamp::now();
        let mut live: Vec<_> = waivers.iter().filter(|waiver| waiver.end() >= now).collect();
        live.sort_by_key(|waiver| std::cmp::Reverse(waiver.until));
        patiently(|| async {
            let mut tx = self.transaction().await?;
            let sql = "SELECT finding_id, waiver, resource_id, dataset, publisher, host, rule, path FROM findings
                       WHERE portal = (SELECT portal FROM run_rows WHERE run_id = $1)
                           AND (waiver IS NOT NULL OR ($2 AND state <> 'fixed'))";
            let (mut waived, mut lapsed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
            for finding in tx.all::<Candidate>(sql, &params![run, !live.is_empty()]).await? {
                match live.iter().position(|waiver| waiver.subject.covers(&finding.subject)) {
                    Some(index) => waived.entry(index).or_default().push(finding.finding_id),
                    None => lapsed.extend(finding.waiver.map(|_| finding.finding_id)),
                }
            }
            for (index, ids) in waived {
                let sql = "UPDATE finding_rows SET waiver = $2, waived_until = $3 WHERE finding_id IN (EACH $1)";
                tx.execute(sql, &params![Param::Ints(ids), &live[index].reason, live[index].end()]).await?;
            }
            end(&mut tx, run, "finding_id IN (EACH $2)", &[Param::Ints(lapsed)]).await?;
            tx.commit().await
        })
        .await
    }
}

/// Ends the waivers of the findings that meet a condition, whose parameters start at `$2`.
pub(crate) async fn end(tx: &mut Session, run: RunId, condition: &str, params: &[Param<'_>]) -> Result<()> {
    let sql = format!(
        "UPDATE finding_rows SET waiver = NULL, waived_until = NULL,
             state = CASE WHEN state = 'fixed' THEN state ELSE 'new' END,
             changed_in = CASE WHEN state = 'fixed' THEN changed_in ELSE $1 END
         WHERE waived_until IS NOT NULL AND {condition} RETURNING finding_id"
    );
    let ended: Vec<i64> = tx.all(&sql, &[&[run.into()], params].concat()).await?;
    let events = "INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at)
                  SELECT changed_in, finding_id, state, severity, $2 FROM finding_rows
                  WHERE finding_id IN (EACH $1) AND state = 'new' ON CONFLICT DO NOTHING";
    tx.execute(events, &params![Param::Ints(ended), Timestamp::now()]).await
}

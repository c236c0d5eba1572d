//! A host that is down is one finding, however many resources it holds.

use std::collections::{BTreeMap, HashMap, HashSet};

use jhound_analyzer::Severity;
use jhound_model::{Cause, CauseGroup};

use super::{
    Check, Judged, RUNS_BEFORE_ERROR,
    ledger::{Category, Finding, Ledger, Sighting, State},
};
use crate::{
    Result,
    advice::advice,
    db::{Session, params},
};

/// The hosts that are down.
pub(super) struct Down<'a>(HashSet<&'a str>);

impl Down<'_> {
    /// Whether a host's finding speaks for this check.
    pub fn explains(&self, check: &Check) -> bool {
        check.cause.is_some_and(Cause::is_outage) && check.host.as_deref().is_some_and(|host| self.0.contains(host))
    }
}

/// What one run met at one host.
#[derive(Default)]
struct Met<'a> {
    answered: bool,
    failed: Vec<&'a Check>,
}

impl Met<'_> {
    fn is_down(&self, was_down: bool) -> bool {
        let count = |test: fn(Cause) -> bool| self.failed.iter().filter(|check| check.cause.is_some_and(test)).count();
        // A few server errors may be a few bad addresses. No address is to blame for a failure to connect.
        let is_enough = count(|cause| cause.group() == CauseGroup::HostFailure) >= 2
            || self.failed.len() >= if was_down { 1 } else { 3 };
        count(|cause| cause == Cause::HostDown) > 0 || (!self.answered && is_enough)
    }

    fn sighting(&self, host: &str, runs_down: u64) -> Sighting {
        // A finding that anyone may read says nothing of private datasets, not even how many there are.
        let private = self.failed.iter().all(|check| check.private);
        let told: Vec<_> = self.failed.iter().filter(|check| check.private == private).collect();
        let example = told.iter().find(|check| check.cause != Some(Cause::HostDown)).unwrap_or(&told[0]);
        let is_shared = told.iter().any(|check| check.publisher != example.publisher);
        let detail = example.detail.as_deref().unwrap_or_default();
        Sighting {
            resource_key: None,
            member: None,
            host: Some(host.into()),
            publisher: example.publisher.clone().filter(|_| !is_shared),
            private,
            category: Category::Host,
            rule: Cause::HostDown.to_string(),
            severity: if runs_down >= RUNS_BEFORE_ERROR { Severity::Error } else { Severity::Warning },
            path: None,
            detail: format!("{} of its resources could not be fetched: {detail}", told.len()),
            fix: advice(example.cause.unwrap_or(Cause::HostDown)).into(),
            count: told.len() as u64,
            runs_down,
        }
    }
}

fn was_asked(cause: Cause) -> bool {
    !matches!(cause, Cause::BadUrl | Cause::Robots | Cause::PrivateAddress | Cause::UnsupportedScheme)
}

pub(super) async fn judge<'a>(
    tx: &mut Session,
    ledger: &mut Ledger<'_>,
    run: &Judged,
    checks: &'a [Check],
) -> Result<Down<'a>> {
    let mut hosts: BTreeMap<&str, Met> = BTreeMap::new();
    for check in checks {
        let Some(host) = &check.host else { continue };
        let met = hosts.entry(host).or_default();
        match check.cause {
            Some(cause) if cause.is_outage() => met.failed.push(check),
            cause => met.answered |= cause.is_none_or(was_asked),
        }
    }
    let stored = Ledger::load(tx, "resource_key IS NULL AND portal = $1", &params![&run.portal]).await?;
    let mut stored: HashMap<_, &Finding> = stored.iter().map(|known| (known.last.host.as_deref(), known)).collect();

    let mut down = HashSet::new();
    for (host, met) in hosts {
        let known = stored.remove(&Some(host));
        let open = known.filter(|known| known.state != State::Fixed);
        if met.is_down(open.is_some()) {
            ledger.see(known, met.sighting(host, open.map_or(0, |open| open.last.runs_down) + 1));
            down.insert(host);
        } else if let Some(open) = open.filter(|_| met.answered) {
            ledger.fix(open);
        }
    }
    // Nothing links to these any more.
    let is_gone = |known: &&Finding| run.is_complete && !run.narrowed && (run.sees_private || !known.last.private);
    stored.into_values().filter(is_gone).for_each(|known| ledger.fix(known));
    Ok(Down(down))
}

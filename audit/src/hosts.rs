//! A host that is down is one finding, however many resources it holds.

use std::collections::{BTreeMap, HashMap, HashSet};

use jhound_analyzer::Severity;
use jhound_model::{Cause, CauseGroup};

use crate::{Check, Context, Fate, Finding, Resolution, Seen, Sighting, rules::HOST_DOWN};

/// The hosts that a run found down.
#[derive(Debug, Default)]
pub struct DownHosts(HashSet<String>);

impl DownHosts {
    /// Whether a host's finding speaks for this check.
    pub(crate) fn explain(&self, seen: &Seen, check: &Check) -> bool {
        check.cause.is_some_and(Cause::is_outage) && seen.host.as_ref().is_some_and(|host| self.0.contains(host))
    }
}

/// Judges the hosts of all that a run saw. `findings` are those of the portal's hosts, fixed ones too.
pub fn judge_hosts(findings: &[Finding], seen: &[Seen], context: &Context) -> (Vec<Fate>, DownHosts) {
    let mut unmet: HashMap<_, _> = findings.iter().map(|known| (known.last.host.as_deref(), known)).collect();
    let mut fates = Vec::new();
    let mut down = DownHosts::default();
    for (name, host) in by_host(seen) {
        let known = unmet.remove(&Some(name));
        let open = known.filter(|known| known.persists());
        if host.is_down(open) {
            let runs_down = open.map_or(0, |open| open.last.runs_down) + 1;
            fates.extend(context.see(known, host.sighting(name, runs_down)));
            down.0.insert(name.into());
        } else if let Some(open) = open.filter(|_| host.has_answered) {
            fates.extend(open.end(if host.has_usable { Resolution::Mended } else { Resolution::Replaced }));
        }
    }
    let is_unlinked = |known: &&Finding| context.met_all(known.last.visibility);
    fates.extend(unmet.into_values().filter(is_unlinked).filter_map(|known| known.end(Resolution::Withdrawn)));
    (fates, down)
}

/// What one run met at one host.
#[derive(Default)]
struct Host<'a> {
    has_answered: bool,
    has_usable: bool,
    failed: Vec<Failed<'a>>,
}

/// A check that failed as it would on a host that is down.
struct Failed<'a> {
    resource: &'a Seen,
    cause: Cause,
    detail: &'a str,
}

fn by_host(seen: &[Seen]) -> BTreeMap<&str, Host<'_>> {
    let mut hosts: BTreeMap<&str, Host> = BTreeMap::new();
    for resource in seen {
        let Some(name) = &resource.host else { continue };
        let host = hosts.entry(name).or_default();
        for check in &resource.checks {
            host.has_usable |= check.usable.is_some();
            match check.cause {
                Some(cause) if cause.is_outage() => {
                    host.failed.push(Failed { resource, cause, detail: check.detail.as_deref().unwrap_or_default() });
                }
                Some(cause) if matches!(cause.group(), CauseGroup::NoAddress | CauseGroup::NotAsked) => {}
                _ => host.has_answered = true,
            }
        }
    }
    hosts
}

impl Host<'_> {
    fn is_down(&self, open: Option<&Finding>) -> bool {
        let was_given_up = self.failed.iter().any(|failed| failed.cause == Cause::HostDown);
        let unconnected = self.failed.iter().filter(|failed| failed.cause.group() == CauseGroup::HostFailure).count();
        let is_enough = unconnected >= HOST_DOWN.thresholds.unconnected
            || self.failed.len() >= HOST_DOWN.thresholds.failed
            || (open.is_some() && !self.failed.is_empty());
        was_given_up || (!self.has_answered && is_enough)
    }

    fn sighting(&self, name: &str, runs_down: u64) -> Sighting {
        // A finding that anyone may read says nothing of private datasets, not even how many there are.
        let visibility = self.failed.iter().map(|failed| failed.resource.visibility).min().unwrap_or_default();
        let told: Vec<_> = self.failed.iter().filter(|failed| failed.resource.visibility == visibility).collect();
        let example = told.iter().find(|failed| failed.cause != Cause::HostDown).unwrap_or(&told[0]);
        let publisher = &example.resource.publisher;
        let is_shared = told.iter().any(|failed| failed.resource.publisher != *publisher);
        let detail = format!("{} of its resources could not be fetched: {}", told.len(), example.detail);
        Sighting {
            host: Some(name.into()),
            publisher: publisher.clone().filter(|_| !is_shared),
            visibility,
            severity: if runs_down >= HOST_DOWN.thresholds.runs { HOST_DOWN.severity } else { Severity::Warning },
            count: told.len() as u64,
            runs_down,
            ..Sighting::of(&HOST_DOWN, detail, example.cause.advice())
        }
    }
}

//! The differences between any two runs of a portal, as `jhound diff` shows them.
//!
//! Where the old run could not read a resource, what earlier runs saw of it stands in. The store is asked for that
//! [only where it is needed](lacks_past).

use std::collections::{BTreeMap, HashMap};

use jhound_analyzer::{Change, ChangeKind};
use jhound_model::{Cause, DocumentId, ResourceKey, RunRecord, RunStatus, Verdict, Visibility};

use crate::{Baseline, Compared, Evidence, MemberChange, Seen};

/// The runs to compare: those that were named, and for the rest the latest of each portal and the one before it.
pub fn runs_to_compare<'a>(
    runs: &'a [RunRecord],
    from: Option<&'a RunRecord>,
    to: Option<&'a RunRecord>,
) -> Vec<[&'a RunRecord; 2]> {
    let judged = || runs.iter().filter(|run| run.judged && run.status != RunStatus::Failed);
    let latest: BTreeMap<_, _> = judged().map(|run| (&run.portal, run)).collect();
    let before = |new: &RunRecord| {
        let earlier = || judged().filter(|run| run.portal == new.portal && run.run_id < new.run_id);
        // A trial in between, such as of one dataset, says nothing of the rest.
        earlier().rfind(|run| !new.is_trial() && run.covers(new)).or_else(|| earlier().next_back())
    };
    let newer = to.map_or_else(|| latest.into_values().collect(), |to| vec![to]);
    let pairs = newer.into_iter().filter_map(|new| Some([from.or_else(|| before(new))?, new]));
    pairs.filter(|[old, new]| old.portal == new.portal).collect()
}

/// Whether what the old run saw of a resource, if anything, is too little to compare `now` with.
pub fn lacks_past(then: Option<&Seen>, now: &Seen) -> bool {
    match then {
        Some(then) if now.is_total_failure() => then.cause().is_some() && then.cause() != now.cause(),
        Some(then) => !then.has_all_rows(),
        None => true,
    }
}

/// One resource, as two runs saw it. At least one of them did.
#[derive(Debug, Default)]
pub struct Timeline {
    /// What runs before the old one saw, the oldest first.
    pub earlier: Vec<Seen>,
    /// What the old run saw.
    pub then: Option<Seen>,
    /// What the new run saw.
    pub now: Option<Seen>,
}

/// What became of a resource between two runs.
#[derive(Debug)]
pub struct Difference {
    /// The resource.
    pub key: ResourceKey,
    /// Who may see the changes.
    pub visibility: Visibility,
    /// The changes.
    pub found: Compared<MemberChange>,
}

impl Timeline {
    /// The old and new documents whose differences the [`Evidence`] must hold.
    pub fn pairs(&self) -> Vec<[DocumentId; 2]> {
        self.now.as_ref().map(|now| self.baseline().pairs(now)).unwrap_or_default()
    }

    /// What changed from the `old` run to the `new`.
    pub fn difference(&self, [old, new]: [&RunRecord; 2], evidence: &Evidence) -> Option<Difference> {
        let key = self.now.as_ref().or(self.then.as_ref())?.key;
        let baseline = self.baseline();
        let visibility = self.then.iter().chain(&self.now).fold(baseline.visibility, |all, it| all.and(it.visibility));
        let mut found = self.now.as_ref().map(|now| baseline.compare(now, evidence)).unwrap_or_default();
        let of_resource = match &self.now {
            Some(_) if self.then.is_none() && would_have_met(old, new, visibility) => {
                vec![MemberChange::bare(None, ChangeKind::ResourceAdded)]
            }
            Some(now) => {
                self.past().rfind(|seen| is_settled(seen)).map_or_else(Vec::new, |it| changes_of_verdict(it, now))
            }
            None if would_have_met(new, old, visibility) => vec![MemberChange::bare(None, ChangeKind::ResourceRemoved)],
            None => Vec::new(),
        };
        if found.compared == 0 && !of_resource.is_empty() {
            // What became of the resource as a whole is all that there is to tell of it.
            found.compared = 1;
            found.not_compared = 0;
        }
        found.changes.splice(..0, of_resource);
        Some(Difference { key, visibility, found })
    }

    fn past(&self) -> impl DoubleEndedIterator<Item = &Seen> {
        self.earlier.iter().chain(&self.then)
    }

    fn baseline(&self) -> Baseline {
        self.past().fold(Baseline::default(), |baseline, seen| baseline.after(seen).unwrap_or(baseline))
    }
}

/// Whether a run could not have missed a resource that another run met.
fn would_have_met(run: &RunRecord, other: &RunRecord, visibility: Visibility) -> bool {
    run.status == RunStatus::Complete && run.covers(other) && visibility.is_within(run.clearance)
}

/// Whether the check could tell if the resource is usable.
fn is_settled(seen: &Seen) -> bool {
    !seen.is_total_failure() || Verdict::of(seen.cause()) != Verdict::Unknown
}

/// What broke or was mended: member by member where both have several.
fn changes_of_verdict(then: &Seen, now: &Seen) -> Vec<MemberChange> {
    if then.checks.len() == 1 || now.checks.len() == 1 {
        let change = change_of_verdict(then.cause(), now.cause());
        return change.into_iter().map(|change| MemberChange { member: None, change }).collect();
    }
    let before: HashMap<_, _> = then.checks.iter().map(|check| (&check.member, check.cause)).collect();
    let changes = now.checks.iter().filter_map(|check| {
        let change = change_of_verdict(*before.get(&check.member)?, check.cause)?;
        Some(MemberChange { member: check.member.clone(), change })
    });
    changes.collect()
}

/// A verdict that is `unknown` on either side shows nothing.
fn change_of_verdict(then: Option<Cause>, now: Option<Cause>) -> Option<Change> {
    let kind = match (Verdict::of(then), Verdict::of(now)) {
        (Verdict::Ok, Verdict::Broken) => ChangeKind::ResourceBroke,
        (Verdict::Broken, Verdict::Ok) => ChangeKind::ResourceMended,
        _ => return None,
    };
    Some(Change {
        old_value: then.map(|cause| cause.to_string()),
        new_value: now.map(|cause| cause.to_string()),
        breaking: kind == ChangeKind::ResourceBroke,
        ..Change::bare(kind)
    })
}

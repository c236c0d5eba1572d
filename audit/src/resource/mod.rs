//! Judging one resource: its changes, its findings, and what the next run will be set beside.

mod findings;

use std::collections::HashMap;

use jhound_analyzer::ChangeKind;
use jhound_model::{Cause, DocumentId, Verdict, Visibility};

use self::findings::Case;
use crate::{
    Baseline, Check, Comparison, Context, DownHosts, Evidence, Fate, Finding, MemberChange, Seen, Usable,
    drift::{Measures, life::Trend},
    stale::{Freshness, Novelty},
};

/// What earlier runs made of a resource.
#[derive(Debug, Clone, Default)]
pub struct Before {
    /// A judged run has seen it since it was last removed.
    pub is_known: bool,
    /// The latest runs in a row that could not tell whether it is usable, through no fault of ours.
    pub doubtful_runs: u64,
    /// Its last good version.
    pub baseline: Baseline,
    /// Whose that is.
    pub lineage: Lineage,
    /// The recent versions of its documents, by the latest that had rows. Only those of the [`pairs`](Self::pairs) are needed.
    pub trends: HashMap<DocumentId, Vec<Measures>>,
    /// When its data changed, if it has ever been usable.
    pub freshness: Option<Freshness>,
    /// Its findings, ended ones too.
    pub findings: Vec<Finding>,
}

/// Whose last good version a resource is compared with.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Lineage {
    /// Its own, if it has one.
    #[default]
    Own,
    /// That of the resource that it [succeeds](crate::Succession), with the old documents of that one's last changes.
    Inherited(Vec<DocumentId>),
    /// It has none yet, and a later run may find that it succeeds another.
    Undecided,
}

/// What a run makes of a resource.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    /// How it differs from its last good version.
    pub changes: Vec<MemberChange>,
    /// Who may see the changes, which would give away the fields of either version.
    pub visibility_of_changes: Visibility,
    /// What becomes of its findings. One that is not named stays as it is.
    pub fates: Vec<Fate>,
    /// Its last good version from now on, if that is another.
    pub baseline: Option<Baseline>,
    /// The trends that have a new version.
    pub trends: Vec<Trend>,
    /// When its data changed, if more is known of that now.
    pub freshness: Option<Freshness>,
    /// As [`Before::doubtful_runs`], with this run.
    pub doubtful_runs: u64,
}

impl Before {
    /// The old and new documents whose comparison the [`Evidence`] must hold.
    pub fn pairs(&self, seen: &Seen) -> Vec<[DocumentId; 2]> {
        let mut pairs = self.baseline.pairs(seen);
        let changed = self.findings.iter().filter(|known| known.is_open()).filter_map(|known| known.last.old_document);
        let mut old: Vec<_> = changed.chain(self.lineage.inherited().iter().copied()).collect();
        old.sort_unstable();
        old.dedup();
        // A document that is the last good one has nothing new to show of any change.
        for (check, last) in self.baseline.last_usable(seen) {
            let moved_on = check.usable.filter(|&now| last.is_none_or(|last| last.document != now.document));
            pairs.extend(moved_on.iter().flat_map(|now| old.iter().map(|&old| [old, now.document])));
        }
        pairs
    }
}

impl Lineage {
    fn inherited(&self) -> &[DocumentId] {
        match self {
            Self::Inherited(documents) => documents,
            Self::Own | Self::Undecided => &[],
        }
    }
}

/// Sets what a run saw of a resource beside what was known of it.
pub fn judge(before: &Before, seen: &Seen, evidence: &Evidence, down: &DownHosts, context: &Context) -> Judgement {
    let is_in_doubt = seen.checks.iter().any(|check| check.cause.is_some_and(is_doubtful));
    let case = Case {
        before,
        seen,
        evidence,
        down,
        context,
        doubtful_runs: if is_in_doubt { before.doubtful_runs + 1 } else { 0 },
        judges_content: !seen.is_other_format && (context.run.is_standard || before.baseline.members.is_empty()),
    };
    let mut changes = Vec::new();
    // Earlier runs may have passed over a link of another format, so that it is new says nothing.
    let is_added = !before.is_known && !seen.is_other_format && context.is_addition(seen.visibility);
    if is_added {
        changes.push(MemberChange::bare(None, ChangeKind::ResourceAdded));
    }
    if case.judges_content {
        changes.extend(before.baseline.compare(seen, evidence).changes);
    }
    let baseline = match &before.lineage {
        Lineage::Own if case.judges_content => before.baseline.after(seen),
        Lineage::Inherited(_) if case.judges_content => before.baseline.after(seen).or(Some(before.baseline.clone())),
        _ => None,
    };
    let is_read = case.judges_content && seen.checks.iter().any(|check| check.usable.is_some());
    let novelty = match has_changed(before, seen, evidence) {
        true => Novelty::Changed,
        false if is_added => Novelty::Added,
        false => Novelty::Same,
    };
    let (fates, trends) = case.fates();
    Judgement {
        changes,
        visibility_of_changes: case.visibility_of_changes(),
        fates,
        baseline,
        trends,
        freshness: Freshness::after(before.freshness.as_ref(), novelty, seen.dates).filter(|_| is_read),
        doubtful_runs: case.doubtful_runs,
    }
}

/// Whether it holds other data than its last good version. An error page in between is no change.
fn has_changed(before: &Before, seen: &Seen, evidence: &Evidence) -> bool {
    let is_other = |(check, last): (&Check, Option<Usable>)| match last.zip(check.usable) {
        Some((last, now)) => !matches!(evidence.between(last.document, now.document), Comparison::SameBytes),
        None => check.usable.is_some() && before.freshness.is_some() && !seen.is_reread,
    };
    before.baseline.last_usable(seen).into_iter().any(is_other)
}

/// Unknown, and not by our own doing.
fn is_doubtful(cause: Cause) -> bool {
    cause.verdict() == Verdict::Unknown && !cause.is_ours()
}

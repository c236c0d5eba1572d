//! Judging one resource: its changes, its findings, and what the next run will be set beside.

use std::collections::HashMap;

use jhound_analyzer::{ChangeKind, Severity};
use jhound_model::{Cause, CauseGroup, DocumentId, Verdict, Visibility};

use crate::{
    Baseline, Category, Check, Comparison, Context, DownHosts, Evidence, Fate, Finding, MemberChange, Resolution, Seen,
    Sighting, Usable, breaking,
    rules::{BROKEN, QUALITY, UNREACHABLE},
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
        judges_content: context.run.is_standard || before.baseline.members.is_empty(),
    };
    let mut changes = Vec::new();
    if !before.is_known && context.is_addition(seen.visibility) {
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
    let visibility_of_changes = case.visibility_of_changes();
    Judgement { changes, visibility_of_changes, fates: case.fates(), baseline, doubtful_runs: case.doubtful_runs }
}

/// Unknown, and not by our own doing.
fn is_doubtful(cause: Cause) -> bool {
    cause.verdict() == Verdict::Unknown && !cause.is_ours()
}

/// All that bears on one resource.
struct Case<'a> {
    before: &'a Before,
    seen: &'a Seen,
    evidence: &'a Evidence,
    down: &'a DownHosts,
    context: &'a Context,
    doubtful_runs: u64,
    /// Its documents were read as their last good versions were. If not, only what became of the link is judged.
    judges_content: bool,
}

/// What makes two sightings of one document the same problem.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    category: Category,
    rule: Option<String>,
    path: Option<String>,
}

impl Case<'_> {
    fn visibility_of_changes(&self) -> Visibility {
        self.seen.visibility.and(self.before.baseline.visibility)
    }

    fn fates(&self) -> Vec<Fate> {
        // An only member is the same one under any name.
        let open = self.before.findings.iter().filter(|known| known.persists());
        let mut names = open.filter_map(|known| known.last.member.as_ref());
        let is_only = self.seen.checks.len() == 1 && names.next().is_none_or(|first| names.all(|name| name == first));
        let mut by_member: HashMap<_, Vec<&Finding>> = HashMap::new();
        for known in &self.before.findings {
            by_member.entry(known.last.member.as_ref().filter(|_| !is_only)).or_default().push(known);
        }

        let mut fates = Vec::new();
        for (check, last) in self.before.baseline.last_usable(self.seen) {
            let findings = by_member.remove(&check.member.as_ref().filter(|_| !is_only)).unwrap_or_default();
            fates.extend(self.of_document(check, last, &findings));
        }
        // Where the zip itself could not be had, nothing is known of its members.
        for known in by_member.into_values().flatten().filter(|_| !self.seen.is_total_failure()) {
            fates.extend(known.end(self.end_without_document(known)));
        }
        let exposed =
            self.before.findings.iter().filter(|known| !self.seen.visibility.is_within(known.last.visibility));
        fates.extend(exposed.map(|known| Fate::MadePrivate(known.id)));
        fates
    }

    /// Matches what the run saw of one document with the findings that were known of it.
    fn of_document(&self, check: &Check, last: Option<Usable>, findings: &[&Finding]) -> Vec<Fate> {
        let mut fates = Vec::new();
        let mut sightings = Vec::from_iter(self.of_verdict(check));
        if let Some(now) = check.usable.filter(|_| self.judges_content) {
            sightings.extend(self.evidence.findings_of(Some(now.document)).iter().map(of_quality));
            let changes: Vec<_> = findings.iter().copied().filter(|it| it.last.category == Category::Change).collect();
            let document =
                breaking::Document { now, last, findings: &changes, inherited: self.before.lineage.inherited() };
            let outcome = breaking::judge(&document, self.evidence, self.context.now);
            sightings.extend(outcome.sightings);
            fates.extend(outcome.fates);
        }

        // Of two with one identity, the later stays, so those that persist come last.
        let (persisting, ended): (Vec<&Finding>, Vec<_>) = findings.iter().partition(|known| known.persists());
        let mut unseen: HashMap<_, _> =
            ended.into_iter().chain(persisting).map(|it| (self.identity(&it.last), it)).collect();
        for sighting in sightings {
            let known = unseen.remove(&self.identity(&sighting));
            fates.push(Fate::of_sighting(known, self.placed(sighting, check, known)));
        }
        for known in unseen.into_values() {
            fates.extend(self.end_of_unseen(known, check, last).and_then(|resolution| known.end(resolution)));
        }
        fates
    }

    fn identity(&self, sighting: &Sighting) -> Identity {
        // A link that times out one week and is refused the next has one problem, not two.
        // Nor has a file a second problem because a later analyzer has another name for the first.
        let has_any_name = sighting.category == Category::Unreachable || self.is_of_reread_bytes(sighting);
        let rule = (!has_any_name).then(|| sighting.rule.clone());
        Identity { category: sighting.category, rule, path: sighting.path.clone() }
    }

    fn is_of_reread_bytes(&self, sighting: &Sighting) -> bool {
        self.seen.is_reread && sighting.category == Category::Broken
    }

    /// Says what a sighting is of, who may see it, and how grave it is there.
    fn placed(&self, mut sighting: Sighting, check: &Check, known: Option<&Finding>) -> Sighting {
        sighting.resource_key = Some(self.seen.key);
        sighting.member.clone_from(&check.member);
        sighting.visibility = self.seen.visibility;
        if sighting.category == Category::Change {
            // Its old document may be that of a finding from when the resource was private.
            let of_same_document =
                self.before.findings.iter().filter(|it| it.last.old_document == sighting.old_document);
            sighting.visibility =
                of_same_document.fold(self.visibility_of_changes(), |all, it| all.and(it.last.visibility));
        } else if self.is_of_reread_bytes(&sighting) {
            // The publisher has done nothing since an audit let these bytes pass, so that is no cause for an alarm.
            sighting.severity = known.filter(|it| it.persists()).map_or(Severity::Warning, |it| it.last.severity);
        }
        sighting
    }

    fn of_verdict(&self, check: &Check) -> Option<Sighting> {
        let cause = check.cause.filter(|_| !self.down.explain(self.seen, check))?;
        let detail = check.detail.clone().unwrap_or_default();
        if self.is_no_wrong_label(cause) {
            None
        } else if cause.verdict() == Verdict::Broken {
            Some(Sighting::of(&BROKEN, detail, cause.advice()).named(cause))
        } else if is_doubtful(cause) && self.doubtful_runs >= UNREACHABLE.thresholds.runs {
            Some(Sighting::of(&UNREACHABLE, detail, cause.advice()).named(cause))
        } else {
            None
        }
    }

    /// The publisher never said that it is JSON.
    fn is_no_wrong_label(&self, cause: Cause) -> bool {
        self.seen.is_only_guessed && cause.group() == CauseGroup::OtherFormat
    }

    /// How a finding ends that the run did not see in its document. None if the run cannot tell that it has.
    fn end_of_unseen(&self, known: &Finding, check: &Check, last: Option<Usable>) -> Option<Resolution> {
        match (known.last.category, check.cause) {
            (Category::Quality, None) => self.end_of_quality(check.usable?, last),
            (Category::Quality | Category::Change, _) => None,
            // It may be only `--encoding` that made it readable.
            (_, None) if !self.context.run.is_standard && known.last.rule == <&str>::from(Cause::BadEncoding) => None,
            (_, None) => Some(Resolution::Mended),
            (_, Some(cause)) if cause.verdict() == Verdict::Unknown => None,
            (_, Some(cause)) if self.is_no_wrong_label(cause) => Some(Resolution::Withdrawn),
            (_, Some(_)) => Some(Resolution::Replaced),
        }
    }

    fn end_of_quality(&self, now: Usable, last: Option<Usable>) -> Option<Resolution> {
        // A file with no rows shows nothing of how its rows are written.
        if !self.judges_content || now.is_empty() {
            return None;
        }
        match last.map(|last| self.evidence.between(last.to_compare_with(now), now.document)) {
            Some(Comparison::SameBytes | Comparison::OtherOptions | Comparison::Unread) => Some(Resolution::Withdrawn),
            Some(Comparison::Changed(_)) | None => Some(Resolution::Mended),
        }
    }

    /// How a finding ends whose document is not in the zip, or that was of a resource which has since become a zip.
    fn end_without_document(&self, known: &Finding) -> Resolution {
        let is_of_link =
            known.last.member.is_none() && matches!(known.last.category, Category::Broken | Category::Unreachable);
        match (is_of_link, self.seen.checks.iter().any(|check| check.usable.is_some())) {
            (true, true) => Resolution::Mended,
            (true, false) => Resolution::Replaced,
            (false, _) => Resolution::Withdrawn,
        }
    }
}

fn of_quality(finding: &jhound_analyzer::Finding) -> Sighting {
    Sighting {
        severity: finding.severity.max(QUALITY.severity),
        path: finding.path.as_ref().map(ToString::to_string),
        count: finding.count,
        ..Sighting::of(&QUALITY, finding.detail.clone(), &finding.fix).named(finding.rule)
    }
}

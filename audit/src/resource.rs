//! Judging one resource: its changes, its findings, and what the next run will be set beside.

use std::collections::HashMap;

use jhound_analyzer::{ChangeKind, Severity};
use jhound_model::{Cause, CauseGroup, Verdict, Visibility};

use crate::{
    Baseline, Category, Check, Context, DownHosts, Evidence, Fate, Finding, MemberChange, Seen, Sighting,
    rules::{BREAKING_CHANGE, BROKEN, QUALITY, UNREACHABLE},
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
    /// Its findings, fixed ones too.
    pub findings: Vec<Finding>,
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

/// Sets what a run saw of a resource beside what was known of it.
pub fn judge(before: &Before, seen: &Seen, evidence: &Evidence, down: &DownHosts, context: &Context) -> Judgement {
    let mut changes = Vec::new();
    if !before.is_known && context.is_addition(seen.visibility) {
        changes.push(MemberChange::bare(None, ChangeKind::ResourceAdded));
    }
    changes.extend(before.baseline.changes(seen, evidence));
    let visibility_of_changes = seen.visibility.and(before.baseline.visibility);
    let is_in_doubt = seen.checks.iter().any(|check| check.cause.is_some_and(is_doubtful));
    let doubtful_runs = if is_in_doubt { before.doubtful_runs + 1 } else { 0 };

    let mut breaking: HashMap<_, Vec<_>> = HashMap::new();
    for of in changes.iter().filter(|of| of.change.breaking) {
        breaking.entry(&of.member).or_default().push(&of.change);
    }
    let mut sightings = Vec::new();
    for check in &seen.checks {
        let of_check = |sighting: Sighting, visibility| Sighting {
            resource_key: Some(seen.key),
            member: check.member.clone(),
            visibility,
            ..sighting
        };
        if let Some(sighting) = of_verdict(seen, check, doubtful_runs).filter(|_| !down.explain(seen, check)) {
            sightings.push(of_check(sighting, seen.visibility));
        }
        for finding in evidence.findings_of(check.document) {
            sightings.push(of_check(of_quality(finding), seen.visibility));
        }
        for change in breaking.get(&check.member).into_iter().flatten() {
            let sighting = Sighting::of(&BREAKING_CHANGE, change.change.into(), change.to_string(), change.fix());
            sightings.push(of_check(Sighting { path: change.path.clone(), ..sighting }, visibility_of_changes));
        }
    }
    let fates = fates(&before.findings, seen, sightings);
    Judgement { changes, visibility_of_changes, fates, baseline: before.baseline.after(seen), doubtful_runs }
}

/// Unknown, and not by our own doing.
fn is_doubtful(cause: Cause) -> bool {
    cause.verdict() == Verdict::Unknown && !cause.is_ours()
}

fn of_verdict(seen: &Seen, check: &Check, doubtful_runs: u64) -> Option<Sighting> {
    let cause = check.cause?;
    let detail = check.detail.clone().unwrap_or_default();
    if seen.is_only_guessed && cause.group() == CauseGroup::OtherFormat {
        // The publisher never said that it is JSON.
        None
    } else if cause.verdict() == Verdict::Broken {
        Some(Sighting::of(&BROKEN, cause.into(), detail, cause.advice()))
    } else if is_doubtful(cause) && doubtful_runs >= UNREACHABLE.thresholds.runs {
        Some(Sighting::of(&UNREACHABLE, cause.into(), detail, cause.advice()))
    } else {
        None
    }
}

fn of_quality(finding: &jhound_analyzer::Finding) -> Sighting {
    Sighting {
        severity: finding.severity.max(QUALITY.severity),
        path: finding.path.clone().map(String::from),
        count: finding.count,
        ..Sighting::of(&QUALITY, finding.rule.into(), finding.detail.clone(), &finding.fix)
    }
}

/// What makes two sightings of one resource the same problem.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    member: Option<String>,
    category: Category,
    rule: Option<String>,
    path: Option<String>,
}

/// Matches the sightings of a run with the findings that were known.
fn fates(findings: &[Finding], seen: &Seen, sightings: Vec<Sighting>) -> Vec<Fate> {
    let (unfixed, fixed): (Vec<_>, Vec<_>) = findings.iter().partition(|known| known.is_unfixed());
    // An only member is the same one under any name.
    let mut members = unfixed.iter().filter_map(|known| known.last.member.as_ref());
    let is_only = seen.checks.len() == 1 && members.next().is_none_or(|first| members.all(|other| other == first));
    let is_of_reread_bytes = |of: &Sighting| seen.is_reread && of.category == Category::Broken;
    let identity = |of: &Sighting| {
        // A link that times out one week and is refused the next has one problem, not two.
        // Nor has a file a second problem because a later analyzer has another name for the first.
        let has_any_name = of.category == Category::Unreachable || is_of_reread_bytes(of);
        Identity {
            member: of.member.clone().filter(|_| !is_only),
            category: of.category,
            rule: (!has_any_name).then(|| of.rule.clone()),
            path: of.path.clone(),
        }
    };
    // Of two with one identity, the later stays, so the unfixed come last.
    let mut unseen: HashMap<_, _> = fixed.into_iter().chain(unfixed).map(|it| (identity(&it.last), it)).collect();

    let mut fates = Vec::new();
    for mut sighting in sightings {
        let known = unseen.remove(&identity(&sighting));
        if is_of_reread_bytes(&sighting) {
            // The publisher has done nothing since an audit let these bytes pass, so that is no cause for an alarm.
            let open = known.filter(|known| known.is_unfixed());
            sighting.severity = open.map_or(Severity::Warning, |open| open.last.severity);
        }
        fates.push(Fate::of_sighting(known, sighting));
    }

    let verdicts: HashMap<_, _> = seen.checks.iter().map(|check| (&check.member, check.verdict())).collect();
    for known in unseen.into_values() {
        let verdict = if is_only { Some(seen.checks[0].verdict()) } else { verdicts.get(&known.last.member).copied() };
        let is_gone = match verdict {
            Some(Verdict::Unknown) => false,
            // A document that cannot be read has not been mended.
            Some(Verdict::Broken) => known.last.category != Category::Quality,
            Some(Verdict::Ok) => true,
            None => !seen.is_total_failure(),
        };
        if is_gone && known.is_unfixed() {
            fates.push(Fate::Fixed(known.id));
        }
        if !seen.visibility.is_within(known.last.visibility) {
            fates.push(Fate::MadePrivate(known.id));
        }
    }
    fates
}

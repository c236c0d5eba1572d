//! Matching what a run saw of a resource with the findings that were known of it.

use std::collections::HashMap;

use jhound_analyzer::{ChangeKind, Rule, Severity, words::count};
use jhound_model::{Cause, CauseGroup, Listener, Verdict, Visibility};

use super::{Before, is_doubtful};
use crate::{
    Category, Check, Comparison, Context, DownHosts, Evidence, Fate, Finding, Resolution, Seen, Sighting, Usable,
    breaking,
    drift::life::{self, Trend},
    rules::{BROKEN, LINES_AS_JSON, NOT_GEOJSON, QUALITY, SCHEMA_VIOLATED, STALE, UNREACHABLE},
};

/// All that bears on one resource.
pub(super) struct Case<'a> {
    pub before: &'a Before,
    pub seen: &'a Seen,
    pub evidence: &'a Evidence,
    pub down: &'a DownHosts,
    pub context: &'a Context,
    pub doubtful_runs: u64,
    /// Its documents were read as their last good versions were. If not, only what became of the link is judged.
    pub judges_content: bool,
}

/// What makes two sightings of one document the same problem.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    category: Category,
    rule: Option<String>,
    path: Option<String>,
}

impl Case<'_> {
    pub fn visibility_of_changes(&self) -> Visibility {
        self.seen.visibility.and(self.before.baseline.visibility)
    }

    pub fn fates(&self) -> (Vec<Fate>, Vec<Trend>) {
        // Staleness is judged with the dataset, and the operator's own checks with the whole portal.
        let is_judged_elsewhere =
            |of: &Sighting| of.rule == STALE.name || (of.category == Category::Check && of.basis.is_some());
        let own = || self.before.findings.iter().filter(|known| !is_judged_elsewhere(&known.last));
        // An only member is the same one under any name.
        let open = own().filter(|known| known.persists());
        let mut names = open.filter_map(|known| known.last.member.as_ref());
        let is_only = self.seen.checks.len() == 1 && names.next().is_none_or(|first| names.all(|name| name == first));
        let mut by_member: HashMap<_, Vec<&Finding>> = HashMap::new();
        for known in own() {
            by_member.entry(known.last.member.as_ref().filter(|_| !is_only)).or_default().push(known);
        }

        let mut fates = Vec::new();
        let mut trends = Vec::new();
        for (check, last) in self.before.baseline.last_usable(self.seen) {
            let findings = by_member.remove(&check.member.as_ref().filter(|_| !is_only)).unwrap_or_default();
            let (of_document, trend) = self.of_document(check, last, &findings);
            fates.extend(of_document);
            trends.extend(trend);
        }
        // Where the zip itself could not be had, nothing is known of its members.
        for known in by_member.into_values().flatten().filter(|_| !self.seen.is_total_failure()) {
            fates.extend(known.end(self.end_without_document(known)));
        }
        let exposed =
            self.before.findings.iter().filter(|known| !self.seen.visibility.is_within(known.last.visibility));
        fates.extend(exposed.map(|known| Fate::MadePrivate(known.id)));
        (fates, trends)
    }

    /// Matches what the run saw of one document with the findings that were known of it.
    fn of_document(&self, check: &Check, last: Option<Usable>, findings: &[&Finding]) -> (Vec<Fate>, Option<Trend>) {
        let of = |category| -> Vec<_> { findings.iter().copied().filter(|it| it.last.category == category).collect() };
        let mut fates = Vec::new();
        let mut trend = None;
        let mut sightings = Vec::from_iter(self.of_verdict(check));
        if let Some(now) = check.usable.filter(|_| self.judges_content) {
            sightings.extend(self.evidence.findings_of(Some(now.document)).iter().map(of_quality));
            sightings.extend(self.of_label(check, now));
            sightings.extend(of_violations(check));

            let inherited = self.before.lineage.inherited();
            let document = breaking::Document { now, last, findings: &of(Category::Change), inherited };
            let changes = breaking::judge(&document, self.evidence, self.context);
            // Rows that have all gone are one problem, which the change tells. Accepting that change settles it.
            let had_emptied = last.is_some_and(|last| last.is_empty() && last.with_rows.is_some());
            let told = findings.iter().filter(|known| known.persists()).map(|known| &known.last);
            let mut known = changes.sightings.iter().chain(told);
            if had_emptied || known.any(|it| it.rule == <&str>::from(ChangeKind::RowCountCollapsed)) {
                sightings.retain(|it| it.rule != <&str>::from(Rule::NoRows));
            }
            sightings.extend(changes.sightings);
            fates.extend(changes.fates);

            let open: Vec<_> = of(Category::Drift).into_iter().filter(|known| known.is_open()).collect();
            // What a private version was like must not show in the finding of a public one.
            let last = last.filter(|_| self.before.baseline.visibility.is_within(self.seen.visibility));
            let recent = last.and_then(|last| self.before.trends.get(&last.with_rows?)).map(Vec::as_slice);
            let drift =
                life::judge(&life::Document { now, last, recent, findings: &open }, self.evidence, self.context);
            sightings.extend(drift.sightings);
            fates.extend(drift.fates);
            trend = drift.trend;
        }

        // Of two with one identity, the later stays, so those that persist come last.
        let (persisting, ended): (Vec<&Finding>, Vec<_>) = findings.iter().partition(|known| known.persists());
        let mut unseen: HashMap<_, _> =
            ended.into_iter().chain(persisting).map(|it| (self.identity(&it.last), it)).collect();
        for sighting in sightings {
            let known = unseen.remove(&self.identity(&sighting));
            match self.context.policy.weigh(sighting) {
                Some(sighting) => fates.push(Fate::of_sighting(known, self.placed(sighting, check, known))),
                None => fates.extend(known.and_then(|known| known.end(Resolution::Withdrawn))),
            }
        }
        for known in unseen.into_values() {
            fates.extend(self.end_of_unseen(known, check, last).and_then(|resolution| known.end(resolution)));
        }
        (fates, trend)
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
            let gravest = known.filter(|it| it.persists()).map_or(Severity::Warning, |it| it.last.severity);
            sighting.severity = sighting.severity.max(gravest);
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

    fn of_label(&self, check: &Check, now: Usable) -> Option<Sighting> {
        // A zip of layers may well hold a file of notes too.
        if self.seen.checks.len() > 1 || now.is_empty() {
            None
        } else if self.seen.is_labelled_geojson && !check.is_geojson {
            let detail = "it is labelled GeoJSON but is another kind of JSON, so mapping software will not open it";
            Some(Sighting::of(&NOT_GEOJSON, detail.into(), "Publish a FeatureCollection, or label the resource JSON."))
        } else if self.seen.is_named_json && check.is_lines {
            let detail = "it has one record after another with no list round them, so most programs refuse it";
            let fix = "Publish the records as one JSON array, or end the file's name in .jsonl.";
            Some(Sighting::of(&LINES_AS_JSON, detail.into(), fix))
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
            _ if self.seen.is_other_format && is_about_json(&known.last) => Some(Resolution::Withdrawn),
            (Category::Quality, None) => self.end_of_quality(known, check.usable?, last),
            (Category::Check, None) if self.judges_content && check.violations.is_some() => Some(Resolution::Mended),
            // Only an audit knows whether a schema is still expected.
            (Category::Check, None) if self.context.run.listener == Listener::Audit => Some(Resolution::Withdrawn),
            (Category::Quality | Category::Change | Category::Drift | Category::Check, _) => None,
            // It may be only `--encoding` that made it readable.
            (_, None) if !self.context.run.is_standard && known.last.rule == <&str>::from(Cause::BadEncoding) => None,
            (_, None) => Some(Resolution::Mended),
            (_, Some(cause)) if cause.verdict() == Verdict::Unknown => None,
            (_, Some(cause)) if self.is_no_wrong_label(cause) => Some(Resolution::Withdrawn),
            (_, Some(_)) => Some(Resolution::Replaced),
        }
    }

    fn end_of_quality(&self, known: &Finding, now: Usable, last: Option<Usable>) -> Option<Resolution> {
        // A file with no rows shows nothing of how its rows are written.
        if !self.judges_content || now.is_empty() {
            return None;
        }
        match last.map(|last| self.evidence.between(last.to_compare_with(now), now.document)) {
            _ if [NOT_GEOJSON.name, LINES_AS_JSON.name].contains(&known.last.rule.as_str()) => Some(Resolution::Mended),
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

/// Whether it could be found only by reading the resource as JSON.
fn is_about_json(sighting: &Sighting) -> bool {
    let needs_reading = |cause: Cause| cause.is_of_content() && !matches!(cause, Cause::Html | Cause::Empty);
    match sighting.category {
        Category::Broken | Category::Unreachable => sighting.rule.parse().is_ok_and(needs_reading),
        Category::Check => sighting.rule == SCHEMA_VIOLATED.name,
        Category::Drift => sighting.rule != STALE.name,
        category => matches!(category, Category::Quality | Category::Change),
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

fn of_violations(check: &Check) -> Option<Sighting> {
    let violations = check.violations.as_ref().filter(|violations| violations.count > 0)?;
    let others =
        if violations.count > 1 { format!(", and {} more", count(violations.count - 1)) } else { String::new() };
    let fix = "Make the data fit its schema, or change the schema if the data is right.";
    Some(Sighting {
        count: violations.count,
        ..Sighting::of(&SCHEMA_VIOLATED, format!("{}{others}", violations.first), fix)
    })
}

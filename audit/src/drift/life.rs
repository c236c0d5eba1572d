//! The life of a finding of drift, and the recent versions that the next one is set beside.

use jhound_model::DocumentId;

use super::{Caution, Drift, Measures, Usual, drifts};
use crate::{Comparison, Context, Evidence, Fate, Finding, Resolution, Sighting, Usable, rules::RECENT_VERSIONS};

/// The recent versions of one document, the oldest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Trend {
    /// The latest of them. The next version finds the trend by it.
    pub document: DocumentId,
    /// Their measures.
    pub versions: Vec<Measures>,
}

/// One usable document, and what is known of its past.
pub(crate) struct Document<'a> {
    pub now: Usable,
    pub last: Option<Usable>,
    /// The versions up to the last one that had rows, if more than that one are known.
    pub recent: Option<&'a [Measures]>,
    /// Its open findings of drift.
    pub findings: &'a [&'a Finding],
}

/// What a run makes of a document's drift.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The drift that is news.
    pub sightings: Vec<Sighting>,
    /// The fates of the open findings that none of those takes up again.
    pub fates: Vec<Fate>,
    pub trend: Option<Trend>,
}

pub(crate) fn judge(document: &Document, evidence: &Evidence, context: &Context) -> Outcome {
    let mut outcome = Outcome::default();
    if document.now.is_empty() {
        return outcome;
    }
    let current = document.now.document;
    let old = document.last.and_then(|last| last.with_rows).unwrap_or(current);
    let now = evidence.measures.get(&current);
    let trend = |versions| Some(Trend { document: current, versions });
    let mut found = Vec::new();
    match (evidence.between(old, current), evidence.measures.get(&old).zip(now)) {
        (Comparison::Changed(diff), Some((last, now))) => {
            let recent = document.recent.unwrap_or(std::slice::from_ref(last));
            found = drifts(recent, now, diff, Caution::Unasked);
            let kept = &recent[recent.len().saturating_sub(RECENT_VERSIONS - 1)..];
            outcome.trend = trend(kept.iter().chain([now]).cloned().collect());
        }
        (Comparison::SameBytes, _) if old != current => {
            outcome.trend = document.recent.and_then(|it| trend(it.to_vec()))
        }
        _ => {}
    }

    for known in document.findings {
        let is_of_known = |drift: &Drift| known.last.rule == drift.kind.to_string() && known.last.path == drift.path;
        let usual: Option<Usual> = known.last.basis.as_deref().and_then(|json| serde_json::from_str(json).ok());
        if usual.zip(now).is_some_and(|(usual, now)| usual.has_returned(now)) {
            // The way back is a jump too, but it is the cure.
            found.retain(|drift| !is_of_known(drift));
            outcome.fates.extend(known.end(Resolution::Mended));
        } else if !found.iter().any(is_of_known) {
            outcome.fates.push(context.stand(known));
        }
    }
    outcome.sightings = found.into_iter().map(sighting).collect();
    outcome
}

fn sighting(drift: Drift) -> Sighting {
    Sighting {
        path: drift.path,
        basis: serde_json::to_string(&drift.usual).ok(),
        ..Sighting::of(&drift.kind.rule(), drift.sentence, drift.kind.fix())
    }
}

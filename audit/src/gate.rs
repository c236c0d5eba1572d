//! What stops a file from being published, as `jhound check` tells it.

use jhound_analyzer::{Error, Place, Profile, Rule, Severity};
use serde::Serialize;

use crate::{Documents, FileComparison};

/// One reason not to publish a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Objection {
    /// The cause, rule, change or drift.
    pub rule: String,
    /// The field or the value that it is about.
    pub path: Option<String>,
    /// Where it first shows, if it shows in one place.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// What is wrong. It may quote the file, so it is not safe to print as it is.
    pub detail: String,
}

impl Objection {
    /// One that is of the file as a whole.
    pub fn new(rule: impl ToString, detail: impl ToString) -> Self {
        Self { rule: rule.to_string(), path: None, place: None, detail: detail.to_string() }
    }

    /// That a document could not be read.
    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Document(failure) => Self { place: failure.place, ..Self::new(failure.cause, &failure.detail) },
            other => Self::new(other.cause(), other),
        }
    }
}

/// That a document is only one page of its data. It is no fault, but whoever checks it should know.
pub fn of_a_part(profile: &Profile) -> Option<Objection> {
    let capped = profile.findings.iter().find(|finding| finding.rule == Rule::CappedPage)?;
    let sign = capped.detail.trim_end_matches('.');
    Some(Objection::new(capped.rule, format_args!("{sign}. For an address, --all-pages fetches the rest.")))
}

/// What is wrong with a document in itself: it stands in for the data, or it breaks a rule that is an error.
pub fn of_document(profile: &Profile) -> Vec<Objection> {
    let says = profile.message.as_deref().unwrap_or("it is a server's message, and not data");
    let stand_in = profile.kind.stand_in_cause().map(|cause| Objection::new(cause, says));
    let errors =
        profile.findings.iter().filter(|finding| finding.severity == Severity::Error).map(|finding| Objection {
            path: finding.path.as_ref().map(ToString::to_string),
            place: finding.first,
            ..Objection::new(finding.rule, &finding.detail)
        });
    stand_in.into_iter().chain(errors).collect()
}

/// The breaking changes and the drift of a `new` version, each with its member if there are several.
pub fn of_comparison(found: &FileComparison, new: &Documents) -> Vec<(Option<String>, Objection)> {
    let first_odd = |member: &Option<String>, path: &Option<String>| {
        let profile = member.as_ref().map_or_else(|| new.values().next(), |member| new.get(member))?.as_ref()?;
        Some(profile.field(path.as_ref()?)?.first_odd?.place)
    };
    let changes = found.shapes.changes.iter().filter(|of| of.change.breaking).map(|of| {
        let objection = Objection::new(of.change.change, &of.change);
        let place = first_odd(&of.member, &of.change.path);
        (of.member.clone(), Objection { path: of.change.path.clone(), place, ..objection })
    });
    let drifts = found.drifts.iter().map(|of| {
        (of.member.clone(), Objection { path: of.drift.path.clone(), ..Objection::new(of.drift.kind, &of.drift) })
    });
    changes.chain(drifts).collect()
}

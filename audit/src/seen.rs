//! What one run saw of one resource.

use jhound_model::{Cause, ResourceKey, Visibility};

use crate::{Member, Usable, Version, stale::Dates};

/// A resource as one run found it.
#[derive(Debug, Clone, Default)]
pub struct Seen {
    /// The resource.
    pub key: ResourceKey,
    /// The host of its address.
    pub host: Option<String>,
    /// The title of its publisher.
    pub publisher: Option<String>,
    /// Who may see it.
    pub visibility: Visibility,
    /// It is not taken for JSON, so only its link was checked.
    pub is_other_format: bool,
    /// Its label does not say JSON, and it has never been JSON.
    pub is_only_guessed: bool,
    /// Its bytes are those that an older analyzer has judged already.
    pub is_reread: bool,
    /// Its label says GeoJSON.
    pub is_labelled_geojson: bool,
    /// Its address ends in `.json`, and its label does not speak of lines.
    pub is_named_json: bool,
    /// What tells of its age.
    pub dates: Dates,
    /// One check, or one for each member of a zip.
    pub checks: Vec<Check>,
}

/// What became of one document.
#[derive(Debug, Clone, Default)]
pub struct Check {
    /// Its name in a zip.
    pub member: Option<String>,
    /// Why it is of no use.
    pub cause: Option<Cause>,
    /// The particulars of that.
    pub detail: Option<String>,
    /// Its profile, where there is no cause.
    pub usable: Option<Usable>,
    /// That is a GeoJSON object.
    pub is_geojson: bool,
    /// That has several values, one after another.
    pub is_lines: bool,
    /// How it stands to the JSON Schema that is expected of it, if it was held against one.
    pub violations: Option<Violations>,
}

/// The ways in which a document does not fit a JSON Schema.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Violations {
    /// How many there are. With none, it fits.
    pub count: u64,
    /// The first of them, and its line.
    pub first: String,
}

impl Seen {
    /// The cause of the first check that has one.
    pub fn cause(&self) -> Option<Cause> {
        self.checks.iter().find_map(|check| check.cause)
    }

    /// Whether each of its documents was read and has rows, so that nothing earlier is needed to compare with it.
    pub fn has_all_rows(&self) -> bool {
        self.checks.iter().all(|check| check.usable.is_some_and(|usable| !usable.is_empty()))
    }

    /// What it holds. None where nothing was had of it, not even the list of a zip's members.
    pub(crate) fn version(&self) -> Option<Version> {
        if self.is_total_failure() {
            return None;
        }
        Some(self.checks.iter().map(|check| Member { name: check.member.clone(), document: check.usable }).collect())
    }

    pub(crate) fn is_total_failure(&self) -> bool {
        matches!(&self.checks[..], [only] if only.cause.is_some() && only.member.is_none())
    }
}

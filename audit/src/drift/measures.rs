//! The few figures of a version that drift is judged by.

use std::collections::BTreeMap;

use jhound_analyzer::{Field, Path, Profile, Step};
use serde::{Deserialize, Serialize};

use super::{bounds::Bounds, values::Size};

/// The fields of one document that are followed. A wider table has its columns for data, and they come and go.
const MOST_FIELDS: usize = 1000;

/// One version of a document, boiled down. It holds no figure of values that its profile does not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measures {
    pub(super) rows: u64,
    pub(super) bounds: Option<Bounds>,
    /// The fields of the rows, by their names, which stay the same when the rows move.
    pub(super) fields: BTreeMap<String, FieldMeasures>,
    /// A field that is not among them is not in the rows.
    pub(super) lists_all: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct FieldMeasures {
    /// As a change would name it.
    pub path: String,
    /// The share of rows in which it is null, empty or absent. None inside a list, where rows have any number of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// How most of its dates are spelled, if most of its strings are dates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spelling: Option<String>,
}

impl Measures {
    /// Boils a profile down.
    pub fn of(profile: &Profile) -> Self {
        let measured = |field: &Field| (field.label().to_owned(), FieldMeasures::of(field, profile));
        let fields: BTreeMap<_, _> = profile.row_fields().take(MOST_FIELDS).map(measured).collect();
        Self {
            rows: profile.row_count,
            bounds: profile.bounds.map(Bounds),
            lists_all: fields.len() < MOST_FIELDS && !profile.max_paths_met,
            fields,
        }
    }

    /// The share of rows that have no value in a field, which is all of them if it is not there.
    pub(super) fn missing(&self, name: &str) -> Option<f64> {
        self.fields.get(name).map_or(self.lists_all.then_some(1.0), |field| field.missing)
    }

    /// Whether a field's numbers are likely to be the coordinates that the bounds were taken from.
    pub(super) fn holds_as_coordinate(&self, name: &str) -> bool {
        let size = self.fields.get(name).and_then(|field| field.size);
        let is_position = name.contains("coordinates[") || name.contains("bbox[");
        is_position || size.zip(self.bounds).is_some_and(|(size, bounds)| bounds.spans(size.median))
    }
}

impl FieldMeasures {
    fn of(field: &Field, profile: &Profile) -> Self {
        let counts = &field.counts;
        let placeholders = field.strings.as_ref().map_or(0, |strings| strings.placeholders);
        let filled = counts.value_count.saturating_sub(counts.null_count + counts.empty_strings + placeholders);
        let is_once_a_row = field.present_rows == Some(counts.value_count) && !field.label().contains("[]");
        let dates = field.strings.iter().flat_map(|strings| &strings.dates);
        let are_dates = dates.clone().map(|spelled| spelled.count).sum::<u64>() * 2 > filled;
        Self {
            path: path_in_changes(field, profile),
            missing: is_once_a_row.then(|| rounded(1.0 - filled as f64 / profile.row_count.max(1) as f64)),
            size: Size::of(field),
            spelling: dates.take(1).find(|_| are_dates).map(|spelled| spelled.spelling.clone()),
        }
    }
}

/// Changes call a column of positional rows by its name, as if the rows were objects.
fn path_in_changes(field: &Field, profile: &Profile) -> String {
    if profile.columns.is_empty() {
        return field.path.to_string();
    }
    let rows = profile.rows_path.iter().flat_map(|path| path.steps()).cloned();
    Path(rows.chain([Step::Key(field.label().into())]).collect()).to_string()
}

/// To four digits, which is all that is ever shown, and a quarter of what there would be to store.
pub(super) fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

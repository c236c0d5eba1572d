//! The result of profiling one document. The names here are public: the same in JSON, in SQL and in the docs.

mod counts;
mod field;
mod finding;
mod geo;

use std::collections::BTreeMap;

use jhound_model::stable_names;
use serde::{Deserialize, Serialize};

pub use self::{
    counts::{Counts, Type},
    field::{
        Common, DateSpelling, Decimal, Distinct, Field, Histogram, Lengths, NumberFigures, OddOne, Spread,
        StringFigures,
    },
    finding::{Finding, Rule, Severity},
    geo::Geo,
};
use crate::{FieldPath, Kind};

/// Everything that jhound knows about one document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The size of the document, unpacked.
    pub bytes: u64,
    /// How the records are laid out.
    pub layout: Layout,
    /// The encoding that was read, by its WHATWG name.
    pub encoding: String,
    /// What the document is.
    pub kind: Kind,
    /// What an `error_body` or a `pending` document says of itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The collection that a person would call the data; none where the records are the rows. A `*` takes any key.
    pub rows_path: Option<FieldPath>,
    /// How many rows there are.
    pub row_count: u64,
    /// How many rows it says that there are in all its pages, where that is more than it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_rows: Option<u64>,
    /// How many records there are.
    pub record_count: u64,
    /// Lines that were skipped.
    pub malformed_lines: u64,
    /// The first ten of them.
    pub malformed_line_numbers: Vec<u64>,
    /// What was read although a strict parser would object.
    pub deviations: Vec<Deviation>,
    /// The most objects that enclose any one object.
    pub tree_level: u32,
    /// The level with most values; on a tie, the deeper.
    pub bulk_level: u32,
    /// Values on each level from 0 to `tree_level`.
    pub values_by_level: Vec<u64>,
    /// Values by type, over the whole document.
    #[serde(flatten)]
    pub counts: Counts,
    /// Repeats of a key inside one object.
    pub duplicate_keys: u64,
    /// An object had over a million keys, so `duplicate_keys` is a lower bound.
    pub duplicate_keys_is_lower_bound: bool,
    /// Distinct keys by path that every object at the parent path holds.
    pub required_fields: u64,
    /// The other distinct keys by path.
    pub optional_fields: u64,
    /// Members whose key is held by every object on their level.
    pub required_properties: u64,
    /// The other members, and objects that are array items.
    pub optional_properties: u64,
    /// Whether the document is GeoJSON, or holds some.
    pub geojson: Geojson,
    /// Figures for that GeoJSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub geo: Option<Geo>,
    /// The box round the positions of its geometries, or else of its columns of coordinates: west, south, east, north.
    ///
    /// West is greater than east in a box across the 180th meridian. Projected coordinates stay in their own units,
    /// unless the document says that they are Web Mercator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f64; 4]>,
    /// The objects whose keys are data. `""` is the record itself.
    pub map_paths: Vec<FieldPath>,
    /// Some paths are not listed because there are too many.
    pub max_paths_met: bool,
    /// Some paths are not listed because they are too deep.
    pub max_depth_met: bool,
    /// The first hundred of those paths.
    pub paths_left_out: Vec<FieldPath>,
    /// How many rows each stretch of the missing-value map holds, in order. See [`Field::missing`].
    pub stretches: Vec<u64>,
    /// What is wrong, the gravest first.
    pub findings: Vec<Finding>,
    /// Every listed path, in tree order.
    pub fields: Vec<Field>,
    /// For rows that are arrays read by position, one field for each column: `data[][3]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Field>,
}

impl Profile {
    /// The field at a path, or else the field of the rows that has this [`name`](Field::name).
    pub fn field(&self, path: &str) -> Option<&Field> {
        let is_named = |field: &&Field| field.name.as_deref() == Some(path);
        let at_path = || self.fields.iter().chain(&self.columns).find(|field| field.path == path);
        // A column comes before the list that it was made from, which may have its name for a path.
        self.columns.iter().find(is_named).or_else(at_path).or_else(|| self.row_fields().find(is_named))
    }

    /// The fields inside the rows, each of which has a [`name`](Field::name): the columns of positional rows.
    pub fn row_fields(&self) -> impl Iterator<Item = &Field> {
        let fields = if self.columns.is_empty() { &self.fields } else { &self.columns };
        fields.iter().filter(|field| field.name.is_some())
    }

    /// Whether any finding follows from this rule.
    pub fn breaks(&self, rule: Rule) -> bool {
        self.findings.iter().any(|finding| finding.rule == rule)
    }
}

/// How the records stand in a document. A [`Profile`] reads the same for `{"value": 1}`, `[{"value": 1}]` and `[1]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TopLevel {
    /// The records are the items of one array.
    pub is_array: bool,
    /// How many records are not objects. Their path is [`BARE_RECORD`](crate::BARE_RECORD).
    pub bare_records: u64,
    /// Some record is an object with a key of that same name.
    pub has_value_key: bool,
}

/// Counts by name, in the names' order.
pub type ByName = BTreeMap<String, u64>;

stable_names! {
    /// How a text holds its records.
    pub enum Layout {
        /// One value. The items of a top-level array are the records.
        Document,
        /// One value a line.
        Lines,
        /// Whole values back to back, or RFC 7464.
        Sequence,
    }
}

stable_names! {
    /// Something that was read although a strict parser would object.
    pub enum Deviation {
        /// A byte-order mark.
        Bom,
        /// UTF-16.
        Utf16,
        /// `NaN`, `Infinity` or `-Infinity`.
        NonFinite,
        /// A `\u` escape for half a character.
        LoneSurrogate,
    }
}

stable_names! {
    /// Where a document has GeoJSON.
    pub enum Geojson {
        /// The document is a GeoJSON object.
        Root,
        /// It holds one.
        Embedded,
        /// Nowhere.
        None,
    }
}

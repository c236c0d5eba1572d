//! Which parts of a document its publisher wrote, and so can mend. The rest is the doing of the platform that serves it.

use std::collections::HashSet;

use serde_json::Value;

use super::{Kind, collections};
use crate::{Field, Type, outline::Cursor, tally::NodeId};

/// Columns that ArcGIS, GDAL, CARTO, Opendatasoft and CKAN add to a table, which stay in it whatever it is exported as.
/// Each is in lower case, with nothing but its letters.
const SYSTEM_COLUMNS: &[&str] = &[
    "cartodbid",
    "createduser",
    "fid",
    "geopointd",
    "geoshape",
    "globalid",
    "gmlid",
    "lastediteddate",
    "lastediteduser",
    "objectid",
    "ogcfid",
    "shapearea",
    "shapelen",
    "shapeleng",
    "shapelength",
    "shapestarea",
    "shapestlength",
    "starea",
    "stareashape",
    "stlength",
    "stlengthshape",
];

/// Whether a field, by its name in the row's data, is or lies in a column that a platform adds to every table.
pub(super) fn is_system_column(name: &str) -> bool {
    // Socrata starts its own with a colon, in every format.
    let is_known = |column: &str| {
        let letters = column.bytes().filter(|byte| !byte.is_ascii_punctuation() && !byte.is_ascii_digit());
        let letters = letters.map(|letter| letter.to_ascii_lowercase());
        let first = letters.clone().next();
        let mut alike = SYSTEM_COLUMNS.iter().filter(|known| known.bytes().next() == first);
        column.starts_with(':') || alike.any(|known| known.bytes().eq(letters.clone()))
    };
    is_known(name) || name.split_once(['.', '[']).is_some_and(|(column, _)| is_known(column))
}

/// Who wrote what in one document.
pub(crate) struct Authorship {
    kind: Kind,
    /// Its platform writes numbers as strings, or else writes a string only where the column is one of text.
    chooses_quotes: bool,
    /// The columns that a header in the document declares as text.
    text_columns: HashSet<String>,
}

impl Authorship {
    pub(crate) fn of(root: Cursor<'_>, kind: Kind) -> Self {
        let chooses_quotes = kind.format().chooses_quotes() || is_world_bank(root) || is_socrata_query(root);
        Self { kind, chooses_quotes, text_columns: text_columns(root) }
    }

    /// Whether how a field is written is the publisher's choice.
    pub(crate) fn is_publishers(&self, at: Cursor<'_>, field: &Field) -> bool {
        let format = self.kind.format();
        match &field.name {
            // A document that is one row has its notes and its metadata inside that row.
            Some(name) if at.outline().is_one_object && field.path == **name && collections::is_description(at) => {
                false
            }
            Some(name) => !format.is_system_column(self.column(name)) && !is_system_column(self.column(name)),
            // JSON of no known format may have other tables beside its rows.
            None => {
                matches!(self.kind, Kind::Other | Kind::Jsonld) && at.info.repeats && !collections::is_description(at)
            }
        }
    }

    /// Whether the publisher chose to write a field's numbers as text, and did not say so.
    pub(crate) fn chose_quotes(&self, field: &Field) -> bool {
        !self.chooses_quotes && !self.text_columns.contains(self.column(field.label()))
    }

    fn column<'n>(&self, name: &'n str) -> &'n str {
        self.kind.format().data_member().and_then(|member| super::below(name, member)).unwrap_or(name)
    }
}

/// `[{"page": 1, "pages": 7, "per_page": 50, "total": 320}, […]]`
fn is_world_bank(root: Cursor<'_>) -> bool {
    root.outline().tree.bare_records.is_some()
        && ["page", "pages", "per_page"].iter().all(|key| root.get(key).is_some())
}

/// An answer of Socrata's query interface. No column holds a number, and some are Socrata's own, or hold its timestamps,
/// which have milliseconds and no zone.
fn is_socrata_query(root: Cursor<'_>) -> bool {
    let is_timestamp = |column: &Cursor<'_>| {
        let is_socratas = |text: String| text.len() == "2020-01-31T00:00:00.000".len() && text.ends_with(":00.000");
        column.strings().is_some_and(|strings| strings.dates.count() > 0)
            && column.first_text().is_some_and(is_socratas)
    };
    let row = root.get("features[].properties").unwrap_or(root);
    (row.id != NodeId::ROOT || !root.outline().is_one_object)
        && row.children().all(|column| !column.seen(Type::Number).any())
        && row.children().any(|column| column.key().is_some_and(|key| key.starts_with(':')) || is_timestamp(&column))
}

/// From a list of columns with their types, as in Table Schema, which pandas writes, or two lists as in ERDDAP.
fn text_columns(root: Cursor<'_>) -> HashSet<String> {
    let list = |path: &str| -> Option<Vec<Value>> {
        let array = root.get(path).filter(|at| at.value_count() == 1)?;
        root.outline().document.value_at(array.seen(Type::Array).first()?)
    };
    let is_text = |declared: &Value| {
        let declared = declared.as_str().unwrap_or_default().to_lowercase();
        ["char", "string", "text"].iter().any(|word| declared.contains(word))
    };
    let mut names = HashSet::new();
    for column in
        ["schema.fields", "fields", "columns", "meta.fields", "meta.columns"].into_iter().filter_map(list).flatten()
    {
        if ["type", "datatype", "dataType"].iter().any(|key| is_text(&column[key])) {
            names.extend(column["name"].as_str().or(column["id"].as_str()).map(str::to_owned));
        }
    }
    let side_by_side =
        list("table.columnNames").into_iter().flatten().zip(list("table.columnTypes").unwrap_or_default());
    names.extend(
        side_by_side.filter(|(_, declared)| is_text(declared)).filter_map(|(name, _)| name.as_str().map(str::to_owned)),
    );
    names
}

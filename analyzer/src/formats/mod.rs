//! What jhound knows of each format, a file for each.
//!
//! A format says how a document of it is recognised, where its rows are, what its columns are called, which fields
//! are the platform's own, and how it tells of an error or of more pages. It answers from the outline of the counted
//! document, and never scans. A format whose rows are not
//! objects in one collection also gives a [`Reading`] of them. Its public name is a [`Kind`].
//!
//! A new format is one file that implements `Format`, with its `mod` line and its row in the list below.

mod authorship;
pub(crate) mod bounds;
mod ckan_datastore;
mod collections;
mod column_lists;
mod dcat;
mod envelope;
mod error_body;
pub(crate) mod esri;
pub(crate) mod geojson;
mod jsonld;
mod jsonstat;
mod lists;
mod other;
pub(crate) mod paging;
mod pandas;
mod pending;
pub(crate) mod plain_tables;
mod sdmx;
mod socrata;
mod table;
pub(crate) mod topojson;

use jhound_model::{Cause, stable_names};
use strum::VariantArray;

pub use self::paging::PAGE_COUNT_KEYS;
pub(crate) use self::{authorship::Authorship, collections::is_description};
use crate::{
    Error, Layout, Path, Precedent, Reading,
    outline::{Cursor, Outline},
};

macro_rules! formats {
    ($($(#[$doc:meta])* $kind:ident => $format:expr,)*) => {
        stable_names! {
            /// What a document is.
            pub enum Kind { $($(#[$doc])* $kind,)* }
        }

        impl Kind {
            pub(crate) fn format(self) -> &'static dyn Format {
                match self { $(Self::$kind => &$format,)* }
            }
        }
    };
}

// The first that fits a document is taken.
formats! {
    /// A server's error message.
    ErrorBody => error_body::ErrorBody,
    /// A note that an export is not ready.
    Pending => pending::Pending,
    /// GeoJSON.
    Geojson => geojson::GeoJson,
    /// TopoJSON.
    Topojson => topojson::TopoJson,
    /// An ArcGIS feature set.
    Esri => esri::Esri,
    /// A Socrata export, whose rows are positional.
    Socrata => socrata::Socrata,
    /// A dump or a search result of a CKAN or DKAN datastore.
    CkanDatastore => ckan_datastore::CkanDatastore,
    /// A JSON-stat cube.
    Jsonstat => jsonstat::JsonStat,
    /// An SDMX-JSON message.
    Sdmx => sdmx::Sdmx,
    /// A DCAT catalogue.
    Dcat => dcat::Dcat,
    /// Other JSON-LD.
    Jsonld => jsonld::JsonLd,
    /// Flat records.
    Table => table::Table,
    /// Anything else.
    Other => other::Other,
}

/// The facts of one format. Each `root` is that of a document which the format [fits](Self::fits).
#[expect(unused_variables, reason = "the names document the arguments")]
pub(crate) trait Format {
    /// What such a document is, in a few words.
    fn title(&self, layout: Layout) -> &'static str;

    /// Whether a document is of this format.
    fn fits(&self, root: Cursor<'_>) -> bool;

    /// Whether a document of this format is one object. No other is then offered to [`Self::fits`].
    fn is_one_object(&self) -> bool {
        true
    }

    /// Where the rows are. None where the records are the rows.
    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        None
    }

    /// What describes the columns of rows that are arrays.
    fn header<'a>(&self, root: Cursor<'a>) -> Option<Header<'a>> {
        None
    }

    /// Where its geometries lie, if it has some of its own kind.
    fn positions(&self, _root: Cursor<'_>) -> Result<Option<bounds::Positions>, Error> {
        Ok(None)
    }

    /// How to gather the rows, if they are not objects that stand in one collection.
    ///
    /// `container` is where they are said to be, by the user or by precedent.
    fn reading(&self, root: Cursor<'_>, container: Option<Cursor<'_>>, precedent: &Precedent) -> Option<Reading> {
        let header = self.header(root)?;
        let rows = self.rows(root)?;
        let array = *root.outline().matches(rows.0.split_last()?.1).first()?;
        array.item().filter(|row| row.main_type() == Some(crate::Type::Array))?;
        lists::under_header(array, &header, precedent)
    }

    /// The keys of objects whose own keys name columns, and so are no maps whatever they look like.
    fn column_holders(&self) -> &'static [&'static str] {
        &[]
    }

    /// The member of a row that holds the publisher's data, where the rest of the row is the format's.
    fn data_member(&self) -> Option<&'static str> {
        None
    }

    /// Whether a column is one that the platform adds to every table.
    fn is_system_column(&self, name: &str) -> bool {
        false
    }

    /// What the publisher calls a field of the rows. None if it would have the same name whatever the data.
    fn publisher_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        (!self.is_system_column(name)).then_some(name)
    }

    /// Whether the platform decides which values are strings: it quotes numbers, or goes by each column's declared type.
    fn chooses_quotes(&self) -> bool {
        false
    }

    /// The key under which it says how many rows there are in all pages, where that could mean a sum elsewhere.
    fn total_rows<'a>(&self, root: Cursor<'a>) -> Option<Cursor<'a>> {
        None
    }

    /// Whether objects in it that look like GeoJSON are GeoJSON.
    fn may_hold_geojson(&self) -> bool {
        true
    }

    /// Why the document is of no use, if it is something that a server sends in place of the data.
    fn stand_in_cause(&self) -> Option<Cause> {
        None
    }

    /// What such a stand-in says of itself.
    fn message(&self, root: Cursor<'_>) -> Option<String> {
        None
    }
}

/// An array that has an item for each column: its name, or an object that holds its name.
pub(crate) struct Header<'a> {
    pub(crate) columns: Cursor<'a>,
    pub(crate) name_key: &'static str,
    /// For a column whose name is missing, or is another's too.
    pub(crate) fallback_key: &'static str,
    /// For a column whose cells are lists, the key of the names of their parts.
    pub(crate) parts_key: Option<&'static str>,
}

impl Kind {
    pub(crate) fn of(outline: &Outline<'_>) -> Self {
        let fits =
            |format: &dyn Format| (outline.is_one_object || !format.is_one_object()) && format.fits(outline.root());
        Self::VARIANTS.iter().copied().find(|kind| fits(kind.format())).unwrap_or(Self::Other)
    }

    /// What such a document is, in a few words: `An ArcGIS feature set`.
    pub fn title(self, layout: Layout) -> &'static str {
        self.format().title(layout)
    }

    /// Why such a document is of no use, if it is something that a server sends in place of the data.
    pub fn stand_in_cause(self) -> Option<Cause> {
        self.format().stand_in_cause()
    }
}

/// Rows that have all of these keys keep their data under the last of them, whatever document they are in.
const ROW_WRAPPERS: &[&[&str]] = &[
    &["type", "geometry", "properties"], // GeoJSON features
    &["geometry", "attributes"],         // ArcGIS features
    &["type", "id", "attributes"],       // JSON:API
    &["recordid", "fields"],             // Opendatasoft
    &["_index", "_source"],              // Elasticsearch
];

/// Of the [names](crate::Field::name) of all fields in some rows, those that hold the publisher's data, without what
/// the format wraps them in.
///
/// ```
/// use jhound_analyzer::{Kind, formats::publisher_fields};
///
/// assert_eq!(publisher_fields(Kind::Geojson, &["type", "properties", "properties.town"]), ["town"]);
/// assert_eq!(publisher_fields(Kind::CkanDatastore, &["_id", "town"]), ["town"]);
/// ```
pub fn publisher_fields<'n>(kind: Kind, names: &[&'n str]) -> Vec<&'n str> {
    let format = kind.format();
    let wrapper = || ROW_WRAPPERS.iter().find(|keys| keys.iter().all(|key| names.contains(key)))?.last().copied();
    let data_member = format.data_member().or_else(wrapper);
    let own = names.iter().filter_map(|name| format.publisher_name(name));
    let own = own.filter_map(|name| data_member.map_or(Some(name), |member| below(name, member)));
    own.filter(|name| !authorship::is_system_column(name)).collect()
}

/// The rest of a written path, if it lies below another.
fn below<'n>(name: &'n str, parent: &str) -> Option<&'n str> {
    let rest = name.strip_prefix(parent)?;
    rest.strip_prefix('.').or(rest.starts_with('[').then_some(rest))
}

/// Whether objects are geometries of GeoJSON, TopoJSON or ArcGIS, given their own key and a test for their members.
pub fn is_geometry(key: Option<&str>, has_member: impl Fn(&str) -> bool) -> bool {
    let has_any = |members: &[&str]| members.iter().any(|member| has_member(member));
    let is_typed = has_member("type") && has_any(&[geojson::COORDINATES, "geometries", topojson::ARCS]);
    is_typed || (key == Some("geometry") && has_any(esri::GEOMETRY_MEMBERS))
}

/// Whether this member of an object that has a `type` holds positions, which are one value and no list of rows.
pub fn holds_positions(key: &str) -> bool {
    [geojson::COORDINATES, topojson::ARCS, "bbox"].contains(&key)
}

/// Whether the keys of an object under this key name the columns of some format's rows.
pub(crate) fn holds_columns(key: &str) -> bool {
    Kind::VARIANTS.iter().any(|kind| kind.format().column_holders().contains(&key))
}

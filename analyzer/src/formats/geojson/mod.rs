//! GeoJSON, as in RFC 7946. Its objects are told while the document is counted, in `tally::geo`.

mod check;

pub(crate) use self::check::describe;
use super::Format;
use crate::{Geojson, Layout, Path, outline::Cursor};

pub(super) struct GeoJson;

/// The member of a geometry that holds its positions.
pub(crate) const COORDINATES: &str = "coordinates";

impl Format for GeoJson {
    fn title(&self, layout: Layout) -> &'static str {
        if layout == Layout::Document { "GeoJSON" } else { "A GeoJSON sequence" }
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.outline().geojson() == Geojson::Root
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        match root.text("type")?.as_str() {
            "FeatureCollection" => root.items_of("features"),
            "GeometryCollection" => root.items_of("geometries"),
            _ => None,
        }
    }

    fn column_holders(&self) -> &'static [&'static str] {
        &["properties"]
    }

    fn data_member(&self) -> Option<&'static str> {
        Some("properties")
    }
}

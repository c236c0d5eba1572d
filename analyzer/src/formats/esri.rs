//! A feature set of ArcGIS, which is not GeoJSON: a feature has `attributes`, and a geometry has no `type`.

use super::Format;
use crate::{
    Layout, Path,
    Type::{Array, Object},
    outline::Cursor,
};

pub(super) struct Esri;

/// One for each kind of geometry: a point, many points, lines and polygons.
pub(super) const GEOMETRY_MEMBERS: &[&str] = &["x", "points", "paths", "rings"];

impl Format for Esri {
    fn title(&self, _: Layout) -> &'static str {
        "An ArcGIS feature set"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        let is_empty = || root.has("features", Array) && root.get("features[]").is_none();
        root.has("features[].attributes", Object) || (is_empty() && root.get("objectIdFieldName").is_some())
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        root.items_of("features")
    }

    fn column_holders(&self) -> &'static [&'static str] {
        &["attributes", "fieldAliases"]
    }

    fn data_member(&self) -> Option<&'static str> {
        Some("attributes")
    }

    fn chooses_quotes(&self) -> bool {
        true
    }

    fn may_hold_geojson(&self) -> bool {
        false
    }
}

//! A feature set of ArcGIS, which is not GeoJSON: a feature has `attributes`, and a geometry has no `type`.

use super::{Format, bounds::Positions};
use crate::{
    Error, Layout, Path,
    Type::{Array, Object},
    outline::Cursor,
};

pub(super) struct Esri;

/// One for each kind of geometry: a point, many points, lines and polygons.
pub(super) const GEOMETRY_MEMBERS: &[&str] = &["x", "points", "paths", "rings"];

/// The members of a geometry that hold lists of positions.
pub(crate) const SHAPES: &[&str] = &["points", "paths", "rings"];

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

    fn positions(&self, root: Cursor<'_>) -> Result<Option<Positions>, Error> {
        let Some(geometry) = root.get("features[].geometry") else { return Ok(None) };
        let mut positions = Positions::default();
        if let Some((x, y)) = geometry.get("x").zip(geometry.get("y")) {
            positions.add_columns(x, y);
        }
        SHAPES.iter().filter_map(|key| geometry.get(key)).for_each(|shape| positions.add_arrays(shape));
        let code = [root, geometry].iter().find_map(|holder| holder.get("spatialReference.wkid")?.first_number());
        Ok(Some(positions.in_system(code.map(|code| code as u32))))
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

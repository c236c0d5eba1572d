//! Figures for GeoJSON.

use serde::{Deserialize, Serialize};

use super::ByName;

/// Figures for the GeoJSON in a document.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Geo {
    /// Feature objects.
    pub features: u64,
    /// Geometry objects by `type`.
    pub geometry_types: ByName,
    /// Features whose geometry is null.
    pub null_geometries: u64,
    /// Geometries with no position.
    pub empty_geometries: u64,
    /// The extent of all finite positions: west, south, east, north.
    pub bbox: Option<[f64; 4]>,
    /// The name in a legacy `crs` member.
    pub crs: Option<String>,
    /// Positions outside longitude ±180 and latitude ±90.
    pub positions_out_of_range: u64,
}

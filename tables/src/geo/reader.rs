//! From the JSON of a geometry to the geometry.

use std::collections::BTreeMap;

use jhound_analyzer::{Document, Kind, Layout};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{arcgis, geometry::Geometry, topology::Topology};
use crate::{Result, header};

/// The members that a geometry's column, or the coordinate system of its table, accounts for.
const KNOWN_MEMBERS: [&str; 15] = [
    "type",
    "coordinates",
    "geometries",
    "arcs",
    "bbox",
    "crs",
    "x",
    "y",
    "z",
    "points",
    "paths",
    "rings",
    "spatialReference",
    "hasZ",
    "hasM",
];

/// Reads the geometries of one document.
#[derive(Default)]
pub struct Reader {
    topology: Option<Topology>,
    /// ArcGIS may put a measure where the height would be.
    third_is_measure: bool,
}

/// Whether a geometry says all that its JSON does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fidelity {
    Whole,
    /// The JSON has open rings, measures, or members of its own.
    Partial,
}

/// The members of a geometry. What each means depends on the others, whichever comes first.
#[derive(Deserialize)]
pub(super) struct Members<'a>(#[serde(borrow)] BTreeMap<&'a str, &'a RawValue>);

impl<'a> Members<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|json| json.get() != "null")
    }

    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }
}

impl Reader {
    pub fn of(document: &Document, kind: Kind, layout: Layout) -> Result<Self> {
        let says = |key| Ok::<_, crate::Error>(header::search(document, layout, key)? == Some(true));
        Ok(match kind {
            Kind::Topojson => Self { topology: Some(Topology::of(document, layout)?), ..Self::default() },
            Kind::Esri => Self { third_is_measure: says("hasM")? && !says("hasZ")?, ..Self::default() },
            _ => Self::default(),
        })
    }

    /// None for JSON that is no geometry, or not one that readers can build.
    pub fn read(&self, json: &str) -> Option<(Geometry, Fidelity)> {
        let members: Members<'_> = serde_json::from_str(json).ok()?;
        let mut fidelity = Fidelity::Whole;
        let mut geometry = self.geometry(&members, &mut fidelity)?;
        if geometry.close_rings() > 0 {
            fidelity = Fidelity::Partial;
        }
        if !geometry.is_well_formed() {
            return None;
        }
        let is_measured = members.get("hasM") == Some(true) && members.get("hasZ") != Some(true);
        let third_is_measure = self.third_is_measure || is_measured;
        geometry.each_position(&mut |position| {
            if position.has_more || (third_is_measure && position.z.take().is_some()) {
                fidelity = Fidelity::Partial;
            }
        });
        Some((geometry, fidelity))
    }

    fn geometry(&self, members: &Members<'_>, fidelity: &mut Fidelity) -> Option<Geometry> {
        if members.0.keys().any(|key| !KNOWN_MEMBERS.contains(key) && members.has(key)) {
            *fidelity = Fidelity::Partial;
        }
        match (members.get("type"), &self.topology) {
            (None, _) => arcgis::geometry(members),
            (Some("GeometryCollection"), _) => {
                let parts: Vec<Members<'_>> = members.get("geometries")?;
                parts.iter().map(|part| self.geometry(part, fidelity)).collect::<Option<_>>().map(Geometry::Collection)
            }
            (Some(kind), Some(topology)) => topology.geometry(kind, members),
            (Some(kind), None) => geojson(kind, members),
        }
    }
}

pub(super) fn geojson(kind: &str, members: &Members<'_>) -> Option<Geometry> {
    const POSITIONS: &str = "coordinates";
    Some(match kind {
        "Point" if members.0.get(POSITIONS)?.get() == "[]" => Geometry::Point(None),
        "Point" => Geometry::Point(Some(members.get(POSITIONS)?)),
        "LineString" => Geometry::LineString(members.get(POSITIONS)?),
        "Polygon" => Geometry::Polygon(members.get(POSITIONS)?),
        "MultiPoint" => Geometry::MultiPoint(members.get(POSITIONS)?),
        "MultiLineString" => Geometry::MultiLineString(members.get(POSITIONS)?),
        "MultiPolygon" => Geometry::MultiPolygon(members.get(POSITIONS)?),
        _ => return None,
    })
}

//! The geometries of TopoJSON, whose lines and rings are stitched from arcs that they share.

use jhound_analyzer::{Document, Layout};
use serde::Deserialize;

use super::{
    geometry::{Geometry, Line, Position, SHORTEST_RING},
    reader::{Members, geojson},
};
use crate::{Result, header};

pub struct Topology {
    /// With their true positions.
    arcs: Vec<Line>,
    transform: Option<Transform>,
}

/// From positions on a grid to true ones.
#[derive(Deserialize)]
struct Transform {
    scale: Position,
    translate: Position,
}

impl Transform {
    fn apply(&self, position: &mut Position) {
        position.x = position.x * self.scale.x + self.translate.x;
        position.y = position.y * self.scale.y + self.translate.y;
    }

    /// On a grid, each position of an arc is the step from the one before.
    fn apply_to_arc(&self, arc: &mut Line) {
        let mut reached = Position::default();
        for position in arc {
            position.x += reached.x;
            position.y += reached.y;
            reached = *position;
            self.apply(position);
        }
    }
}

impl Topology {
    pub fn of(document: &Document, layout: Layout) -> Result<Self> {
        let mut arcs: Vec<Line> = header::search(document, layout, "arcs")?.unwrap_or_default();
        let transform: Option<Transform> = header::search(document, layout, "transform")?;
        if let Some(transform) = &transform {
            arcs.iter_mut().for_each(|arc| transform.apply_to_arc(arc));
        }
        Ok(Self { arcs, transform })
    }

    pub(super) fn geometry(&self, kind: &str, members: &Members<'_>) -> Option<Geometry> {
        const ARCS: &str = "arcs";
        Some(match kind {
            "LineString" => Geometry::LineString(self.line(members.get(ARCS)?)?),
            "Polygon" => Geometry::Polygon(self.rings(members.get(ARCS)?)?),
            "MultiLineString" => Geometry::MultiLineString(each(members.get(ARCS)?, |arcs| self.line(arcs))?),
            "MultiPolygon" => Geometry::MultiPolygon(each(members.get(ARCS)?, |rings| self.rings(rings))?),
            _ => {
                let mut points = geojson(kind, members)?;
                self.transform.iter().for_each(|transform| points.each_position(&mut |it| transform.apply(it)));
                points
            }
        })
    }

    /// A negative index is the complement of an arc's, and runs through it backwards.
    fn line(&self, indexes: Vec<isize>) -> Option<Line> {
        let mut line = Line::new();
        for index in indexes {
            let arc = self.arcs.get(index.max(!index).unsigned_abs())?;
            // Each arc starts where the one before ended.
            line.pop();
            let start = line.len();
            line.extend(arc);
            if index < 0 {
                line[start..].reverse();
            }
        }
        Some(line)
    }

    /// The grid may have shrunk a small ring to two or three positions, and its first is then repeated.
    fn rings(&self, rings: Vec<Vec<isize>>) -> Option<Vec<Line>> {
        each(rings, |indexes| {
            let mut ring = self.line(indexes)?;
            ring.resize(ring.len().max(SHORTEST_RING), *ring.first()?);
            Some(ring)
        })
    }
}

fn each<T, U>(parts: Vec<T>, convert: impl Fn(T) -> Option<U>) -> Option<Vec<U>> {
    parts.into_iter().map(convert).collect()
}

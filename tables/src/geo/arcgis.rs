//! The geometries of ArcGIS. A polygon is one list of rings: outer ones run clockwise, and holes the other way.

use super::{
    geometry::{Extent, Geometry, Line, Position},
    reader::Members,
};

pub fn geometry(members: &Members<'_>) -> Option<Geometry> {
    Some(if members.has("rings") {
        one_or_many(polygons(members.get("rings")?), Geometry::Polygon, Geometry::MultiPolygon)
    } else if members.has("paths") {
        one_or_many(members.get("paths")?, Geometry::LineString, Geometry::MultiLineString)
    } else if members.has("points") {
        Geometry::MultiPoint(members.get("points")?)
    } else if matches!(members.get("x"), Some(None | Some("NaN"))) {
        Geometry::Point(None)
    } else {
        let position = Position { x: members.get("x")?, y: members.get("y")?, z: members.get("z"), has_more: false };
        Geometry::Point(Some(position))
    })
}

fn one_or_many<T>(parts: Vec<T>, one: fn(T) -> Geometry, many: fn(Vec<T>) -> Geometry) -> Geometry {
    <[T; 1]>::try_from(parts).map_or_else(many, |[only]| one(only))
}

/// An outer ring with its holes.
struct Shell {
    rings: Vec<Line>,
    extent: Extent,
    area: f64,
}

impl Shell {
    fn new(ring: Line) -> Self {
        let mut extent = Extent::EMPTY;
        ring.iter().for_each(|position| extent.add(position));
        Self { extent, area: signed_area(&ring).abs(), rings: vec![ring] }
    }

    /// A hole may touch its shell at a point, so two of its first three positions decide.
    fn surrounds(&self, hole: &Line) -> bool {
        let is_inside = |position: &&Position| self.extent.holds(position) && encloses(&self.rings[0], position);
        hole.iter().take(3).filter(is_inside).count() >= 2
    }
}

/// Gives each hole to the smallest shell round it. One that lies in none is an outer ring that was wound the wrong way.
fn polygons(rings: Vec<Line>) -> Vec<Vec<Line>> {
    let (outer, holes): (Vec<_>, Vec<_>) = rings.into_iter().partition(|ring| signed_area(ring) <= 0.0);
    let mut shells: Vec<_> = outer.into_iter().map(Shell::new).collect();
    for hole in holes {
        match shells.iter_mut().filter(|shell| shell.surrounds(&hole)).min_by(|a, b| a.area.total_cmp(&b.area)) {
            Some(shell) => shell.rings.push(hole),
            None => shells.push(Shell::new(hole)),
        }
    }
    shells.into_iter().map(|shell| shell.rings).collect()
}

/// Twice the area, which is negative for a clockwise ring. It is measured from the first position, to keep its digits.
fn signed_area(ring: &Line) -> f64 {
    let origin = ring.first().copied().unwrap_or_default();
    let cross = |a: &Position, b: &Position| (a.x - origin.x) * (b.y - origin.y) - (b.x - origin.x) * (a.y - origin.y);
    ring.windows(2).map(|edge| cross(&edge[0], &edge[1])).sum()
}

/// Whether a ray from the point crosses the ring an odd number of times.
fn encloses(ring: &Line, point: &Position) -> bool {
    let crosses = |a: &Position, b: &Position| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y)
    };
    ring.windows(2).filter(|edge| crosses(&edge[0], &edge[1])).count() % 2 == 1
}

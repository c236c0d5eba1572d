//! One geometry, whichever format it came from.

use std::fmt;

use geozero::{GeomProcessor, error::GeozeroError};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

/// The fewest positions of a closed ring.
pub const SHORTEST_RING: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub x: f64,
    pub y: f64,
    pub z: Option<f64>,
    /// It has a fourth number, such as a measure or a time, which no column of geometries takes.
    pub has_more: bool,
}

pub type Line = Vec<Position>;

#[derive(Debug)]
pub enum Geometry {
    Point(Option<Position>),
    LineString(Line),
    /// The outer ring comes first.
    Polygon(Vec<Line>),
    MultiPoint(Line),
    MultiLineString(Vec<Line>),
    MultiPolygon(Vec<Vec<Line>>),
    Collection(Vec<Geometry>),
}

/// West, east, south and north, in the order of a GeoPackage.
#[derive(Debug, Clone, Copy)]
pub struct Extent(pub [f64; 4]);

impl Extent {
    pub const EMPTY: Self = Self([f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY]);

    pub fn add(&mut self, position: &Position) {
        let [west, east, south, north] = self.0;
        self.0 = [west.min(position.x), east.max(position.x), south.min(position.y), north.max(position.y)];
    }

    pub fn is_empty(self) -> bool {
        self.0[0] > self.0[1]
    }

    pub fn holds(self, position: &Position) -> bool {
        let [west, east, south, north] = self.0;
        (west..=east).contains(&position.x) && (south..=north).contains(&position.y)
    }
}

impl Geometry {
    pub fn each_position(&mut self, take: &mut impl FnMut(&mut Position)) {
        match self {
            Self::Point(position) => position.iter_mut().for_each(take),
            Self::LineString(line) | Self::MultiPoint(line) => line.iter_mut().for_each(take),
            Self::Polygon(lines) | Self::MultiLineString(lines) => lines.iter_mut().flatten().for_each(take),
            Self::MultiPolygon(polygons) => polygons.iter_mut().flatten().flatten().for_each(take),
            Self::Collection(members) => members.iter_mut().for_each(|member| member.each_position(take)),
        }
    }

    /// Closes each ring that outlines an area but stops short of its start, and counts them.
    pub fn close_rings(&mut self) -> usize {
        let close = |ring: &mut Line| match ring[..] {
            [first, _, .., last] if (first.x, first.y) != (last.x, last.y) => {
                ring.push(first);
                1
            }
            _ => 0,
        };
        match self {
            Self::Polygon(rings) => rings.iter_mut().map(close).sum(),
            Self::MultiPolygon(polygons) => polygons.iter_mut().flatten().map(close).sum(),
            Self::Collection(members) => members.iter_mut().map(Self::close_rings).sum(),
            _ => 0,
        }
    }

    /// Whether readers can build it. One open ring, or one line of a single position, makes some refuse a whole file.
    pub fn is_well_formed(&self) -> bool {
        let is_line = |line: &Line| line.len() != 1;
        let is_ring = |ring: &Line| match &ring[..] {
            // Readers take a ring that has collapsed to three positions.
            [first, _, .., last] => (first.x, first.y) == (last.x, last.y),
            _ => false,
        };
        match self {
            Self::Point(_) | Self::MultiPoint(_) => true,
            Self::LineString(line) => is_line(line),
            Self::MultiLineString(lines) => lines.iter().all(is_line),
            Self::Polygon(rings) => rings.iter().all(is_ring),
            Self::MultiPolygon(polygons) => polygons.iter().flatten().all(is_ring),
            Self::Collection(members) => members.iter().all(Self::is_well_formed),
        }
    }

    /// Tells a writer of it, as the member at `index` of whatever holds it.
    pub fn write(&self, index: usize, out: &mut impl Writer) -> Result<(), GeozeroError> {
        match self {
            Self::Point(None) => out.point_without_position(index),
            Self::Point(Some(position)) => {
                out.point_begin(index)?;
                write_positions(&[*position], out)?;
                out.point_end(index)
            }
            Self::LineString(line) => write_line(line, Standing::Alone, index, out),
            Self::Polygon(rings) => write_polygon(rings, Standing::Alone, index, out),
            Self::MultiPoint(positions) => {
                out.multipoint_begin(positions.len(), index)?;
                write_positions(positions, out)?;
                out.multipoint_end(index)
            }
            Self::MultiLineString(lines) => {
                out.multilinestring_begin(lines.len(), index)?;
                lines.iter().enumerate().try_for_each(|(index, line)| write_line(line, Standing::Part, index, out))?;
                out.multilinestring_end(index)
            }
            Self::MultiPolygon(polygons) => {
                out.multipolygon_begin(polygons.len(), index)?;
                for (index, rings) in polygons.iter().enumerate() {
                    write_polygon(rings, Standing::Part, index, out)?;
                }
                out.multipolygon_end(index)
            }
            Self::Collection(members) => {
                out.geometrycollection_begin(members.len(), index)?;
                members.iter().enumerate().try_for_each(|(index, member)| member.write(index, out))?;
                out.geometrycollection_end(index)
            }
        }
    }
}

/// A writer of some encoding. Each has its own way to write an empty point.
pub trait Writer: GeomProcessor {
    fn point_without_position(&mut self, index: usize) -> Result<(), GeozeroError>;
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Alone,
    Part,
}

fn write_positions(positions: &[Position], out: &mut impl Writer) -> Result<(), GeozeroError> {
    positions.iter().enumerate().try_for_each(|(index, it)| out.coordinate(it.x, it.y, it.z, None, None, None, index))
}

fn write_line(line: &Line, standing: Standing, index: usize, out: &mut impl Writer) -> Result<(), GeozeroError> {
    out.linestring_begin(standing == Standing::Alone, line.len(), index)?;
    write_positions(line, out)?;
    out.linestring_end(standing == Standing::Alone, index)
}

fn write_polygon(rings: &[Line], standing: Standing, index: usize, out: &mut impl Writer) -> Result<(), GeozeroError> {
    out.polygon_begin(standing == Standing::Alone, rings.len(), index)?;
    rings.iter().enumerate().try_for_each(|(index, ring)| write_line(ring, Standing::Part, index, out))?;
    out.polygon_end(standing == Standing::Alone, index)
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Numbers)
    }
}

struct Numbers;

impl<'de> Visitor<'de> for Numbers {
    type Value = Position;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("two or more numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Position, A::Error> {
        let x = numbers.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let y = numbers.next_element()?.ok_or_else(|| Error::invalid_length(1, &self))?;
        let mut position = Position { x, y, ..Position::default() };
        if let Some(z) = numbers.next_element()? {
            position.z = z;
            while let Some(further) = numbers.next_element::<Option<IgnoredAny>>()? {
                position.has_more |= further.is_some();
            }
        }
        Ok(position)
    }
}

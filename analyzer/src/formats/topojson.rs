//! TopoJSON: geometries that share their arcs.

use super::{Format, bounds::Positions, geojson::COORDINATES};
use crate::{
    Error, Layout, Path, Step,
    outline::Cursor,
    scan::{Number, Text, Visitor},
};

pub(super) struct TopoJson;

/// In a topology, the member that holds all positions. In a geometry, the one that holds their indexes.
pub(crate) const ARCS: &str = "arcs";

impl Format for TopoJson {
    fn title(&self, _: Layout) -> &'static str {
        "TopoJSON"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.text("type").is_some_and(|name| name == "Topology")
    }

    /// The geometries of all its objects.
    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        let mut collections = root.get("objects")?.children().filter_map(|object| object.items_of("geometries"));
        let mut path = collections.next()?;
        if collections.next().is_some() {
            path.0[1] = Step::Entry;
        }
        Some(path)
    }

    /// By its own `bbox` if it has one, since the arcs hold only steps and must be read again to be added up.
    fn positions(&self, root: Cursor<'_>) -> Result<Option<Positions>, Error> {
        let outline = root.outline();
        let numbers = |path| outline.document.value_at::<Vec<f64>>(root.get(path)?.only_array()?);
        if let Some(&([west, south, east, north] | [west, south, _, east, north, _])) = numbers("bbox").as_deref()
            && (0.0..=180.0).contains(&(east - west))
        {
            return Ok(Some(Positions::at([[west, south], [east, north]])));
        }
        let pair = |path| numbers(path)?.first_chunk().copied();
        let transform = pair("transform.scale").zip(pair("transform.translate"));
        let mut reader = PositionReader { transform, ..PositionReader::default() };
        if outline.is_one_object {
            outline.document.scan(outline.layout, &mut reader)?;
        }
        Ok(Some(reader.positions))
    }

    fn data_member(&self) -> Option<&'static str> {
        Some("properties")
    }

    fn may_hold_geojson(&self) -> bool {
        false
    }
}

/// Finds the positions in a topology's arcs and points.
#[derive(Default)]
struct PositionReader {
    positions: Positions,
    /// The scale and the translation. With them, each position of an arc is a step from the one before.
    transform: Option<([f64; 2], [f64; 2])>,
    /// Objects and arrays round the next token.
    depth: usize,
    /// The member that is open, if it is of note, and the depth of its key.
    member: Option<(Member, usize)>,
    position: [f64; 2],
    /// Numbers so far in the open array.
    len: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Member {
    Arcs,
    Coordinates,
    Properties,
}

/// The depth inside one arc: the topology, its list of arcs, and the arc.
const IN_ARC: usize = 3;

impl Visitor for PositionReader {
    type Error = Error;
    const TAKES_PARTS: bool = true;

    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        self.member = self.member.filter(|&(_, depth)| depth < self.depth).or(match key.raw() {
            ARCS if self.depth == 1 => Some((Member::Arcs, self.depth)),
            COORDINATES => Some((Member::Coordinates, self.depth)),
            "properties" => Some((Member::Properties, self.depth)),
            _ => None,
        });
        Ok(())
    }

    fn begin_object(&mut self, _: u64) -> Result<(), Error> {
        self.depth += 1;
        Ok(())
    }

    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        self.member.take_if(|&mut (_, depth)| depth == self.depth);
        self.depth -= 1;
        Ok(())
    }

    fn begin_array(&mut self, _: u64) -> Result<(), Error> {
        let is_step =
            self.transform.is_some() && self.depth == IN_ARC && matches!(self.member, Some((Member::Arcs, _)));
        if !is_step {
            self.position = [0.0; 2];
        }
        self.depth += 1;
        self.len = 0;
        Ok(())
    }

    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        if let Some(coordinate) = self.position.get_mut(self.len) {
            *coordinate += number.to_f64();
        }
        self.len += 1;
        Ok(())
    }

    fn end_array(&mut self, _: u64) -> Result<(), Error> {
        if let Some((member @ (Member::Arcs | Member::Coordinates), _)) = self.member.filter(|_| self.len >= 2) {
            let (scale, translate) = self.transform.unwrap_or(([1.0; 2], [0.0; 2]));
            self.positions.add([0, 1].map(|axis| self.position[axis] * scale[axis] + translate[axis]));
            self.positions.has_lines |= member == Member::Arcs;
        }
        self.depth -= 1;
        self.len = 0;
        Ok(())
    }
}

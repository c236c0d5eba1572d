//! The box round a document's positions, whether they stand in geometries or in a table's columns.

use std::collections::HashMap;

use crate::{
    outline::Cursor,
    tally::Plan,
    values::{Axis, Reach},
};

/// The codes that EPSG and Esri have given to Web Mercator.
const WEB_MERCATOR: [u32; 5] = [3857, 3785, 900_913, 102_100, 102_113];
/// Of the sphere that it projects, in metres.
const EARTH_RADIUS: f64 = 6_378_137.0;
/// Rounding may put a position on the 180th meridian so many degrees past it.
const SLACK: f64 = 0.01;

/// Where some positions lie.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Positions {
    x: Reach,
    y: Reach,
    /// Some are joined by lines, so the room between them need not be empty.
    pub(super) has_lines: bool,
}

impl Positions {
    pub(super) fn at(corners: [[f64; 2]; 2]) -> Self {
        let mut positions = Self::default();
        corners.into_iter().for_each(|corner| positions.add(corner));
        positions
    }

    /// Of every pair of these paths that are named as a longitude and its latitude, or else as a point's x and y.
    pub(crate) fn of_columns<'a>(paths: impl Iterator<Item = Cursor<'a>>, plan: &'a Plan) -> Self {
        let mut pairs: HashMap<_, [Option<Cursor<'_>>; 2]> = HashMap::new();
        for at in paths {
            let Some(name) = plan.name_of(&at.node().info.step).and_then(CoordinateName::of) else { continue };
            let holder = at.outline().at(at.info.parent);
            if name.is_geographic || name.says_point() || plan.name_of(&holder.info.step).is_some_and(names_a_point) {
                let pair = pairs.entry((name.is_geographic, holder.id, name.prefix, name.suffix)).or_default();
                pair[name.axis as usize] = Some(at);
            }
        }
        let mut geographic = Self::default();
        let mut planar = Self::default();
        for ((is_geographic, ..), pair) in pairs {
            if let [Some(x), Some(y)] = pair {
                if is_geographic { &mut geographic } else { &mut planar }.add_columns(x, y);
            }
        }
        if geographic.corners().is_some() { geographic } else { planar }
    }

    pub(super) fn add(&mut self, [x, y]: [f64; 2]) {
        self.x.add(x);
        self.y.add(y);
    }

    /// Adds the numbers at two paths, quoted or not.
    pub(super) fn add_columns(&mut self, x: Cursor<'_>, y: Cursor<'_>) {
        for (reach, column) in [(&mut self.x, x), (&mut self.y, y)] {
            let plain = column.numbers().map(|numbers| numbers.reach(Axis::X));
            let quoted = column.values.as_ref().and_then(|values| values.quoted_reach.as_deref().copied());
            reach.extend(plain.into_iter().chain(quoted).flat_map(Reach::ends));
        }
    }

    /// Adds the positions in the arrays at a path, however deep they nest.
    pub(super) fn add_arrays(&mut self, arrays: Cursor<'_>) {
        for (depth, items) in std::iter::successors(arrays.item(), |at| at.item()).enumerate() {
            let Some(numbers) = items.numbers() else { continue };
            self.x.extend(numbers.reach(Axis::X).ends());
            self.y.extend(numbers.reach(Axis::Y).ends());
            self.has_lines |= depth > 0;
        }
    }

    /// In degrees if the code of their coordinate system is Web Mercator's, and otherwise as they are.
    pub(super) fn in_system(self, code: Option<u32>) -> Self {
        if !code.is_some_and(|code| WEB_MERCATOR.contains(&code)) {
            return self;
        }
        let x = self.x.ends().map(|x| (x / EARTH_RADIUS).to_degrees()).collect();
        let y = self.y.ends().map(|y| (y / EARTH_RADIUS).sinh().atan().to_degrees()).collect();
        Self { x, y, ..self }
    }

    /// The least x and y, and the greatest.
    pub(super) fn corners(self) -> Option<[f64; 4]> {
        let ([west, east], [south, north]) = self.x.range().zip(self.y.range())?;
        Some([west, south, east, north])
    }

    /// West, south, east and north. The box goes round by the 180th meridian and not by Greenwich if that is shorter.
    pub(crate) fn bounds(self) -> Option<[f64; 4]> {
        let plain @ [west, south, east, north] = self.corners()?;
        let Some([gap_start, gap_end]) = self.x.gap() else { return Some(plain) };
        let are_degrees = f64::max(-west, east) <= 180.0 + SLACK && f64::max(-south, north) <= 90.0 + SLACK;
        let width_across = 360.0 - (gap_end - gap_start);
        // A line may span a gap of under half the globe, and the outline of the whole world has only ±180.
        let is_gap_empty = !self.has_lines || (SLACK..=180.0).contains(&width_across);
        let goes_across = are_degrees && is_gap_empty && width_across < east - west;
        Some(if goes_across { [gap_end, south, gap_start, north] } else { plain })
    }
}

/// The name of a column of coordinates, such as `stop_lat`, `decimalLongitude` or `X_COORD`.
pub(crate) struct CoordinateName<'a> {
    axis: Axis,
    /// It is a longitude or a latitude, and no x or y.
    is_geographic: bool,
    /// What stands round the word for the axis. It is the same in both columns of a pair.
    prefix: &'a str,
    suffix: &'a str,
}

const SEPARATORS: [char; 4] = ['_', ' ', '-', '.'];
const SUFFIXES: [&str; 6] = ["wgs84", "dd", "deg", "coord", "coordinate", "coordinates"];
const AXES: [(&str, Axis); 12] = [
    ("longitude", Axis::X),
    ("longitudine", Axis::X),
    ("longitud", Axis::X),
    ("long", Axis::X),
    ("lon", Axis::X),
    ("lng", Axis::X),
    ("x", Axis::X),
    ("latitude", Axis::Y),
    ("latitudine", Axis::Y),
    ("latitud", Axis::Y),
    ("lat", Axis::Y),
    ("y", Axis::Y),
];

impl<'a> CoordinateName<'a> {
    /// It allocates nothing, since it is asked of every path that has strings.
    pub(crate) fn of(name: &'a str) -> Option<Self> {
        // Numbered columns are spared the search, and a wide table has thousands.
        if name.ends_with(|c: char| c.is_ascii_digit()) && !name.ends_with("84") {
            return None;
        }
        let stem = SUFFIXES.iter().find_map(|suffix| before(name, suffix)).unwrap_or(name).trim_end_matches(SEPARATORS);
        AXES.iter().find_map(|&(word, axis)| {
            let prefix = before(stem, word)?;
            let starts_word = !prefix.ends_with(char::is_alphabetic)
                || (prefix.ends_with(char::is_lowercase) && stem[prefix.len()..].starts_with(char::is_uppercase));
            starts_word.then(|| Self { axis, is_geographic: word.len() > 1, prefix, suffix: &name[stem.len()..] })
        })
    }

    /// A bare `x` and `y` may as well be those of a chart.
    fn says_point(&self) -> bool {
        !self.suffix.is_empty() || names_a_point(self.prefix.trim_end_matches(SEPARATORS))
    }
}

fn names_a_point(name: &str) -> bool {
    let words = ["coord", "coords", "coordinate", "coordinates", "geo", "geom", "geometry", "location", "point"];
    words.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// What stands before an ending, which may be in any case.
fn before<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let (start, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}

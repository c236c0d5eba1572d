//! What the walk notes for GeoJSON. An object's members come in any order, so it is checked when it closes.

use strum::{EnumCount, VariantArray};

use crate::values::Seen;

/// The keys that GeoJSON gives a meaning, a bit each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Member(u8);

impl Member {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const TYPE: Self = Self(1);
    pub(crate) const COORDINATES: Self = Self(2);
    pub(crate) const GEOMETRY: Self = Self(4);
    pub(crate) const GEOMETRIES: Self = Self(8);
    pub(crate) const FEATURES: Self = Self(16);
    pub(crate) const PROPERTIES: Self = Self(32);

    #[inline]
    pub(super) fn of(key: &[u8]) -> Self {
        match key {
            b"type" => Self::TYPE,
            b"coordinates" => Self::COORDINATES,
            b"geometry" => Self::GEOMETRY,
            b"geometries" => Self::GEOMETRIES,
            b"features" => Self::FEATURES,
            b"properties" => Self::PROPERTIES,
            _ => Self::NONE,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, VariantArray, strum::EnumString, strum::IntoStaticStr)]
pub(crate) enum GeoType {
    Point,
    MultiPoint,
    LineString,
    MultiLineString,
    Polygon,
    MultiPolygon,
    GeometryCollection,
    Feature,
    FeatureCollection,
}

impl GeoType {
    /// The member that it needs, and that member's key.
    pub(crate) fn needs(self) -> (Member, &'static str) {
        match self {
            Self::GeometryCollection => (Member::GEOMETRIES, "geometries"),
            Self::Feature => (Member::GEOMETRY, "geometry"),
            Self::FeatureCollection => (Member::FEATURES, "features"),
            _ => (Member::COORDINATES, "coordinates"),
        }
    }

    pub(crate) fn is_geometry(self) -> bool {
        !matches!(self, Self::Feature | Self::FeatureCollection)
    }

    /// The [`Nesting::depths`] of its coordinates, and the fewest positions that may stand in a row.
    fn coordinates(self) -> Option<(u8, u8)> {
        match self {
            Self::Point => Some((1, 0)),
            Self::MultiPoint => Some((2, 0)),
            Self::LineString => Some((2, 2)),
            Self::MultiLineString => Some((4, 2)),
            Self::Polygon => Some((4, 4)),
            Self::MultiPolygon => Some((8, 4)),
            _ => None,
        }
    }
}

/// How the numbers in an array of coordinates are nested.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Nesting {
    /// Bit `n` is set if a number lies `n` arrays further in.
    pub(super) depths: u8,
    flaws: u8,
    /// Bit `n` is set if some line or ring has `n` positions, up to three.
    short_runs: u8,
}

impl Nesting {
    const LONE_NUMBER: u8 = 1;
    const HAS_EMPTY: u8 = 2;

    #[inline(always)]
    pub(super) fn add_number(&mut self) {
        self.depths |= 1;
    }

    pub(super) fn has_numbers(self) -> bool {
        self.depths & 1 == 1
    }

    #[inline(always)]
    pub(super) fn closed(mut self, len: u64) -> Self {
        if len < 4 {
            self.flaws |=
                (u8::from(len == 0) * Self::HAS_EMPTY) | (self.depths & u8::from(len == 1) & Self::LONE_NUMBER);
            self.short_runs |= u8::from(self.depths == 2) << len;
        }
        self
    }

    pub(super) fn add_position(&mut self, len: u64) {
        self.add_array(Self { depths: 1, ..Self::default() }.closed(len));
    }

    #[inline(always)]
    pub(super) fn add_array(&mut self, inner: Self) {
        // The top bit stays, so that no depth is lost however deep it is.
        self.merge(Self { depths: inner.depths << 1 | inner.depths & 0x80, ..inner });
    }

    #[inline(always)]
    pub(super) fn merge(&mut self, other: Self) {
        self.depths |= other.depths;
        self.flaws |= other.flaws;
        self.short_runs |= other.short_runs;
    }
}

/// What has been noted of one open container.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct GeoFrame {
    members: u8,
    pub(super) kind: Option<GeoType>,
    pub(super) nesting: Nesting,
    /// Of an object, the nesting of its `coordinates`.
    pub(super) coordinates: Nesting,
}

impl GeoFrame {
    #[inline(always)]
    pub(super) fn add_member(&mut self, member: Member) {
        self.members |= member.0;
        // Of two types, the later counts.
        self.kind.take_if(|_| member == Member::TYPE);
    }

    fn has(self, member: Member) -> bool {
        self.members & member.0 != 0
    }

    /// Takes in a later piece of the same container.
    pub(super) fn merge(&mut self, later: Self) {
        if later.has(Member::TYPE) {
            self.kind = later.kind;
        }
        self.members |= later.members;
        self.nesting.merge(later.nesting);
    }
}

/// The objects at one path, as GeoJSON.
#[derive(Default)]
pub(crate) struct GeoTally {
    /// By type: those with the member that their type needs.
    pub(crate) whole: [Seen; GeoType::COUNT],
    pub(crate) lacking: [Seen; GeoType::COUNT],
    /// Counted only where GeoJSON would need a type.
    pub(crate) untyped: Seen,
    pub(crate) without_properties: Seen,
    pub(crate) empty: Seen,
    pub(crate) bad_positions: Seen,
    pub(crate) bad_nesting: Seen,
    pub(crate) short_lines: Seen,
    pub(crate) short_rings: Seen,
}

impl GeoTally {
    pub(super) fn add(&mut self, object: &GeoFrame, offset: u64) {
        let Some(kind) = object.kind else { return self.untyped.add(offset) };
        if !object.has(kind.needs().0) {
            return self.lacking[kind as usize].add(offset);
        }
        self.whole[kind as usize].add(offset);
        if kind == GeoType::Feature && !object.has(Member::PROPERTIES) {
            self.without_properties.add(offset);
        }
        let Some((depths, fewest)) = kind.coordinates() else { return };
        match object.coordinates {
            Nesting { depths: 0, flaws: Nesting::HAS_EMPTY, .. } => self.empty.add(offset),
            // No numbers at all, which the types at the path show.
            Nesting { depths: 0, flaws: 0, .. } => {}
            found if found.depths != depths && found.depths != 0 => self.bad_nesting.add(offset),
            found if found.flaws != 0 => self.bad_positions.add(offset),
            found if found.short_runs & ((1 << fewest) - 1) != 0 => match kind {
                GeoType::LineString | GeoType::MultiLineString => self.short_lines.add(offset),
                _ => self.short_rings.add(offset),
            },
            _ => {}
        }
    }

    pub(crate) fn any_whole(&self) -> bool {
        self.whole.iter().any(|seen| seen.any())
    }

    pub(super) fn merge(&mut self, later: Self) {
        self.whole.iter_mut().zip(later.whole).for_each(|(ours, theirs)| *ours += theirs);
        self.lacking.iter_mut().zip(later.lacking).for_each(|(ours, theirs)| *ours += theirs);
        self.untyped += later.untyped;
        self.without_properties += later.without_properties;
        self.empty += later.empty;
        self.bad_positions += later.bad_positions;
        self.bad_nesting += later.bad_nesting;
        self.short_lines += later.short_lines;
        self.short_rings += later.short_rings;
    }
}

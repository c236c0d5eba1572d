//! A geometry as each target stores it.

use geozero::{
    CoordDimensions, GeomProcessor,
    error::GeozeroError,
    wkb::{WkbDialect, WkbWriter},
    wkt::WktWriter,
};

use super::{
    Crs,
    geometry::{Extent, Geometry, Writer},
};
use crate::{
    Dialect,
    rows::{Batch, Cell},
    table::Type,
};

const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

#[derive(Debug, Clone, Copy)]
pub enum Encoding {
    Wkt,
    Wkb,
    /// Extended WKB in hex, just as PostGIS gives it back.
    PostGis {
        srid: Option<i32>,
    },
    /// WKB after a header with the extent.
    GeoPackage {
        srs_id: i32,
    },
}

impl Encoding {
    /// The `srs_id` of a GeoPackage for coordinates in no known system.
    pub const NO_SRS: i32 = -1;

    /// The encoding for a column of this type, if it holds geometries.
    pub fn of(kind: Type, dialect: Dialect, crs: Option<&Crs>) -> Option<Self> {
        let code = || crs.and_then(Crs::code).map(|(_, code)| code);
        match (kind, dialect) {
            (Type::Wkt, _) => Some(Self::Wkt),
            (Type::Geometry, Dialect::Postgres) => Some(Self::PostGis { srid: code() }),
            (Type::Geometry, Dialect::GeoPackage) => Some(Self::GeoPackage { srs_id: code().unwrap_or(Self::NO_SRS) }),
            (Type::Geometry, _) => Some(Self::Wkb),
            _ => None,
        }
    }

    pub fn cell(self, mut geometry: Geometry, batch: &mut Batch) -> Option<Cell> {
        let mut extent = Extent::EMPTY;
        let mut dimensions = CoordDimensions::xy();
        geometry.each_position(&mut |position| {
            extent.add(position);
            dimensions.z |= position.z.is_some();
        });
        if dimensions.z {
            geometry.each_position(&mut |position| _ = position.z.get_or_insert(0.0));
        }
        let start = batch.blobs.len();
        self.write(&geometry, dimensions, extent, &mut batch.blobs).ok()?;
        if matches!(self, Self::Wkb | Self::GeoPackage { .. }) {
            return Some(Cell::Blob { start, end: batch.blobs.len() });
        }
        let bytes = batch.blobs.split_off(start);
        Some(batch.write(|out| match self {
            Self::Wkt => out.push_str(&String::from_utf8_lossy(&bytes)),
            _ => {
                let halves = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
                out.extend(halves.map(|half| char::from(HEX_DIGITS[usize::from(half)])));
            }
        }))
    }

    fn write(
        self,
        geometry: &Geometry,
        dimensions: CoordDimensions,
        extent: Extent,
        out: &mut Vec<u8>,
    ) -> Result<(), GeozeroError> {
        let mut writer = match self {
            Self::Wkt => return geometry.write(0, &mut WktWriter::with_dims(out, dimensions)),
            Self::Wkb => WkbWriter::with_opts(out, WkbDialect::Wkb, dimensions, None, Vec::new()),
            Self::PostGis { srid } => WkbWriter::with_opts(out, WkbDialect::Ewkb, dimensions, srid, Vec::new()),
            Self::GeoPackage { srs_id } => {
                let envelope = if extent.is_empty() { Vec::new() } else { extent.0.into() };
                let is_extended = false;
                WkbWriter::with_extended_opts(
                    out,
                    WkbDialect::Geopackage,
                    dimensions,
                    dimensions,
                    Some(srs_id),
                    envelope,
                    CoordDimensions::xy(),
                    is_extended,
                    extent.is_empty(),
                )
            }
        };
        geometry.write(0, &mut writer)
    }
}

impl Writer for WktWriter<&mut Vec<u8>> {
    fn point_without_position(&mut self, index: usize) -> Result<(), GeozeroError> {
        self.empty_point(index)
    }
}

impl Writer for WkbWriter<&mut Vec<u8>> {
    fn point_without_position(&mut self, index: usize) -> Result<(), GeozeroError> {
        self.point_begin(index)?;
        self.coordinate(f64::NAN, f64::NAN, Some(f64::NAN), None, None, None, 0)?;
        self.point_end(index)
    }
}

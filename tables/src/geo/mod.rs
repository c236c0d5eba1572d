//! Geometries and their coordinate systems.

mod crs;

pub use self::crs::Crs;

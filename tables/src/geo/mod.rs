//! Geometries and their coordinate systems.
//!
//! A [`Reader`] turns the JSON of GeoJSON, ArcGIS or TopoJSON into a [`Geometry`](geometry::Geometry), and an
//! [`Encoding`] writes that as a target wants it.

mod arcgis;
mod crs;
mod encoding;
mod geometry;
mod reader;
mod topology;

pub use self::{
    crs::{Crs, WGS_84},
    encoding::Encoding,
    reader::{Fidelity, Reader},
};

//! Coordinate reference systems, under one name however a document spells them.

use std::fmt;

use jhound_analyzer::{Document, Kind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Result, header, survey::Survey};

/// Longitude and latitude, which GeoJSON has unless it says otherwise.
pub const WGS_84: u32 = 4326;
/// Web Mercator, and the codes that it had before EPSG gave it one.
const WEB_MERCATOR: u32 = 3857;
const WEB_MERCATOR_ALIASES: [u32; 3] = [102_100, 102_113, 900_913];
/// ArcGIS's own codes start here.
const FIRST_ESRI_CODE: u32 = 32_768;

/// An authority and a code, such as `EPSG:4326`, or else whatever the document calls it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crs(pub String);

impl Crs {
    /// The system of a document's geometries, if it has any and says or implies which.
    pub fn of(document: &Document, survey: &Survey) -> Result<Option<Self>> {
        let profile = &survey.profile;
        let member = |path| header::member::<Value>(document, survey, path);
        if profile.row_count == 0 {
            return Ok(None);
        }
        if profile.kind == Kind::Esri {
            let reference = match member("spatialReference")? {
                None => member("features[].geometry.spatialReference")?,
                found => found,
            };
            return Ok(reference.as_ref().and_then(Self::of_arcgis));
        }
        if profile.geo.is_none() && profile.kind != Kind::Topojson {
            return Ok(None);
        }
        if let Some(stated) = member("crs.properties")?.as_ref().and_then(Self::of_geojson) {
            return Ok(Some(stated));
        }
        let corners = match &profile.geo {
            Some(geo) if geo.crs.is_some() => return Ok(geo.crs.as_deref().map(Self::named)),
            Some(geo) => geo.bbox.map(Vec::from),
            None => match header::member(document, survey, "transform.translate")? {
                None => header::member(document, survey, "arcs[][]")?,
                origin => origin,
            },
        };
        // One stray position does not make a system, so the whole extent must lie beyond what degrees can be.
        let is_projected = corners.is_some_and(|corners| corners.iter().all(|number| number.abs() > 360.0));
        Ok(Some(if is_projected { Self("an unnamed projection".into()) } else { Self::coded(WGS_84) }))
    }

    /// The authority, and its code for this system.
    pub fn code(&self) -> Option<(&str, i32)> {
        let (authority, code) =
            self.0.split_once(':').filter(|(authority, _)| matches!(*authority, "EPSG" | "ESRI"))?;
        Some((authority, code.parse().ok()?))
    }

    pub fn epsg(&self) -> Option<i32> {
        self.code().filter(|(authority, _)| *authority == "EPSG").map(|(_, code)| code)
    }

    pub fn wkt2(&self) -> Option<&'static str> {
        epsg_utils::epsg_to_wkt2(self.epsg()?).ok()
    }

    pub fn projjson(&self) -> Option<Value> {
        serde_json::from_str(epsg_utils::epsg_to_projjson(self.epsg()?).ok()?).ok()
    }

    fn of_arcgis(reference: &Value) -> Option<Self> {
        let code = ["latestWkid", "wkid"].into_iter().find_map(|key| reference[key].as_u64()?.try_into().ok());
        code.map(Self::coded).or_else(|| Some(Self(reference["wkt"].as_str()?.into())))
    }

    fn of_geojson(properties: &Value) -> Option<Self> {
        let code = || Some(Self::coded(properties["code"].as_u64()?.try_into().ok()?));
        ["name", "href"].into_iter().find_map(|key| properties[key].as_str()).map(Self::named).or_else(code)
    }

    /// Reads `EPSG:3857`, `urn:ogc:def:crs:EPSG::3857` and `http://www.opengis.net/def/crs/EPSG/0/3857` alike.
    fn named(name: &str) -> Self {
        let upper = name.to_ascii_uppercase();
        match upper.rsplit([':', '/']).next().map(str::parse) {
            Some(Ok(code)) if upper.contains("EPSG") || upper.contains("ESRI") => Self::coded(code),
            _ if upper.ends_with("CRS84") || upper.ends_with("CRS:84") => Self::coded(WGS_84),
            _ => Self(crate::values::text::spelled(name)),
        }
    }

    fn coded(code: u32) -> Self {
        match code {
            _ if WEB_MERCATOR_ALIASES.contains(&code) => Self::coded(WEB_MERCATOR),
            FIRST_ESRI_CODE.. => Self(format!("ESRI:{code}")),
            _ => Self(format!("EPSG:{code}")),
        }
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

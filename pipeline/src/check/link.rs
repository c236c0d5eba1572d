//! Judging a link of another format than JSON by its start.

use jhound_analyzer::{Input, Options};
use jhound_crawler::{Extent, Spool};
use jhound_model::{Cause, Fault};
use jhound_store::fault_of;

/// Formats of files, for which a web page is a wrong answer. Any other label may well stand for a page or a service.
const FILE_FORMATS: &str = "7z csv dbf doc docx dwg dxf gdb geopackage geotiff gif gml gpkg gpx gtfs gz ics jpeg jpg kml \
    kmz mdb n3 netcdf ods odt parquet pdf png ppt pptx px rar rdf rss shapefile shp sqlite svg tar tif tiff tsv ttl txt xls \
    xlsx xml zip";

/// What an address should give.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    Json,
    /// Anything but a web page.
    File,
    Anything,
}

impl Expected {
    /// What a link with this label should give, which is not JSON.
    pub(super) fn of(format: Option<String>) -> Self {
        let format = format.unwrap_or_default().to_lowercase();
        // The last part serves for `text/csv`, and for the EU's vocabulary of file types.
        let name = format.rsplit('/').next().unwrap_or_default().trim().trim_start_matches('.');
        if FILE_FORMATS.split_whitespace().any(|known| known == name) { Self::File } else { Self::Anything }
    }

    pub(super) fn extent(self) -> Extent {
        if self == Self::Json { Extent::Whole } else { Extent::Start }
    }

    /// What is wrong with an answer that begins so, if anything is.
    pub(super) fn fault_in(self, start: Spool) -> Option<Fault> {
        let Spool::Memory(start) = start else { return None };
        let is_all = (start.len() as u64) < Extent::START_LEN;
        if is_all && start.trim_ascii().is_empty() {
            return Some(Fault::new(Cause::Empty, "it is empty"));
        }
        // Nothing is unpacked to look for a page in it.
        if self != Self::File || jhound_model::Packing::of(&start).is_some() {
            return None;
        }
        let failure = Input::bytes("start", start).profiles(&Options::default()).next()?.result.err()?;
        let is_page = fault_of(&failure)?.cause == Cause::Html;
        is_page.then(|| Fault::new(Cause::Html, "a web page, where its label promises a file"))
    }
}

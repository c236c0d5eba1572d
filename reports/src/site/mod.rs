//! The report: a static site that opens from disk.
//!
//! A [`Report`] begins with a snapshot, which `index` joins up into resources and publishers. Profiles may be megabytes
//! each, so they come a batch at a time: each gets its resources' pages, and only a digest of it is kept. The lists, the
//! charts and the first page are written last. Every file goes through `folder`, which puts them all in place at once.

mod charts;
mod error;
mod families;
mod folder;
mod index;
mod list;
mod listings;
mod overview;
mod publisher;
mod resource;
mod structure;

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use jhound_analyzer::Profile;
use jhound_audit::{figures::Figure, report::Snapshot};
use jhound_model::{CommandContext, DocumentId};
use rayon::prelude::*;

pub use self::error::Error;
use self::{
    folder::Folder,
    index::SiteIndex,
    resource::{Digest, Digests},
};

/// Profiles in memory at once.
const BATCH: usize = 128;

/// Gives the query by which a reader can check a figure.
pub type SqlOf<'a> = &'a (dyn Fn(&Figure) -> String + Sync);

/// A report in the making. If it is dropped, the one before it stays.
pub struct Report<'a> {
    site: SiteIndex<'a>,
    folder: Folder,
    digests: Mutex<Digests>,
}

/// A report that is in place.
#[derive(Debug)]
pub struct Written {
    /// Its first page.
    pub index: PathBuf,
    /// How many resources it covers.
    pub resources: usize,
    /// How many files it has.
    pub files: usize,
}

impl<'a> Report<'a> {
    /// Begins the report of a snapshot, in the folder `out`.
    pub fn begin(snapshot: &'a Snapshot, commands: &'a CommandContext, out: &Path) -> Result<Self, Error> {
        if snapshot.runs.is_empty() {
            return Err(Error::NoRun(commands.on_database("crawl URL")));
        }
        Ok(Self { site: SiteIndex::new(snapshot, commands), folder: Folder::begin(out)?, digests: Mutex::default() })
    }

    /// The documents whose profiles it needs, in batches that are small enough to hold.
    pub fn documents(&self) -> Vec<Vec<DocumentId>> {
        let all: Vec<_> = self.site.by_document.keys().copied().collect();
        all.chunks(BATCH).map(Vec::from).collect()
    }

    /// Writes the pages of one of its [documents](Self::documents). Any number of threads may do so at once.
    pub fn add_profile(&self, id: DocumentId, profile: Profile) -> Result<(), Error> {
        resource::write_documented(&self.site, id, &profile, &self.folder)?;
        let digest = Digest::of(profile);
        self.digests.lock().expect("no holder panics").insert(id, digest);
        Ok(())
    }

    /// Writes the other pages on rayon's pool, and puts the report in place of the one before.
    pub fn finish(self, sql_of: SqlOf) -> Result<Written, Error> {
        let Self { site, folder, digests } = self;
        let digests = digests.into_inner().expect("no holder panics");
        let parts: [&(dyn Fn() -> Result<(), Error> + Sync); _] = [
            &|| structure::write(&site, &digests, sql_of, &folder),
            &|| listings::write(&site, &digests, &folder),
            &|| resource::write_failed(&site, &folder),
            &|| publisher::write(&site, &folder),
            &|| families::write(&site, &folder),
            &|| overview::write(&site, &folder),
            &|| folder.write("style.css", crate::html::STYLE_SHEET),
            &|| folder.write("lists.js", include_str!("../../assets/lists.js")),
        ];
        parts.par_iter().try_for_each(|part| part())?;
        Ok(Written { index: folder.path_of("index.html"), resources: site.resources.len(), files: folder.publish()? })
    }
}

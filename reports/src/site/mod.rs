//! The report: a static site that opens from disk.

mod error;
mod families;
mod figures;
mod folder;
mod index;
mod list;
mod listings;
mod overview;
mod publisher;
mod resource;
mod structure;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use jhound_model::CommandContext;
use jhound_store::{Scope, Store};
use rayon::prelude::*;

pub use self::error::Error;
use self::{folder::Folder, index::SiteIndex, resource::Digest};

/// Profiles in memory at once. Each may be megabytes.
const BATCH: usize = 128;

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

/// Writes the report of a scope into a folder, in place of the one before. It keeps every thread of rayon's pool busy.
pub async fn write(store: &Store, scope: &Scope, commands: &CommandContext, out: &Path) -> Result<Written, Error> {
    let snapshot = store.snapshot(scope).await?;
    if snapshot.runs.is_empty() {
        return Err(Error::NoRun(commands.on_database("crawl URL")));
    }
    let site = SiteIndex::new(&snapshot, scope, commands);
    let folder = Folder::begin(out)?;

    let mut digests = HashMap::new();
    for batch in site.by_document.keys().copied().collect::<Vec<_>>().chunks(BATCH) {
        let written = store.stored_profiles(batch).await?.into_par_iter().map(|stored| {
            let profile = store.parse_profile(&stored)?;
            resource::write_documented(&site, stored.document_id, &profile, &folder)?;
            Ok((stored.document_id, Digest::of(profile)))
        });
        digests.extend(written.collect::<Result<Vec<_>, Error>>()?);
    }
    let parts: [&(dyn Fn() -> Result<(), Error> + Sync); _] = [
        &|| structure::write(&site, &digests, &folder),
        &|| listings::write(&site, &digests, &folder),
        &|| resource::write_failed(&site, &folder),
        &|| publisher::write(&site, &folder),
        &|| families::write(&site, &folder),
        &|| overview::write(&site, &folder),
        &|| folder.write("style.css", crate::html::STYLE_SHEET),
        &|| folder.write("lists.js", include_str!("../../assets/lists.js")),
    ];
    parts.par_iter().try_for_each(|part| part())?;
    Ok(Written { index: out.join("index.html"), resources: site.resources.len(), files: folder.publish()? })
}

//! Keeping usable downloads as `DATASET/NAME-HASH.json`, under names that no publisher can turn against the user.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use jhound_analyzer::Packing;
use jhound_crawler::Spool;
use jhound_model::RunId;
use jhound_store::{KeptFile, Store};
use jhound_support::replace_without_sync;
use tokio::task::spawn_blocking;

use super::{Job, read::Usable};
use crate::{Error, Result};

/// Of the hash of its address, in a file's name. Two addresses in a million would have to share a name as well to clash.
const HASH_DIGITS: usize = 10;
/// The most bytes of a publisher's words in one name. File systems allow 255.
const NAME_BYTES: usize = 100;

#[derive(Clone)]
pub(crate) struct Keeper {
    folder: PathBuf,
}

/// A download, held until it is known to be worth keeping.
pub(super) struct Held(Keeper, Spool);

impl Keeper {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub(super) fn hold(&self, spool: &Spool) -> Result<Held> {
        Ok(Held(self.clone(), spool.try_clone().map_err(|source| self.error(source))?))
    }

    /// The job's file, if it is there and holds these very bytes.
    pub(super) async fn find(&self, job: &Job, hash: &str) -> Result<Option<String>> {
        let stem = self.stem(job);
        let hash = hash.to_owned();
        let hash_of = |path: &Path| Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize());
        let holds = move |path: &PathBuf| hash_of(path).is_some_and(|found| *found.to_hex() == *hash);
        let found = spawn_blocking(move || possible_paths(&stem).find(holds));
        Ok(found.await?.map(text))
    }

    /// Writes the file, and gives its path. A web page under a JSON name would only trip up `load`.
    pub(super) async fn keep(held: Option<Held>, job: &Job, usable: &Usable) -> Result<Option<String>> {
        let Some(Held(keeper, spool)) = held.filter(|_| *usable != Usable::Nothing) else { return Ok(None) };
        let stem = keeper.stem(job);
        let written = spawn_blocking(move || write(&stem, spool)).await?;
        written.map(|path| Some(text(path))).map_err(|source| keeper.error(source))
    }

    /// Removes the files that a run has replaced, since `load` would read them beside the new ones.
    ///
    /// The store knows a resource's earlier files, whatever has changed. A file that it does not know, because the
    /// database is newer than the folder, is recognised by the hash of its address. One that was written since the run
    /// `began` is another portal's.
    pub(crate) async fn remove_replaced(&self, store: &Store, run: RunId, began: SystemTime) -> Result<()> {
        let is_here = |file: &String| Path::new(file).parent().and_then(Path::parent) == Some(&self.folder);
        let mut replaced = Vec::new();
        let mut in_use = HashSet::new();
        let mut addresses = HashSet::new();
        for KeptFile { file, latest, listed } in store.kept_files(run).await? {
            addresses.extend(latest.as_deref().and_then(address_hash).map(String::from));
            if is_here(&file) && latest.is_some_and(|latest| latest != file) {
                replaced.push(file);
            } else if listed {
                in_use.insert(file);
            }
        }

        let folder = self.folder.clone();
        let mut stale = replaced.clone();
        let remove = move || {
            let has_twin = |file: &String| address_hash(file).is_some_and(|hash| addresses.contains(hash));
            let is_old = |file: &String| fs::metadata(file).and_then(|file| file.modified()).is_ok_and(|at| at < began);
            stale.extend(
                entries(&folder).flat_map(|dataset| entries(&dataset)).map(text).filter(has_twin).filter(is_old),
            );
            stale.iter().filter(|&file| !in_use.contains(file)).try_for_each(|file| remove(file.as_ref()))
        };
        spawn_blocking(remove).await?.map_err(|source| self.error(source))?;
        Ok(store.forget_replaced_files(run, &replaced).await?)
    }

    /// The hash of the address keeps equal names apart.
    fn stem(&self, job: &Job) -> PathBuf {
        let path = job.url.split(['?', '#']).next().unwrap_or_default();
        let name = job.name.as_deref().unwrap_or_else(|| path.rsplit('/').next().unwrap_or_default());
        let extension = match path.to_lowercase() {
            _ if jhound_analyzer::named_as_lines(&job.url) => "jsonl",
            path if path.contains(".geojson") => "geojson",
            _ => "json",
        };
        let name = safe(name);
        let name = name.strip_suffix(&format!("-{extension}")).unwrap_or(&name);
        let address = [&job.url, job.fallback_url.as_deref().unwrap_or_default()].concat();
        let file = format!("{name}-{}.{extension}", &blake3::hash(address.as_bytes()).to_hex()[..HASH_DIGITS]);
        self.folder.join(safe(&job.dataset)).join(file)
    }

    fn error(&self, source: io::Error) -> Error {
        Error::Keep { folder: self.folder.clone(), source }
    }
}

fn write(stem: &Path, mut spool: Spool) -> io::Result<PathBuf> {
    let packing = Packing::of(&spool.head()?);
    fs::create_dir_all(stem.parent().expect("it is in a dataset's folder"))?;
    // Always the same name, so that what a killed run leaves is used up by the next.
    let part = stem.with_added_extension("part");
    let path = packing.map_or_else(|| stem.to_owned(), |packing| stem.with_added_extension(packing.extension()));
    replace_without_sync(&path, &part, |file| spool.copy_to(file))?;
    for other in possible_paths(stem).filter(|other| *other != path) {
        // An earlier version may have been packed otherwise, and would be loaded beside this one.
        let _ = fs::remove_file(other);
    }
    Ok(path)
}

/// The hash in a name that [`Keeper`] has made.
fn address_hash(file: &str) -> Option<&str> {
    let (hash, extensions) = file.rsplit_once('-')?.1.split_once('.')?;
    let is_ours = |extension: &str| possible_paths(extension.as_ref()).any(|possible| possible == *extensions);
    (hash.len() == HASH_DIGITS && ["json", "jsonl", "geojson"].into_iter().any(is_ours)).then_some(hash)
}

/// What is in a folder. Anything else holds nothing.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Removes a file if it is there, and its dataset's folder if that leaves it empty.
fn remove(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    // This fails for a folder that holds anything.
    let _ = fs::remove_dir(file.parent().expect("it is in a dataset's folder"));
    Ok(())
}

/// The paths that a file may have, which differ in how it is packed.
fn possible_paths(stem: &Path) -> impl Iterator<Item = PathBuf> {
    Packing::ALL.iter().map(|packing| stem.with_added_extension(packing.extension())).chain([stem.to_owned()])
}

fn text(path: PathBuf) -> String {
    path.to_string_lossy().into_owned()
}

/// Letters and digits of any script in lower case, with hyphens for all else; short enough for any file system.
fn safe(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_lowercase();
    name.truncate(name.floor_char_boundary(NAME_BYTES));
    let is_device = matches!(&*name, "con" | "prn" | "aux" | "nul")
        || name.len() == 4 && ["com", "lpt"].iter().any(|port| name.starts_with(port));
    if name.is_empty() || is_device { format!("{name}_") } else { name }
}

#[cfg(test)]
mod tests {
    use super::safe;

    #[test]
    fn names_stay_in_their_folder_on_every_system() {
        assert_eq!(safe("../../etc/Passwd"), "etc-passwd");
        assert_eq!(safe("-rf Bäume:\0 東京.JSON"), "rf-bäume-東京-json");
        assert_eq!([safe(".."), safe("NUL"), safe("com1")], ["_", "nul_", "com1_"]);
        assert_eq!(safe(&"東".repeat(500)).len(), 99);
    }
}

//! The folder of a report: written aside, then put in place whole or not at all.
//!
//! A manifest lists the files that jhound wrote. No other file is ever replaced or removed.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::{Component, Path, PathBuf},
    sync::Mutex,
    thread,
};

use super::Error;

const MANIFEST: &str = ".jhound-report";
const WORK: &str = ".jhound-work";
const FOLDERS: [&str; 5] = ["families", "figures", "lists", "publishers", "resources"];

/// A report in the making. If it is dropped, the one before it stays.
pub struct Folder {
    out: PathBuf,
    /// Locked, so that two reports are never written into one folder at once.
    manifest: File,
    old: BTreeSet<String>,
    new: Mutex<BTreeSet<String>>,
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Write { path: path.into(), cause }
}

impl Folder {
    pub fn begin(out: &Path) -> Result<Self, Error> {
        fs::create_dir_all(out).map_err(at(out))?;
        let path = out.join(MANIFEST);
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut manifest = opened.map_err(at(out))?;
        manifest.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(out.into()),
            TryLockError::Error(cause) => at(&path)(cause),
        })?;
        let mut listed = String::new();
        manifest.read_to_string(&mut listed).map_err(at(&path))?;
        let is_inside = |name: &&str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
        let old = listed.lines().filter(is_inside).filter(|name| !FOLDERS.contains(name)).map(String::from).collect();

        // A report that was killed leaves its work behind.
        clear(&out.join(WORK));
        let folder = Self { out: out.into(), manifest, old, new: Mutex::default() };
        let folders = FOLDERS.iter().map(|name| folder.aside("new").join(name));
        folders.chain([folder.aside("old")]).try_for_each(fs::create_dir_all).map_err(at(out))?;
        Ok(folder)
    }

    /// Adds a file, which lies at the top or in one of [`FOLDERS`].
    pub fn write(&self, name: &str, content: &str) -> Result<(), Error> {
        fs::write(self.aside("new").join(name), content).map_err(at(&self.out.join(name)))?;
        self.new.lock().expect("no holder panics").insert(name.into());
        Ok(())
    }

    /// Puts the new files in place of the old, and says how many there are.
    pub fn publish(mut self) -> Result<usize, Error> {
        let new = std::mem::take(self.new.get_mut().expect("no holder panics"));
        let moves = self.moves(&new)?;
        // Both reports are listed meanwhile, so that the next one can clear up after a kill.
        self.list(self.old.union(&new))?;
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(cause) = fs::rename(from, to) {
                moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
                self.list(&self.old)?;
                return Err(Error::Write { path: to.clone(), cause });
            }
        }
        self.list(&new)?;
        Ok(new.len())
    }

    /// The renames that replace the old report. Where a folder holds nothing else, it moves as one.
    fn moves(&self, new: &BTreeSet<String>) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
        let (whole, shared): (Vec<_>, Vec<_>) = FOLDERS.into_iter().partition(|folder| self.is_all_ours(folder));
        // Only these, since Windows moves no folder onto another.
        shared.iter().try_for_each(|name| fs::create_dir(self.aside("old").join(name))).map_err(at(&self.out))?;
        let is_single = |name: &&String| name.split_once('/').is_none_or(|(folder, _)| shared.contains(&folder));
        let mut moves = Vec::new();
        for name in whole.into_iter().chain(self.old.union(new).filter(is_single).map(String::as_str)) {
            let path = self.out.join(name);
            let is_folder = FOLDERS.contains(&name);
            let is_wanted = is_folder || new.contains(name);
            match path.symlink_metadata() {
                Ok(found) if is_folder || (found.is_file() && self.old.contains(name)) => {
                    moves.push((path.clone(), self.aside("old").join(name)));
                }
                Ok(_) if is_wanted => return Err(Error::InTheWay(path)),
                _ => {}
            }
            if is_wanted {
                moves.push((self.aside("new").join(name), path));
            }
        }
        Ok(moves)
    }

    fn is_all_ours(&self, folder: &str) -> bool {
        let is_ours = |entry: fs::DirEntry| {
            let name = format!("{folder}/{}", entry.file_name().display());
            self.old.contains(&name) && entry.file_type().is_ok_and(|kind| kind.is_file())
        };
        let path = self.out.join(folder);
        match path.symlink_metadata() {
            Ok(found) => found.is_dir() && path.read_dir().is_ok_and(|mut all| all.all(|it| it.is_ok_and(is_ours))),
            Err(_) => true,
        }
    }

    fn list<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<(), Error> {
        let mut file = &self.manifest;
        let text = String::from_iter(names.into_iter().flat_map(|name| [name, "\n"]));
        let written = file.rewind().and_then(|()| file.write_all(text.as_bytes()));
        written.and_then(|()| file.set_len(text.len() as u64)).map_err(at(&self.out.join(MANIFEST)))
    }

    fn aside(&self, side: &str) -> PathBuf {
        self.out.join(WORK).join(side)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next report.
        clear(&self.out.join(WORK));
    }
}

/// Removes the folder of work. A disk that discards freed blocks takes milliseconds over each file but many at once, so
/// this has more threads than there are cores: one took ten times as long as writing the report.
fn clear(work: &Path) {
    const THREADS: usize = 16;
    const FEWEST_EACH: usize = 64;
    let entries = walkdir::WalkDir::new(work).follow_root_links(false).into_iter().flatten();
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    thread::scope(|scope| {
        for share in files.chunks(files.len().div_ceil(THREADS).max(FEWEST_EACH)) {
            let remove = move || share.iter().for_each(|file| drop(fs::remove_file(file)));
            let _ = thread::Builder::new().spawn_scoped(scope, remove);
        }
    });
    let _ = fs::remove_dir_all(work);
}

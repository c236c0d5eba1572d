//! The folder of a report: written aside, then put in place whole or not at all.
//!
//! A manifest lists the files that jhound wrote. No other file is ever replaced or removed.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Component, Path, PathBuf},
    sync::Mutex,
};

use jhound_support::Staging;

use super::Error;

const MANIFEST: &str = ".jhound-report";
const WORK: &str = ".jhound-work";
const FOLDERS: [&str; 7] = ["data", "families", "figures", "lists", "portals", "publishers", "resources"];

/// The files of a report in the making.
pub struct Folder {
    out: PathBuf,
    staging: Staging,
    /// The files of the report before.
    old: BTreeSet<String>,
    new: Mutex<BTreeSet<String>>,
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Write { path: path.into(), cause }
}

impl Folder {
    pub fn begin(out: &Path) -> Result<Self, Error> {
        let staging = Staging::begin(out, WORK).map_err(at(out))?.ok_or_else(|| Error::Busy(out.into()))?;
        FOLDERS.iter().try_for_each(|name| fs::create_dir(staging.file(name))).map_err(at(out))?;
        let manifest = out.join(MANIFEST);
        let listed = match fs::read_to_string(&manifest) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(at(&manifest))?,
        };
        let is_inside = |name: &&str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
        let old = listed.lines().filter(is_inside).filter(|name| !FOLDERS.contains(name)).map(String::from).collect();
        Ok(Self { out: out.into(), staging, old, new: Mutex::default() })
    }

    /// Where a file will be, once the report is in place.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.out.join(name)
    }

    /// Adds a file, which lies at the top or in one of [`FOLDERS`].
    pub fn write(&self, name: &str, content: &str) -> Result<(), Error> {
        self.write_pieces(name, [content])
    }

    /// Adds a file that is too long to hold whole.
    pub fn write_pieces(&self, name: &str, pieces: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let written = File::create(self.staging.file(name)).map(BufWriter::new).and_then(|mut file| {
            pieces.into_iter().try_for_each(|piece| file.write_all(piece.as_ref().as_bytes()))?;
            file.flush()
        });
        written.map_err(at(&self.path_of(name)))?;
        self.new.lock().expect("no holder panics").insert(name.into());
        Ok(())
    }

    /// Puts the new files in place of the old, and says how many there are.
    pub fn publish(mut self) -> Result<usize, Error> {
        let new = std::mem::take(self.new.get_mut().expect("no holder panics"));
        let obsolete = self.obsolete(&new)?;
        self.write(MANIFEST, &String::from_iter(new.iter().flat_map(|name| [name, "\n"])))?;
        self.staging.commit(&obsolete).map_err(at(&self.out))?;
        Ok(new.len())
    }

    /// What must go of the old report. Where a folder holds nothing else, it goes as one.
    fn obsolete(&self, new: &BTreeSet<String>) -> Result<Vec<String>, Error> {
        let (whole, shared): (Vec<_>, Vec<_>) = FOLDERS.into_iter().partition(|folder| self.is_all_ours(folder));
        if let Some(path) = shared.iter().map(|folder| self.path_of(folder)).find(|path| !path.is_dir()) {
            return Err(Error::InTheWay(path));
        }
        let is_single = |name: &&String| name.split_once('/').is_none_or(|(folder, _)| shared.contains(&folder));
        let mut obsolete: Vec<_> = whole.into_iter().map(String::from).collect();
        for name in self.old.union(new).filter(is_single) {
            let path = self.path_of(name);
            match path.symlink_metadata() {
                Ok(found) if found.is_file() && self.old.contains(name) => obsolete.push(name.clone()),
                Ok(_) if new.contains(name) => return Err(Error::InTheWay(path)),
                _ => {}
            }
        }
        Ok(obsolete)
    }

    fn is_all_ours(&self, folder: &str) -> bool {
        let is_ours = |entry: fs::DirEntry| {
            let name = format!("{folder}/{}", entry.file_name().display());
            self.old.contains(&name) && entry.file_type().is_ok_and(|kind| kind.is_file())
        };
        let path = self.path_of(folder);
        match path.symlink_metadata() {
            Ok(found) => found.is_dir() && path.read_dir().is_ok_and(|mut all| all.all(|it| it.is_ok_and(is_ours))),
            Err(_) => true,
        }
    }
}

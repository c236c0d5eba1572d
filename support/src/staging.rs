//! Changes the files of a folder all together, or not at all.
//!
//! New files gather in a hidden folder inside it. Once a note there says that they are complete, the obsolete ones are
//! moved aside and the new ones into place. If that is cut short, the next staging finishes it before anything else.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
    thread,
};

use crate::{LockFile, Replacement};

const LOCK: &str = "lock";
const FILES: &str = "files";
/// The note. It lists what is obsolete, a path a line.
const COMPLETE: &str = "complete";

/// A change to a folder in the making. Dropped without [`commit`](Self::commit), it leaves the folder as it was.
pub struct Staging {
    folder: PathBuf,
    hidden: PathBuf,
    made_folder: bool,
    lock: Option<LockFile>,
}

impl Staging {
    /// Makes the folder if it is not there, and `hidden` inside it. Gives `None` while another process is changing it.
    pub fn begin(folder: &Path, hidden: &str) -> io::Result<Option<Self>> {
        let hidden = folder.join(hidden);
        let made_folder = !folder.exists();
        fs::create_dir_all(folder)?;
        // What is cleared out below must not be whatever a link points to.
        if hidden.is_symlink() {
            fs::remove_file(&hidden)?;
        }
        let lock = match fs::create_dir_all(&hidden).and_then(|()| LockFile::try_acquire(&hidden.join(LOCK))) {
            Ok(Some(lock)) => lock,
            Ok(None) => return Ok(None),
            // Another process was just ending, and took the hidden folder away.
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) && !hidden.is_file() =>
            {
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        let staging = Self { folder: folder.into(), hidden, made_folder, lock: Some(lock) };
        if staging.hidden.join(COMPLETE).exists() {
            staging.move_into_place()?;
        }
        staging.clear()?;
        fs::create_dir(staging.hidden.join(FILES))?;
        Ok(Some(staging))
    }

    /// Where to write a file, or make a folder, that will have this path in the folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.hidden.join(FILES).join(name)
    }

    /// Where to write a file that will not be kept.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.hidden.join(name)
    }

    /// Deletes the `obsolete` files and folders, and puts the new ones in place.
    ///
    /// A new file replaces one of its name. A new folder's content joins that of a folder of its name, unless that is
    /// obsolete.
    pub fn commit(self, obsolete: &[String]) -> io::Result<()> {
        Replacement::write(&self.hidden.join(COMPLETE), obsolete.join("\n").as_bytes())?;
        self.move_into_place()
    }

    fn move_into_place(&self) -> io::Result<()> {
        let complete = self.hidden.join(COMPLETE);
        self.move_aside(&fs::read_to_string(&complete)?)?;
        // A new file may have the name of an obsolete one, which must not go twice.
        File::create(&complete)?;
        merge(&self.hidden.join(FILES), &self.folder)?;
        fs::remove_file(complete)
    }

    /// If one cannot be moved, the others come back and the change is called off.
    fn move_aside(&self, obsolete: &str) -> io::Result<()> {
        let is_inside = |name: &&str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
        let aside = |index: usize| self.hidden.join(format!("obsolete-{index}"));
        let paths: Vec<_> = obsolete.split_terminator('\n').filter(|name| !name.is_empty()).filter(is_inside).collect();
        for (index, name) in paths.iter().enumerate() {
            match fs::rename(self.folder.join(name), aside(index)) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    for (index, name) in paths[..index].iter().enumerate().rev() {
                        let _ = fs::rename(aside(index), self.folder.join(name));
                    }
                    fs::remove_file(self.hidden.join(COMPLETE))?;
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Empties the hidden folder of all but the lock.
    fn clear(&self) -> io::Result<()> {
        let entries = walkdir::WalkDir::new(&self.hidden).min_depth(1).contents_first(true).into_iter().flatten();
        let leftovers = entries.filter(|entry| entry.depth() > 1 || entry.file_name() != LOCK);
        let (folders, files): (Vec<_>, Vec<_>) = leftovers.partition(|entry| entry.file_type().is_dir());
        remove_files(&files)?;
        folders.iter().try_for_each(|folder| fs::remove_dir(folder.path()))
    }
}

impl Drop for Staging {
    /// Whatever cannot be removed here is removed by the next staging.
    fn drop(&mut self) {
        if !self.hidden.join(COMPLETE).exists() {
            let _ = self.clear();
        }
        self.lock = None;
        // These fail, as they should, on a folder that has files.
        let _ = fs::remove_dir(&self.hidden);
        if self.made_folder {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn merge(new: &Path, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(new)? {
        let entry = entry?;
        let target = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() && target.is_dir() {
            merge(&entry.path(), &target)?;
        } else {
            fs::rename(entry.path(), target)?;
        }
    }
    Ok(())
}

/// A disk that discards freed blocks takes milliseconds over each file but many at once, so this has more threads than
/// there are cores. With one, removing a report took ten times as long as writing it.
fn remove_files(files: &[walkdir::DirEntry]) -> io::Result<()> {
    const THREADS: usize = 16;
    const FEWEST_EACH: usize = 64;
    let remove = |share: &[walkdir::DirEntry]| share.iter().try_for_each(|file| fs::remove_file(file.path()));
    let mut shares = files.chunks(files.len().div_ceil(THREADS).max(FEWEST_EACH));
    let own_share = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        for share in shares {
            if thread::Builder::new().spawn_scoped(scope, move || remove(share)).is_err() {
                remove(share)?;
            }
        }
        remove(own_share)
    })
}

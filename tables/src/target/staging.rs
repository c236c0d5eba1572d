//! Changes the files of a folder all together, or not at all.
//!
//! New files gather in a hidden folder inside it. Once a note there says that they are complete, they are moved
//! into place. If that is cut short, the next load finishes it before it does anything else.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Error, Result};

const HIDDEN: &str = ".jhound-staging";
const LOCK: &str = "lock";
const FILES: &str = "files";
/// Lists the files to delete, one a line.
const COMPLETE: &str = "complete";

pub struct Staging {
    folder: PathBuf,
    hidden: PathBuf,
    made_folder: bool,
    lock: Option<File>,
}

impl Staging {
    pub fn begin(folder: &Path) -> Result<Self> {
        let (hidden, made_folder) = (folder.join(HIDDEN), !folder.exists());
        let lock =
            fs::create_dir_all(&hidden).and_then(|()| File::create(hidden.join(LOCK))).map_err(Error::file(folder))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(folder.into()),
            TryLockError::Error(error) => Error::file(folder)(error),
        })?;
        let staging = Self { folder: folder.into(), hidden, made_folder, lock: Some(lock) };
        staging.recover().map_err(Error::file(folder))?;
        Ok(staging)
    }

    fn recover(&self) -> io::Result<()> {
        if self.hidden.join(COMPLETE).exists() {
            self.move_into_place()?;
        }
        for leftover in fs::read_dir(&self.hidden)? {
            match leftover? {
                entry if entry.file_name() == LOCK => {}
                entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path())?,
                entry => fs::remove_file(entry.path())?,
            }
        }
        fs::create_dir(self.hidden.join(FILES))
    }

    /// Where to write a file that will have this name in the folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.hidden.join(FILES).join(name)
    }

    /// Where to write a file that will not be kept.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.hidden.join(name)
    }

    /// Puts the new files in place, and deletes the `obsolete` ones.
    pub fn commit(self, obsolete: &[String]) -> Result<()> {
        let commit = || {
            let mut note = tempfile::NamedTempFile::new_in(&self.hidden)?;
            note.write_all(obsolete.join("\n").as_bytes())?;
            note.as_file().sync_all()?;
            note.persist(self.hidden.join(COMPLETE))?;
            self.move_into_place()
        };
        commit().map_err(Error::file(&self.folder))
    }

    fn move_into_place(&self) -> io::Result<()> {
        let complete = self.hidden.join(COMPLETE);
        for obsolete in fs::read_to_string(&complete)?.lines().filter_map(|name| Path::new(name).file_name()) {
            match fs::remove_file(self.folder.join(obsolete)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        // Where case is ignored, a new file may have the name of an obsolete one, which must not go twice.
        File::create(&complete)?;
        for file in fs::read_dir(self.hidden.join(FILES))? {
            let file = file?;
            fs::rename(file.path(), self.folder.join(file.file_name()))?;
        }
        fs::remove_file(complete)
    }
}

impl Drop for Staging {
    /// Whatever cannot be removed here is removed by the next load.
    fn drop(&mut self) {
        if !self.hidden.join(COMPLETE).exists() {
            let _ = fs::remove_dir_all(&self.hidden);
            // On Windows the folder may have to wait until its last file is closed.
            self.lock = None;
            let _ = fs::remove_dir(&self.hidden);
        }
        if self.made_folder {
            // This fails, as it should, on a folder that has files now.
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

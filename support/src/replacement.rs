//! Output that takes the place of a file only once it is complete.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

/// A file's next content. Dropped without [`commit`](Self::commit), it leaves the file as it was.
pub struct Replacement(Target);

enum Target {
    Draft(AtomicWriteFile),
    /// A pipe or a device, which is written as it is.
    Direct(File),
}

impl Replacement {
    /// The file need not exist. If it does, it keeps its permissions.
    pub fn begin(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self(Target::Direct(File::create(path)?)));
        }
        // Through a symbolic link, it is the file that is replaced and not the link.
        let draft = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        Ok(Self(Target::Draft(draft)))
    }

    /// Where the content goes. It has no buffer.
    pub fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Target::Draft(draft) => draft.as_file_mut(),
            Target::Direct(file) => file,
        }
    }

    /// Waits until the content is on the disk, and puts it in place.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Target::Draft(draft) => draft.commit(),
            Target::Direct(_) => Ok(()),
        }
    }

    /// All three steps, for content that is at hand.
    pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
        let mut replacement = Self::begin(path)?;
        replacement.file().write_all(content)?;
        replacement.commit()
    }
}

/// Replaces a file without waiting for the disk, for files that are many and can be fetched again after a power cut.
///
/// `draft` is where the content gathers. If it is the same each time, what a killed run leaves is used up by the next.
pub fn replace_without_sync(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let written = write(&mut File::create(draft)?);
    // On a full disk, half a file would only take up room.
    written.and_then(|()| fs::rename(draft, path)).inspect_err(|_| drop(fs::remove_file(draft)))
}

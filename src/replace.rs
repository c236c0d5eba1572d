//! Output that takes the place of a file only once it is complete.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

/// Dropped without [`commit`](Self::commit), it leaves the file as it was.
pub enum Replacement {
    Draft(AtomicWriteFile),
    /// A pipe or a device, which is written as it is.
    Direct(File),
}

impl Replacement {
    pub fn begin(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        // Through a symbolic link, it is the file that is replaced and not the link.
        AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path)).map(Self::Draft)
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Draft(draft) => draft,
            Self::Direct(file) => file,
        }
    }

    pub fn commit(self) -> io::Result<()> {
        if let Self::Draft(draft) = self { draft.commit() } else { Ok(()) }
    }
}

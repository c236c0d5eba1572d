//! Output that takes the place of a file only once it is complete.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

/// Dropped without [`commit`](Self::commit), it leaves the file as it was.
pub struct Replacement {
    file: File,
    /// The draft and the path that it is to take; none for a pipe or a device, which is written as it is.
    rename: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    pub fn begin(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { file: File::create(path)?, rename: None });
        }
        // Through a symbolic link, it is the file that is replaced and not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        // Made as any new file is, so that it gets the usual permissions instead of a temporary file's.
        let (file, draft) =
            tempfile::Builder::new().prefix(".jhound-").make_in(folder, |path| File::create_new(path))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, rename: Some((draft, target)) })
    }

    pub fn commit(self) -> io::Result<()> {
        let Some((draft, target)) = self.rename else { return Ok(()) };
        // Otherwise a crash soon after could leave an empty file where the old one was.
        self.file.sync_data()?;
        Ok(draft.persist(target)?)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

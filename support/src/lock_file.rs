//! A lock between processes that leaves no file behind.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// A lock that ends when it is dropped, or with its process however that ends.
#[derive(Debug)]
pub struct LockFile {
    path: PathBuf,
    _held: Handle,
}

impl LockFile {
    /// Takes the lock, unless another holds it.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        loop {
            let file = File::options().create(true).write(true).truncate(false).open(path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
            // The last holder may have removed the file between our opening and locking it.
            let held = Handle::from_file(file)?;
            match Handle::from_path(path) {
                Ok(named) if named == held => return Ok(Some(Self { path: path.into(), _held: held })),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// Whether a live process holds the lock. Looking holds it for a moment.
    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // A file that stays behind is harmless: the next holder takes it over.
        let _ = fs::remove_file(&self.path);
    }
}

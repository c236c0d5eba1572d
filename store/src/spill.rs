//! Profiles that wait on disk to be stored.
//!
//! All the members of a zip commit together, and a zip may have thousands. Those past the first few megabytes wait
//! in a nameless file, and become rows only a batch at a time, inside the transaction.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    sync::{Mutex, PoisonError},
};

use jhound_analyzer::Profile;

#[derive(Debug)]
pub(crate) struct Spill(Mutex<File>);

impl Spill {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(Mutex::new(tempfile::tempfile()?)))
    }

    /// Returns where the profile lies.
    pub(crate) fn write(&mut self, profile: &Profile) -> io::Result<Range<u64>> {
        let file = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let start = file.stream_position()?;
        let json = profile.to_json();
        file.write_all(json.as_bytes())?;
        Ok(start..start + json.len() as u64)
    }

    pub(crate) fn read(&self, range: &Range<u64>) -> io::Result<Profile> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut json = vec![0; (range.end - range.start) as usize];
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

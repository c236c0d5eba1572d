//! Finding the JSON under a folder.

use std::{fs::File, io::Read, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{
    Input, Origin, PassedOver,
    bytes::Bytes,
    names::NameHint,
    unpack::{PEEK, holds_no_json, starts_with_bracket},
};

/// The most that is unpacked of a file to learn whether it holds JSON. One that needs more is taken to hold some.
const MOST_UNPACKED_TO_LOOK: u64 = 1 << 30;

/// What a folder holds.
#[derive(Default)]
pub struct Found {
    /// The JSON files and archives, in order of name.
    pub inputs: Vec<Input>,
    /// How many other files there are.
    pub skipped: u64,
    /// Those of them that are packed, unless their names say that they hold something else.
    pub passed_over: Vec<PassedOver>,
}

/// Finds the JSON under a folder: files with `json` in their extension (before that of a compression), zips that hold
/// such files, and `.txt` or extensionless files that start with a bracket. Hidden files and folders are passed over.
pub fn find_files(folder: &Path) -> Found {
    let mut found = Found::default();
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    // Entries of one folder differ only in their names, and whole paths compare without being taken apart.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    for entry in WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() => found.add_file(entry),
            // As an input, so that the fault is reported in its place among the results.
            Err(error) if error.io_error().is_some() => {
                let name = error.path().unwrap_or(folder).to_string_lossy().into_owned();
                found.inputs.extend(error.into_io_error().map(|error| Input::new(name, Origin::Unreadable(error))));
            }
            _ => found.skipped += 1,
        }
    }
    found
}

impl Found {
    fn add_file(&mut self, entry: DirEntry) {
        let path = entry.path();
        match NameHint::of(&entry.file_name().to_string_lossy()) {
            NameHint::Packed if holds_no_json(Origin::File(path.into()).open(), MOST_UNPACKED_TO_LOOK) => {
                self.pass_over(PassedOver::without_json(path.to_string_lossy().into()));
            }
            NameHint::ForeignPacking => self.pass_over(PassedOver::foreign(path.to_string_lossy().into())),
            NameHint::Text if !file_starts_with_bracket(path) => self.skipped += 1,
            NameHint::Other => self.skipped += 1,
            NameHint::Json | NameHint::Packed | NameHint::Text => self.inputs.push(Input::file(entry.into_path())),
        }
    }

    fn pass_over(&mut self, file: PassedOver) {
        self.skipped += 1;
        self.passed_over.push(file);
    }
}

fn file_starts_with_bracket(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(PEEK as u64).read_to_end(&mut head));
    read.is_ok() && starts_with_bracket(&Bytes::memory(head))
}

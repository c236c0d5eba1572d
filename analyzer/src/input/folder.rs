//! Finding the JSON under a folder.

use std::{fs::File, io::Read, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{
    Input, Origin,
    names::{extension, is_json_name},
    unpack::is_zip_without_json,
};

/// What a folder holds.
pub struct Found {
    /// The JSON files and archives, in order of name.
    pub inputs: Vec<Input>,
    /// How many other files there are.
    pub skipped: u64,
}

/// Finds the JSON under a folder: files with `json` in their extension (before `.gz` or `.zst`), zips that hold such
/// files, and `.txt` or extensionless files that start with a bracket. Hidden files and folders are passed over.
pub fn find_files(folder: &Path) -> Found {
    let mut found = Found { inputs: Vec::new(), skipped: 0 };
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    // Entries of one folder differ only in their names, and whole paths compare without being taken apart.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    for entry in WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() && holds_json(&entry) => {
                found.inputs.push(Input::file(entry.into_path()));
            }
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

fn holds_json(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    match extension(&name).as_str() {
        "zip" => !is_zip_without_json(entry.path()),
        "" | "txt" => starts_with_bracket(entry.path()),
        _ => is_json_name(&name),
    }
}

fn starts_with_bracket(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut head));
    read.is_ok() && encoding_rs::UTF_8.decode(&head).0.trim_start().starts_with(['{', '['])
}

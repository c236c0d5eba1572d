//! What a file's name says of its content.

use jhound_model::{
    Packing,
    file_name::{inner_extension, is_json_extension},
};

/// Extensions of archives and compressions that jhound does not unpack.
const FOREIGN_PACKINGS: &[&str] =
    &["7z", "br", "lz", "lz4", "lzma", "lzo", "rar", "snappy", "sz", "tar", "tbz", "tbz2", "tgz", "txz", "tzst", "z"];

/// What a file is likely to hold, going by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NameHint {
    /// JSON, compressed or not.
    Json,
    /// Anything at all, packed in a way that jhound can look into: `all.zip`, `dump.gz`.
    Packed,
    /// Anything at all, packed in another way: `all.7z`, `all.tar.gz`.
    ForeignPacking,
    /// Text that may be JSON: `dump`, `dump.txt`.
    Text,
    Other,
}

impl NameHint {
    pub(super) fn of(file_name: &str) -> Self {
        let last_extension = file_name.rsplit_once('.').map_or("", |(_, last)| last);
        match inner_extension(file_name).as_str() {
            json if is_json_extension(json) => Self::Json,
            "zip" => Self::Packed,
            "" | "txt" if Packing::with_extension(last_extension).is_some() => Self::Packed,
            "" | "txt" => Self::Text,
            other if FOREIGN_PACKINGS.contains(&other) => Self::ForeignPacking,
            // In `dump.2024-05.gz` the part before the compression's is no extension.
            other if other != last_extension && !other.starts_with(char::is_alphabetic) => Self::Packed,
            _ => Self::Other,
        }
    }
}

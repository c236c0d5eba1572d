//! What a file's name says of its content.

use super::Packing;

/// Extensions of archives and compressions that jhound does not unpack.
const FOREIGN_PACKINGS: &[&str] =
    &["7z", "br", "lz", "lz4", "lzma", "lzo", "rar", "snappy", "sz", "tar", "tbz", "tbz2", "tgz", "txz", "tzst", "z"];

/// What a file is likely to hold, going by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Promise {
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

impl Promise {
    pub(super) fn of(file_name: &str) -> Self {
        let last_extension = file_name.rsplit_once('.').map_or("", |(_, last)| last);
        match extension(file_name).as_str() {
            json if json.contains("json") => Self::Json,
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

/// Whether a file name or URL promises one value a line. It is the one way in which a name can change a profile.
pub fn named_as_lines(name: &str) -> bool {
    let without_query = if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    matches!(extension(without_query).as_str(), "jsonl" | "ndjson" | "geojsonl")
}

/// In lower case, and from under a compression's own.
fn extension(name: &str) -> String {
    let extensions = name.split_once('.').map_or("", |(_, extensions)| extensions);
    let is_compression = |extension: &str| Packing::with_extension(extension).is_some_and(|it| it != Packing::Zip);
    extensions.rsplit('.').find(|extension| !is_compression(extension)).unwrap_or_default().to_ascii_lowercase()
}

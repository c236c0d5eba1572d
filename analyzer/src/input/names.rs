//! What a file's name says of its content.

pub(super) fn is_json_name(name: &str) -> bool {
    extension(name).contains("json")
}

/// Whether a file name or URL promises one value a line. It is the one way in which a name can change a profile.
pub fn named_as_lines(name: &str) -> bool {
    let without_query = if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    matches!(extension(without_query).as_str(), "jsonl" | "ndjson" | "geojsonl")
}

/// In lower case, and from under a compression's own.
pub(super) fn extension(name: &str) -> String {
    let extensions = name.split_once('.').map_or("", |(_, extensions)| extensions);
    let is_compression = |extension: &str| ["gz", "zst"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    extensions.rsplit('.').find(|extension| !is_compression(extension)).unwrap_or_default().to_ascii_lowercase()
}

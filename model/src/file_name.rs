//! What the name of a file, or its address, says of its content.

use crate::Packing;

/// Whether an extension is one of JSON's many, such as `json`, `geojson`, `jsonl` and `json-stat`.
pub fn is_json_extension(extension: &str) -> bool {
    extension.to_ascii_lowercase().contains("json")
}

/// Whether a file name or URL promises one value a line. It is the one way in which a name can change a profile.
pub fn named_as_lines(name: &str) -> bool {
    let without_query = if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    matches!(inner_extension(without_query).as_str(), "jsonl" | "ndjson" | "geojsonl")
}

/// Whether an address suggests JSON by its file or a parameter, as `a.geojson.gz`, `a_json.zip` and `query?f=pjson` do.
pub fn address_names_json(url: &str) -> bool {
    let url = url.trim().to_lowercase();
    let url = url.split('#').next().unwrap_or_default();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let mut file = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    while let Some((stem, extension)) = file.rsplit_once('.')
        && Packing::with_extension(extension).is_some()
    {
        file = stem;
    }
    let is_json = |word: &str| ["json", "jsonl", "jsonld"].iter().any(|ending| word.ends_with(ending));
    is_json(file) || query.split('&').any(is_json)
}

/// A name's extension in lower case, from under those of any compressions: `json` for `A.JSON.gz`.
pub fn inner_extension(name: &str) -> String {
    let extensions = name.split_once('.').map_or("", |(_, extensions)| extensions);
    let is_compression = |extension: &str| Packing::with_extension(extension).is_some_and(|it| it != Packing::Zip);
    extensions.rsplit('.').find(|extension| !is_compression(extension)).unwrap_or_default().to_ascii_lowercase()
}

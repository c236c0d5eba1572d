//! Which resources are JSON, going by what the catalogue says.

use jhound_model::{Claim, Packing, file_name::address_names_json};

/// Formats that name a way of access, and say nothing of the content.
const SILENT_FORMATS: [&str; 17] = [
    "",
    "api",
    "rest",
    "rest api",
    "web service",
    "webservice",
    "service",
    "url",
    "link",
    "http",
    "https",
    "data",
    "file",
    "download",
    "other",
    "unknown",
    "octet-stream",
];

pub(super) fn claim(format: &str, media_type: &str, url: &str) -> Option<Claim> {
    let format = format.to_lowercase();
    if format.contains("json") {
        return Some(Claim::Declared);
    }
    // The last part serves for `application/zip`, and for the EU's vocabulary of file types.
    let name = format.rsplit('/').next().unwrap_or_default().trim().trim_start_matches('.').trim_start_matches("x-");
    let is_packing = Packing::ALL.iter().any(|packing| packing.extension() == name || packing.to_string() == name);
    let silent = is_packing || SILENT_FORMATS.contains(&name) || format == "n/a";
    (silent && (media_type.to_lowercase().contains("json") || address_names_json(url))).then_some(Claim::Guessed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_format_decides_unless_it_is_silent() {
        for format in [".json", "geo json", "JSON-STAT", "json_ld", "http://example.org/file-type/GEOJSON", "CSV, JSON"]
        {
            assert_eq!(claim(format, "", "x.csv"), Some(Claim::Declared), "{format}");
        }
        for (format, media_type, url) in [
            ("", "", "https://a.example/x.GeoJSON?v=2"),
            ("ZIP", "", "https://a.example/x_json.zip"),
            ("API", "application/json", "https://a.example/x"),
            ("application/x-xz", "", "https://a.example/x.json.xz"),
            ("application/gzip", "", "https://a.example/x.jsonl.gz"),
            ("BZ2", "", "https://a.example/x.json.bz2"),
            ("", "", "https://a.example/x.json.xz"),
            ("API", "", "https://a.example/query?f=pjson&where=1"),
        ] {
            assert_eq!(claim(format, media_type, url), Some(Claim::Guessed), "{url}");
        }
        assert_eq!(claim("PDF", "application/json", "https://a.example/x.json"), None);
        assert_eq!(claim("", "", "https://json.example/json/x.csv"), None);
        assert_eq!(claim("ZIP", "", "https://a.example/shapes.zip"), None);
    }
}

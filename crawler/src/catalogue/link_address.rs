//! From the address that a catalogue lists to the one that is fetched.

use jhound_model::Claim;
use url::Url;

/// An address such as `/datastore/dump/ID` or `//host/path` is read as a browser at `base` would read it.
pub(super) fn address_to_fetch(listed: String, base: &Url, claim: Option<Claim>) -> String {
    let url = if listed.starts_with('/') { base.join(&listed).map_or(listed, String::from) } else { listed };
    if claim.is_some() { as_json_dump(url) } else { url }
}

/// A dump of CKAN's datastore is CSV unless it is asked for another format. Other catalogues copy such links.
fn as_json_dump(url: String) -> String {
    let Some(mut dump) = Url::parse(&url).ok().filter(|url| url.path().contains("/datastore/dump/")) else {
        return url;
    };
    if dump.query_pairs().any(|(name, _)| name == "format") {
        return url;
    }
    dump.query_pairs_mut().append_pair("format", "json");
    dump.into()
}

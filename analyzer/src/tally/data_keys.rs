//! Keys that must not be shown where values must not, because they look like values themselves.
//!
//! Such a key goes to the path `*` of its object, as the key of a map does, however few of them there are. The keys
//! beside it keep their paths. It is done in a pass of its own, after the maps have been found from all their keys.

use super::{Tree, key_class::KeyClass};
use crate::values::is_date;

/// A run of so many digits is a serial number, unless it is a year. Field names have shorter ones: `pm10`, `line2`.
const SERIAL_DIGITS: usize = 3;
/// A key of so many bytes, a third of them capitals among small letters, is a token and no words.
const TOKEN_LEN: usize = 14;

/// Whether a key looks like a value: a number, a date, an id, a token, an e-mail address, a URL or a file's path.
pub(crate) fn looks_like_data(key: &str) -> bool {
    KeyClass::of(key) == KeyClass::Id || is_address(key) || has_serial_digits(key) || is_token(key) || is_date(key)
}

fn is_address(key: &str) -> bool {
    // OData annotates a field as `Orders@odata.count`, and JSON-LD starts its own keys with the sign.
    let is_email = key.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.starts_with("odata."));
    let is_hardware_address = key.split(':').filter(|part| u16::from_str_radix(part, 16).is_ok()).count() > 2;
    is_email || is_hardware_address || ["/", "urn:", "www."].iter().any(|start| key.starts_with(start))
}

fn has_serial_digits(key: &str) -> bool {
    let runs: Vec<&str> = key.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()).collect();
    let is_year = |run: &str| run.len() == 4 && (run.starts_with("19") || run.starts_with("20"));
    let has_words = key.contains(char::is_lowercase);
    // Short runs among capitals make a postcode or a number plate: `SW1A 1AA`.
    runs.iter().any(|run| run.len() >= SERIAL_DIGITS && !is_year(run)) || runs.len() > 1 + usize::from(has_words)
}

fn is_token(key: &str) -> bool {
    let is_flip = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let flips = key.as_bytes().windows(2).filter(|pair| is_flip(pair)).count();
    let capitals = key.bytes().filter(u8::is_ascii_uppercase).count();
    key.len() >= TOKEN_LEN && capitals * 3 >= key.len() && flips >= 3
}

/// Whether a key is written as a person's name is: `Ann Smith`, `Smith, Ann`, `Jan van Dijk`.
pub(super) fn is_proper_name(key: &str) -> bool {
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    let is_spelled_as_name = key.chars().all(|c| c.is_alphabetic() || " ,.-'’".contains(c));
    is_spelled_as_name && is_capitalised(key) && key.rsplit_once(' ').is_some_and(|(_, last)| is_capitalised(last))
}

/// Whether a profile made of this tree could show a key that looks like data.
pub(super) fn are_in(tree: &Tree) -> bool {
    let left_out = tree.left_out.first.iter().filter_map(|(_, _, step)| step.key());
    tree.nodes.iter().filter_map(|node| node.key()).chain(left_out).any(looks_like_data)
}

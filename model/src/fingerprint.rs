//! Short, stable names for values of any size.

use serde::Serialize;

/// 128 bits that stand for a value, in hexadecimal. Databases hold these, so a value's JSON must never change.
pub fn fingerprint(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("every map of ours has text for keys");
    blake3::hash(&json).to_hex()[..32].to_owned()
}

//! Large JSON, as it is stored. A profile repeats the same few keys for every path, and shrinks to a tenth.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _, Visitor},
};

use super::Param;

/// Higher levels gain a fortieth for half as much time again.
const LEVEL: i32 = 1;
/// Shorter JSON would only grow.
const LEAST_TO_PACK: usize = 128;

/// JSON that is compressed with zstd, or plain if it is short or was stored by the first release.
#[derive(Debug, Clone)]
pub(crate) struct Packed(Vec<u8>);

impl Packed {
    pub(crate) fn new(json: String) -> Self {
        let packed = (json.len() >= LEAST_TO_PACK).then(|| zstd::bulk::compress(json.as_bytes(), LEVEL).ok()).flatten();
        Self(packed.unwrap_or_else(|| json.into_bytes()))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        if matches!(self.0.first(), Some(b'{' | b'[')) {
            return serde_json::from_slice(&self.0);
        }
        serde_json::from_slice(&zstd::decode_all(&self.0[..]).map_err(serde_json::Error::custom)?)
    }
}

impl<'a> From<&'a Packed> for Param<'a> {
    fn from(packed: &'a Packed) -> Self {
        Self::Bytes(Cow::Borrowed(&packed.0))
    }
}

impl From<Packed> for Param<'_> {
    fn from(packed: Packed) -> Self {
        Self::Bytes(Cow::Owned(packed.0))
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrBytes;

        impl Visitor<'_> for TextOrBytes {
            type Value = Packed;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("stored JSON")
            }

            fn visit_str<E>(self, text: &str) -> Result<Packed, E> {
                Ok(Packed(text.into()))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Packed, E> {
                Ok(Packed(bytes.into()))
            }
        }

        deserializer.deserialize_any(TextOrBytes)
    }
}

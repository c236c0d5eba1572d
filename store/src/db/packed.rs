//! Large JSON, as it is stored. A profile repeats the same few keys for every path, and shrinks to a tenth.

use std::{
    borrow::Cow,
    cell::RefCell,
    fmt,
    io::{self, Read},
};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _, Visitor},
};
use zstd::zstd_safe::{CCtx, DCtx, ResetDirective, compress_bound};

use super::Param;

/// Higher levels gain a fortieth for half as much time again.
const LEVEL: i32 = 1;
/// Shorter JSON would only grow.
const LEAST_TO_PACK: usize = 128;

thread_local! {
    // Setting one up takes as long as packing a small profile.
    static COMPRESSOR: RefCell<CCtx<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::default();
}

/// JSON that is compressed with zstd, or plain if it is short or was stored by the first release.
#[derive(Debug, Clone)]
pub(crate) struct Packed(Vec<u8>);

impl Packed {
    pub(crate) fn new(json: String) -> Self {
        let packed = (json.len() >= LEAST_TO_PACK).then(|| compress(json.as_bytes())).flatten();
        Self(packed.unwrap_or_else(|| json.into_bytes()))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        if matches!(self.0.first(), Some(b'{' | b'[')) {
            return serde_json::from_slice(&self.0);
        }
        serde_json::from_slice(&decompress(&self.0).map_err(serde_json::Error::custom)?)
    }
}

fn compress(json: &[u8]) -> Option<Vec<u8>> {
    let mut packed = Vec::with_capacity(compress_bound(json.len()));
    COMPRESSOR.with_borrow_mut(|context| context.compress(&mut packed, json, LEVEL)).ok()?;
    packed.shrink_to_fit();
    Some(packed)
}

fn decompress(packed: &[u8]) -> io::Result<Vec<u8>> {
    DECOMPRESSOR.with_borrow_mut(|context| {
        // Damaged bytes may have left it in the middle of a frame. A reset of the session cannot fail.
        let _ = context.reset(ResetDirective::SessionOnly);
        let mut json = Vec::new();
        zstd::Decoder::with_context(packed, context).read_to_end(&mut json).map(|_| json)
    })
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

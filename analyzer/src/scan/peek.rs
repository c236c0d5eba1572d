//! Values read again from their offsets, so that a scan need not copy any.

use std::io::{BufReader, Read};

use compact_str::CompactString;
use serde::de::DeserializeOwned;
use simdutf8::compat::from_utf8;

use super::{token::decode, whole_escapes};
use crate::{
    Document, Error, Type,
    lanes::{Padded, mask, string_stops},
};

impl Document {
    /// The text of the string or number at an offset, and which it is. Past `most` characters it is cut, and ends in `…`.
    pub(crate) fn scalar_at(&self, offset: u64, most: usize) -> Result<(Type, CompactString), Error> {
        // Enough for one character more than is wanted, even if each is a pair of escapes.
        let bytes = self.text.slice(offset, (most + 3) * 12)?;
        let (kind, mut text) = match &*bytes {
            [b'"', rest @ ..] => {
                let is_whole = rest.len() < (most + 2) * 12;
                (Type::String, short_and_plain(rest).map_or_else(|| decoded(rest, is_whole), CompactString::new))
            }
            number => {
                let spelling =
                    number.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
                (Type::Number, spelling.map(|&byte| char::from(byte)).collect())
            }
        };
        if let Some((end, _)) = (text.len() > most).then(|| text.char_indices().nth(most)).flatten() {
            text.replace_range(end.., "…");
        }
        Ok((kind, text))
    }

    /// A header, such as a list of columns. `None` if it is not strict JSON of the wanted shape, or is huge.
    pub(crate) fn value_at<T: DeserializeOwned>(&self, offset: u64) -> Option<T> {
        let reader = BufReader::new(self.text.reader(offset).take(32 << 20));
        serde_json::Deserializer::from_reader(reader).into_iter().next()?.ok()
    }
}

/// The string that starts a text, if it ends in the first block and has no escapes.
fn short_and_plain(text: &[u8]) -> Option<&str> {
    let block = text.first_chunk::<64>()?;
    let len = mask::<4>(block, string_stops).trailing_zeros() as usize;
    (*block.get(len)? == b'"').then(|| Padded::new(block, 0, len).as_str())
}

/// As much of any string as a text holds.
fn decoded(text: &[u8], is_whole: bool) -> CompactString {
    let raw = &text[..whole_escapes(text, is_whole)];
    let mut string = String::with_capacity(raw.len());
    decode(from_utf8(raw).or_else(|cut| from_utf8(&raw[..cut.valid_up_to()])).unwrap_or_default(), &mut string);
    string.into()
}

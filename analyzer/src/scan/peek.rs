//! Values read again from their offsets, so that a scan need not copy any.

use std::io::{BufReader, Read};

use serde::de::DeserializeOwned;

use super::{token::decode, whole_escapes};
use crate::{Document, Error, lanes::is_verbatim};

impl Document {
    /// The text of the string or number at an offset. Past `most` characters it is cut, and ends in `…`.
    pub(crate) fn scalar_at(&self, offset: u64, most: usize) -> Result<String, Error> {
        // Enough for one character more than is wanted, even if each is a pair of escapes.
        let bytes = self.text.slice(offset, (most + 3) * 12)?;
        let mut text = match &*bytes {
            [b'"', rest @ ..] => {
                let raw = &rest[..whole_escapes(rest, rest.len() < (most + 2) * 12)];
                let raw =
                    str::from_utf8(raw).or_else(|cut| str::from_utf8(&raw[..cut.valid_up_to()])).unwrap_or_default();
                let mut text = raw.to_owned();
                if !is_verbatim(raw.as_bytes()) {
                    decode(raw, &mut text);
                }
                text
            }
            number => {
                let len = number
                    .iter()
                    .take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
                    .count();
                String::from_utf8_lossy(&number[..len]).into_owned()
            }
        };
        if let Some((end, _)) = (text.len() > most).then(|| text.char_indices().nth(most)).flatten() {
            text.replace_range(end.., "…");
        }
        Ok(text)
    }

    /// A header, such as a list of columns. `None` if it is not strict JSON of the wanted shape, or is huge.
    pub(crate) fn value_at<T: DeserializeOwned>(&self, offset: u64) -> Option<T> {
        let reader = BufReader::new(self.text.reader(offset).take(32 << 20));
        serde_json::Deserializer::from_reader(reader).into_iter().next()?.ok()
    }
}

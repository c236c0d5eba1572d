//! Values read again from their offsets, so that a scan need not copy any.

use std::io::{BufReader, Read};

use compact_str::CompactString;
use serde::de::DeserializeOwned;
use simdutf8::compat::from_utf8;

use super::{token::decode, whole_escapes};
use crate::{
    Document, Error,
    simd::{mask, string_stops},
};

impl Document {
    /// The text of the string or number at an offset. Past `most` characters it is cut, and ends in `…`.
    #[inline(always)]
    pub(crate) fn scalar_at(&self, offset: u64, most: usize) -> Result<CompactString, Error> {
        match self.text.padded_text(offset).and_then(plain_scalar).filter(|plain| plain.len() <= most) {
            Some(plain) => Ok(plain.into()),
            None => self.any_scalar_at(offset, most),
        }
    }

    fn any_scalar_at(&self, offset: u64, most: usize) -> Result<CompactString, Error> {
        // Enough for one character more than is wanted, even if each is a pair of escapes.
        let reach = (most + 3) * 12;
        let bytes = self.text.slice(offset, reach)?;
        let mut text = String::with_capacity(bytes.len());
        if let [b'"', inside @ ..] = &*bytes {
            let raw = &inside[..whole_escapes(inside, bytes.len() < reach)];
            decode(from_utf8(raw).or_else(|cut| from_utf8(&raw[..cut.valid_up_to()])).unwrap_or_default(), &mut text);
        } else {
            text.extend(bytes[..number_len(&bytes)].iter().copied().map(char::from));
        }
        let end = match text.as_bytes().get(..=most) {
            Some(start) if start.is_ascii() => Some(most),
            start => start.and_then(|_| text.char_indices().nth(most)).map(|(end, _)| end),
        };
        if let Some(end) = end {
            text.replace_range(end.., "…");
        }
        Ok(text.as_str().into())
    }

    /// A header, such as a list of columns. `None` if it is not strict JSON of the wanted shape, or is huge.
    pub(crate) fn value_at<T: DeserializeOwned>(&self, offset: u64) -> Option<T> {
        /// Socrata describes a column in a few kilobytes, so this is enough for the widest table.
        const LONGEST: u64 = 32 << 20;
        let reader = BufReader::new(self.text.reader(offset).take(LONGEST));
        serde_json::Deserializer::from_reader(reader).into_iter().next()?.ok()
    }
}

/// The number that starts a padded text, or the string if it is short and has no escapes.
///
/// It saves 1% on small files, and is one of the small savings that `docs/speed.md` adds up.
#[inline(always)]
fn plain_scalar(text: &str) -> Option<&str> {
    let Some(inside) = text.strip_prefix('"') else { return text.get(..number_len(text.as_bytes())) };
    let len = mask::<4>(inside.as_bytes().first_chunk::<64>()?, string_stops).trailing_zeros() as usize;
    inside.get(..len).filter(|_| inside.as_bytes()[len] == b'"')
}

fn number_len(text: &[u8]) -> usize {
    text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E')).count()
}

//! A string of over a megabyte, measured part by part with the same result wherever it is cut.

use std::hash::{DefaultHasher, Hasher};

use crate::{
    scan::{Hazards, unescape},
    simd::Padded,
};

pub(crate) struct LongString {
    pub(super) offset: u64,
    pub(super) chars: u64,
    pub(super) hazards: Hazards,
    hasher: DefaultHasher,
    /// The text with long runs of digits or spaces cut short, for as long as that could be a number or a boolean.
    outline: Vec<u8>,
}

/// One digit more than a number may have and not be a code.
const LONGEST_RUN: usize = 16;
/// A number has five runs at most: spaces, whole digits, a fraction, an exponent and spaces.
const LONGEST_OUTLINE: usize = 6 * LONGEST_RUN;

impl LongString {
    pub(crate) fn new(offset: u64) -> Self {
        Self { offset, chars: 0, hazards: Hazards::default(), hasher: DefaultHasher::new(), outline: Vec::new() }
    }

    pub(crate) fn push(&mut self, raw: Padded<'_>, scratch: &mut Vec<u8>) {
        let (text, hazards) = unescape(raw, scratch);
        self.hazards.nul |= hazards.nul;
        self.hazards.lone_surrogate |= hazards.lone_surrogate;
        self.chars += bytecount::num_chars(text.text()) as u64;
        self.hasher.write(text.text());
        for &byte in text.text() {
            if self.outline.len() > LONGEST_OUTLINE {
                break;
            }
            let is_alike = |&other: &u8| {
                if byte == b' ' { other == b' ' } else { byte.is_ascii_digit() && other.is_ascii_digit() }
            };
            if !self.outline.last_chunk::<LONGEST_RUN>().is_some_and(|run| run.iter().all(is_alike)) {
                self.outline.push(byte);
            }
        }
    }

    pub(super) fn hash(&self) -> u64 {
        self.hasher.finish()
    }

    pub(super) fn outline(&self) -> Option<&[u8]> {
        (self.outline.len() <= LONGEST_OUTLINE).then_some(&self.outline)
    }
}

//! Figures for the strings at a path.

use strum::EnumCount;

use super::{
    Identities, LengthRange, LongString, Seen, Source, Spelling, date_spelling,
    dates::DateTally,
    spelling::{WORDS, may_start_data},
};
use crate::{
    lanes::Padded,
    scan::{Hazards, LONG_STRING, Text, unescape},
};

/// Where a string's text lies in the window.
#[derive(Clone, Copy)]
pub(crate) struct StringSpan {
    start: u32,
    /// With the top bit set if it has escapes, so that one comparison finds the strings that need more care.
    marked_len: u32,
}

impl StringSpan {
    const ESCAPED: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn new(text: Text<'_>) -> Self {
        Self { start: text.start as u32, marked_len: text.len as u32 | (u32::from(text.is_escaped()) * Self::ESCAPED) }
    }

    #[inline(always)]
    pub(crate) fn offset(self, source: Source<'_>) -> u64 {
        source.base + u64::from(self.start) - 1
    }
}

#[derive(Default)]
pub(crate) struct StringTally {
    pub(crate) lengths: LengthRange,
    spellings: [Seen; Spelling::COUNT],
    pub(crate) dates: DateTally,
    pub(crate) with_nul: Seen,
    pub(crate) with_lone_surrogate: Seen,
}

impl StringTally {
    pub(crate) fn spelled(&self, spelling: Spelling) -> Seen {
        self.spellings[spelling as usize]
    }

    /// The strings that spell anything in particular.
    pub(crate) fn classified(&self) -> u64 {
        self.spellings.iter().map(|seen| seen.count).sum::<u64>() + self.dates.count()
    }

    pub(super) fn add_batch(
        &mut self,
        spans: &[StringSpan],
        source: Source<'_>,
        identities: &mut Identities,
        scratch: &mut String,
    ) {
        identities.sample.expect(spans.len());
        let mut lengths = LengthRange::default();
        for &span in spans {
            let (start, len, offset) = (span.start as usize, span.marked_len as usize, span.offset(source));
            let text = if len <= LONG_STRING {
                Padded { bytes: &source.text.as_bytes()[start..], len }
            } else {
                let raw = &source.text[start..][..(span.marked_len & !StringSpan::ESCAPED) as usize];
                if raw.len() > LONG_STRING {
                    let mut string = LongString::new(offset);
                    string.push(raw, scratch);
                    self.add_long(string, identities);
                    continue;
                }
                self.add_hazards(unescape(raw, scratch), offset);
                Padded::in_place(scratch)
            };
            let (hash, is_ascii) = text.digest();
            lengths.add(if is_ascii { text.len } else { bytecount::num_chars(text.text()) } as u64);
            self.classify(text, offset);
            identities.add(offset, hash, || f64::NAN);
        }
        self.lengths.merge(lengths);
    }

    #[inline(always)]
    fn classify(&mut self, text: Padded<'_>, offset: u64) {
        let head = text.words(0)[0];
        if may_start_data(head as u8) {
            if self.dates.add_if_like_latest(text, offset) {
                return;
            }
            if let Some(spelling) = Spelling::of_plain_number(text) {
                return self.spellings[spelling as usize].add(offset);
            }
        } else if !(WORDS.passes(head) | date_spelling::NAMES.passes(head)) {
            return;
        } else if (text.len == 0) | Spelling::is_plain_boolean(head, text.len) {
            return self.spellings[if text.len == 0 { Spelling::Empty } else { Spelling::Boolean } as usize]
                .add(offset);
        }
        self.classify_slowly(text, offset);
    }

    #[inline(never)]
    fn classify_slowly(&mut self, text: Padded<'_>, offset: u64) {
        match Spelling::of(text.text()) {
            Some(spelling) => self.spellings[spelling as usize].add(offset),
            None => self.dates.add(text, offset),
        }
    }

    pub(super) fn add_long(&mut self, string: LongString, identities: &mut Identities) {
        self.add_hazards(string.hazards, string.offset);
        self.lengths.add(string.chars);
        if let Some(spelling @ (Spelling::Number | Spelling::Code | Spelling::Boolean)) =
            string.outline().and_then(Spelling::of)
        {
            self.spellings[spelling as usize].add(string.offset);
        }
        identities.add(string.offset, string.hash(), || f64::NAN);
    }

    fn add_hazards(&mut self, hazards: Hazards, offset: u64) {
        self.with_nul += Seen::times(hazards.nul.into(), offset);
        self.with_lone_surrogate += Seen::times(hazards.lone_surrogate.into(), offset);
    }

    pub(super) fn merge(&mut self, later: Self) {
        self.lengths.merge(later.lengths);
        self.spellings.iter_mut().zip(later.spellings).for_each(|(ours, theirs)| *ours += theirs);
        self.dates.merge(later.dates);
        self.with_nul += later.with_nul;
        self.with_lone_surrogate += later.with_lone_surrogate;
    }
}

//! Figures for the strings at a path.

use strum::EnumCount;

use super::{
    LengthRange, LongString, Seen, Source, Spelling, date_spelling,
    dates::DateTally,
    spelling::{WORDS, may_start_data},
};
use crate::{
    lanes::Padded,
    scan::{Hazards, LONG_STRING, Text, unescape},
};

/// Where a string's text lies in the window: its start, then its length, then a bit for whether it has escapes.
#[derive(Clone, Copy)]
pub(crate) struct StringSpan(u64);

impl StringSpan {
    #[inline(always)]
    pub(crate) fn new(text: Text<'_>) -> Self {
        Self(text.start as u64 | (text.len as u64) << 32 | u64::from(text.is_escaped()) << 63)
    }

    #[inline(always)]
    fn start(self) -> usize {
        self.0 as u32 as usize
    }

    /// The text, if it can be judged where it lies. One comparison finds both escapes and great length.
    #[inline(always)]
    fn plain(self, source: Source<'_>) -> Option<Padded<'_>> {
        let len = (self.0 >> 32) as usize;
        (len <= LONG_STRING).then(|| source.padded(self.start(), len))
    }

    fn raw(self, source: Source<'_>) -> &str {
        &source.text[self.start()..][..(self.0 << 1 >> 33) as usize]
    }

    #[inline(always)]
    pub(crate) fn offset(self, source: Source<'_>) -> u64 {
        source.offset(self.start()) - 1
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

    /// Writes each string's hash too.
    #[inline(never)]
    pub(super) fn add(&mut self, spans: &[StringSpan], source: Source<'_>, hashes: &mut [u64], scratch: &mut String) {
        let mut lengths = LengthRange::default();
        for (&span, hash) in spans.iter().zip(hashes) {
            *hash = match span.plain(source) {
                Some(text) => self.add_text(text, span.offset(source), &mut lengths),
                None => self.add_escaped_or_long(span, source, scratch),
            };
        }
        self.lengths.merge(lengths);
    }

    #[inline(always)]
    fn add_text(&mut self, text: Padded<'_>, offset: u64, lengths: &mut LengthRange) -> u64 {
        self.classify(text, offset);
        let (hash, is_ascii) = text.digest();
        lengths.add(if is_ascii { text.len } else { bytecount::num_chars(text.text()) } as u64);
        hash
    }

    #[inline(never)]
    fn add_escaped_or_long(&mut self, span: StringSpan, source: Source<'_>, scratch: &mut String) -> u64 {
        let (raw, offset) = (span.raw(source), span.offset(source));
        if raw.len() > LONG_STRING {
            let mut string = LongString::new(offset);
            string.push(raw, scratch);
            self.add_long(&string);
            return string.hash();
        }
        self.add_hazards(unescape(raw, scratch), offset);
        let mut lengths = self.lengths;
        let hash = self.add_text(Padded::in_place(scratch), offset, &mut lengths);
        self.lengths = lengths;
        hash
    }

    #[inline(always)]
    fn classify(&mut self, text: Padded<'_>, offset: u64) {
        let head = text.head();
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

    pub(super) fn add_long(&mut self, string: &LongString) {
        self.add_hazards(string.hazards, string.offset);
        self.lengths.add(string.chars);
        if let Some(spelling @ (Spelling::Number | Spelling::Code | Spelling::Boolean)) =
            string.outline().and_then(Spelling::of)
        {
            self.spellings[spelling as usize].add(string.offset);
        }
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

//! Figures for the strings at a path.

use strum::EnumCount;

use super::{
    LengthRange, LongString, Seen, Source, Spelling, date_spelling,
    dates::DateTally,
    spelling::{WORDS, may_start_data},
};
use crate::{
    lanes::Padded,
    scan::{Hazards, LONG_STRING, StringSpan, unescape},
};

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

    /// Writes each string's hash too. Two loops, each small enough to keep what it needs in registers.
    pub(super) fn add(&mut self, spans: &[StringSpan], source: Source<'_>, hashes: &mut [u64], scratch: &mut Vec<u8>) {
        let mut done = self.measure_plain(spans, source, hashes);
        while let Some(&span) = spans.get(done) {
            hashes[done] = self.add_escaped_or_long(span, source, scratch);
            done += 1 + self.measure_plain(&spans[done + 1..], source, &mut hashes[done + 1..]);
        }
        self.classify_plain(spans, source);
    }

    /// Returns how many strings there are before the first that is escaped or long.
    #[inline(never)]
    fn measure_plain(&mut self, spans: &[StringSpan], source: Source<'_>, hashes: &mut [u64]) -> usize {
        let mut lengths = self.lengths;
        let stop = spans.iter().zip(hashes).position(|(span, hash)| {
            let Some(len) = span.plain_len(LONG_STRING) else { return true };
            *hash = measure(source.padded(span.start(), len), &mut lengths);
            false
        });
        self.lengths = lengths;
        stop.unwrap_or(spans.len())
    }

    #[inline(never)]
    fn classify_plain(&mut self, spans: &[StringSpan], source: Source<'_>) {
        for &span in spans {
            if let Some(len) = span.plain_len(LONG_STRING) {
                self.classify(source.padded(span.start(), len), source.quote_offset(span));
            }
        }
    }

    #[inline(never)]
    fn add_escaped_or_long(&mut self, span: StringSpan, source: Source<'_>, scratch: &mut Vec<u8>) -> u64 {
        let (raw, offset) = (source.padded(span.start(), span.raw_len()), source.quote_offset(span));
        if raw.len > LONG_STRING {
            let mut string = LongString::new(offset);
            string.push(raw, scratch);
            self.add_long(&string);
            return string.hash();
        }
        let (text, hazards) = unescape(raw, scratch);
        self.add_hazards(hazards, offset);
        self.classify(text, offset);
        measure(text, &mut self.lengths)
    }

    #[inline(always)]
    fn classify(&mut self, text: Padded<'_>, offset: u64) {
        let [head] = text.words();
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
        self.classify_slowly(text.with_padding(), text.len, offset);
    }

    #[inline(never)]
    fn classify_slowly(&mut self, bytes: &[u8], len: usize, offset: u64) {
        let text = Padded::new(bytes, 0, len);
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

/// Adds a string's length in characters, and returns its hash.
#[inline(always)]
fn measure(text: Padded<'_>, lengths: &mut LengthRange) -> u64 {
    let (hash, is_ascii) = text.digest();
    lengths.add(if is_ascii { text.len } else { bytecount::num_chars(text.text()) } as u64);
    hash
}

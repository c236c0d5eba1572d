//! Figures for the strings at a path.

use strum::EnumCount;

use super::{
    LengthRange, LongString, Seen, Spelling, WindowText, date_spelling,
    dates::DateTally,
    spelling::{WORDS, may_start_data},
};
use crate::{
    scan::{Hazards, LONG_STRING, StringSpan, unescape},
    simd::Padded,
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

    /// Writes each string's hash too. Several loops, each small enough to keep what it needs in registers.
    pub(super) fn add(
        &mut self,
        spans: &[StringSpan],
        source: WindowText<'_>,
        hashes: &mut [u64],
        scratch: &mut Vec<u8>,
    ) {
        let mut done = self.measure_plain::<{ Padded::ONE_ROUND }>(spans, source, hashes);
        while let Some(&span) = spans.get(done) {
            if span.plain_len(LONG_STRING).is_none() {
                hashes[done] = self.add_escaped_or_long(span, source, scratch);
                done += 1;
            }
            done += self.measure_plain::<LONG_STRING>(&spans[done..], source, &mut hashes[done..]);
        }
        self.classify_plain(spans, source);
    }

    /// Returns how many strings there are before the first that is escaped or has over `MOST` bytes.
    #[inline(never)]
    fn measure_plain<const MOST: usize>(
        &mut self,
        spans: &[StringSpan],
        source: WindowText<'_>,
        hashes: &mut [u64],
    ) -> usize {
        let mut lengths = self.lengths;
        let stop = spans.iter().zip(hashes).position(|(span, hash)| {
            let Some(len) = span.plain_len(MOST) else { return true };
            *hash = measure(source.padded(span.start(), len), &mut lengths);
            false
        });
        self.lengths = lengths;
        stop.unwrap_or(spans.len())
    }

    /// A column mostly goes on as it began, so numbers, dates and ordinary words each have a loop of their own.
    /// That saves 4% on records of short strings.
    #[inline(never)]
    fn classify_plain(&mut self, mut spans: &[StringSpan], source: WindowText<'_>) {
        while let Some(&span) = spans.split_off_first() {
            let Some(len) = span.plain_len(LONG_STRING) else { continue };
            match self.classify(source.padded(span.start(), len), source.quote_offset(span)) {
                Run::Number => spans = &spans[self.count_numbers(spans, source)..],
                Run::Word => spans = &spans[count_words(spans, source)..],
                Run::Date => spans = &spans[self.dates.add_run(spans, source)..],
                Run::Other => {}
            }
        }
    }

    /// Returns how many plain numbers come first.
    #[inline(never)]
    fn count_numbers(&mut self, spans: &[StringSpan], source: WindowText<'_>) -> usize {
        // A bit for each, the latest lowest. A branch on whether it is a code would be a coin toss.
        let mut codes = 0_u64;
        let is_number = |span: &&StringSpan| {
            let text = span.plain_len(31).map(|len| source.padded(span.start(), len));
            let spelling = text.and_then(Spelling::of_plain_number);
            spelling.inspect(|&spelling| codes = codes << 1 | u64::from(spelling == Spelling::Code)).is_some()
        };
        let count = spans.iter().take_while(is_number).count();
        for (spelling, bits) in [(Spelling::Number, !codes & ((1 << count) - 1)), (Spelling::Code, codes)] {
            if let Some(highest) = bits.checked_ilog2() {
                let first = source.quote_offset(spans[count - 1 - highest as usize]);
                self.spellings[spelling as usize] += Seen::times(bits.count_ones().into(), first);
            }
        }
        count
    }

    #[inline(never)]
    fn add_escaped_or_long(&mut self, span: StringSpan, source: WindowText<'_>, scratch: &mut Vec<u8>) -> u64 {
        let raw = source.padded(span.start(), span.raw_len());
        let offset = source.quote_offset(span);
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
    fn classify(&mut self, text: Padded<'_>, offset: u64) -> Run {
        let [head] = text.words();
        if may_start_data(head as u8) {
            if self.dates.add_if_like_latest(text, offset) {
                return Run::Date;
            }
            if let Some(spelling) = Spelling::of_plain_number(text) {
                self.spellings[spelling as usize].add(offset);
                return Run::Number;
            }
        } else if is_ordinary_word(text) {
            return Run::Word;
        } else if (text.len == 0) | Spelling::is_plain_boolean(head, text.len) {
            self.spellings[if text.len == 0 { Spelling::Empty } else { Spelling::Boolean } as usize].add(offset);
            return Run::Other;
        }
        self.classify_slowly(text.with_padding(), text.len, offset);
        Run::Other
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

/// What a string says of those that may follow it.
enum Run {
    Number,
    Date,
    Word,
    Other,
}

#[inline(always)]
fn is_ordinary_word(text: Padded<'_>) -> bool {
    let [head] = text.words();
    !(may_start_data(head as u8) || WORDS.passes(head) || date_spelling::may_start_with_name(text))
}

/// Returns how many ordinary words come first.
#[inline(never)]
fn count_words(spans: &[StringSpan], source: WindowText<'_>) -> usize {
    let is_word =
        |span: &&StringSpan| span.plain_len(255).is_some_and(|len| is_ordinary_word(source.padded(span.start(), len)));
    spans.iter().take_while(is_word).count()
}

/// Adds a string's length in characters, and returns its hash.
#[inline(always)]
fn measure(text: Padded<'_>, lengths: &mut LengthRange) -> u64 {
    let (hash, is_ascii) = text.digest();
    lengths.add(if is_ascii { text.len } else { text.chars() } as u64);
    hash
}

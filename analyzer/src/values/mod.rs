//! Figures for the strings and numbers at one path.
//!
//! The walk only notes where each value lies. At the end of a window each path's values are judged in one tight loop,
//! where the branches see one column and so predict well, whatever order the keys came in.
//!
//! Every figure merges exactly, so none depends on where windows or threads cut the text.

mod date_spelling;
mod dates;
mod digits;
mod distinct;
mod extremes;
mod long_string;
mod numbers;
mod outliers;
mod sample;
mod seen;
mod spelling;
mod strings;

use std::cell::RefCell;

use self::{distinct::DistinctSketch, outliers::Outliers};
pub(crate) use self::{
    long_string::LongString,
    numbers::{Axis, NumberTally},
    sample::{Sample, Sampled},
    seen::{LengthRange, Seen},
    spelling::Spelling,
    strings::StringTally,
};
use crate::{
    Distinct,
    lanes::Padded,
    scan::{NumberSpan, StringSpan},
};

/// Values that go through each loop together, few enough for their text to stay in the nearest cache.
const CHUNK: usize = 64;
/// Numbers take fewer loops, and may go this many at a time.
const LONG_CHUNK: usize = 6 * CHUNK;
/// So many values at one path mean a large document, where getting ready for more of them pays.
const LARGE_BATCH: usize = 1000;

/// The window that a batch of spans points into.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    pub(crate) base: u64,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub(crate) fn offset(self, index: usize) -> u64 {
        self.base + index as u64
    }

    #[inline(always)]
    fn padded(self, start: usize, len: usize) -> Padded<'a> {
        Padded::new(self.text.as_bytes(), start, len)
    }

    #[inline(always)]
    pub(crate) fn quote_offset(self, span: StringSpan) -> u64 {
        self.offset(span.start()) - 1
    }
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

/// Room that one batch after another uses, and one document after another.
struct Scratch {
    hashes: [u64; LONG_CHUNK],
    outliers: Outliers,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { hashes: [0; _], outliers: Outliers::default() }
    }
}

#[derive(Default)]
pub(crate) struct Values {
    pub(crate) strings: Option<Box<StringTally>>,
    pub(crate) numbers: Option<Box<NumberTally>>,
    pub(crate) identities: Identities,
}

/// Which values were seen. The sketch is left unfed for as long as the sample holds every value.
#[derive(Default)]
pub(crate) struct Identities {
    pub(crate) sample: Sample,
    sketch: DistinctSketch,
    /// Not zero once so many values have been seen that nearly all can be passed over: see [`DistinctSketch::idle_bits`].
    idle_bits: u64,
    /// What the sketch came to in the end.
    counted: Option<Distinct>,
}

impl Identities {
    fn add<T>(&mut self, (items, hashes): (&[T], &[u64]), offset_of: impl Fn(&T) -> u64 + Copy, size: usize) {
        if self.idle_bits != 0 {
            let mut from = 0;
            while let Some(skipped) = self.first_of_note((&items[from..], &hashes[from..]), offset_of) {
                let one = from + skipped..from + skipped + 1;
                from = one.end;
                self.sketch.add_all(&hashes[one.clone()]);
                self.sample.offer((&items[one.clone()], &hashes[one]), offset_of);
            }
            return self.sample.thin_to(size);
        }
        if !self.sample.is_complete() || self.sample.len() + hashes.len() > size {
            self.sketch.add_all(hashes);
            self.start_sketch();
        }
        for chunk in items.chunks(CHUNK).zip(hashes.chunks(CHUNK)) {
            self.sample.offer(chunk, offset_of);
            self.sample.thin_to(size);
        }
    }

    #[inline(never)]
    fn first_of_note<T>(&self, (items, hashes): (&[T], &[u64]), offset_of: impl Fn(&T) -> u64) -> Option<usize> {
        items
            .iter()
            .zip(hashes)
            .position(|(item, hash)| hash & self.idle_bits == 0 || self.sample.wants(offset_of(item)))
    }

    fn expect(&mut self, values: usize, size: usize) {
        self.sample.expect(values, size);
        if values > LARGE_BATCH && self.sample.is_choosy() {
            self.idle_bits = Some(self.sketch.idle_bits()).filter(|bits| bits.count_ones() >= 6).unwrap_or(0);
        }
    }

    pub(crate) fn trim(&mut self, size: usize) {
        if self.sample.len() > size {
            self.start_sketch();
            self.sample.thin_to(size);
        }
    }

    fn start_sketch(&mut self) {
        if self.sample.is_complete() {
            self.sketch.add_all(&self.sample.hashes().iter().map(|hash| hash.value).collect::<Vec<_>>());
        }
    }

    fn merge(&mut self, mut later: Self) {
        if !(self.sample.is_complete() && later.sample.is_complete()) {
            self.start_sketch();
            later.start_sketch();
            self.sketch.merge(later.sketch);
        }
        self.sample.merge(later.sample);
    }

    /// After the last trim. It frees the sketch: the profile of a wide table needs the room.
    pub(crate) fn finish(&mut self) {
        self.sample.sort();
        if !self.sample.is_complete() {
            self.counted = Some(std::mem::take(&mut self.sketch).count());
        }
    }

    /// After [`Self::finish`]. `in_sample` is how many distinct values the sample has, and `count` how many values
    /// there are in all.
    pub(crate) fn distinct(&self, in_sample: u64, count: u64) -> Distinct {
        let Some(distinct) = self.counted else { return Distinct { count: in_sample, exact: true } };
        Distinct { count: distinct.count.max(in_sample).min(count), ..distinct }
    }
}

impl Values {
    /// No values, but what has been learnt about which later ones can matter.
    ///
    /// A sketch that starts at full size saves growing it, but that is worth its memory only where the path `is_busy`.
    pub(crate) fn successor(&self, is_busy: bool) -> Option<Box<Self>> {
        let Identities { sample, sketch, .. } = &self.identities;
        let identities = || Identities {
            sample: sample.successor(),
            sketch: if is_busy { sketch.successor() } else { DistinctSketch::default() },
            ..Identities::default()
        };
        (!sample.is_complete()).then(|| Box::new(Self { identities: identities(), ..Self::default() }))
    }

    /// Without a `sample_size`, only the figures that add to the document's own are gathered.
    pub(crate) fn add_strings(
        &mut self,
        spans: &[StringSpan],
        source: Source<'_>,
        sample_size: Option<usize>,
        text: &mut Vec<u8>,
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            self.identities.expect(spans.len(), sample_size.unwrap_or(0));
            for spans in spans.chunks(CHUNK) {
                let hashes = &mut scratch.hashes[..spans.len()];
                self.strings.get_or_insert_default().add(spans, source, hashes, text);
                if let Some(size) = sample_size {
                    self.identities.add((spans, hashes), move |&span| source.quote_offset(span), size);
                }
            }
        })
    }

    pub(crate) fn add_long_string(&mut self, string: LongString) {
        self.identities.add((&[string.offset], &[string.hash()]), |&offset| offset, usize::MAX);
        self.strings.get_or_insert_default().add_long(&string);
    }

    pub(crate) fn add_numbers(
        &mut self,
        spans: &[NumberSpan],
        source: Source<'_>,
        sample_size: Option<usize>,
        are_coordinates: bool,
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            let tally = self.numbers.get_or_insert_default();
            self.identities.expect(spans.len(), sample_size.unwrap_or(0));
            for spans in spans.chunks(LONG_CHUNK) {
                let non_finite = tally.non_finite.count;
                tally.add(spans, source, scratch, are_coordinates);
                let hashes = &scratch.hashes[..spans.len()];
                let Some(size) = sample_size else { continue };
                let offset_of = move |span: &NumberSpan| source.offset(span.start());
                if tally.non_finite.count == non_finite {
                    self.identities.add((spans, hashes), offset_of, size);
                } else {
                    for (&span, &hash) in spans.iter().zip(hashes).filter(|(_, hash)| **hash != numbers::NON_FINITE) {
                        self.identities.add((&[span], &[hash]), offset_of, size);
                    }
                }
            }
            if are_coordinates {
                tally.check_ranges(spans, source);
            }
            self.identities.sample.read_numbers(source);
        })
    }

    pub(crate) fn merge(&mut self, later: Self) {
        merge_boxed(&mut self.strings, later.strings, StringTally::merge);
        merge_boxed(&mut self.numbers, later.numbers, NumberTally::merge);
        self.identities.merge(later.identities);
    }
}

/// Merges figures that are only allocated once there is something to count.
pub(crate) fn merge_boxed<T>(earlier: &mut Option<Box<T>>, later: Option<Box<T>>, merge: impl FnOnce(&mut T, T)) {
    match (earlier.as_mut(), later) {
        (Some(earlier), Some(later)) => merge(earlier, *later),
        (None, later) => *earlier = later,
        (Some(_), None) => {}
    }
}

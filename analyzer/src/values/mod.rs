//! Figures for the strings and numbers at one path.
//!
//! The walk only notes where each value lies. At the end of a window each path's values are measured in one tight loop,
//! where the branches see one column and so predict well, whatever order the keys came in.
//!
//! Every figure merges exactly, so none depends on where windows or threads cut the text.

mod date_spelling;
mod dates;
mod digits;
mod distinct;
mod extremes;
pub mod literal;
mod long_string;
mod numbers;
mod outliers;
mod reach;
mod sample;
mod seen;
mod spelling;
mod strings;
mod value_set;

use std::cell::RefCell;

pub(crate) use self::{
    dates::is_date,
    long_string::LongString,
    numbers::{Axis, NumberTally},
    reach::Reach,
    sample::{Sample, Sampled},
    seen::{LengthRange, Seen},
    spelling::Spelling,
    strings::StringTally,
};
use self::{outliers::Outliers, value_set::ValueSet};
use crate::{
    scan::{NumberSpan, StringSpan},
    simd::Padded,
};

/// Values that go through each loop together, few enough for their text to stay in the nearest cache.
const CHUNK: usize = 64;
/// Numbers take only one loop over their text, so more of them can go together.
const LONG_CHUNK: usize = 6 * CHUNK;
/// So many values at one path mean a large document, where getting ready for more of them pays.
const LARGE_BATCH: usize = 1000;

/// The window that a batch of spans points into.
#[derive(Clone, Copy)]
pub(crate) struct WindowText<'a> {
    pub(crate) text: &'a str,
    pub(crate) base: u64,
}

impl<'a> WindowText<'a> {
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
    pub(crate) value_set: ValueSet,
    /// Of the strings, at a path that is named as a coordinate.
    pub(crate) quoted_reach: Option<Box<Reach>>,
}

impl Values {
    /// No values, but what has been learnt about which later ones can matter.
    pub(crate) fn fork(&self, is_busy: bool) -> Option<Box<Self>> {
        let fork = || Box::new(Self { value_set: self.value_set.fork(is_busy), ..Self::default() });
        (!self.value_set.sample.is_complete()).then(fork)
    }

    /// Without a `sample_size`, only the figures that add to the document's own are gathered.
    pub(crate) fn add_strings(
        &mut self,
        spans: &[StringSpan],
        source: WindowText<'_>,
        sample_size: Option<usize>,
        buffer: &mut Vec<u8>,
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            self.value_set.expect(spans.len(), sample_size.unwrap_or(0));
            for spans in spans.chunks(CHUNK) {
                let hashes = &mut scratch.hashes[..spans.len()];
                self.strings.get_or_insert_default().add(spans, source, hashes, buffer);
                if let Some(size) = sample_size {
                    self.value_set.add(spans, hashes, move |&span| source.quote_offset(span), size);
                }
            }
        })
    }

    pub(crate) fn add_long_string(&mut self, string: LongString) {
        self.value_set.add(&[string.offset], &[string.hash()], |&offset| offset, usize::MAX);
        self.strings.get_or_insert_default().add_long(&string);
    }

    pub(crate) fn add_numbers(
        &mut self,
        spans: &[NumberSpan],
        source: WindowText<'_>,
        sample_size: Option<usize>,
        are_coordinates: bool,
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            let tally = self.numbers.get_or_insert_default();
            self.value_set.expect(spans.len(), sample_size.unwrap_or(0));
            for spans in spans.chunks(LONG_CHUNK) {
                let non_finite = tally.non_finite.count;
                tally.add(spans, source, scratch, are_coordinates);
                let hashes = &scratch.hashes[..spans.len()];
                let Some(size) = sample_size else { continue };
                let offset_of = move |span: &NumberSpan| source.offset(span.start());
                if tally.non_finite.count == non_finite {
                    self.value_set.add(spans, hashes, offset_of, size);
                } else {
                    for (&span, &hash) in spans.iter().zip(hashes).filter(|(_, hash)| **hash != numbers::NON_FINITE) {
                        self.value_set.add(&[span], &[hash], offset_of, size);
                    }
                }
            }
            if are_coordinates {
                tally.check_ranges(spans, source);
            }
            self.value_set.sample.read_numbers(source);
        })
    }

    pub(crate) fn merge(&mut self, later: Self) {
        merge_boxed(&mut self.strings, later.strings, StringTally::merge);
        merge_boxed(&mut self.numbers, later.numbers, NumberTally::merge);
        merge_boxed(&mut self.quoted_reach, later.quoted_reach, |ours, theirs| ours.extend(theirs.ends()));
        self.value_set.merge(later.value_set);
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

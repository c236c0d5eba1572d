//! Which values were seen at a path: a sample of them, and how many differ.

use super::{CHUNK, LARGE_BATCH, Sample, distinct::DistinctSketch};
use crate::Distinct;

/// With so many [`DistinctSketch::skip_bits`], only one value in 64 can change the sketch.
const FEWEST_SKIP_BITS: u32 = 6;

/// The sketch is left unfed for as long as the sample holds every value.
#[derive(Default)]
pub(crate) struct ValueSet {
    pub(crate) sample: Sample,
    sketch: DistinctSketch,
    /// Not zero once so many values have been seen that nearly all can be passed over: see [`DistinctSketch::skip_bits`].
    /// It saves 6% on 40 MB of polygons.
    skip_bits: u64,
    /// What the sketch came to in the end.
    counted: Option<Distinct>,
}

impl ValueSet {
    /// A sketch that starts at full size saves growing it, but that is worth its memory only where the path `is_busy`.
    pub(super) fn fork(&self, is_busy: bool) -> Self {
        let sketch = if is_busy { self.sketch.fork() } else { DistinctSketch::default() };
        Self { sample: self.sample.fork(), sketch, ..Self::default() }
    }

    pub(super) fn add<T>(&mut self, items: &[T], hashes: &[u64], offset_of: impl Fn(&T) -> u64 + Copy, size: usize) {
        if self.skip_bits != 0 {
            let mut from = 0;
            while let Some(skipped) = self.first_that_matters(&items[from..], &hashes[from..], offset_of) {
                let at = from + skipped;
                self.sketch.add_all(&hashes[at..=at]);
                self.sample.offer(&items[at..=at], &hashes[at..=at], offset_of);
                from = at + 1;
            }
            return self.sample.thin_to(size);
        }
        // All at once and before the sample's own, since the sketch starts sooner from many.
        if !self.sample.is_complete() || self.sample.len() + hashes.len() > size {
            self.sketch.add_all(hashes);
            self.start_sketch();
        }
        for (items, hashes) in items.chunks(CHUNK).zip(hashes.chunks(CHUNK)) {
            self.sample.offer(items, hashes, offset_of);
            self.sample.thin_to(size);
        }
    }

    #[inline(never)]
    fn first_that_matters<T>(&self, items: &[T], hashes: &[u64], offset_of: impl Fn(&T) -> u64) -> Option<usize> {
        items
            .iter()
            .zip(hashes)
            .position(|(item, hash)| hash & self.skip_bits == 0 || self.sample.wants(offset_of(item)))
    }

    pub(super) fn expect(&mut self, values: usize, size: usize) {
        self.sample.expect(values, size);
        if values > LARGE_BATCH && self.sample.is_selective() {
            self.skip_bits =
                Some(self.sketch.skip_bits()).filter(|bits| bits.count_ones() >= FEWEST_SKIP_BITS).unwrap_or(0);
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
            self.sketch.add_all(&self.sample.values().iter().map(|value| value.hash).collect::<Vec<_>>());
        }
    }

    pub(super) fn merge(&mut self, mut later: Self) {
        if !(self.sample.is_complete() && later.sample.is_complete()) {
            self.start_sketch();
            later.start_sketch();
            self.sketch.merge(later.sketch);
        }
        self.sample.merge(later.sample);
    }

    /// After the last trim. It frees the sketch: the profile of a wide table needs the memory.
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

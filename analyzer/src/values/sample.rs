//! A repeatable sample: the values whose offsets have the smallest hashes.

use super::{CHUNK, LARGE_BATCH, Source};
use crate::Type;

/// No text is copied. The few values that get shown are read again from their offsets.
#[derive(Clone, Copy)]
pub(crate) struct Sampled<T> {
    pub(crate) offset: u64,
    pub(crate) value: T,
}

pub(crate) struct Sample {
    /// In the order of the text, but that a window's strings come before its numbers.
    hashes: Vec<Sampled<u64>>,
    /// The numbers among them again, converted.
    numbers: Vec<Sampled<f64>>,
    /// A value whose ticket is not below this is out.
    cutoff: u64,
}

impl Default for Sample {
    fn default() -> Self {
        Self { hashes: Vec::new(), numbers: Vec::new(), cutoff: u64::MAX }
    }
}

/// Each step can be undone, so no two offsets tie. One multiplication alone would beat with records of even size.
#[inline(always)]
fn ticket(offset: u64) -> u64 {
    let spread = offset.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Sample {
    pub(super) fn successor(&self) -> Self {
        Self { cutoff: self.cutoff, ..Self::default() }
    }

    /// Whether it holds every value that it was offered.
    #[inline(always)]
    pub(super) fn is_complete(&self) -> bool {
        self.cutoff == u64::MAX
    }

    pub(crate) fn len(&self) -> usize {
        self.hashes.len()
    }

    pub(crate) fn hashes(&self) -> &[Sampled<u64>] {
        &self.hashes
    }

    pub(crate) fn numbers(&self) -> &[Sampled<f64>] {
        &self.numbers
    }

    /// Makes room once for a sample that looks like filling: fresh pages cost more than all else that it does.
    /// That room takes a later sample too, for the moment between merging and thinning.
    pub(super) fn expect(&mut self, offers: usize, size: usize) {
        let wanted = self.hashes.len() + offers;
        if self.is_complete() && wanted > self.hashes.capacity() {
            let most = size.saturating_add(offers.min(CHUNK));
            let room = if wanted > LARGE_BATCH {
                most.saturating_add(size)
            } else {
                most.min(wanted.max(self.hashes.len() * 2))
            };
            self.hashes.reserve_exact(room.saturating_sub(self.hashes.len()));
        }
    }

    /// Takes up to [`CHUNK`] values, whose offsets `offset_of` gives.
    #[inline(never)]
    pub(super) fn offer<T>(&mut self, items: &[T], hashes: &[u64], offset_of: impl Fn(&T) -> u64) {
        let sampled = |(item, &value)| Sampled { offset: offset_of(item), value };
        if self.is_complete() {
            return self.hashes.extend(items.iter().zip(hashes).map(sampled));
        }
        // A bit for each winner, since a branch on each ticket would be a coin toss.
        let mut winners =
            items.iter().rev().fold(0, |winners, item| 2 * winners + u64::from(self.wants(offset_of(item))));
        while winners != 0 {
            let index = winners.trailing_zeros() as usize;
            self.hashes.push(sampled((&items[index], &hashes[index])));
            winners &= winners - 1;
        }
    }

    /// Whether so few values get in that a branch on each is predictable.
    pub(super) fn is_choosy(&self) -> bool {
        self.cutoff < u64::MAX / 100
    }

    #[inline(always)]
    pub(super) fn wants(&self, offset: u64) -> bool {
        ticket(offset) < self.cutoff
    }

    /// Puts it in the order of the text, where it has both strings and numbers.
    pub(super) fn sort(&mut self) {
        if (1..self.hashes.len()).contains(&self.numbers.len()) {
            self.hashes.sort_by_key(|hash| hash.offset);
            self.numbers.sort_by_key(|number| number.offset);
        }
    }

    /// The type of the value at one of its offsets, once it is sorted.
    pub(crate) fn type_at(&self, offset: u64) -> Type {
        let is_among_numbers = || self.numbers.binary_search_by_key(&offset, |number| number.offset).is_ok();
        if self.numbers.len() == self.hashes.len() || is_among_numbers() { Type::Number } else { Type::String }
    }

    /// Converts the numbers that this window has just added.
    pub(super) fn read_numbers(&mut self, source: Source<'_>) {
        let spelling = |offset: u64| &source.text.as_bytes()[(offset - source.base) as usize..];
        let is_earlier = |it: &Sampled<u64>| it.offset < source.base || spelling(it.offset)[0] == b'"';
        let added = &self.hashes[self.hashes.partition_point(is_earlier)..];
        self.numbers.reserve_exact(added.len());
        self.numbers.extend(added.iter().map(|&Sampled { offset, .. }| Sampled {
            offset,
            value: fast_float2::parse_partial(spelling(offset)).map_or(0.0, |(number, _)| number),
        }));
    }

    /// Halves the cutoff until no more than `size` values are left. That needs no sorting and no spare room, and it
    /// ends at the same cutoff whenever it is done.
    #[inline]
    pub(super) fn thin_to(&mut self, size: usize) {
        while self.hashes.len() > size {
            self.lower_cutoff(self.cutoff / 2);
        }
        if self.hashes.capacity() / 2 > size.saturating_add(CHUNK) {
            self.hashes.shrink_to(size);
            self.numbers.shrink_to(size);
        }
    }

    fn lower_cutoff(&mut self, cutoff: u64) {
        if cutoff < self.cutoff {
            self.cutoff = cutoff;
            keep_below(cutoff, &mut self.hashes);
            keep_below(cutoff, &mut self.numbers);
        }
    }

    pub(super) fn merge(&mut self, mut later: Self) {
        self.lower_cutoff(later.cutoff);
        later.lower_cutoff(self.cutoff);
        // Doubling would leave thousands of paths with twice the room that their budget allows.
        self.hashes.reserve_exact(later.hashes.len());
        self.numbers.reserve_exact(later.numbers.len());
        self.hashes.append(&mut later.hashes);
        self.numbers.append(&mut later.numbers);
    }
}

/// Not `retain`, whose branch on each ticket would be a coin toss.
fn keep_below<T: Copy>(cutoff: u64, all: &mut Vec<Sampled<T>>) {
    let (values, mut kept) = (&mut all[..], 0);
    for index in 0..values.len() {
        let value = values[index];
        values[kept] = value;
        kept += usize::from(ticket(value.offset) < cutoff);
    }
    all.truncate(kept);
}

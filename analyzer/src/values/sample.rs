//! A repeatable sample: the values whose offsets have the smallest hashes.

use super::{CHUNK, LARGE_BATCH, WindowText};

/// No text is copied. The few values that get shown are read again from their offsets.
#[derive(Clone, Copy)]
pub(crate) struct Sampled {
    /// Twice the offset, and one more for a number that has been converted.
    tagged_offset: u64,
    pub(crate) hash: u64,
}

impl Sampled {
    pub(crate) fn offset(self) -> u64 {
        self.tagged_offset / 2
    }

    pub(crate) fn is_number(self) -> bool {
        self.tagged_offset % 2 == 1
    }
}

pub(crate) struct Sample {
    /// In the order of the text, but that a window's strings come before its numbers.
    values: Vec<Sampled>,
    /// The numbers among them, converted, in the same order.
    numbers: Vec<f64>,
    /// A value whose offset's hash is not below this is out.
    cutoff: u64,
}

impl Default for Sample {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: Vec::new(), cutoff: u64::MAX }
    }
}

/// Each step can be undone, so no two offsets tie. One multiplication alone would beat with records of even size.
#[inline(always)]
fn offset_hash(offset: u64) -> u64 {
    let spread = offset.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Sample {
    pub(super) fn fork(&self) -> Self {
        Self { cutoff: self.cutoff, ..Self::default() }
    }

    /// Whether it holds every value that it was offered.
    #[inline(always)]
    pub(super) fn is_complete(&self) -> bool {
        self.cutoff == u64::MAX
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn values(&self) -> &[Sampled] {
        &self.values
    }

    pub(crate) fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// Reserves no more than the sample may hold, where doubling would pass the budget of a wide table by half.
    /// One that looks like filling takes a later sample too, for the moment between merging and thinning.
    pub(super) fn expect(&mut self, offers: usize, size: usize) {
        let wanted = self.values.len() + offers;
        if self.is_complete() && wanted > self.values.capacity() {
            let most = size.saturating_add(offers.min(CHUNK));
            let capacity = if wanted > LARGE_BATCH {
                most.saturating_add(size)
            } else {
                most.min(wanted.max(self.values.len() * 2))
            };
            self.values.reserve_exact(capacity.saturating_sub(self.values.len()));
        }
    }

    /// Takes up to [`CHUNK`] values, whose offsets `offset_of` gives.
    #[inline(never)]
    pub(super) fn offer<T>(&mut self, items: &[T], hashes: &[u64], offset_of: impl Fn(&T) -> u64) {
        let sampled = |(item, &hash)| Sampled { tagged_offset: 2 * offset_of(item), hash };
        if self.is_complete() {
            return self.values.extend(items.iter().zip(hashes).map(sampled));
        }
        // A bit for each winner, since a branch on each would be a coin toss. It saves 7% on 4 MB of nested lines.
        let mut winners =
            items.iter().rev().fold(0, |winners, item| 2 * winners + u64::from(self.wants(offset_of(item))));
        while winners != 0 {
            let index = winners.trailing_zeros() as usize;
            self.values.push(sampled((&items[index], &hashes[index])));
            winners &= winners - 1;
        }
    }

    /// Whether so few values get in that a branch on each is predictable.
    pub(super) fn is_selective(&self) -> bool {
        self.cutoff < u64::MAX / 100
    }

    #[inline(always)]
    pub(super) fn wants(&self, offset: u64) -> bool {
        offset_hash(offset) < self.cutoff
    }

    /// After the last thinning: puts the values in the order of the text, and no longer in that of the numbers.
    pub(super) fn sort(&mut self) {
        if (1..self.values.len()).contains(&self.numbers.len()) {
            self.values.sort_by_key(|value| value.tagged_offset);
        }
    }

    /// Converts the numbers that this window has just added.
    pub(super) fn read_numbers(&mut self, source: WindowText<'_>) {
        let spelling = |value: &Sampled| &source.text.as_bytes()[(value.offset() - source.base) as usize..];
        let earlier = self.values.partition_point(|value| value.offset() < source.base || spelling(value)[0] == b'"');
        self.numbers.reserve_exact(self.values.len() - earlier);
        self.numbers.extend(self.values[earlier..].iter_mut().map(|value| {
            value.tagged_offset |= 1;
            fast_float2::parse_partial(spelling(value)).map_or(0.0, |(number, _)| number)
        }));
    }

    /// Halves the cutoff until no more than `size` values are left. That needs no sorting and no spare memory, and it
    /// ends at the same cutoff whenever it is done.
    #[inline]
    pub(super) fn thin_to(&mut self, size: usize) {
        while self.values.len() > size {
            self.lower_cutoff(self.cutoff / 2);
        }
        if self.values.capacity() / 2 > size.saturating_add(CHUNK) {
            self.values.shrink_to(size);
            self.numbers.shrink_to(size);
        }
    }

    fn lower_cutoff(&mut self, cutoff: u64) {
        if cutoff >= self.cutoff {
            return;
        }
        self.cutoff = cutoff;
        // Not `retain`, whose branch on each would be a coin toss. It saves 13% on 4 MB of nested lines.
        let values = &mut self.values[..];
        let numbers = &mut self.numbers[..];
        let mut kept = 0;
        let mut numbers_seen = 0;
        let mut numbers_kept = 0;
        for index in 0..values.len() {
            let value = values[index];
            let stays = offset_hash(values[index].offset()) < cutoff;
            values[kept] = value;
            kept += usize::from(stays);
            if value.is_number() {
                numbers[numbers_kept] = numbers[numbers_seen];
                numbers_seen += 1;
                numbers_kept += usize::from(stays);
            }
        }
        self.values.truncate(kept);
        self.numbers.truncate(numbers_kept);
    }

    pub(super) fn merge(&mut self, mut later: Self) {
        self.lower_cutoff(later.cutoff);
        later.lower_cutoff(self.cutoff);
        // Doubling would leave thousands of paths with twice the memory that their budget allows.
        self.values.reserve_exact(later.values.len());
        self.numbers.reserve_exact(later.numbers.len());
        self.values.append(&mut later.values);
        self.numbers.append(&mut later.numbers);
    }
}

//! A repeatable sample: the values whose offsets have the smallest hashes.

use super::Source;

/// No text is copied. The few values that get shown are read again from their offsets.
#[derive(Clone, Copy)]
pub(crate) struct Sampled {
    pub(crate) offset: u64,
    pub(crate) hash: u64,
    /// NaN for a string.
    pub(crate) number: f64,
}

pub(crate) struct Sample {
    /// In the order of the text.
    values: Vec<Sampled>,
    /// A value whose ticket is not below this is out.
    cutoff: u64,
}

impl Default for Sample {
    fn default() -> Self {
        Self { values: Vec::new(), cutoff: u64::MAX }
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
        Self { values: Vec::new(), cutoff: self.cutoff }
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

    pub(super) fn expect(&mut self, offers: usize, size: usize) {
        if self.is_complete() {
            self.values.reserve(offers.min(size.saturating_mul(2)));
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, hashes: &[u64], offsets: impl Iterator<Item = u64>, number: f64) {
        let (from, cutoff) = (self.values.len(), self.cutoff);
        let offered = offsets.zip(hashes).map(|(offset, &hash)| Sampled { offset, hash, number });
        if cutoff < u64::MAX / 16 {
            return self.values.extend(offered.filter(|value| ticket(value.offset) < cutoff));
        }
        self.values.extend(offered);
        if !self.is_complete() {
            self.drop_losers(from);
        }
    }

    /// Converts the numbers that this window has just added.
    pub(super) fn read_numbers(&mut self, source: Source<'_>) {
        for value in
            self.values.iter_mut().rev().take_while(|value| value.offset >= source.base && !value.number.is_nan())
        {
            let spelling = &source.text.as_bytes()[(value.offset - source.base) as usize..];
            value.number = fast_float2::parse_partial(spelling).map_or(0.0, |(number, _)| number);
        }
    }

    /// Keeps `size` values, of more than that.
    pub(super) fn trim(&mut self, size: usize) {
        let mut tickets: Vec<u64> = self.values.iter().map(|value| ticket(value.offset)).collect();
        self.lower_cutoff(*tickets.select_nth_unstable(size).1);
        self.values.shrink_to(size * 9 / 4);
    }

    fn lower_cutoff(&mut self, cutoff: u64) {
        if cutoff < self.cutoff {
            self.cutoff = cutoff;
            self.drop_losers(0);
        }
    }

    /// Not `retain`: while many win, its branch on each ticket would be a coin toss.
    fn drop_losers(&mut self, from: usize) {
        let (values, cutoff, mut kept) = (&mut self.values[..], self.cutoff, from);
        for index in from..values.len() {
            let value = values[index];
            values[kept] = value;
            kept += usize::from(ticket(value.offset) < cutoff);
        }
        self.values.truncate(kept);
    }

    pub(super) fn merge(&mut self, mut later: Self) {
        self.lower_cutoff(later.cutoff);
        later.lower_cutoff(self.cutoff);
        self.values.append(&mut later.values);
    }
}

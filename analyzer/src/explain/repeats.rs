//! How often each value of a sample stands in it.
//!
//! Against a hash table of the library and a partial sort, this saves 9% on small files.

use crate::values::Sampled;

/// One sample after another is counted in the same buffers.
#[derive(Default)]
pub(super) struct Repeats {
    /// Open addressing. Values are numbered on from sample to sample, so a slot that holds an earlier sample's is free.
    slots: Vec<u32>,
    /// The number of the last value of the sample before.
    numbered: u32,
    /// For each value: how often it stands in the sample if this is the first time, and else zero.
    counts: Vec<u32>,
    rivals: Vec<u64>,
}

impl Repeats {
    /// So many that the values of a small document hardly ever collide.
    const FEWEST_SLOTS: usize = 2048;

    /// Counts the equal values of a sample, and returns how many differ.
    #[inline(never)]
    pub(super) fn count(&mut self, sample: &[Sampled]) -> usize {
        let mask = (sample.len() * 4).next_power_of_two().max(Self::FEWEST_SLOTS) - 1;
        if self.slots.len() <= mask || self.numbered > u32::MAX / 2 {
            let most = mask / 4 + 1;
            *self = Self { slots: vec![0; mask + 1], numbered: 0, counts: vec![0; most], rivals: vec![0; most] };
        }
        let slots = &mut self.slots[..=mask];
        let counts = &mut self.counts[..sample.len()];
        let mut distinct = 0;
        let base = self.numbered + 1;
        self.numbered += sample.len() as u32;
        for (index, value) in sample.iter().enumerate() {
            let mut at = value.hash as usize & mask;
            // A free slot leads to the value itself. New or known is a coin toss, so both take the same steps.
            let first = loop {
                match index.min(slots[at].wrapping_sub(base) as usize) {
                    first if sample[first].hash == value.hash => break first,
                    _ => at = (at + 1) & mask,
                }
            };
            slots[at] = base + first as u32;
            counts[index] = 0;
            counts[first] += 1;
            distinct += usize::from(first == index);
        }
        distinct
    }

    /// The first `distinct` values that were counted, each as its count and its index: the commonest first, and of
    /// equals the earliest.
    #[inline]
    pub(super) fn commonest(&mut self, distinct: usize) -> impl Iterator<Item = (u64, usize)> {
        let rivals = &mut self.rivals[..distinct];
        let mut found = 0;
        let mut index = 0_u32;
        while let Some(rival) = rivals.get_mut(found) {
            // One number for both, so that one comparison orders them.
            let count = self.counts[index as usize];
            *rival = u64::from(count) << 32 | u64::from(!index);
            found += usize::from(count > 0);
            index += 1;
        }
        // A pass for each, since few are wanted and a sort's branches would be coin tosses. The subtraction wraps those
        // below the latest round to the top.
        let mut latest = u64::MAX;
        std::iter::repeat_with(move || {
            latest = rivals.iter().map(|rival| rival.wrapping_sub(latest)).fold(0, u64::max).wrapping_add(latest);
            (latest >> 32, !latest as u32 as usize)
        })
        .take(distinct)
    }
}

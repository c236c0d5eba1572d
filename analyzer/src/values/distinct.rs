//! Distinct values: a set of hashes while they are few, then HyperLogLog.

use crate::Distinct;

/// Up to this many values are counted exactly.
const MOST_FEW: usize = 256;
/// Half of them may be filled.
const MOST_SLOTS: usize = 2 * MOST_FEW;
/// A wide table has thousands of paths, most with few values, so a set starts small and then grows at once to the most.
const FEWEST_SLOTS: usize = 32;
const GROWTH: usize = MOST_SLOTS / FEWEST_SLOTS;
const INDEX_BITS: u32 = 11;
/// 2 KB a path, for a standard error of 1.04 / √2048, or 2.3%.
const REGISTERS: usize = 1 << INDEX_BITS;

pub(super) enum DistinctSketch {
    /// Open addressing, with zero for a free slot.
    Few {
        slots: Vec<u32>,
        len: usize,
    },
    Many(Box<[u8; REGISTERS]>),
}

impl Default for DistinctSketch {
    fn default() -> Self {
        Self::Few { slots: Vec::new(), len: 0 }
    }
}

impl DistinctSketch {
    fn many() -> Self {
        Self::Many(Box::new([0; REGISTERS]))
    }

    /// Values that are counted twice count once, so registers may start from what is known.
    pub(super) fn fork(&self) -> Self {
        match self {
            Self::Few { slots, .. } => Self::Few { slots: vec![0; slots.len()], len: 0 },
            Self::Many(registers) => Self::Many(registers.clone()),
        }
    }

    /// Bits of which a hash that can still change the sketch has none.
    pub(super) fn skip_bits(&self) -> u64 {
        let Self::Many(registers) = self else { return 0 };
        let lowest = registers.iter().fold(u8::MAX, |lowest, &rank| lowest.min(rank));
        ((1 << lowest.min(20)) - 1) << INDEX_BITS
    }

    #[inline(never)]
    pub(super) fn add_all(&mut self, hashes: &[u64]) {
        if matches!(self, Self::Few { slots, .. } if slots.is_empty())
            && let Some(registers) = registers_if_surely_many(hashes)
        {
            return *self = Self::Many(registers);
        }
        let mut rest = hashes;
        while let Self::Few { slots, .. } = self {
            // Nearly always every value is known already.
            let Some(new) = rest.iter().position(|&hash| !is_in_first_slot(slots, narrow(hash))) else { return };
            self.add_to_few(narrow(rest[new]));
            rest = &rest[new + 1..];
        }
        if let Self::Many(registers) = self {
            rest.iter().for_each(|&hash| raise(registers, narrow(hash)));
        }
    }

    fn add(&mut self, hash: u64) {
        match self {
            Self::Many(registers) => raise(registers, narrow(hash)),
            Self::Few { .. } => self.add_to_few(narrow(hash)),
        }
    }

    fn add_to_few(&mut self, hash: u32) {
        let Self::Few { slots, len } = self else { return };
        let mask = slots.len().wrapping_sub(1);
        let mut at = hash as usize;
        while slots.get(at & mask).is_some_and(|&held| held != 0 && held != hash) {
            at += 1;
        }
        // A known value outside its first slot costs a mispredicted branch each time that it comes: make it space.
        // That saves 2% on records of short strings, and is one of the small savings that `docs/speed.md` adds up.
        let is_known = slots.get(at & mask) == Some(&hash);
        let is_crowded =
            if is_known { at != hash as usize && slots.len() < MOST_SLOTS } else { *len * 2 >= slots.len() };
        if is_crowded {
            let capacity = if slots.is_empty() { FEWEST_SLOTS } else { slots.len() * GROWTH };
            let larger =
                if capacity > MOST_SLOTS { Self::many() } else { Self::Few { slots: vec![0; capacity], len: 0 } };
            let crowded = std::mem::replace(self, larger);
            self.merge(crowded);
            self.add(hash.into());
        } else if !is_known {
            slots[at & mask] = hash;
            *len += 1;
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Many(registers), Self::Few { slots, .. }) => slots.iter().for_each(|&hash| raise(registers, hash)),
            (_, Self::Few { slots, .. }) => {
                slots.iter().filter(|&&hash| hash != 0).for_each(|&hash| self.add(hash.into()))
            }
            (Self::Many(ours), Self::Many(theirs)) => ours.iter_mut().zip(*theirs).for_each(|(a, b)| *a = b.max(*a)),
            (Self::Few { .. }, many) => {
                let few = std::mem::replace(self, many);
                self.merge(few);
            }
        }
    }

    pub(super) fn count(&self) -> Distinct {
        match self {
            Self::Few { len, .. } => Distinct { count: *len as u64, exact: true },
            Self::Many(registers) => Distinct { count: estimate(registers).round() as u64, exact: false },
        }
    }
}

/// Filled registers show that there are too many values for slots, at a fraction of what filling the slots costs.
///
/// It saves under 1% on small files, and is one of the small savings that `docs/speed.md` adds up.
fn registers_if_surely_many(hashes: &[u64]) -> Option<Box<[u8; REGISTERS]>> {
    let mut registers = (hashes.len() > MOST_FEW).then(|| Box::new([0; REGISTERS]))?;
    hashes.iter().for_each(|&hash| raise(&mut registers, narrow(hash)));
    (REGISTERS - bytecount::count(&*registers, 0) > MOST_FEW).then_some(registers)
}

/// The top bit is spent on telling a hash from a free slot.
#[inline(always)]
fn narrow(hash: u64) -> u32 {
    hash as u32 | 1 << 31
}

#[inline(always)]
fn is_in_first_slot(slots: &[u32], hash: u32) -> bool {
    slots.get(hash as usize & slots.len().wrapping_sub(1)) == Some(&hash)
}

/// A free slot's zero changes nothing.
#[inline(always)]
fn raise(registers: &mut [u8; REGISTERS], hash: u32) {
    let register = &mut registers[hash as usize % REGISTERS];
    *register = (*register).max(((hash >> INDEX_BITS << 1).trailing_zeros() % 32) as u8);
}

/// Flajolet's estimate, with linear counting where many registers are still empty.
fn estimate(registers: &[u8; REGISTERS]) -> f64 {
    let m = REGISTERS as f64;
    let harmonic: f64 = registers.iter().map(|&rank| 1.0 / f64::from(1_u32 << rank)).sum();
    let raw = 0.7213 / (1.0 + 1.079 / m) * m * m / harmonic;
    match bytecount::count(registers, 0) {
        empty if empty > 0 && raw <= 2.5 * m => m * (m / empty as f64).ln(),
        _ => raw,
    }
}

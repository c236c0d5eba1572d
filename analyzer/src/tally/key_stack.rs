//! Repeats among keys that have no node of their own: those of maps, and those past a limit.

use hashbrown::{HashTable, hash_table::Entry};

use crate::values::Seen;

/// The most keys remembered of one object, which take 16 MB.
const MOST: usize = 1_000_000;
/// So many keys leave most of 256 bits clear.
const FEW: usize = 32;

/// The hash and offset of each such key in the open objects, the innermost last.
#[derive(Default)]
pub(super) struct KeyStack {
    keys: Vec<(u64, u64)>,
    pub(super) overflowed: bool,
}

impl KeyStack {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    /// `from` is the stack's length when the object opened.
    #[inline]
    pub(super) fn push(&mut self, from: usize, hash: u64, offset: u64) {
        if self.keys.len() - from < MOST {
            self.keys.push((hash, offset));
        } else {
            self.overflowed = true;
        }
    }

    pub(super) fn append(&mut self, from: usize, later: Self) {
        self.overflowed |= later.overflowed;
        later.keys.into_iter().for_each(|(hash, offset)| self.push(from, hash, offset));
    }

    /// Forgets the keys of the object that closes, and returns the repeats among them.
    pub(super) fn close(&mut self, from: usize) -> Seen {
        let keys = &self.keys[from..];
        let mut repeats = Seen::default();
        if keys.len() <= FEW {
            // A bit for each hash spares most keys the search. Against a table, it saves 18% on records with small maps.
            let mut maybe_seen = [0u64; 4];
            for (index, &(hash, offset)) in keys.iter().enumerate() {
                let word = &mut maybe_seen[(hash >> 62) as usize];
                let bit = 1 << (hash % 64);
                if *word & bit != 0 && keys[..index].iter().any(|earlier| earlier.0 == hash) {
                    repeats.add(offset);
                }
                *word |= bit;
            }
        } else {
            let mut seen = HashTable::<u32>::with_capacity(keys.len());
            for (index, &(hash, offset)) in keys.iter().enumerate() {
                match seen.entry(hash, |&other| keys[other as usize].0 == hash, |&other| keys[other as usize].0) {
                    Entry::Occupied(_) => repeats.add(offset),
                    Entry::Vacant(free) => drop(free.insert(index as u32)),
                }
            }
        }
        self.keys.truncate(from);
        repeats
    }
}

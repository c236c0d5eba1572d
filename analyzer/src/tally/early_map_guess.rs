//! A document's first map may be guessed from its first keys: a node for each key would cost ten times its scanning.
//!
//! The guess stands only if all the map's keys in the first lead-in are data, and no map is found round it.
//! Otherwise the count starts over without one. It saves 79% on 60 kB files with ids as keys, and 29% on 4 MB.

use super::key_class::KeyClass;
use crate::simd::Padded;

/// An object that starts with so many ids or codes is worth a guess.
pub(super) const KEYS_FOR_A_GUESS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum EarlyMapGuess {
    Off,
    /// So many [`data_keys`](super::Tree::data_keys).
    Awaits(usize),
    /// The hash of the guessed map's path.
    Guessed(u64),
    Refuted,
}

impl EarlyMapGuess {
    /// Takes a key of a map.
    #[inline(never)]
    pub(super) fn check(&mut self, map_hash: u64, key: Padded<'_>) {
        if *self == Self::Guessed(map_hash) && !KeyClass::of(key.as_str()).is_data() {
            *self = Self::Refuted;
        }
    }

    #[inline(never)]
    pub(super) fn wants_pause(self, data_keys: usize) -> bool {
        match self {
            Self::Off | Self::Guessed(_) => false,
            Self::Awaits(enough) => data_keys >= enough,
            Self::Refuted => true,
        }
    }
}

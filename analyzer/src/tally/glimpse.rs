//! Maps that are guessed from their first keys, since a node for each key would cost ten times what scanning it does.
//!
//! The guess holds only if every further key of the first stretch is data too.

use super::{
    key_shape::KeyShape,
    maps::{self, GLIMPSED_KEYS, Sight},
    pass::{Flow, PATHS_WORTH_A_LOOK, Pass, Result},
};
use crate::{lanes::Padded, scan::Stop};

/// What a walker watches for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Glimpse {
    Off,
    /// So many [`data_keys`](super::Tree::data_keys).
    Awaits(usize),
    /// A map has had a key that is no data.
    Refuted,
}

impl Glimpse {
    /// Takes a key of a map.
    #[inline(always)]
    pub(super) fn check(&mut self, key: Padded<'_>) {
        if *self != Self::Off && !KeyShape::of(key.as_str()).is_data() {
            *self = Self::Refuted;
        }
    }

    #[inline(always)]
    pub(super) fn wants_pause(self, data_keys: usize) -> bool {
        match self {
            Self::Off => false,
            Self::Awaits(enough) => data_keys >= enough,
            Self::Refuted => true,
        }
    }
}

impl Pass<'_> {
    /// Scans the first stretch, unless a guess is made or refuted on the way.
    pub(super) fn take_opening(&mut self, stop: Stop) -> Result<Flow> {
        loop {
            let enough = if self.may_start_again { self.walker.tree.data_keys * 2 } else { usize::MAX };
            self.walker.glimpse = Glimpse::Awaits(enough.max(GLIMPSED_KEYS));
            let pause = self.scanner.run(stop, &mut self.walker)?;
            let walker = &mut self.walker;
            let glimpse = std::mem::replace(&mut walker.glimpse, Glimpse::Off);
            if glimpse == Glimpse::Refuted {
                (walker.plan.maps, walker.plan.guesses_maps) = (Default::default(), false);
                return Ok(Flow::Again);
            } else if !glimpse.wants_pause(walker.tree.data_keys) {
                walker.plan.guesses_maps = false;
                // A map hides how many paths there would have been, and maps inside it should not wait for the end.
                let fewest = if walker.plan.maps.is_empty() { PATHS_WORTH_A_LOOK } else { 0 };
                return Ok(self.after(pause, fewest));
            } else if maps::find(&walker.tree, &mut walker.plan, Sight::Glimpse) {
                return Ok(Flow::Again);
            }
        }
    }
}

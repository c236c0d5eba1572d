//! A quick guess at a key that comes out of its turn. It saves 14% on records whose keys are shuffled.

use super::NodeId;
use crate::simd::{Padded, string_stops, vector, words};

/// Nodes by a hash of their parent and the first sixteen bytes of their key. A later one pushes out an earlier.
pub(super) struct RecentKeys(Box<[NodeId; 512]>);

impl Default for RecentKeys {
    fn default() -> Self {
        Self(Box::new([NodeId::NONE; _]))
    }
}

impl RecentKeys {
    pub(super) fn remember(&mut self, object: NodeId, key: Padded<'_>, id: NodeId) {
        self.0[slot(object, key.words())] = id;
    }

    /// `ahead` starts with the key's opening quote.
    #[inline(always)]
    pub(super) fn guess(&self, object: NodeId, ahead: &[u8; 32]) -> NodeId {
        let len = (string_stops(vector(ahead, 1)) | 1 << 16).trailing_zeros();
        self.0[slot(object, words(&ahead[1..], len as usize))]
    }
}

#[inline(always)]
fn slot(object: NodeId, [low, high]: [u64; 2]) -> usize {
    ((low ^ high.rotate_left(29)).wrapping_add(object.0.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize
}

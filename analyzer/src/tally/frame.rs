//! The containers that are open.

use super::{Member, NodeId, geo::GeoFrame};

/// An open container, or the records.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// `NONE` for the records.
    pub(super) node: NodeId,
    /// The node of the next value; `NONE` where it must be worked out.
    pub(super) child: NodeId,
    /// The key that is likely to come next.
    pub(super) expected: NodeId,
    /// How many keys were on the key stack when it opened.
    pub(super) keys_from: u32,
    /// Values so far.
    pub(super) len: u64,
    pub(super) start: u64,
    pub(super) geo: GeoFrame,
    /// What the latest key means to GeoJSON.
    pub(super) member: Member,
    pub(super) is_object: bool,
}

impl Frame {
    #[inline(always)]
    pub(super) fn new(node: NodeId, start: u64) -> Self {
        let child = NodeId::NONE;
        let expected = NodeId::NONE;
        let member = Member::NONE;
        Self { node, child, expected, keys_from: 0, len: 0, start, geo: GeoFrame::default(), member, is_object: false }
    }

    #[inline(always)]
    pub(super) fn note_member(&mut self, member: Member) {
        self.member = member;
        if member != Member::NONE {
            self.geo.add_member(member);
        }
    }
}

/// Frames are written where they stay. Copying one that has just been changed a field at a time stalls the processor.
pub(super) struct Frames(Vec<Frame>);

impl Frames {
    pub(super) fn new(outermost: Frame) -> Self {
        let mut frames = Vec::with_capacity(8);
        frames.push(outermost);
        Self(frames)
    }

    /// The outermost first.
    pub(super) fn all(&self) -> &[Frame] {
        &self.0
    }

    pub(super) fn all_mut(&mut self) -> &mut [Frame] {
        &mut self.0
    }

    #[inline(always)]
    pub(super) fn top(&self) -> &Frame {
        self.0.last().expect("the outermost frame is never closed")
    }

    #[inline(always)]
    pub(super) fn top_mut(&mut self) -> &mut Frame {
        self.0.last_mut().expect("the outermost frame is never closed")
    }

    /// The frame round the innermost, and the innermost.
    #[inline(always)]
    pub(super) fn closing(&mut self) -> (&mut Frame, &Frame) {
        let [outer, inner] = self.0.last_chunk_mut().expect("the scanner closes only what is open");
        (outer, inner)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, frame: Frame) {
        self.0.push(frame);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.0.pop();
    }
}

//! The visitor that counts: it follows the tokens through the tree of paths.

use super::{Member, Node, NodeId, Plan, Tree, geo::GeoFrame, keys::KeyStack, stretches::Stretches, tree::Way};
use crate::{
    Error, Type,
    lanes::Padded,
    scan::{BadLine, BadLines, Number, Text, Visitor, unescape},
    values::{LongString, NumberSpan, Seen, Source, StringSpan},
};

/// An open container, or the records.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// `NONE` for the records.
    pub(super) node: NodeId,
    /// The node of the next value; `NONE` where it must be worked out.
    pub(super) child: NodeId,
    /// The key that is likely to come next.
    expected: NodeId,
    keys_from: u32,
    /// Values so far.
    pub(super) len: u64,
    pub(super) start: u64,
    pub(super) geo: GeoFrame,
    /// The next value is that of a key `type`.
    at_type: bool,
    pub(super) is_object: bool,
}

impl Frame {
    #[inline(always)]
    fn new(node: NodeId, start: u64) -> Self {
        let (child, expected) = (NodeId::NONE, NodeId::NONE);
        Self {
            node,
            child,
            expected,
            keys_from: 0,
            len: 0,
            start,
            geo: GeoFrame::default(),
            at_type: false,
            is_object: false,
        }
    }
}

pub(crate) struct Walker {
    pub(crate) plan: Plan,
    pub(crate) tree: Tree,
    pub(super) top: Frame,
    pub(super) outer: Vec<Frame>,
    record_start: u64,
    row_start: u64,
    /// The next bracket is that of a top-level array, whose items are the records.
    unwraps: bool,
    /// The counts will be thrown away, so only the paths matter.
    pub(super) surveys: bool,
    /// The nodes with values to judge in this window.
    waiting: Vec<NodeId>,
    keys: KeyStack,
    pub(crate) stretches: Stretches,
    pub(crate) bad_lines: BadLines,
    pub(crate) keys_with_nul: Seen,
    pub(crate) keys_with_lone_surrogate: Seen,
    long_string: Option<LongString>,
    scratch: String,
}

impl Walker {
    pub(super) fn new(plan: Plan, tree: Tree, stretches: Stretches, unwraps: bool) -> Self {
        Self {
            plan,
            tree,
            top: Frame::new(NodeId::NONE, 0),
            outer: Vec::with_capacity(8),
            record_start: 0,
            row_start: 0,
            unwraps,
            surveys: false,
            waiting: Vec::with_capacity(32),
            keys: KeyStack::default(),
            stretches,
            bad_lines: BadLines::default(),
            keys_with_nul: Seen::default(),
            keys_with_lone_surrogate: Seen::default(),
            long_string: None,
            scratch: String::new(),
        }
    }

    /// A walker with nothing counted, for later items of the innermost open container.
    pub(super) fn successor(&self) -> Self {
        let walker = Self::new(self.plan.clone(), self.tree.successor(), self.stretches.successor(), false);
        Self { top: Frame::new(self.top.node, 0), surveys: self.surveys, ..walker }
    }

    /// Takes in a successor that started with `shared` nodes and went on exactly where this one stands.
    pub(super) fn absorb(&mut self, later: Self, shared: usize) {
        let ids = self.tree.counterparts(&self.plan, &later.tree, shared, false);
        self.stretches.append(later.stretches, &self.tree, &ids);
        let open = self.tree.nodes.get(self.top.node.index());
        let (in_record, in_row) = (open.is_some(), open.is_some_and(|node| node.place.in_row));
        for (&id, mut theirs) in ids.iter().zip(later.tree.nodes) {
            // A record or a row that spans the cut has been counted on both sides of it.
            let ours = &mut self.tree[id];
            theirs.counts.present -= theirs.counts.present.min((in_record && ours.last > self.record_start).into());
            theirs.counts.present_rows -= theirs.counts.present_rows.min((in_row && ours.last > self.row_start).into());
            ours.merge(theirs);
        }
        self.trim_samples();
        self.top.len += later.top.len;
        self.top.geo.merge(later.top.geo);
        self.keys.append(self.top.keys_from as usize, later.keys);
        self.bad_lines.merge(later.bad_lines);
        self.keys_with_nul += later.keys_with_nul;
        self.keys_with_lone_surrogate += later.keys_with_lone_surrogate;
    }

    /// Builds the tree again after the plan has changed. See [`Tree::counterparts`] for `unite`.
    pub(super) fn rebuild(&mut self, unite: bool) {
        let ids = self.tree.rebuild(&self.plan, unite);
        self.stretches.follow(&self.tree, &ids);
        for frame in self.outer.iter_mut().chain([&mut self.top]) {
            let follow = |id: NodeId| ids.get(id.index()).copied().unwrap_or(NodeId::NONE);
            (frame.node, frame.child, frame.expected) = (follow(frame.node), follow(frame.child), NodeId::NONE);
        }
    }

    /// Frees what paths hold beyond their share, which has fallen since they last had a value.
    pub(super) fn trim_samples(&mut self) {
        let size = self.plan.sample_size(self.tree.listed());
        self.tree.nodes.iter_mut().flat_map(|node| &mut node.values).for_each(|values| values.identities.trim(size, 2));
    }

    /// Makes the tree one node to a path, and each sample its final size.
    pub(crate) fn finish(&mut self) {
        let size = self.plan.sample_size(self.tree.listed());
        let is_key_value = |id: NodeId| {
            let node = &self.tree[id];
            node.place.parent == NodeId::ROOT && node.key() == Some("value") && self.tree.bare_records != Some(id)
        };
        if self.tree.bare_records.is_some() && self.tree.ids().any(is_key_value) {
            self.rebuild(true);
        }
        self.tree.nodes.iter_mut().flat_map(|node| &mut node.values).for_each(|values| values.identities.trim(size, 1));
    }

    pub(crate) fn forgot_keys(&self) -> bool {
        self.keys.overflowed
    }

    /// The node of the value that starts here.
    #[inline(always)]
    fn enter(&mut self, kind: Type, offset: u64) -> (NodeId, &mut Node) {
        let mut id = self.top.child;
        if id.index() >= self.tree.nodes.len() {
            id = self.work_out_child(kind, offset);
        }
        self.top.len += 1;
        (id, &mut self.tree[id])
    }

    #[inline(never)]
    fn work_out_child(&mut self, kind: Type, offset: u64) -> NodeId {
        let parent = self.top.node;
        if parent == NodeId::NONE {
            self.record_start = offset;
            if kind == Type::Object {
                return NodeId::ROOT;
            }
            let id = self.tree.bare_record_node(&self.plan);
            self.tree[id].counts.present += 1;
            self.tree.bare_record_count += 1;
            id
        } else if self.plan.by_position && self.tree[parent].place.is_row {
            let id = self.tree.child(&self.plan, parent, Way::Index(self.top.len.min(u32::MAX.into()) as u32));
            self.tree[id].sight(offset, self.record_start, self.row_start);
            id
        } else {
            self.top.child = self.tree.child(&self.plan, parent, Way::Item);
            self.top.child
        }
    }

    #[inline(always)]
    fn open(&mut self, kind: Type, offset: u64) -> &Node {
        let (id, node) = self.enter(kind, offset);
        if node.place.is_row {
            self.row_start = offset;
            if offset >= self.stretches.next {
                self.stretches.mark(offset, &self.tree);
            }
        }
        self.outer.push(self.top);
        self.top = Frame::new(id, offset);
        let node = &mut self.tree[id];
        node.counts.types[kind as usize].add(offset);
        node
    }

    #[inline(always)]
    fn close(&mut self) -> Frame {
        let outer = self.outer.pop().unwrap_or(self.top);
        std::mem::replace(&mut self.top, outer)
    }

    #[inline(always)]
    fn note_key(&mut self, member: Member) {
        self.top.geo.add_member(member);
        self.top.at_type = member == Member::TYPE;
        if self.top.at_type {
            self.top.geo.kind = None;
        }
    }

    /// Takes a key that has a node of its own.
    #[inline(always)]
    fn take_key(&mut self, id: NodeId, offset: u64) {
        let node = &mut self.tree[id];
        if node.last > self.top.start {
            node.counts.repeats.add(offset);
        }
        node.sight(offset, self.record_start, self.row_start);
        (self.top.child, self.top.expected) = (id, node.guide.next_key);
        let member = node.place.member;
        self.note_key(member);
    }

    #[inline(never)]
    fn escaped_key(&mut self, key: Text<'_>) {
        let mut text = std::mem::take(&mut self.scratch);
        let hazards = unescape(key.raw(), &mut text);
        self.keys_with_nul += Seen::times(hazards.nul.into(), key.offset());
        self.keys_with_lone_surrogate += Seen::times(hazards.lone_surrogate.into(), key.offset());
        self.unexpected_key(Padded::in_place(&mut text), key.offset());
        self.scratch = text;
    }

    #[inline(never)]
    fn unexpected_key(&mut self, key: Padded<'_>, offset: u64) {
        let hash = key.digest().0;
        let id = self.tree.key_child(&self.plan, self.top.node, key, hash);
        let node = &mut self.tree[id];
        if node.guide.key_len == key.len {
            match self.tree.nodes.get_mut(self.top.child.index()) {
                Some(previous) if previous.guide.key_len != usize::MAX => previous.guide.next_key = id,
                Some(_) => {}
                None => self.tree[self.top.node].guide.first_key = id,
            }
            return self.take_key(id, offset);
        }
        if node.place.is_listed {
            node.sight(offset, self.record_start, self.row_start);
            node.add_example_key(key.text());
        }
        self.keys.push(self.top.keys_from as usize, hash, offset);
        self.top.child = id;
        self.note_key(Member::of(key.text()));
    }

    #[inline(never)]
    fn close_keys(&mut self, object: Frame) {
        let repeats = self.keys.close(object.keys_from as usize);
        if repeats.any() {
            let holder = self.tree.gatherer(&self.plan, object.node);
            self.tree[holder].counts.repeats += repeats;
        }
    }
}

impl Visitor for Walker {
    type Error = Error;
    const TAKES_PARTS: bool = true;

    #[inline(always)]
    fn begin_object(&mut self, offset: u64) -> Result<(), Error> {
        self.top.geo.nesting.add_stranger();
        self.top.expected = self.open(Type::Object, offset).guide.first_key;
        (self.top.is_object, self.top.keys_from) = (true, self.keys.len() as u32);
        Ok(())
    }

    #[inline(always)]
    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        let object = self.close();
        if self.keys.len() > object.keys_from as usize {
            self.close_keys(object);
        }
        let node = &mut self.tree[object.node];
        if object.geo.kind.is_some() | node.place.may_be_geojson {
            node.geo.get_or_insert_default().add(object.geo, object.start);
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_array(&mut self, offset: u64) -> Result<(), Error> {
        if self.unwraps {
            self.unwraps = false;
            self.outer.push(self.top);
        } else {
            self.top.child = self.open(Type::Array, offset).guide.item;
        }
        Ok(())
    }

    #[inline(always)]
    fn end_array(&mut self, end: u64) -> Result<(), Error> {
        let array = self.close();
        let Some(node) = self.tree.nodes.get_mut(array.node.index()) else { return Ok(()) };
        node.counts.array_lengths.add(array.len);
        if node.place.in_coordinates {
            let nesting = array.geo.nesting.closed(array.len);
            if node.place.member == Member::COORDINATES {
                self.top.geo.coordinates = nesting;
            } else {
                self.top.geo.nesting.add_array(nesting);
            }
        }
        // Once for the array, and not for each item.
        let item = node.guide.item;
        if let (1.., Some(item)) = (array.len, self.tree.nodes.get_mut(item.index())) {
            item.sight(end - 1, self.record_start, self.row_start);
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        let expected = self.top.expected;
        if key.is_escaped() {
            self.escaped_key(key);
        } else if self.tree.nodes.get(expected.index()).is_some_and(|node| node.has_key(key.padded())) {
            self.take_key(expected, key.offset());
        } else {
            self.unexpected_key(key.padded(), key.offset());
        }
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        if self.top.at_type {
            self.top.geo.kind = text.decode(&mut self.scratch).parse().ok();
        }
        self.top.geo.nesting.add_stranger();
        let (id, node) = self.enter(Type::String, text.offset());
        node.strings.push(StringSpan::new(text));
        if node.strings.len() == 1 {
            self.waiting.push(id);
        }
        Ok(())
    }

    fn string_part(&mut self, offset: u64, part: Text<'_>, is_last: bool) -> Result<(), Error> {
        self.long_string.get_or_insert_with(|| LongString::new(offset)).push(part.raw(), &mut self.scratch);
        if let Some(string) = self.long_string.take_if(|_| is_last) {
            self.top.geo.nesting.add_stranger();
            let (_, node) = self.enter(Type::String, offset);
            node.counts.types[Type::String as usize].add(offset);
            node.values.get_or_insert_default().add_long_string(string);
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        let span = NumberSpan::new(number, self.top.len);
        self.top.geo.nesting.add_number();
        let (id, node) = self.enter(Type::Number, number.offset());
        node.numbers.push(span);
        if node.numbers.len() == 1 {
            self.waiting.push(id);
        }
        Ok(())
    }

    #[inline(always)]
    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), Error> {
        self.top.geo.nesting.add_stranger();
        let (_, node) = self.enter(Type::Boolean, offset);
        node.counts.types[Type::Boolean as usize].add(offset);
        node.counts.trues += u64::from(value);
        Ok(())
    }

    #[inline(always)]
    fn null(&mut self, offset: u64) -> Result<(), Error> {
        self.top.geo.nesting.add_stranger();
        self.enter(Type::Null, offset).1.counts.types[Type::Null as usize].add(offset);
        Ok(())
    }

    fn malformed_line(&mut self, line: BadLine) -> Result<(), Error> {
        self.bad_lines.add(line);
        Ok(())
    }

    fn window_ends(&mut self, text: &str, base: u64) {
        let sample_size = self.plan.sample_size(self.tree.listed());
        for id in self.waiting.drain(..) {
            self.tree[id].judge(Source { text, base }, (!self.surveys).then_some(sample_size), &mut self.scratch);
        }
    }
}

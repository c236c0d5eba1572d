//! What the walker does for each token. All of it inlines into the scanner's loop, but for what is marked not to.

use super::{
    ArrayRows, Member, Node, NodeId,
    early_map_guess::EarlyMapGuess,
    frame::Frame,
    node::Shortcuts,
    tree::{MANY_PATHS, StepRef},
    walker::Walker,
};
use crate::{
    Error, Lengths, Type,
    scan::{BadLine, Members, Number, Scalar, Text, Tuples, Visitor, unescape},
    simd::Padded,
    values::{LengthRange, LongString, Seen, WindowText},
};

/// A tree of under so many paths can afford batches that start with space for so many values.
const FEW_PATHS: usize = 256;
const FIRST_BATCH: usize = 128;
/// The most times the usual size that a window may be, so that it stays in the cache.
const LARGEST_WINDOW: usize = 8;

impl Walker {
    /// The node of the value that starts here.
    #[inline(always)]
    fn enter(&mut self, kind: Type, offset: u64) -> (NodeId, &mut Node) {
        let top = self.frames.top_mut();
        top.len += 1;
        let mut id = top.child;
        if id.index() >= self.tree.nodes.len() {
            if kind == Type::Object && top.node == NodeId::NONE {
                self.record_start = offset;
                id = NodeId::ROOT;
            } else {
                id = self.work_out_child(offset);
            }
        }
        (id, &mut self.tree[id])
    }

    #[inline(never)]
    fn work_out_child(&mut self, offset: u64) -> NodeId {
        let top = self.frames.top_mut();
        if top.node == NodeId::NONE {
            self.record_start = offset;
            let id = self.tree.bare_record_node(&self.plan);
            self.tree[id].counts.present += 1;
            self.tree.bare_record_count += 1;
            id
        } else if self.plan.array_rows == ArrayRows::ByPosition && self.tree[top.node].info.is_row {
            let id = self.tree.child(&self.plan, top.node, StepRef::Index((top.len - 1).min(u32::MAX.into()) as u32));
            self.tree[id].note_presence(offset, self.record_start, self.row_start);
            id
        } else {
            top.child = self.tree.child(&self.plan, top.node, StepRef::Item);
            top.child
        }
    }

    #[inline(always)]
    fn open(&mut self, kind: Type, offset: u64) -> (NodeId, &Shortcuts) {
        let (id, node) = self.enter(kind, offset);
        if node.info.is_row {
            self.row_start = offset;
            if offset >= self.stretches.next {
                self.stretches.mark(offset, &self.tree);
            }
        }
        let node = &mut self.tree[id];
        node.counts.types[kind as usize].add(offset);
        (id, &node.shortcuts)
    }

    /// Takes a key that has a node of its own.
    #[inline(always)]
    fn take_key(&mut self, id: NodeId, offset: u64) {
        let node = &mut self.tree[id];
        let top = self.frames.top_mut();
        if node.last > top.start {
            std::hint::cold_path();
            node.counts.repeats.add(offset);
        }
        node.note_presence(offset, self.record_start, self.row_start);
        top.child = id;
        top.expected = node.shortcuts.next_key;
        top.note_member(node.info.member);
    }

    #[inline(never)]
    fn escaped_key(&mut self, key: Text<'_>) {
        let mut buffer = std::mem::take(&mut self.scratch);
        let (text, hazards) = unescape(key.padded(), &mut buffer);
        self.keys_with_nul += Seen::times(hazards.nul.into(), key.offset());
        self.keys_with_lone_surrogate += Seen::times(hazards.lone_surrogate.into(), key.offset());
        self.unexpected_key(text, key.offset());
        self.scratch = buffer;
    }

    #[inline(never)]
    fn unexpected_key(&mut self, key: Padded<'_>, offset: u64) {
        let object = self.frames.top().node;
        let hash = key.digest().0;
        let id = self.tree.key_child(&self.plan, object, key, hash);
        if self.tree[id].key().is_none() {
            return self.take_pathless_key(id, key, hash, offset);
        }
        self.recent_keys.remember(object, key, id);
        note_surprise(&mut self.tree.nodes, self.frames.top(), id);
        self.take_key(id, offset);
    }

    /// Takes a key of a map, or one past a limit.
    #[inline(always)]
    fn take_pathless_key(&mut self, id: NodeId, key: Padded<'_>, hash: u64, offset: u64) {
        let node = &mut self.tree[id];
        let top = self.frames.top_mut();
        if node.info.is_listed {
            node.note_presence(offset, self.record_start, self.row_start);
            node.add_example_key(key.text());
        }
        self.keys.push(top.keys_from as usize, hash, offset);
        top.child = id;
        top.note_member(Member::of(key.text()));
        if self.map_guess != EarlyMapGuess::Off {
            self.map_guess.check(self.tree[top.node].info.path_hash, key);
        }
    }

    #[inline(never)]
    fn close_keys(&mut self) {
        let object = self.frames.top();
        let repeats = self.keys.close(object.keys_from as usize);
        if repeats.any() {
            let holder = self.tree.catch_all(&self.plan, object.node);
            self.tree[holder].counts.repeats += repeats;
        }
    }

    /// Adds the first value of this window, or one for which there is no capacity.
    #[cold]
    fn start_batch<T>(&mut self, id: NodeId, batch: impl Fn(&mut Node) -> &mut Vec<T>, span: T) {
        // Not growing step by step saves 1% on small files, and is one of the small savings that `docs/speed.md` adds up.
        let capacity = if self.tree.nodes.len() < FEW_PATHS { FIRST_BATCH } else { 1 };
        let batch = batch(&mut self.tree[id]);
        if batch.is_empty() {
            self.waiting.push(id);
        }
        batch.reserve(capacity);
        batch.push(span);
    }

    #[inline(never)]
    fn note_geo_type(&mut self, text: Text<'_>) {
        self.frames.top_mut().geo.kind = text.decode(&mut String::new()).parse().ok();
    }
}

/// Notes that a key came where another was expected.
#[inline(always)]
fn note_surprise(nodes: &mut [Node], object: &Frame, key: NodeId) {
    match nodes.get_mut(object.child.index()) {
        Some(previous) => previous.shortcuts.next_key = key,
        None => nodes[object.node.index()].shortcuts.first_key = key,
    }
}

#[inline(always)]
fn is_open_batch<T>(batch: &Vec<T>) -> bool {
    !batch.is_empty() && batch.len() != batch.capacity()
}

impl Visitor for Walker {
    type Error = Error;
    const TAKES_PARTS: bool = true;

    #[inline(always)]
    fn begin_object(&mut self, offset: u64) -> Result<(), Error> {
        let keys_from = self.keys.len() as u32;
        let (id, &Shortcuts { first_key, .. }) = self.open(Type::Object, offset);
        self.frames.push(Frame { expected: first_key, keys_from, is_object: true, ..Frame::new(id, offset) });
        Ok(())
    }

    #[inline(always)]
    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        if self.keys.len() > self.frames.top().keys_from as usize {
            self.close_keys();
        }
        let object = self.frames.top();
        let node = &mut self.tree[object.node];
        if object.geo.kind.is_some() | node.info.may_be_geojson {
            node.geo.get_or_insert_default().add(&object.geo, object.start);
        }
        self.frames.pop();
        Ok(())
    }

    #[inline(always)]
    fn begin_array(&mut self, offset: u64) -> Result<(), Error> {
        if self.unwraps {
            self.unwraps = false;
            self.frames.push(Frame::new(NodeId::NONE, offset));
        } else {
            let (id, &Shortcuts { item, .. }) = self.open(Type::Array, offset);
            self.frames.push(Frame { child: item, ..Frame::new(id, offset) });
        }
        Ok(())
    }

    #[inline(always)]
    fn end_array(&mut self, end: u64) -> Result<(), Error> {
        let (outer, array) = self.frames.closing();
        if let Some(node) = self.tree.nodes.get_mut(array.node.index()) {
            node.counts.array_lengths.add(array.len);
            if node.info.member == Member::COORDINATES {
                outer.geo.coordinates = array.geo.nesting.closed(array.len);
            } else if node.info.in_coordinates {
                outer.geo.nesting.add_array(array.geo.nesting.closed(array.len));
            }
            // Once for the array, and not for each item.
            let item = node.shortcuts.item;
            if let (1.., Some(item)) = (array.len, self.tree.nodes.get_mut(item.index())) {
                item.note_presence(end - 1, self.record_start, self.row_start);
            }
        }
        self.frames.pop();
        Ok(())
    }

    #[inline(always)]
    fn takes_tuples(&self) -> bool {
        let tuple = self.tree.nodes.get(self.frames.top().child.index());
        tuple.is_some_and(|tuple| tuple.shortcuts.item != NodeId::NONE && !tuple.info.is_row)
    }

    /// What the brackets and numbers would have done one by one.
    fn tuples(&mut self, Tuples { first, last, count, width, numbers }: Tuples<'_>) {
        let count = count as u64;
        let width = width as u64;
        let top = self.frames.top_mut();
        let tuple = &mut self.tree[top.child];
        top.len += count;
        tuple.counts.types[Type::Array as usize] += Seen::times(count, first);
        tuple.counts.array_lengths.merge(LengthRange(Lengths { min: width, max: width, total: count * width }));
        if tuple.info.in_coordinates {
            top.geo.nesting.add_position(width);
        }
        let id = tuple.shortcuts.item;
        let item = &mut self.tree[id];
        item.note_presence(last, self.record_start, self.row_start);
        if item.numbers.is_empty() {
            self.waiting.push(id);
        }
        item.numbers.extend_from_slice(numbers);
    }

    /// What [`Self::key`] and the events for values would have done, while there is nothing to look up or allocate.
    #[inline(always)]
    fn members(&mut self, members: &mut Members<'_>) {
        let top = self.frames.top_mut();
        let nodes = &mut self.tree.nodes[..];
        let mut id = top.expected;
        top.member = Member::NONE;
        while let Some(mut node) = nodes.get_mut(id.index()) {
            if !node.shortcuts.spelling.starts(members.ahead()) {
                id = self.recent_keys.guess(top.node, members.ahead());
                if !nodes
                    .get(id.index())
                    .is_some_and(|node| node.info.parent == top.node && node.shortcuts.spelling.starts(members.ahead()))
                {
                    break;
                }
                note_surprise(nodes, top, id);
                node = &mut nodes[id.index()];
            }
            if node.last > top.start {
                break;
            }
            node.note_presence(members.offset(), self.record_start, self.row_start);
            members.take_key(node.shortcuts.spelling.len);
            top.child = id;
            id = node.shortcuts.next_key;
            top.expected = id;
            if node.info.member != Member::NONE {
                top.note_member(node.info.member);
                break;
            }
            let Some((value, end)) = members.value() else { break };
            match value {
                Scalar::String(span) if is_open_batch(&node.strings) => node.strings.push(span),
                Scalar::Number(span) if is_open_batch(&node.numbers) => node.numbers.push(span),
                Scalar::Boolean(value) => node.add_boolean(value, members.offset()),
                Scalar::Null => node.counts.types[Type::Null as usize].add(members.offset()),
                _ => break,
            }
            if !members.take_value(end) {
                break;
            }
        }
    }

    #[inline(always)]
    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        if key.is_escaped() {
            self.escaped_key(key);
        } else {
            self.unexpected_key(key.padded(), key.offset());
        }
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        if self.frames.top().member == Member::TYPE {
            self.note_geo_type(text);
        }
        let (id, node) = self.enter(Type::String, text.offset());
        if is_open_batch(&node.strings) {
            node.strings.push(text.span());
        } else {
            self.start_batch(id, |node| &mut node.strings, text.span());
        }
        Ok(())
    }

    fn string_part(&mut self, offset: u64, part: Text<'_>, is_last: bool) -> Result<(), Error> {
        self.long_string.get_or_insert_with(|| LongString::new(offset)).push(part.padded(), &mut self.scratch);
        if let Some(string) = self.long_string.take_if(|_| is_last) {
            let (_, node) = self.enter(Type::String, offset);
            node.counts.types[Type::String as usize].add(offset);
            node.values.get_or_insert_default().add_long_string(string);
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        let top = self.frames.top_mut();
        let span = number.span.at_index(top.len);
        top.geo.nesting.add_number();
        let (id, node) = self.enter(Type::Number, number.offset());
        if is_open_batch(&node.numbers) {
            node.numbers.push(span);
        } else {
            self.start_batch(id, |node| &mut node.numbers, span);
        }
        Ok(())
    }

    #[inline(always)]
    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), Error> {
        self.enter(Type::Boolean, offset).1.add_boolean(value, offset);
        Ok(())
    }

    #[inline(always)]
    fn null(&mut self, offset: u64) -> Result<(), Error> {
        self.enter(Type::Null, offset).1.counts.types[Type::Null as usize].add(offset);
        Ok(())
    }

    fn malformed_line(&mut self, line: BadLine) -> Result<(), Error> {
        self.bad_lines.add(line);
        Ok(())
    }

    #[inline(always)]
    fn wants_pause(&self) -> bool {
        self.map_guess != EarlyMapGuess::Off && self.map_guess.wants_pause(self.tree.data_keys)
    }

    /// Enough for each path to have several values to measure at once. It saves 14% on a table of 3,000 columns.
    fn windows_wanted(&self) -> usize {
        (self.tree.nodes.len() / MANY_PATHS).clamp(1, LARGEST_WINDOW)
    }

    fn window_ends(&mut self, text: &str, base: u64) {
        let sample_size = self.plan.sample_size(self.tree.listed());
        for id in self.waiting.drain(..) {
            self.tree[id].measure(
                &self.plan,
                WindowText { text, base },
                (!self.is_dry_run).then_some(sample_size),
                &mut self.scratch,
            );
        }
    }
}

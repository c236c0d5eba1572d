//! Objects and arrays, all in one vector.
//!
//! A container is a stretch of that vector, its extent. One that outgrows its extent moves to the end, and the old extent is left
//! behind until the whole tree is cleared. No container has two parents, so changing one changes one place.

use std::ops::Range;

use hashbrown::HashTable;

use super::{
    handle::{Entry, Node, Slot, Slots, Value},
    text::{Key, Texts},
};

/// Objects with more members than this get a hash table. Below it, comparing hashes one by one is faster.
const SCAN_LIMIT: usize = 32;
/// [`Slot::ROOT`] and [`Slot::NOWHERE`], which every tree has.
const FIXED_SLOTS: usize = 2;
/// Most containers are small, and each growth may move one.
const LEAST_CAPACITY: u32 = 4;

#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    len: u32,
    capacity: u32,
    /// Which of the tree's tables finds its keys, once it is past [`SCAN_LIMIT`].
    table: u32,
    /// A bit for each key's hash. Most searches are for a key that is new, and end here, which saves a shift 5%.
    key_bits: u64,
}

impl Extent {
    #[inline]
    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

pub struct Checkpoint {
    entries: usize,
    extents: usize,
    tables: usize,
}

pub struct Tree {
    entries: Vec<Entry>,
    extents: Vec<Extent>,
    /// Positions within an extent, by key.
    tables: Vec<HashTable<u32>>,
}

impl Default for Tree {
    fn default() -> Self {
        Self { entries: vec![Entry::default(); FIXED_SLOTS], extents: Vec::new(), tables: Vec::new() }
    }
}

impl Tree {
    /// Leaves a null root, and keeps the memory.
    pub fn clear(&mut self) {
        self.rewind(Checkpoint { entries: FIXED_SLOTS, extents: 0, tables: 0 });
        self.set(Slot::ROOT, Value::Null);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { entries: self.entries.len(), extents: self.extents.len(), tables: self.tables.len() }
    }

    /// Forgets the containers made since a checkpoint. No older one may have changed.
    pub fn rewind(&mut self, to: Checkpoint) {
        self.entries.truncate(to.entries);
        self.extents.truncate(to.extents);
        self.tables.truncate(to.tables);
    }

    /// One more than the highest [`Slot::index`].
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(self.entries.as_slice()) + size_of_val(self.extents.as_slice())
    }

    #[inline]
    pub fn entry(&self, slot: Slot) -> Entry {
        self.entries[slot.index()]
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Value {
        self.entries[slot.index()].value
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) {
        self.entries[slot.index()].value = value;
    }

    #[inline]
    fn extent(&self, node: Node) -> &Extent {
        &self.extents[node.0]
    }

    #[inline]
    pub fn entries(&self, node: Node) -> &[Entry] {
        &self.entries[self.extent(node).range()]
    }

    #[inline]
    pub fn slots(&self, node: Node) -> Slots {
        let extent = self.extent(node);
        Slots(extent.start..extent.start + extent.len)
    }

    #[inline]
    pub fn len(&self, node: Node) -> usize {
        self.extent(node).len as usize
    }

    #[inline]
    pub fn item(&self, array: Node, index: usize) -> Option<Slot> {
        self.slots(array).nth(index)
    }

    #[inline(always)]
    pub fn find(&self, object: Node, key: Key, texts: &Texts) -> Option<Slot> {
        let extent = self.extent(object);
        if extent.key_bits & key_bit(key) == 0 { None } else { self.search(extent, key, texts) }
    }

    fn search(&self, extent: &Extent, key: Key, texts: &Texts) -> Option<Slot> {
        let members = &self.entries[extent.range()];
        let position = if members.len() <= SCAN_LIMIT {
            members.iter().position(|member| texts.same(member.key, key))? as u32
        } else {
            *self.tables[extent.table as usize]
                .find(key.wide_hash(), |&at| texts.same(members[at as usize].key, key))?
        };
        Some(Slot(extent.start + position))
    }

    /// A new, empty container.
    #[inline]
    pub fn open(&mut self) -> Node {
        self.container_of(&[], 0)
    }

    #[inline]
    pub fn array_of(&mut self, items: &[Entry]) -> Node {
        self.container_of(items, 0)
    }

    /// `None` if two of the keys may be the same, or there are many: then each must be searched for and inserted.
    #[inline]
    pub fn object_of(&mut self, members: &[Entry]) -> Option<Node> {
        if members.len() > SCAN_LIMIT {
            return None;
        }
        let mut key_bits = 0;
        for (at, Entry { key, .. }) in members.iter().enumerate() {
            if key_bits & key_bit(*key) != 0 && members[..at].iter().any(|earlier| earlier.key.hash == key.hash) {
                return None;
            }
            key_bits |= key_bit(*key);
        }
        Some(self.container_of(members, key_bits))
    }

    #[inline]
    fn container_of(&mut self, entries: &[Entry], key_bits: u64) -> Node {
        let start = self.entries.len() as u32;
        let len = entries.len() as u32;
        self.entries.extend_from_slice(entries);
        self.extents.push(Extent { start, len, capacity: len, table: 0, key_bits });
        Node(self.extents.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, array: Node, value: Value) -> Slot {
        self.append(array, Key::default(), value)
    }

    /// Adds a key that the object does not have.
    #[inline(always)]
    pub fn insert(&mut self, object: Node, key: Key, value: Value) -> Slot {
        let slot = self.append(object, key, value);
        let extent = &mut self.extents[object.0];
        extent.key_bits |= key_bit(key);
        if extent.len as usize > SCAN_LIMIT {
            self.index_last(object);
        }
        slot
    }

    #[inline(always)]
    fn append(&mut self, node: Node, key: Key, value: Value) -> Slot {
        if self.extent(node).len == self.extent(node).capacity {
            self.grow(node);
        }
        let extent = &mut self.extents[node.0];
        let slot = Slot(extent.start + extent.len);
        extent.len += 1;
        self.entries[slot.index()] = Entry { key, value };
        slot
    }

    fn grow(&mut self, node: Node) {
        let extent = &mut self.extents[node.0];
        let end = self.entries.len();
        if extent.range().end != end {
            self.entries.extend_from_within(extent.range());
            extent.start = end as u32;
        }
        extent.capacity = (extent.len * 2).max(LEAST_CAPACITY);
        self.entries.resize((extent.start + extent.capacity) as usize, Entry::default());
    }

    fn index_last(&mut self, object: Node) {
        let extent = *self.extent(object);
        let members = &self.entries[extent.range()];
        if members.len() == SCAN_LIMIT + 1 {
            return self.reindex(object);
        }
        let hash = |&at: &u32| members[at as usize].key.wide_hash();
        self.tables[extent.table as usize].insert_unique(hash(&(extent.len - 1)), extent.len - 1, hash);
    }

    fn reindex(&mut self, object: Node) {
        let extent = &mut self.extents[object.0];
        let members = &self.entries[extent.range()];
        if members.len() > SCAN_LIMIT {
            let hash = |&at: &u32| members[at as usize].key.wide_hash();
            let mut table = HashTable::with_capacity(members.len());
            for at in 0..extent.len {
                table.insert_unique(hash(&at), at, hash);
            }
            extent.table = self.tables.len() as u32;
            self.tables.push(table);
        }
    }

    /// A new container with the entries of one in another tree, or with `None` in this one. Containers among
    /// those entries are still the originals, and the caller must replace them.
    pub fn duplicate(&mut self, from: Option<&Tree>, container: Value, node: Node) -> Node {
        let extent = *from.unwrap_or(self).extent(node);
        let start = self.entries.len() as u32;
        match from {
            Some(other) => self.entries.extend_from_slice(&other.entries[extent.range()]),
            None => self.entries.extend_from_within(extent.range()),
        }
        self.extents.push(Extent { start, capacity: extent.len, ..extent });
        let copy = Node(self.extents.len() - 1);
        if let Value::Object(_) = container {
            self.reindex(copy);
        }
        copy
    }

    /// Reorders a container's entries, and keeps as many from the front as `rearrange` returns.
    pub fn rearrange(&mut self, container: Value, rearrange: impl FnOnce(&mut [Entry]) -> usize) {
        let Some(node) = container.node() else { return };
        let extent = &mut self.extents[node.0];
        let indexed = matches!(container, Value::Object(_)) && extent.len as usize > SCAN_LIMIT;
        extent.len = rearrange(&mut self.entries[extent.range()]) as u32;
        if indexed {
            self.tables[extent.table as usize] = HashTable::new();
            self.reindex(node);
        }
    }

    /// Keeps the entries for which `keep`, given each with its position, holds.
    pub fn retain(&mut self, container: Value, mut keep: impl FnMut(usize, Entry) -> bool) {
        self.rearrange(container, |entries| {
            let mut kept = 0;
            for at in 0..entries.len() {
                if keep(at, entries[at]) {
                    entries[kept] = entries[at];
                    kept += 1;
                }
            }
            kept
        });
    }
}

#[inline]
fn key_bit(key: Key) -> u64 {
    1 << (key.hash % 64)
}

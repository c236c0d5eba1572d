//! `sort`: puts the keys of every object in order, those that start with `~` first.

use std::cmp::Ordering;

use crate::{
    error::ApplyError,
    limits::Depth,
    value::{Entry, Slot, Value, Workspace},
};

pub fn apply(work: &mut Workspace) -> Result<(), ApplyError> {
    sort(work.tree.get(Slot::ROOT), Depth::default(), work)
}

fn sort(value: Value, depth: Depth, work: &mut Workspace) -> Result<(), ApplyError> {
    let Some(node) = value.node() else { return Ok(()) };
    work.spend(1 + work.tree.len(node))?;
    if let Value::Object(_) = value {
        let key = |entry: &Entry| work.texts.get(entry.key.span);
        work.tree.rearrange(value, |members| {
            members.sort_unstable_by(|a, b| {
                key(b).starts_with('~').cmp(&key(a).starts_with('~')).then_with(|| compare_text(key(a), key(b)))
            });
            members.len()
        });
    }
    work.tree.slots(node).try_for_each(|child| sort(work.tree.get(child), depth.inside()?, work))
}

/// Java's order, which is by UTF-16 units.
pub fn compare_text(a: &str, b: &str) -> Ordering {
    // That is the order of the UTF-8 bytes, except that U+E000 to U+FFFF come after the characters beyond them.
    let rank = |byte: u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte };
    a.bytes().map(rank).cmp(b.bytes().map(rank))
}

//! Functions of lists and objects. None changes its argument.

use std::collections::HashSet;

use super::{Computed, math};
use crate::{
    error::ApplyError,
    limits::Depth,
    ops::sort::compare_text,
    value::{Number, Slots, Value, Workspace},
};

pub fn element(mut items: Slots, index: usize, work: &Workspace) -> Option<Value> {
    items.nth(index).map(|slot| work.tree.get(slot))
}

pub fn element_at(index: Value, items: Slots, work: &mut Workspace) -> Computed {
    Ok(math::whole(index, work)?.and_then(|index| element(items, index, work)))
}

fn list_of(values: Vec<Value>, work: &mut Workspace) -> Value {
    let list = work.tree.open();
    for value in values {
        work.tree.push(list, value);
    }
    Value::Array(list)
}

fn values(items: Slots, work: &mut Workspace) -> Result<Vec<Value>, ApplyError> {
    work.spend(items.len())?;
    Ok(items.map(|slot| work.tree.get(slot)).collect())
}

pub fn collect(items: Slots, work: &mut Workspace) -> Result<Value, ApplyError> {
    Ok(list_of(values(items, work)?, work))
}

pub fn wrap(value: Value, work: &mut Workspace) -> Computed {
    Ok(Some(Value::Array(work.list_of(value))))
}

pub fn size(value: Value, work: &mut Workspace) -> Computed {
    match value {
        Value::Array(node) | Value::Object(node) => math::count(work.tree.len(node), work),
        Value::String(span) => {
            work.budget.read(span.len())?;
            math::count(work.texts.get(span).chars().count(), work)
        }
        _ => Ok(None),
    }
}

/// Sorts strings, numbers or booleans, but no mix of them.
pub fn sort(items: Slots, work: &mut Workspace) -> Computed {
    let values = values(items, work)?;
    let bytes =
        values.iter().map(|value| if let Value::String(span) | Value::Number(span) = value { span.len() } else { 0 });
    work.budget.read(bytes.sum())?;
    let texts = &work.texts;
    let string = |value| if let Value::String(span) = value { Some(texts.get(span)) } else { None };
    let number = |value| if let Value::Number(span) = value { Number::parse(texts.get(span)) } else { None };
    let boolean = |value| matches!(value, Value::True | Value::False).then_some(matches!(value, Value::True));
    let sorted = sorted_by(&values, string, compare_text)
        .or_else(|| sorted_by(&values, number, Number::compare))
        .or_else(|| sorted_by(&values, boolean, |a, b| a.cmp(&b)))
        .or_else(|| (values.len() == 1).then_some(values));
    Ok(sorted.map(|sorted| list_of(sorted, work)))
}

fn sorted_by<K: Copy>(
    values: &[Value],
    key: impl Fn(Value) -> Option<K>,
    compare: impl Fn(K, K) -> std::cmp::Ordering,
) -> Option<Vec<Value>> {
    let mut keyed = values.iter().map(|&value| Some((key(value)?, value))).collect::<Option<Vec<_>>>()?;
    keyed.sort_by(|a, b| compare(a.0, b.0));
    Some(keyed.into_iter().map(|(_, value)| value).collect())
}

pub fn squash_nulls(value: Value, work: &mut Workspace) -> Computed {
    let copy = work.copy(None, value)?;
    work.tree.retain(copy, |_, entry| !entry.value.is_null());
    Ok(Some(copy))
}

pub fn squash_nulls_throughout(value: Value, work: &mut Workspace) -> Computed {
    let copy = work.copy(None, value)?;
    let mut pending = vec![copy];
    while let Some(value) = pending.pop() {
        work.tree.retain(value, |_, entry| {
            if entry.value.node().is_some() {
                pending.push(entry.value);
            }
            !entry.value.is_null()
        });
    }
    Ok(Some(copy))
}

pub fn squash_duplicates(value: Value, work: &mut Workspace) -> Computed {
    let Value::Array(list) = value else { return Ok(Some(value)) };
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    let mut max_bytes = work.budget.memory;
    for item in values(work.tree.slots(list), work)? {
        let mut identity = Identity { bytes: Vec::new(), max_bytes };
        identity.add(item, Depth::default(), work)?;
        let length = identity.bytes.len();
        if seen.insert(identity.bytes) {
            kept.push(item);
            max_bytes = max_bytes.saturating_sub(length);
        }
    }
    Ok(Some(list_of(kept, work)))
}

/// Bytes that are the same for two values just when the values are equal: whatever the order of their keys, and
/// with `1.0` equal to `1.00` but not to `1`.
struct Identity {
    bytes: Vec<u8>,
    max_bytes: usize,
}

impl Identity {
    fn add(&mut self, value: Value, depth: Depth, work: &mut Workspace) -> Result<(), ApplyError> {
        let tag = match value {
            Value::Null => b'0',
            Value::True | Value::False => b'?',
            Value::Number(_) => b'#',
            Value::String(_) => b'"',
            Value::Array(_) => b'[',
            Value::Object(_) => b'{',
        };
        self.bytes.push(tag);
        if let Some(node) = value.node() {
            let mut entries = work.tree.entries(node).to_vec();
            entries.sort_by_key(|entry| if tag == b'{' { work.texts.get(entry.key.span) } else { "" });
            for entry in entries {
                if tag == b'{' {
                    self.add(Value::String(entry.key.span), depth, work)?;
                }
                self.add(entry.value, depth.inside()?, work)?;
            }
        } else if let Some(text) = work.text_of(value)? {
            work.budget.read(text.len())?;
            self.bytes.extend(work.texts.bytes(text));
        }
        // No UTF-8 has this byte, so it can end anything.
        self.bytes.push(0xff);
        if self.bytes.len() > self.max_bytes { Err(ApplyError::ResultTooLarge) } else { work.spend(1) }
    }
}

//! Functions of text. They count characters, so none cuts one in half.

use super::{Computed, exactly, math::whole};
use crate::{
    error::ApplyError,
    limits::Depth,
    value::{Slots, Value, Workspace},
};

/// The widest that Java's JOLT pads to.
const MAX_WIDTH: usize = 500;

fn made_since(mark: usize, work: &Workspace) -> Computed {
    Ok(Some(Value::String(work.texts.since(mark)?)))
}

pub fn change_case(value: Value, change: fn(&str) -> String, work: &mut Workspace) -> Computed {
    let Value::String(span) = value else { return Ok(None) };
    let changed = change(work.texts.get(span));
    let mark = work.texts.mark();
    work.texts.push_str(&changed);
    made_since(mark, work)
}

pub fn trim(value: Value, work: &mut Workspace) -> Computed {
    let Value::String(span) = value else { return Ok(None) };
    work.budget.read(span.len())?;
    let is_space = |c| c <= ' ';
    let kept = work.texts.get(span).trim_end_matches(is_space);
    let start = kept.len() - kept.trim_start_matches(is_space).len();
    Ok(Some(Value::String(span.slice(start..kept.len()))))
}

pub fn concat(items: Slots, work: &mut Workspace) -> Computed {
    let mark = work.texts.mark();
    work.spend(items.len())?;
    for slot in items {
        match work.tree.get(slot) {
            Value::Null => {}
            value => print(value, Depth::default(), work)?,
        }
    }
    made_since(mark, work)
}

/// As in Java, nulls and empty strings are left out, but the separator before the last one is not.
pub fn join(separator: Value, mut items: Slots, work: &mut Workspace) -> Computed {
    let Value::String(separator) = separator else { return Ok(None) };
    let mark = work.texts.mark();
    work.spend(items.len())?;
    while let Some(slot) = items.next() {
        let value = work.tree.get(slot);
        let before = work.texts.mark();
        if !value.is_null() {
            print(value, Depth::default(), work)?;
        }
        if work.texts.mark() > before && items.len() > 0 {
            work.texts.push(separator);
        }
    }
    made_since(mark, work)
}

pub fn substring(arguments: Slots, work: &mut Workspace) -> Computed {
    let Some([Value::String(span), start, end]) = exactly(arguments, work) else { return Ok(None) };
    work.budget.read(span.len())?;
    let range = whole(start, work)?.zip(whole(end, work)?).and_then(|(start, end)| {
        let mut bounds = work.texts.get(span).char_indices().map(|(at, _)| at).chain([span.len()]);
        Some(bounds.nth(start)?..bounds.nth(end.checked_sub(start)?.checked_sub(1)?)?)
    });
    Ok(range.map(|range| Value::String(span.slice(range))))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

pub fn pad(value: Value, rest: Slots, side: Side, work: &mut Workspace) -> Computed {
    let Value::String(span) = value else { return Ok(None) };
    let Some([width, Value::String(filler)]) = exactly(rest, work) else { return Ok(None) };
    let Some(width @ 1..=MAX_WIDTH) = whole(width, work)? else { return Ok(None) };
    if work.texts.get(filler).parse::<char>().is_err() {
        return Ok(None);
    }
    let missing = width - work.texts.get(span).chars().take(width).count();
    let mark = work.texts.mark();
    if side == Side::Right {
        work.texts.push(span);
    }
    (0..missing).for_each(|_| work.texts.push(filler));
    if side == Side::Left {
        work.texts.push(span);
    }
    made_since(mark, work)
}

pub fn to_boolean(value: Value, work: &mut Workspace) -> Computed {
    let spells = |span, word: &str| work.texts.get(span).eq_ignore_ascii_case(word);
    Ok(match value {
        Value::True | Value::False => Some(value),
        Value::String(span) if spells(span, "true") => Some(Value::True),
        Value::String(span) if spells(span, "false") => Some(Value::False),
        _ => None,
    })
}

pub fn to_string(value: Value, work: &mut Workspace) -> Computed {
    if let Some(text) = work.text_of(value)? {
        return Ok(Some(Value::String(text)));
    }
    let mark = work.texts.mark();
    print(value, Depth::default(), work)?;
    made_since(mark, work)
}

/// Adds a value to the text being made, as Java prints it: `[1, a]`, `{key=value}`.
fn print(value: Value, depth: Depth, work: &mut Workspace) -> Result<(), ApplyError> {
    work.spend(1)?;
    let (node, brackets) = match value {
        Value::Array(node) => (node, ["[", "]"]),
        Value::Object(node) => (node, ["{", "}"]),
        scalar => {
            let mark = work.texts.mark();
            match work.text_of(scalar)? {
                None => work.texts.push_str("null"),
                Some(span) if work.texts.mark() == mark => work.texts.push(span),
                // It had to be spelt out, which has put it in place.
                Some(_) => {}
            }
            return Ok(());
        }
    };
    work.texts.push_str(brackets[0]);
    for (position, slot) in work.tree.slots(node).enumerate() {
        if position > 0 {
            work.texts.push_str(", ");
        }
        let entry = work.tree.entry(slot);
        if let Value::Object(_) = value {
            work.texts.push(entry.key.span);
            work.texts.push_str("=");
        }
        print(entry.value, depth.inside()?, work)?;
    }
    work.texts.push_str(brackets[1]);
    Ok(())
}

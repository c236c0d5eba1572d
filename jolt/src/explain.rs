//! What a shift left behind.

use indexmap::IndexMap;
use jhound_analyzer::Step;

use crate::{
    error::ApplyError,
    limits::Depth,
    value::{JsonWriter, Slot, Style, Tree, Value, Workspace},
};

/// Keys and values are cut to this many characters, and paths to this many steps.
const MAX_CHARACTERS: usize = 60;
const MAX_STEPS: usize = 32;

/// The most paths, and the most values of each, that are told apart.
#[derive(Clone, Copy)]
struct Capacity {
    paths: usize,
    values: usize,
}

/// As much as a person would read.
const IN_ALL: Capacity = Capacity { paths: 1_000, values: 10 };
/// More than a batch of rows can hold, so that the counts of whatever is listed in the end are exact.
const IN_A_BATCH: Capacity = Capacity { paths: 1 << 18, values: 1 << 18 };

/// The scalars and empty containers that no rule of a shift wrote anywhere, matched by their text, or dropped
/// with `null`.
#[derive(Debug, Clone, Default)]
pub struct Dropped {
    paths: IndexMap<(usize, String), PathCounts>,
    unlisted: u64,
}

#[derive(Debug, Clone, Default)]
struct PathCounts {
    count: u64,
    values: IndexMap<String, u64>,
}

/// The values that went nowhere from one path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DroppedPath<'a> {
    /// Which step of the chain, from 1.
    pub step: usize,
    /// The path in that step's input, such as `people[].sex`. It is empty for the input itself.
    pub path: &'a str,
    /// How many values.
    pub count: u64,
    /// The first ten different ones as JSON, each with its count, the most common first.
    pub values: Vec<(&'a str, u64)>,
}

impl Dropped {
    /// The first thousand paths, in order of first sight.
    pub fn paths(&self) -> impl Iterator<Item = DroppedPath<'_>> {
        self.paths.iter().map(|((step, path), counts)| {
            let mut values: Vec<_> = counts.values.iter().map(|(value, &count)| (value.as_str(), count)).collect();
            values.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            DroppedPath { step: *step, path, count: counts.count, values }
        })
    }

    /// How many values went nowhere from other paths.
    pub fn unlisted(&self) -> u64 {
        self.unlisted
    }

    fn add(
        &mut self,
        at: &(usize, String),
        count: u64,
        values: impl IntoIterator<Item = (String, u64)>,
        capacity: Capacity,
    ) {
        if !self.paths.contains_key(at) && self.paths.len() < capacity.paths {
            self.paths.insert(at.clone(), PathCounts::default());
        }
        let Some(counts) = self.paths.get_mut(at) else {
            self.unlisted += count;
            return;
        };
        counts.count += count;
        for (value, count) in values {
            if counts.values.len() < capacity.values || counts.values.contains_key(&value) {
                *counts.values.entry(value).or_default() += count;
            }
        }
    }

    pub(crate) fn merge(&mut self, later: Self) {
        self.unlisted += later.unlisted;
        for (at, counts) in later.paths {
            self.add(&at, counts.count, counts.values, IN_ALL);
        }
    }

    /// Adds the values of a shift's input that are not marked as used.
    pub(crate) fn gather(
        &mut self,
        step: usize,
        source: &Tree,
        used: &[bool],
        work: &Workspace,
    ) -> Result<(), ApplyError> {
        Search { dropped: self, at: (step, String::new()), source, used, work }.visit(Slot::ROOT, Depth::default())
    }
}

/// A walk over a shift's input, in search of what is not marked as used.
struct Search<'s> {
    dropped: &'s mut Dropped,
    /// The step of the chain, and the path of the value in hand.
    at: (usize, String),
    source: &'s Tree,
    used: &'s [bool],
    work: &'s Workspace<'s>,
}

impl Search<'_> {
    fn visit(&mut self, slot: Slot, depth: Depth) -> Result<(), ApplyError> {
        if self.used[slot.index()] {
            return Ok(());
        }
        let value = self.source.get(slot);
        let Some(node) = value.node().filter(|&node| self.source.len(node) > 0) else { return self.note(value) };
        let length = self.at.1.len();
        for child in self.source.slots(node) {
            match value {
                _ if depth.0 >= MAX_STEPS => {}
                Value::Array(_) => Step::Item.write_onto(&mut self.at.1),
                _ => Step::Key(abridge(self.work.texts.get(self.source.entry(child).key.span)).into())
                    .write_onto(&mut self.at.1),
            }
            self.visit(child, depth.inside()?)?;
            self.at.1.truncate(length);
        }
        Ok(())
    }

    fn note(&mut self, value: Value) -> Result<(), ApplyError> {
        let value = match value {
            // Only so much of it is shown, however long it is.
            Value::String(span) => Value::String(
                span.slice(0..self.work.texts.get(span).floor_char_boundary(char::MAX_LEN_UTF8 * MAX_CHARACTERS)),
            ),
            other => other,
        };
        let mut out = Vec::new();
        let texts = &self.work.texts;
        let mut writer =
            JsonWriter { tree: self.source, texts, style: Style::Compact, out: &mut out, max_len: usize::MAX };
        writer.write(value)?;
        self.dropped.add(&self.at, 1, [(abridge(&String::from_utf8_lossy(&out)), 1)], IN_A_BATCH);
        Ok(())
    }
}

fn abridge(text: &str) -> String {
    text.char_indices().nth(MAX_CHARACTERS).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

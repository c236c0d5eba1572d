//! Runs a shift: walks the input, and writes into a new tree.

use std::mem;

use super::{Action, Level, Special};
use crate::{
    error::ApplyError,
    spec::{Index, Part, Path},
    value::{Slot, Tree, Value, Workspace},
    walk::{Hop, Match, Name, Walk},
};

#[derive(Default)]
pub struct Scratch {
    /// The input of the last shift.
    pub source: Tree,
    /// Whether to fill in `used`, which only `--explain` needs.
    pub tracks_use: bool,
    /// For each of its slots, whether that value went somewhere.
    pub used: Vec<bool>,
    hops: Vec<Hop>,
}

impl Level {
    pub fn apply(&self, work: &mut Workspace, walk: &mut Walk, scratch: &mut Scratch) -> Result<(), ApplyError> {
        let Scratch { source, tracks_use, used, hops } = scratch;
        mem::swap(source, &mut work.tree);
        work.tree.clear();
        used.clear();
        if *tracks_use {
            used.resize(source.slot_count(), false);
        }
        Shifter { source, work, walk, used, hops, writes: 0 }.level(self, Slot::ROOT)
    }
}

struct Shifter<'r, 'a> {
    source: &'r Tree,
    work: &'r mut Workspace<'a>,
    walk: &'r mut Walk,
    used: &'r mut [bool],
    hops: &'r mut Vec<Hop>,
    writes: u64,
}

impl Shifter<'_, '_> {
    fn level(&mut self, level: &Level, slot: Slot) -> Result<(), ApplyError> {
        for (special, action) in &level.specials {
            self.special(special, action, slot)?;
        }
        let rules = &level.rules;
        let value = self.source.get(slot);
        let Some(node) = value.node() else { return self.scalar(level, slot) };
        if !level.in_input_order {
            self.work.spend(rules.literals.len())?;
            for (literal, action) in &rules.literals {
                let child = match value {
                    Value::Object(_) => self.source.find(node, literal.key, &self.work.texts),
                    _ => literal.index.and_then(|index| self.source.item(node, index)),
                };
                if let Some(child) = child {
                    self.take(Name::Key(literal.key).into(), action, child)?;
                }
            }
        }
        if !rules.computed.is_empty() {
            self.work.spend(self.source.len(node))?;
            for (position, child) in self.source.slots(node).enumerate() {
                let name = Name::of(value, position, self.source.entry(child).key);
                let chosen = if level.in_input_order {
                    self.walk.choose(rules, name, self.work)?
                } else {
                    self.walk.choose_computed(rules, name, self.work)?
                };
                if let Some((matched, action)) = chosen {
                    self.take(matched, action, child)?;
                }
            }
        }
        Ok(())
    }

    /// Under a scalar, rules match its text, as if that were a key whose value is null.
    fn scalar(&mut self, level: &Level, slot: Slot) -> Result<(), ApplyError> {
        if level.rules.literals.is_empty() && level.rules.computed.is_empty() {
            return Ok(());
        }
        let Some(text) = self.work.text_of(self.source.get(slot))? else { return Ok(()) };
        self.work.budget.read(text.len())?;
        let name = Name::Key(self.work.texts.key(text));
        let writes = self.writes;
        if let Some((matched, action)) = self.walk.choose(&level.rules, name, self.work)? {
            self.take(matched, action, Slot::NOWHERE)?;
        }
        if self.writes > writes {
            self.mark_used(slot);
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, matched: Match, action: &Action, slot: Slot) -> Result<(), ApplyError> {
        self.walk.enter(matched, slot);
        self.act(action, slot)?;
        self.walk.leave();
        self.walk.count();
        Ok(())
    }

    #[inline]
    fn act(&mut self, action: &Action, slot: Slot) -> Result<(), ApplyError> {
        match action {
            Action::Descend(level) => self.level(level, slot),
            Action::Write(paths) => self.write_all(paths, self.source.get(slot), slot),
        }
    }

    fn special(&mut self, special: &Special, action: &Action, here: Slot) -> Result<(), ApplyError> {
        self.work.spend(1)?;
        match special {
            Special::Here => {
                self.walk.repeat(here);
                self.act(action, here)?;
            }
            Special::Lookup(lookup) => {
                let Some(found) = self.walk.look_up(lookup, Some(self.source), self.work)? else { return Ok(()) };
                // Rules under it see what was found, but a path beside it still sees the value in hand.
                self.walk.repeat(if let Action::Descend(_) = action { found } else { here });
                self.act(action, found)?;
            }
            Special::Name(capture) => {
                let Some(name) = self.walk.captured(*capture, self.work)? else { return Ok(()) };
                self.text(name, action, here)?;
            }
            Special::Constant(key) => self.text(Name::Key(*key), action, here)?,
        }
        self.walk.leave();
        if let Action::Descend(_) = action {
            self.walk.count();
        }
        Ok(())
    }

    /// Enters a level that is named by the text of a `$` or a `#`, and writes that text.
    fn text(&mut self, name: Name, action: &Action, here: Slot) -> Result<(), ApplyError> {
        let key = name.key(self.work)?;
        self.walk.enter(Name::Key(key).into(), here);
        match action {
            Action::Descend(level) => self.level(level, here),
            Action::Write(paths) => self.write_all(paths, Value::String(key.span), Slot::NOWHERE),
        }
    }

    #[inline]
    fn write_all(&mut self, paths: &[Path], value: Value, origin: Slot) -> Result<(), ApplyError> {
        // A rule with no path drops its value on purpose, which needs no explaining.
        let mut written = paths.is_empty();
        for path in paths {
            if let Some(target) = self.reach(path)? {
                self.store(target, value)?;
                self.mark_keys_used(path)?;
                written = true;
            }
        }
        if written {
            self.writes += 1;
            self.mark_used(origin);
        }
        Ok(())
    }

    /// Makes the way to a path. `None` if a reference in it leads nowhere, or a value of another type is in the way.
    fn reach(&mut self, path: &Path) -> Result<Option<Slot>, ApplyError> {
        self.work.spend(1 + path.0.len())?;
        // All references are filled in first, so that a path that fails leaves no empty containers behind.
        self.hops.clear();
        for part in path.0.iter().filter(|part| !matches!(part, Part::Key(_))) {
            let Some(hop) = self.walk.hop(part, Some(self.source), self.work)? else { return Ok(None) };
            self.hops.push(hop);
        }
        let work = &mut *self.work;
        let mut slot = Slot::ROOT;
        let mut filled_in = self.hops.iter();
        for part in &path.0 {
            let hop = match part {
                Part::Key(key) => Hop::Key(*key),
                _ => *filled_in.next().expect("each of the other parts was filled in"),
            };
            if work.tree.get(slot).is_null() {
                let node = work.tree.open();
                work.tree.set(slot, if let Hop::Key(_) = hop { Value::Object(node) } else { Value::Array(node) });
            }
            slot = match (hop, work.tree.get(slot)) {
                (Hop::Key(key), Value::Object(object)) => work.member(object, key),
                (Hop::Index(index), Value::Array(array)) => work.item(array, index)?,
                (Hop::Append, Value::Array(array)) => work.tree.push(array, Value::Null),
                _ => return Ok(None),
            };
        }
        Ok(Some(slot))
    }

    #[inline]
    fn store(&mut self, target: Slot, value: Value) -> Result<(), ApplyError> {
        let value = self.work.copy(Some(self.source), value)?;
        match self.work.tree.get(target) {
            Value::Null => self.work.tree.set(target, value),
            Value::Array(list) => drop(self.work.tree.push(list, value)),
            first => {
                let list = self.work.list_of(first);
                self.work.tree.push(list, value);
                self.work.tree.set(target, Value::Array(list));
            }
        }
        Ok(())
    }

    #[inline]
    fn mark_used(&mut self, slot: Slot) {
        if let Some(used) = self.used.get_mut(slot.index()) {
            *used = true;
        }
    }

    /// A value that became a key or an index of the output went somewhere too.
    #[inline]
    fn mark_keys_used(&mut self, path: &Path) -> Result<(), ApplyError> {
        if self.used.is_empty() {
            return Ok(());
        }
        for part in &path.0 {
            if let Part::Lookup(lookup) | Part::Index(Index::Lookup(lookup)) = part
                && let Some(slot) = self.walk.look_up(lookup, Some(self.source), self.work)?
            {
                self.mark_used(slot);
            }
        }
        Ok(())
    }
}

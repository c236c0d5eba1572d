//! Runs a `modify` over a value, in place.

use super::{Action, ContainerKind, Level, Mode, Rule};
use crate::{
    error::ApplyError,
    value::{Node, Slot, Value, Workspace},
    walk::{Match, Name, Walk},
};

/// A place that a rule is applied to.
#[derive(Clone, Copy)]
enum Target {
    Present(Slot),
    /// A null with which a list was lengthened. It counts as missing.
    Padding(Slot),
    /// A key that this object lacks.
    Missing(Node),
}

impl Target {
    fn slot(self) -> Slot {
        match self {
            Self::Present(slot) | Self::Padding(slot) => slot,
            Self::Missing(_) => Slot::NOWHERE,
        }
    }

    fn write(self, name: Name, value: Value, work: &mut Workspace) -> Result<Slot, ApplyError> {
        if let Self::Missing(object) = self {
            let key = name.key(work)?;
            return Ok(work.tree.insert(object, key, value));
        }
        work.tree.set(self.slot(), value);
        Ok(self.slot())
    }
}

impl Level {
    pub fn apply(&self, container: Value, work: &mut Workspace, walk: &mut Walk) -> Result<(), ApplyError> {
        let node = match (self.kind, container) {
            (ContainerKind::Object | ContainerKind::Either, Value::Object(node))
            | (ContainerKind::List(_) | ContainerKind::Either, Value::Array(node)) => node,
            _ => return Ok(()),
        };
        let is_list = matches!(container, Value::Array(_));
        let given = work.tree.len(node);
        if let ContainerKind::List(Some(last)) = self.kind {
            work.item(node, last)?;
        }
        let target = |position, slot, work: &Workspace| {
            if is_list && position >= given && work.tree.get(slot).is_null() {
                Target::Padding(slot)
            } else {
                Target::Present(slot)
            }
        };
        if !self.exclusive {
            work.spend(self.rules.literals.len())?;
            for (literal, rule) in &self.rules.literals {
                let target = match literal.index.filter(|_| is_list) {
                    Some(index) => work.tree.item(node, index).map(|slot| target(index, slot, work)),
                    None => Some(
                        work.tree.find(node, literal.key, &work.texts).map_or(Target::Missing(node), Target::Present),
                    ),
                };
                target.map_or(Ok(()), |target| rule.apply(Name::Key(literal.key).into(), target, work, walk))?;
            }
        }
        if !self.rules.computed.is_empty() {
            work.spend(work.tree.len(node))?;
            for (position, slot) in work.tree.slots(node).enumerate() {
                let name = Name::of(container, position, work.tree.entry(slot).key);
                let chosen = if self.exclusive {
                    walk.choose(&self.rules, name, work)?
                } else {
                    walk.choose_computed(&self.rules, name, work)?
                };
                if let Some((matched, rule)) = chosen {
                    rule.apply(matched, target(position, slot, work), work, walk)?;
                }
            }
        }
        Ok(())
    }
}

impl Rule {
    fn apply(&self, matched: Match, target: Target, work: &mut Workspace, walk: &mut Walk) -> Result<(), ApplyError> {
        let current = if let Target::Present(slot) = target { Some(work.tree.get(slot)) } else { None };
        if self.if_present && current.is_none() {
            return Ok(());
        }
        let is_empty = current.is_none_or(Value::is_null);
        let may_write = match self.mode {
            Mode::Overwrite => true,
            Mode::Default => is_empty,
            Mode::Define => current.is_none(),
        };
        match &*self.action {
            Action::Write(expressions) if may_write => {
                walk.enter(matched, target.slot());
                for expression in expressions {
                    if let Some(value) = expression.evaluate(current, work, walk)? {
                        let value = work.copy(None, value)?;
                        target.write(matched.name, value, work)?;
                        break;
                    }
                }
                walk.leave();
            }
            Action::Write(_) => {}
            Action::Descend(level) => {
                let slot = match level.kind {
                    ContainerKind::Object if is_empty && may_write => {
                        target.write(matched.name, Value::Object(work.tree.open()), work)?
                    }
                    ContainerKind::List(_) if is_empty && may_write => {
                        target.write(matched.name, Value::Array(work.tree.open()), work)?
                    }
                    _ => target.slot(),
                };
                walk.enter(matched, slot);
                level.apply(work.tree.get(slot), work, walk)?;
                walk.leave();
            }
        }
        Ok(())
    }
}

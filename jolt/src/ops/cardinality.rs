//! `cardinality`: makes a list of a value, or one value of a list.

use std::sync::Arc;

use crate::{
    error::ApplyError,
    spec::{Compiler, Json, Kind, Matcher, Note, Rules, alternatives},
    value::{Slot, Value, Workspace},
    walk::{Name, Walk},
};

/// One object of the spec.
pub struct Level {
    /// What `@` asks of the value itself, before the rules see it.
    own: Option<Cardinality>,
    rules: Rules<Action>,
}

#[derive(Clone, Copy)]
enum Cardinality {
    One,
    Many,
}

#[derive(Clone)]
enum Action {
    Set(Cardinality),
    Descend(Arc<Level>),
}

impl Level {
    pub fn compile(compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        const WANTED: &str = r#"an object with at least one rule, such as {"photos": "MANY"}"#;
        let members = json.members(WANTED)?;
        if members.is_empty() {
            return Err(json.expected(WANTED));
        }
        let mut own = None;
        let mut rules = Vec::new();
        for member in members {
            let action = match &member.value.kind {
                Kind::Object(_) => Action::Descend(Arc::new(compiler.under(0, &member.value, Self::compile)?)),
                Kind::String(word) if word == "ONE" => Action::Set(Cardinality::One),
                Kind::String(word) if word == "MANY" => Action::Set(Cardinality::Many),
                _ => return Err(member.value.expected(r#""ONE", "MANY" or an object"#)),
            };
            for key in alternatives(&member.key) {
                match (key, &action) {
                    ("@", Action::Set(cardinality)) => own = Some(*cardinality),
                    ("@", Action::Descend(_)) => return Err(member.value.expected(r#""ONE" or "MANY" after @"#)),
                    _ => rules.push((Matcher::glob(key, &mut compiler.constants), action.clone())),
                }
            }
        }
        Ok(Self { own, rules: Rules::new(rules, &compiler.constants) })
    }

    pub fn apply(&self, slot: Slot, work: &mut Workspace, walk: &mut Walk) -> Result<(), ApplyError> {
        if let Some(cardinality) = self.own {
            cardinality.apply(slot, work);
        }
        let container = work.tree.get(slot);
        let Some(node) = container.node() else { return Ok(()) };
        for (position, child) in work.tree.slots(node).enumerate() {
            work.spend(1)?;
            match walk.choose(&self.rules, Name::of(container, position, work.tree.entry(child).key), work)? {
                Some((_, Action::Set(cardinality))) => cardinality.apply(child, work),
                Some((_, Action::Descend(level))) => level.apply(child, work, walk)?,
                None => {}
            }
        }
        Ok(())
    }
}

impl Cardinality {
    fn apply(self, slot: Slot, work: &mut Workspace) {
        let value = match (self, work.tree.get(slot)) {
            (Self::One, Value::Array(list)) => work.tree.entries(list).first().map_or(Value::Null, |first| first.value),
            (Self::One, _) | (Self::Many, Value::Array(_)) => return,
            (Self::Many, Value::Null) => Value::Array(work.tree.open()),
            (Self::Many, single) => Value::Array(work.list_of(single)),
        };
        work.tree.set(slot, value);
    }
}

//! `default`: fills in what is missing or null.

use crate::{
    error::ApplyError,
    spec::{Compiler, Json, Kind, Literal, Member, Note, alternatives, intern, unescape_bars},
    value::{Slot, Value, Workspace},
};

/// One object of the spec.
pub struct Level {
    container: Container,
    /// In the order in which they are applied; the first to fill a place wins.
    rules: Vec<(Keys, Fill)>,
}

/// What a level applies to: a list if its key ends in `[]`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Object,
    List,
}

enum Keys {
    /// Made if it is missing.
    One(Literal),
    /// `a|b`: those of them that are there.
    Some(Vec<Literal>),
    All,
}

enum Fill {
    Value(Value),
    Level(Level),
}

impl Level {
    pub fn compile(compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        Self::compile_for(Container::Object, compiler, json)
    }

    fn compile_for(container: Container, compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        let mut rules = Vec::new();
        for member in json.members(r#"an object of defaults, such as {"active": true}"#)? {
            let (name, inner) = match member.key.strip_suffix("[]") {
                Some(name) => (name, Container::List),
                None => (member.key.as_str(), Container::Object),
            };
            let keys = Keys::parse(compiler, name, member)?;
            if container == Container::List && !keys.are_indexes() {
                let problem = "expected an index, 0|1 or *, since the key above ends in []";
                return Err(Note::about(&member.key, member.offset)(problem.into()));
            }
            let fill = compiler.under(0, &member.value, |compiler, json| match json.kind {
                Kind::Object(_) => Self::compile_for(inner, compiler, json).map(Fill::Level),
                _ => Ok(Fill::Value(intern(json, &mut compiler.constants))),
            })?;
            let precedence = match &keys {
                Keys::One(_) => (0, ""),
                Keys::Some(literals) => (literals.len(), name),
                Keys::All => (usize::MAX, ""),
            };
            rules.push((precedence, (keys, fill)));
        }
        rules.sort_by_key(|&(precedence, _)| precedence);
        Ok(Self { container, rules: rules.into_iter().map(|(_, rule)| rule).collect() })
    }

    /// The root has no key to end in `[]`, so there the input decides.
    pub fn apply_to_root(&self, work: &mut Workspace) -> Result<(), ApplyError> {
        let container = match work.tree.get(Slot::ROOT) {
            Value::Array(_) => Container::List,
            _ => Container::Object,
        };
        if container == Container::List && !self.rules.iter().all(|(keys, _)| keys.are_indexes()) {
            return Err(ApplyError::DefaultOnList);
        }
        self.apply(Slot::ROOT, container, work)
    }

    fn apply(&self, slot: Slot, container: Container, work: &mut Workspace) -> Result<(), ApplyError> {
        let node = match (work.tree.get(slot), container) {
            (Value::Null, _) => work.tree.open(),
            (Value::Array(node), Container::List) | (Value::Object(node), Container::Object) => node,
            _ => return Ok(()),
        };
        let is_list = container == Container::List;
        work.tree.set(slot, if is_list { Value::Array(node) } else { Value::Object(node) });
        let index = |literal: &Literal| literal.index.filter(|_| is_list);
        for (keys, fill) in &self.rules {
            match keys {
                Keys::One(literal) => {
                    let child = match index(literal) {
                        Some(index) => work.item(node, index)?,
                        None => work.member(node, literal.key),
                    };
                    fill.apply(child, work)?;
                }
                Keys::Some(literals) => {
                    work.spend(literals.len())?;
                    for literal in literals {
                        let child = match index(literal) {
                            Some(index) => work.tree.item(node, index),
                            None => work.tree.find(node, literal.key, &work.texts),
                        };
                        child.map_or(Ok(()), |child| fill.apply(child, work))?;
                    }
                }
                Keys::All => work.tree.slots(node).try_for_each(|child| fill.apply(child, work))?,
            }
        }
        Ok(())
    }
}

impl Keys {
    fn parse(compiler: &mut Compiler, name: &str, member: &Member) -> Result<Self, Note> {
        let mut literal = |text| Literal::new(&unescape_bars(text), &mut compiler.constants);
        match name {
            "*" => Ok(Self::All),
            _ if name.contains('*') => {
                Err(Note::about(&member.key, member.offset)("expected * alone, since default has no patterns".into()))
            }
            _ => Ok(match alternatives(name) {
                keys if keys == [name] => Self::One(literal(name)),
                keys => Self::Some(keys.into_iter().map(literal).collect()),
            }),
        }
    }

    fn are_indexes(&self) -> bool {
        match self {
            Self::One(literal) => literal.index.is_some(),
            Self::Some(literals) => literals.iter().all(|literal| literal.index.is_some()),
            Self::All => true,
        }
    }
}

impl Fill {
    fn apply(&self, slot: Slot, work: &mut Workspace) -> Result<(), ApplyError> {
        work.spend(1)?;
        match self {
            Self::Level(level) => level.apply(slot, level.container, work)?,
            Self::Value(value) if work.tree.get(slot).is_null() => {
                let value = work.copy(Some(work.constants), *value)?;
                work.tree.set(slot, value);
            }
            Self::Value(_) => {}
        }
        Ok(())
    }
}

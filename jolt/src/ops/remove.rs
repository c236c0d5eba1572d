//! `remove`: takes keys and items out. Unlike in `shift`, every rule that fits a key applies to it.

use crate::{
    error::ApplyError,
    limits::BYTES_PER_STEP,
    spec::{Compiler, Json, Kind, Matcher, Note, Rules, alternatives},
    value::{Key, Texts, Value, Workspace},
    walk::Name,
};

/// One object of the spec.
pub struct Level {
    removed: Rules<()>,
    inner: Vec<(Vec<Matcher>, Level)>,
}

impl Level {
    pub fn compile(compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        let mut removed = Vec::new();
        let mut inner = Vec::new();
        for member in json.members(r#"an object of keys to remove, such as {"secret": ""}"#)? {
            let matchers = alternatives(&member.key).into_iter().map(|key| Matcher::glob(key, &mut compiler.constants));
            let matchers: Vec<_> = matchers.collect();
            match &member.value.kind {
                Kind::Object(_) => inner.push((matchers, compiler.under(0, &member.value, Self::compile)?)),
                Kind::String(text) if text.trim().is_empty() => removed.extend(matchers.into_iter().map(|m| (m, ()))),
                _ => return Err(member.value.expected(r#""" to remove this key, or an object to go into it"#)),
            }
        }
        Ok(Self { removed: Rules::new(removed, &compiler.constants), inner })
    }

    pub fn apply(&self, container: Value, work: &mut Workspace) -> Result<(), ApplyError> {
        let Some(node) = container.node() else { return Ok(()) };
        for (matchers, level) in &self.inner {
            for matcher in matchers {
                work.spend(1 + work.tree.len(node))?;
                for (position, slot) in work.tree.slots(node).enumerate() {
                    let entry = work.tree.entry(slot);
                    work.budget.read(entry.key.span.len())?;
                    if fits(matcher, Name::of(container, position, entry.key), &work.texts) {
                        level.apply(entry.value, work)?;
                    }
                }
            }
        }
        if self.removed.literals.is_empty() && self.removed.computed.is_empty() {
            return Ok(());
        }
        let keys: usize = work.tree.entries(node).iter().map(|entry| BYTES_PER_STEP + entry.key.span.len()).sum();
        work.budget.read(keys.saturating_mul(1 + self.removed.computed.len()))?;
        work.tree.retain(container, |position, entry| !self.removes(container, position, entry.key, &work.texts));
        Ok(())
    }

    fn removes(&self, container: Value, position: usize, key: Key, texts: &Texts) -> bool {
        let name = Name::of(container, position, key);
        let named = match name {
            Name::Key(key) => self.removed.literal(key, texts).is_some(),
            Name::Index(index) => self.removed.item(index).is_some(),
        };
        named || self.removed.computed.iter().any(|(matcher, ())| fits(matcher, name, texts))
    }
}

/// Patterns are for keys only.
fn fits(matcher: &Matcher, name: Name, texts: &Texts) -> bool {
    match (matcher, name) {
        (Matcher::Any, _) => true,
        (Matcher::Literal(literal), Name::Key(key)) => texts.same(literal.key, key),
        (Matcher::Literal(literal), Name::Index(index)) => literal.index == Some(index),
        (Matcher::Pattern(pattern), Name::Key(key)) => pattern.matches(texts.get(key.span)),
        _ => false,
    }
}

//! The three `modify` operations: compute values, and write them in place.

mod expression;
mod function;
mod run;

use std::sync::Arc;

use self::expression::Expression;
use crate::spec::{Compiler, Json, Kind, Literal, Matcher, Member, Note, Rules, Selector, alternatives};

/// When a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Overwrite,
    Default,
    Define,
}

/// One object of the spec.
pub struct Level {
    kind: ContainerKind,
    rules: Rules<Rule>,
    /// Whether an item takes one rule only. Otherwise the wildcards run after the literals, over all keys.
    exclusive: bool,
}

/// What a level's keys say that the value must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ContainerKind {
    Object,
    /// One that is lengthened to have this index.
    List(Option<usize>),
    /// It has only `*`, so it makes nothing where there is nothing.
    Either,
}

struct Rule {
    mode: Mode,
    /// The key ends in `?`.
    if_present: bool,
    action: Arc<Action>,
}

/// The left side of a rule.
struct RuleKey {
    matcher: Matcher,
    mode: Mode,
    if_present: bool,
}

enum Action {
    /// The first that gives a value wins.
    Write(Vec<Expression>),
    Descend(Level),
}

impl Level {
    pub fn compile(compiler: &mut Compiler, json: &Json, mode: Mode) -> Result<Self, Note> {
        let mut kind = ContainerKind::Either;
        let mut rules = Vec::new();
        for member in json.members(r#"an object of values to write, such as {"name": "=trim"}"#)? {
            let keys = keys(compiler, member, mode, &mut kind)?;
            let stars = keys.iter().map(|key| key.matcher.stars()).max().unwrap_or(0);
            let action = Arc::new(compiler.under(stars, &member.value, |compiler, json| match &json.kind {
                Kind::Object(members) if !members.is_empty() => {
                    Self::compile(compiler, json, mode).map(Action::Descend)
                }
                _ => Expression::compile_all(compiler, json).map(Action::Write),
            })?);
            for RuleKey { matcher, mode, if_present } in keys {
                rules.push((matcher, Rule { mode, if_present, action: Arc::clone(&action) }));
            }
        }
        let rules = Rules::new(rules, &compiler.constants);
        let exclusive = mode == Mode::Define && matches!(kind, ContainerKind::List(_)) && !rules.computed.is_empty();
        Ok(Self { kind, rules, exclusive })
    }
}

/// The alternatives of a key. Narrows the kind of container to fit them.
fn keys(compiler: &mut Compiler, member: &Member, mode: Mode, kind: &mut ContainerKind) -> Result<Vec<RuleKey>, Note> {
    let mut keys = Vec::new();
    for written in alternatives(&member.key) {
        let refuse = Note::about(written, member.offset);
        let (mode, key) = match written.split_at_checked(1) {
            Some(("+", key)) => (Mode::Overwrite, key),
            Some(("~", key)) => (Mode::Default, key),
            Some(("_", key)) => (Mode::Define, key),
            _ => (mode, written),
        };
        let required = key.strip_suffix('?').filter(|key| !key.is_empty() && !key.ends_with('\\'));
        let (matcher, wanted) = match Selector::parse(required.unwrap_or(key), compiler).map_err(&refuse)? {
            Selector::Keys(Matcher::Any) => (Matcher::Any, ContainerKind::Either),
            Selector::Keys(matcher @ (Matcher::Literal(_) | Matcher::Pattern(_))) => (matcher, ContainerKind::Object),
            Selector::Item(index) => {
                let literal = Literal::new(&index.to_string(), &mut compiler.constants);
                (Matcher::Literal(literal), ContainerKind::List(required.is_none().then_some(index)))
            }
            _ => {
                return Err(refuse(
                    "expected a key, a pattern or [3]; in modify, put \\\\ before @, $, # and &".into(),
                ));
            }
        };
        *kind = match (*kind, wanted) {
            (ContainerKind::Either, kind) | (kind, ContainerKind::Either) => kind,
            (ContainerKind::Object, ContainerKind::Object) => ContainerKind::Object,
            (ContainerKind::List(a), ContainerKind::List(b)) => ContainerKind::List(a.max(b)),
            _ => return Err(refuse("expected either indexes such as [1] or keys in one object, not both".into())),
        };
        keys.push(RuleKey { matcher, mode, if_present: required.is_some() });
    }
    Ok(keys)
}

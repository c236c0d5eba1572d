//! `shift`: builds a new value from the parts of the input that its rules match.

mod run;

use std::sync::Arc;

pub use self::run::Scratch;
use crate::{
    spec::{Capture, Compiler, Json, Kind, Lookup, Member, Note, Path, Rules, Selector, alternatives},
    value::Key,
};

/// One object of the spec.
pub struct Level {
    /// These run first, and take no key.
    specials: Vec<(Special, Arc<Action>)>,
    rules: Rules<Arc<Action>>,
    /// Whether keys are visited in the input's order. Otherwise the literals go first, in the spec's order.
    in_input_order: bool,
}

enum Special {
    Here,
    Lookup(Lookup),
    Name(Capture),
    Constant(Key),
}

/// The right side of a rule. The alternatives of `a|b` share one: a copy each would double at every level.
enum Action {
    Write(Vec<Path>),
    Descend(Level),
}

impl Level {
    pub fn compile(compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        const WANTED: &str = r#"an object with at least one rule, such as {"id": "ID"}"#;
        let members = json.members(WANTED)?;
        if members.is_empty() {
            return Err(json.expected(WANTED));
        }
        let mut specials = Vec::new();
        let mut rules = Vec::new();
        for member in members {
            let (selectors, stars) = selectors(compiler, member)?;
            let action = Arc::new(compiler.under(stars, &member.value, Action::compile)?);
            for selector in selectors {
                let action = Arc::clone(&action);
                match selector {
                    Selector::Keys(matcher) => rules.push((matcher, action)),
                    Selector::Here => specials.push((Special::Here, action)),
                    Selector::Lookup(lookup) => specials.push((Special::Lookup(lookup), action)),
                    Selector::Name(capture) => specials.push((Special::Name(capture), action)),
                    Selector::Constant(text) => specials.push((Special::Constant(text), action)),
                    Selector::Item(index) => {
                        let advice = format!("in shift, the key \"[{index}]\" matches nothing; write \"{index}\"");
                        compiler.warn(Note::new(member.offset, advice));
                    }
                }
            }
        }
        let rules = Rules::new(rules, &compiler.constants);
        Ok(Self { specials, in_input_order: rules.overlap(&compiler.constants), rules })
    }
}

/// The alternatives of a key, and the most stars that any of them has.
fn selectors(compiler: &mut Compiler, member: &Member) -> Result<(Vec<Selector>, usize), Note> {
    let mut selectors = Vec::new();
    let mut stars = 0;
    for key in alternatives(&member.key) {
        let selector = Selector::parse(key, compiler).map_err(Note::about(key, member.offset))?;
        if matches!((&selector, &member.value.kind), (Selector::Here | Selector::Name(_), Kind::Object(_))) {
            return Err(member.value.expected(&format!("a path, since {key} cannot have rules under it")));
        }
        if key.starts_with('#') && matches!(selector, Selector::Keys(_)) {
            let advice = "with * or & in it, this matches keys and writes no text; put \\\\ before each * and & to \
                          write the text, or before the # to match keys";
            compiler.warn(Note::about(key, member.offset)(advice.into()));
        }
        stars = stars.max(match &selector {
            Selector::Keys(matcher) => matcher.stars(),
            Selector::Here | Selector::Lookup(_) => compiler.stars_at(0).unwrap_or(0),
            _ => 0,
        });
        selectors.push(selector);
    }
    Ok((selectors, stars))
}

impl Action {
    fn compile(compiler: &mut Compiler, json: &Json) -> Result<Self, Note> {
        let mut path = |json: &Json| match &json.kind {
            Kind::String(text) => Path::parse(text, compiler).map_err(Note::about(text, json.offset)),
            _ => Err(json.expected(r#"a path to write to, such as "user.id""#)),
        };
        Ok(match &json.kind {
            Kind::Object(_) => Self::Descend(Level::compile(compiler, json)?),
            Kind::Null => Self::Write(Vec::new()),
            Kind::Array(paths) => Self::Write(paths.iter().map(path).collect::<Result<_, _>>()?),
            _ => Self::Write(vec![path(json)?]),
        })
    }
}

//! The rules of one level of a spec, in the order in which a key tries them.

use std::{cmp::Reverse, collections::BTreeMap};

use hashbrown::HashTable;

use super::{
    escape::unescape_bars,
    path::{Piece, Template, whole_number},
    pattern::Pattern,
};
use crate::value::{Constants, Key, Texts};

/// Java ranks all patterns with this many stars or more alike.
const MOST_STARS_TOLD_APART: usize = 3;

/// A key that stands for itself.
#[derive(Clone, Copy)]
pub struct Literal {
    pub key: Key,
    /// What it means in a list.
    pub index: Option<usize>,
}

impl Literal {
    pub fn new(text: &str, constants: &mut Constants) -> Self {
        Self { key: constants.key(text), index: whole_number(text) }
    }
}

pub enum Matcher {
    Literal(Literal),
    Template(Template),
    Pattern(Pattern),
    Any,
}

impl Matcher {
    /// A key in which only `*` has a meaning, and a backslash only before a bar.
    pub fn glob(key: &str, constants: &mut Constants) -> Self {
        let key = &*unescape_bars(key);
        match key {
            "*" => Self::Any,
            _ if key.contains('*') => Self::Pattern(Pattern::new(key.split('*').map(String::from))),
            _ => Self::Literal(Literal::new(key, constants)),
        }
    }

    pub fn stars(&self) -> usize {
        if let Self::Pattern(pattern) = self { pattern.stars() } else { 0 }
    }

    /// Templates first, then patterns by their stars, and `*` last. Ties go to the longer, then the alphabetical.
    fn precedence(&self, constants: &Constants) -> impl Ord + use<> {
        let spell = |piece: &Piece| match piece {
            Piece::Text(span) => constants.get(*span).into(),
            Piece::Capture(capture) => format!("&({},{})", capture.up, capture.star),
        };
        let spelling = match self {
            Self::Template(template) => template.0.iter().map(spell).collect(),
            Self::Pattern(pattern) => pattern.spelling(),
            Self::Literal(_) | Self::Any => String::new(),
        };
        let is_template = matches!(self, Self::Template(_));
        let stars = self.stars().min(MOST_STARS_TOLD_APART);
        (Reverse((is_template, stars, spelling.chars().count())), spelling)
    }
}

pub struct Rules<T> {
    /// In the spec's order.
    pub literals: Vec<(Literal, T)>,
    /// The others, by precedence.
    pub computed: Vec<(Matcher, T)>,
    /// Positions among the literals.
    by_key: HashTable<usize>,
    by_index: BTreeMap<usize, usize>,
}

impl<T> Rules<T> {
    /// Of two rules for one literal, as in `a|b` and `b`, the later counts. So it does for one index, as in `1` and `01`.
    pub fn new(rules: Vec<(Matcher, T)>, constants: &Constants) -> Self {
        let texts = Texts::new("", &constants.text);
        let mut all =
            Self { literals: Vec::new(), computed: Vec::new(), by_key: HashTable::new(), by_index: BTreeMap::new() };
        for (matcher, rule) in rules {
            let Matcher::Literal(literal) = matcher else {
                all.computed.push((matcher, rule));
                continue;
            };
            if let Some(earlier) = all.position(literal.key, &texts) {
                all.literals[earlier].1 = rule;
            } else {
                let hash = |&at: &usize| all.literals[at].0.key.wide_hash();
                all.by_key.insert_unique(literal.key.wide_hash(), all.literals.len(), hash);
                all.literals.push((literal, rule));
            }
        }
        for at in 0..all.literals.len() {
            if let Some(earlier) = all.literals[at].0.index.and_then(|index| all.by_index.insert(index, at)) {
                all.literals[earlier].0.index = None;
            }
        }
        all.computed.sort_by_cached_key(|(matcher, _)| matcher.precedence(constants));
        all
    }

    #[inline]
    fn position(&self, key: Key, texts: &Texts) -> Option<usize> {
        self.by_key.find(key.wide_hash(), |&at| texts.same(self.literals[at].0.key, key)).copied()
    }

    #[inline]
    pub fn literal(&self, key: Key, texts: &Texts) -> Option<&T> {
        self.position(key, texts).map(|at| &self.literals[at].1)
    }

    /// The literal that names an item of a list, with its rule.
    #[inline]
    pub fn item(&self, index: usize) -> Option<&(Literal, T)> {
        self.by_index.get(&index).map(|&at| &self.literals[at])
    }

    /// Whether one key could fit both a literal and another rule.
    pub fn overlap(&self, constants: &Constants) -> bool {
        // Trying every pair would be quadratic, and past this many, an overlap only changes the order of keys.
        const MAX_PAIRS: usize = 1 << 20;
        let takes_a_literal = |(matcher, _): &(Matcher, T)| match matcher {
            Matcher::Pattern(pattern) => {
                self.literals.iter().any(|(literal, _)| pattern.matches(constants.get(literal.key.span)))
                    || self.by_index.keys().any(|index| pattern.matches(&index.to_string()))
            }
            _ => !self.literals.is_empty(),
        };
        self.literals.len().saturating_mul(self.computed.len()) > MAX_PAIRS || self.computed.iter().any(takes_a_literal)
    }
}

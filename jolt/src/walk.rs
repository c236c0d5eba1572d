//! The keys matched on the way down a value, to which `&`, `@`, `$` and `[#n]` refer.

use std::num::IntErrorKind;

use crate::{
    error::ApplyError,
    spec::{Capture, Index, Lookup, Matcher, Part, Path, Piece, ROOT_LEVELS, Rules, Template},
    value::{Key, Number, Slot, Span, Tree, Value, Workspace},
};

/// What a value is called. An index becomes text only if a rule asks for that.
#[derive(Debug, Clone, Copy)]
pub enum Name {
    Key(Key),
    Index(usize),
}

impl Name {
    /// The name of the entry at some position of a container.
    #[inline]
    pub fn of(container: Value, position: usize, key: Key) -> Self {
        if let Value::Array(_) = container { Self::Index(position) } else { Self::Key(key) }
    }

    #[inline]
    pub fn key(self, work: &mut Workspace) -> Result<Key, ApplyError> {
        match self {
            Self::Key(key) => Ok(key),
            Self::Index(index) => work.texts.make(index).map(|span| work.texts.key(span)),
        }
    }
}

/// A name, and where in the walk's list the parts that its stars took begin and end.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    pub name: Name,
    stars: (usize, usize),
}

impl From<Name> for Match {
    #[inline]
    fn from(name: Name) -> Self {
        Self { name, stars: (0, 0) }
    }
}

/// What the walk knows of one level on the way down.
#[derive(Clone, Copy)]
struct Frame {
    matched: Match,
    slot: Slot,
    /// How long the list of stars' parts is with this level's in it.
    stars_end: usize,
    /// The level that keeps this one's count: itself, or for `@` the one that it repeats.
    counter: usize,
    count: usize,
}

/// One step of a path whose references have been filled in.
#[derive(Debug, Clone, Copy)]
pub enum Hop {
    Key(Key),
    Index(usize),
    Append,
}

/// The tree that a walk goes down: one that `shift` reads, or with `None`, the one being changed.
pub type Walked<'t> = Option<&'t Tree>;

#[derive(Default)]
pub struct Walk {
    levels: Vec<Frame>,
    stars: Vec<Span>,
}

impl Walk {
    pub fn start(&mut self, root: Key) {
        self.levels.clear();
        self.stars.clear();
        for _ in 0..ROOT_LEVELS {
            self.enter(Name::Key(root).into(), Slot::ROOT);
        }
    }

    #[inline]
    pub fn enter(&mut self, matched: Match, slot: Slot) {
        self.levels.push(Frame { matched, slot, stars_end: self.stars.len(), counter: self.levels.len(), count: 0 });
    }

    /// Enters another value under the name of the current level.
    pub fn repeat(&mut self, slot: Slot) {
        self.levels.push(Frame { slot, ..*self.level(0) });
    }

    #[inline]
    pub fn leave(&mut self) {
        self.levels.pop();
    }

    /// Counts one more match under the current level.
    #[inline]
    pub fn count(&mut self) {
        let counter = self.level(0).counter;
        self.levels[counter].count += 1;
    }

    /// That the level exists was checked when the spec was compiled.
    #[inline]
    fn level(&self, up: usize) -> &Frame {
        &self.levels[self.levels.len() - 1 - up]
    }

    /// The one rule that a name takes.
    #[inline]
    pub fn choose<'r, T>(
        &mut self,
        rules: &'r Rules<T>,
        name: Name,
        work: &mut Workspace,
    ) -> Result<Option<(Match, &'r T)>, ApplyError> {
        let literal = match name {
            Name::Key(key) => rules.literal(key, &work.texts).map(|rule| (name, rule)),
            Name::Index(index) => rules.item(index).map(|(literal, rule)| (Name::Key(literal.key), rule)),
        };
        match literal {
            Some((name, rule)) => Ok(Some((name.into(), rule))),
            None => self.choose_computed(rules, name, work),
        }
    }

    /// The first rule that fits a name, literals aside.
    #[inline]
    pub fn choose_computed<'r, T>(
        &mut self,
        rules: &'r Rules<T>,
        name: Name,
        work: &mut Workspace,
    ) -> Result<Option<(Match, &'r T)>, ApplyError> {
        match rules.computed.as_slice() {
            [] => Ok(None),
            [(Matcher::Any, rule), ..] => Ok(Some((name.into(), rule))),
            computed => {
                let key = name.key(work)?;
                for (matcher, rule) in computed {
                    if let Some(stars) = self.fit(matcher, key, work)? {
                        return Ok(Some((Match { name, stars }, rule)));
                    }
                }
                Ok(None)
            }
        }
    }

    fn fit(&mut self, matcher: &Matcher, key: Key, work: &mut Workspace) -> Result<Option<(usize, usize)>, ApplyError> {
        work.budget.read(key.span.len())?;
        let start = self.level(0).stars_end;
        self.stars.truncate(start);
        let fits = match matcher {
            Matcher::Any => true,
            Matcher::Literal(literal) => work.texts.same(literal.key, key),
            Matcher::Template(template) => {
                self.fill(template, work)?.is_some_and(|filled| work.texts.same(filled, key))
            }
            Matcher::Pattern(pattern) => {
                pattern.capture(work.texts.get(key.span), |part| self.stars.push(key.span.slice(part))).is_some()
            }
        };
        Ok(fits.then_some((start, self.stars.len())))
    }

    /// `None` if the star belongs to another of the alternatives in `a|b*`.
    #[inline]
    pub fn captured(&self, capture: Capture, work: &mut Workspace) -> Result<Option<Name>, ApplyError> {
        let Match { name, stars: (start, end) } = self.level(capture.up).matched;
        let Some(star) = capture.star.checked_sub(1) else { return Ok(Some(name)) };
        let Some(&span) = self.stars[start..end].get(star) else { return Ok(None) };
        work.budget.read(span.len())?;
        Ok(Some(Name::Key(work.texts.key(span))))
    }

    fn fill(&self, template: &Template, work: &mut Workspace) -> Result<Option<Key>, ApplyError> {
        if let [Piece::Capture(capture)] = template.0[..] {
            return self.captured(capture, work)?.map(|name| name.key(work)).transpose();
        }
        let mark = work.texts.mark();
        for piece in &template.0 {
            work.spend(1)?;
            match *piece {
                Piece::Text(span) => work.texts.push(span),
                Piece::Capture(capture) => match self.captured(capture, work)? {
                    Some(Name::Key(key)) => work.texts.push(key.span),
                    Some(Name::Index(index)) => drop(work.texts.make(index)?),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(work.texts.key(work.texts.since(mark)?)))
    }

    pub fn look_up(&self, lookup: &Lookup, walked: Walked, work: &mut Workspace) -> Result<Option<Slot>, ApplyError> {
        self.follow(&lookup.path, walked, self.level(lookup.up).slot, walked, work)
    }

    /// Follows a path from a slot of the tree `within`, which need not be the one that is walked.
    pub fn follow(
        &self,
        path: &Path,
        within: Option<&Tree>,
        mut slot: Slot,
        walked: Walked,
        work: &mut Workspace,
    ) -> Result<Option<Slot>, ApplyError> {
        work.spend(path.0.len())?;
        for part in &path.0 {
            let hop = self.hop(part, walked, work)?;
            let tree = within.unwrap_or(&work.tree);
            let next = match (hop, tree.get(slot)) {
                (Some(Hop::Key(key)), Value::Object(object)) => tree.find(object, key, &work.texts),
                (Some(Hop::Index(index)), Value::Array(array)) => tree.item(array, index),
                _ => None,
            };
            let Some(next) = next else { return Ok(None) };
            slot = next;
        }
        Ok(Some(slot))
    }

    /// `None` if the part refers to something that is missing, or that can be no key or index.
    #[inline]
    pub fn hop(&self, part: &Part, walked: Walked, work: &mut Workspace) -> Result<Option<Hop>, ApplyError> {
        Ok(match part {
            Part::Key(key) => Some(Hop::Key(*key)),
            Part::Append => Some(Hop::Append),
            Part::Template(template) => self.fill(template, work)?.map(Hop::Key),
            Part::Lookup(lookup) => self.text_at(lookup, walked, work)?.map(|span| Hop::Key(work.texts.key(span))),
            Part::Index(index) => self.index(index, walked, work)?.map(Hop::Index),
        })
    }

    fn index(&self, index: &Index, walked: Walked, work: &mut Workspace) -> Result<Option<usize>, ApplyError> {
        let text = match index {
            Index::Fixed(index) => return Ok(Some(*index)),
            Index::Count(up) => return Ok(Some(self.levels[self.level(*up).counter].count)),
            Index::Lookup(lookup) => self.text_at(lookup, walked, work)?,
            Index::Capture(capture) => match self.captured(*capture, work)? {
                Some(Name::Index(index)) => return Ok(Some(index)),
                Some(Name::Key(key)) => Some(key.span),
                None => None,
            },
        };
        Ok(match text.map(|span| work.texts.get(span).parse::<usize>()) {
            Some(Ok(index)) => Some(index),
            // To be refused like any other huge index, not passed over as if it were no number.
            Some(Err(error)) if *error.kind() == IntErrorKind::PosOverflow => Some(usize::MAX),
            _ => None,
        })
    }

    /// A looked-up value as a key. As in Java, a number loses its fraction.
    fn text_at(&self, lookup: &Lookup, walked: Walked, work: &mut Workspace) -> Result<Option<Span>, ApplyError> {
        let Some(slot) = self.look_up(lookup, walked, work)? else { return Ok(None) };
        let text = match walked.unwrap_or(&work.tree).get(slot) {
            Value::Number(span) if !Number::is_integer(work.texts.get(span)) => {
                work.budget.read(span.len())?;
                let whole = Number::parse_whole_part(work.texts.get(span));
                Some(whole.map_or(Ok(span), |whole| work.texts.make(whole))?)
            }
            value => work.text_of(value)?,
        };
        work.budget.read(text.map_or(0, Span::len))?;
        Ok(text)
    }
}

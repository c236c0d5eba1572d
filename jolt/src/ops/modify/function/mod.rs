//! The functions of `modify`, and how their arguments reach them.

mod java_regex;
mod list;
mod math;
mod split;
mod text;

use std::cmp::Ordering;

pub use self::{java_regex::PatternError, split::Separator};
use crate::{
    error::ApplyError,
    value::{Slot, Slots, Value, Workspace},
};

/// `None` when a function has nothing to say of its arguments, and nothing is written.
type Computed = Result<Option<Value>, ApplyError>;

pub enum Function {
    /// Takes one value. Arguments a list or several, it gives a list, in which those that it fails on stay as they are.
    Each(fn(Value, &mut Workspace) -> Computed),
    /// Takes the items of a list, or several arguments.
    List(fn(Slots, &mut Workspace) -> Computed),
    /// Takes those, or else one value.
    ListOrOne(fn(Slots, &mut Workspace) -> Computed, fn(Value, &mut Workspace) -> Computed),
    /// Takes one value, and after it a list or several more.
    FirstAndRest(fn(Value, Slots, &mut Workspace) -> Computed),
    /// Takes one value as a whole. Several arguments are a list.
    Whole(fn(Value, &mut Workspace) -> Computed),
    /// Gives its first argument, if that passes.
    Test(fn(Value) -> bool),
    /// With its separator, if the spec spells that out.
    Split(Option<Separator>),
    Size,
    /// Gives the item at an end of a list.
    End(ListEnd),
    ElementAt,
}

#[derive(Clone, Copy)]
pub enum ListEnd {
    First,
    Last,
}

impl ListEnd {
    fn of(self, mut items: Slots) -> Option<Slot> {
        match self {
            Self::First => items.next(),
            Self::Last => items.nth(items.len().checked_sub(1)?),
        }
    }
}

type Make = fn() -> Function;

const FUNCTIONS: [(&str, Make); 39] = {
    use Function::*;
    [
        ("toLower", || Each(|value, work| text::change_case(value, str::to_lowercase, work))),
        ("toUpper", || Each(|value, work| text::change_case(value, str::to_uppercase, work))),
        ("concat", || List(text::concat)),
        ("join", || FirstAndRest(text::join)),
        ("split", || Split(None)),
        ("substring", || List(text::substring)),
        ("trim", || Each(text::trim)),
        ("leftPad", || FirstAndRest(|value, rest, work| text::pad(value, rest, text::Side::Left, work))),
        ("rightPad", || FirstAndRest(|value, rest, work| text::pad(value, rest, text::Side::Right, work))),
        ("min", || ListOrOne(|items, work| math::extreme(items, Ordering::Less, work), math::if_number)),
        ("max", || ListOrOne(|items, work| math::extreme(items, Ordering::Greater, work), math::if_number)),
        ("abs", || Each(math::abs)),
        ("avg", || List(math::average)),
        ("intSum", || List(math::integer_sum)),
        ("longSum", || List(math::integer_sum)),
        ("doubleSum", || List(math::double_sum)),
        ("intSubtract", || List(math::integer_difference)),
        ("longSubtract", || List(math::integer_difference)),
        ("doubleSubtract", || List(math::double_difference)),
        ("divide", || List(math::divide)),
        ("divideAndRound", || FirstAndRest(math::divide_and_round)),
        ("toInteger", || Each(math::to_integer)),
        ("toLong", || Each(math::to_integer)),
        ("toDouble", || Each(math::to_double)),
        ("toBoolean", || Each(text::to_boolean)),
        ("toString", || Each(text::to_string)),
        ("size", || Size),
        ("squashNulls", || Whole(list::squash_nulls)),
        ("recursivelySquashNulls", || Whole(list::squash_nulls_throughout)),
        ("squashDuplicates", || Whole(list::squash_duplicates)),
        ("noop", || Test(|_| false)),
        ("isPresent", || Test(|_| true)),
        ("notNull", || Test(|value| !value.is_null())),
        ("isNull", || Test(Value::is_null)),
        ("firstElement", || End(ListEnd::First)),
        ("lastElement", || End(ListEnd::Last)),
        ("elementAt", || ElementAt),
        ("toList", || ListOrOne(|items, work| list::collect(items, work).map(Some), list::wrap)),
        ("sort", || ListOrOne(list::sort, |value, _| Ok(Some(value)))),
    ]
};

impl Function {
    pub fn named(name: &str) -> Result<Self, String> {
        FUNCTIONS.iter().find(|(known, _)| *known == name).map(|(_, make)| make()).ok_or_else(|| {
            let known = FUNCTIONS.map(|(known, _)| known).join(", ");
            format!("no function is called {name:?}; expected one of {known}")
        })
    }

    /// Whether, with this many arguments, it needs no more of the last than its size or one item.
    pub fn only_looks_up(&self, arguments: usize) -> bool {
        matches!((self, arguments), (Self::Size | Self::End(_), 1) | (Self::ElementAt, 2))
    }

    /// Calls such a function on a value among the constants, and copies only the result.
    pub fn look_up(&self, index: Option<Value>, constant: Value, work: &mut Workspace) -> Computed {
        let constants = work.constants;
        let item = match (self, index, constant) {
            (Self::Size, _, Value::Array(node) | Value::Object(node)) => return math::count(constants.len(node), work),
            (Self::Size, _, scalar) => return list::size(scalar, work),
            (Self::End(end), _, Value::Array(list)) => end.of(constants.slots(list)),
            (Self::ElementAt, Some(index), Value::Array(list)) => {
                math::whole(index, work)?.and_then(|index| constants.item(list, index))
            }
            _ => None,
        };
        item.map(|slot| work.copy(Some(constants), constants.get(slot))).transpose()
    }

    pub fn call(&self, arguments: Slots, work: &mut Workspace) -> Computed {
        let Some(first) = list::element(arguments.clone(), 0, work) else { return Ok(None) };
        match (self, Arguments::of(arguments, work)) {
            (Self::Test(passes), _) => Ok(passes(first).then_some(first)),
            (Self::Size, Arguments::Many(items)) => math::count(items.len(), work),
            (Self::Size, Arguments::One(value)) => list::size(value, work),
            (_, Arguments::One(Value::Null)) => Ok(None),
            (_, Arguments::Many(items)) if items.len() == 0 => Ok(None),
            (Self::Each(one) | Self::ListOrOne(_, one) | Self::Whole(one), Arguments::One(value)) => one(value, work),
            (
                Self::List(_) | Self::FirstAndRest(_) | Self::Split(_) | Self::End(_) | Self::ElementAt,
                Arguments::One(_),
            ) => Ok(None),
            (Self::Each(one), Arguments::Many(items)) => each(items, one, work),
            (Self::List(many) | Self::ListOrOne(many, _), Arguments::Many(items)) => many(items, work),
            (Self::Whole(one), Arguments::Many(items)) => one(list::collect(items, work)?, work),
            (Self::FirstAndRest(function), Arguments::Many(items)) => match Arguments::split_first(items, work) {
                Some((first, Arguments::Many(rest))) => function(first, rest, work),
                _ => Ok(None),
            },
            (Self::End(end), Arguments::Many(items)) => Ok(end.of(items).map(|slot| work.tree.get(slot))),
            (Self::ElementAt, Arguments::Many(items)) => match Arguments::split_first(items, work) {
                Some((index, Arguments::Many(rest))) => list::element_at(index, rest, work),
                _ => Ok(None),
            },
            (Self::Split(compiled), Arguments::Many(items)) => match Arguments::split_first(items, work) {
                Some((Value::String(pattern), rest)) => split::call(compiled.as_ref(), pattern, rest, work),
                _ => Ok(None),
            },
        }
    }
}

/// Arguments as functions see them: one list is the same as its items written out.
enum Arguments {
    One(Value),
    Many(Slots),
}

impl Arguments {
    fn of(arguments: Slots, work: &Workspace) -> Self {
        match exactly(arguments.clone(), work) {
            Some([Value::Array(list)]) => Self::Many(work.tree.slots(list)),
            Some([value]) => Self::One(value),
            None => Self::Many(arguments),
        }
    }

    fn split_first(mut arguments: Slots, work: &Workspace) -> Option<(Value, Self)> {
        let first = work.tree.get(arguments.next()?);
        (arguments.len() > 0).then(|| (first, Self::of(arguments, work)))
    }
}

/// The values, if there are just so many.
fn exactly<const N: usize>(mut slots: Slots, work: &Workspace) -> Option<[Value; N]> {
    (slots.len() == N).then(|| [(); N].map(|()| slots.next().map_or(Value::Null, |slot| work.tree.get(slot))))
}

fn each(items: Slots, function: impl Fn(Value, &mut Workspace) -> Computed, work: &mut Workspace) -> Computed {
    let results = work.tree.open();
    for slot in items {
        work.spend(1)?;
        let item = work.tree.get(slot);
        let result = function(item, work)?.unwrap_or(item);
        work.tree.push(results, result);
    }
    Ok(Some(Value::Array(results)))
}

//! Functions of numbers. Integers are exact up to 128 bits, and a result that cannot be held is no result.

use std::cmp::Ordering;

use super::{Computed, exactly};
use crate::{
    error::ApplyError,
    value::{Number, Slots, Span, Value, Workspace},
};

/// The text of a number, or of a string, which may spell one.
fn spelling<'w>(value: Value, work: &'w mut Workspace) -> Result<Option<&'w str>, ApplyError> {
    let (Value::Number(span) | Value::String(span)) = value else { return Ok(None) };
    work.budget.read(span.len())?;
    Ok(Some(work.texts.get(span)))
}

fn number(value: Value, work: &mut Workspace) -> Result<Option<Number>, ApplyError> {
    Ok(spelling(value, work)?.and_then(Number::parse))
}

/// An index or a length, which must be written as an integer.
pub fn whole(value: Value, work: &mut Workspace) -> Result<Option<usize>, ApplyError> {
    Ok(integer(value, work)?.and_then(|integer| integer.try_into().ok()))
}

fn integer(value: Value, work: &mut Workspace) -> Result<Option<i128>, ApplyError> {
    Ok(match (value, number(value, work)?) {
        (Value::Number(_), Some(Number::Integer(integer))) => Some(integer),
        _ => None,
    })
}

fn give(number: Option<Number>, work: &mut Workspace) -> Computed {
    number.map(|number| work.texts.make(number).map(Value::Number)).transpose()
}

pub fn count(count: usize, work: &mut Workspace) -> Computed {
    give(Some(Number::Integer(count as i128)), work)
}

/// Folds the numbers among the items, each with its spelling, and passes over the rest.
fn fold<T>(
    items: Slots,
    mut total: T,
    work: &mut Workspace,
    add: impl Fn(T, Number, &str) -> T,
) -> Result<T, ApplyError> {
    work.spend(items.len())?;
    for slot in items {
        if let Some(text) = spelling(work.tree.get(slot), work)?
            && let Some(number) = Number::parse(text)
        {
            total = add(total, number, text);
        }
    }
    Ok(total)
}

pub fn if_number(value: Value, _: &mut Workspace) -> Computed {
    Ok(matches!(value, Value::Number(_)).then_some(value))
}

/// The least or the greatest. Of `2` and `2.0` it is the integer, as in Java.
pub fn extreme(items: Slots, wanted: Ordering, work: &mut Workspace) -> Computed {
    let best = fold(items, None, work, |best: Option<Number>, next, _| match best.map(|best| next.compare(best)) {
        Some(Ordering::Equal) if matches!(next, Number::Integer(_)) => Some(next),
        Some(order) if order != wanted => best,
        _ => Some(next),
    })?;
    give(best, work)
}

pub fn abs(value: Value, work: &mut Workspace) -> Computed {
    if let Some(span) = integer_spelling(value, work)? {
        let sign = usize::from(work.texts.get(span).starts_with('-'));
        return Ok(Some(Value::Number(span.slice(sign..span.len()))));
    }
    let result = number(value, work)?.and_then(|number| match number {
        Number::Integer(integer) => integer.checked_abs().map(Number::Integer),
        Number::Double(double) => Number::double(double.abs()),
    });
    give(result, work)
}

/// The text of a JSON integer, which may be too long for any arithmetic.
fn integer_spelling(value: Value, work: &mut Workspace) -> Result<Option<Span>, ApplyError> {
    let Value::Number(span) = value else { return Ok(None) };
    work.budget.read(span.len())?;
    Ok(Number::is_integer(work.texts.get(span)).then_some(span))
}

pub fn to_integer(value: Value, work: &mut Workspace) -> Computed {
    if integer_spelling(value, work)?.is_some() {
        return Ok(Some(value));
    }
    give(spelling(value, work)?.and_then(Number::parse_whole_part).map(Number::Integer), work)
}

pub fn to_double(value: Value, work: &mut Workspace) -> Computed {
    give(number(value, work)?.map(|number| Number::Double(number.to_f64())), work)
}

pub fn integer_sum(items: Slots, work: &mut Workspace) -> Computed {
    let sum = fold(items, Some(0_i128), work, |sum, next, text| sum?.checked_add(next.to_integer(text)?))?;
    give(sum.map(Number::Integer), work)
}

pub fn double_sum(items: Slots, work: &mut Workspace) -> Computed {
    give(Number::double(fold(items, 0.0, work, |sum, next, _| sum + next.to_f64())?), work)
}

pub fn average(items: Slots, work: &mut Workspace) -> Computed {
    let (sum, count) = fold(items, (0.0, 0.0), work, |(sum, count), next, _| (sum + next.to_f64(), count + 1.0))?;
    give(Number::double(sum / count), work)
}

pub fn integer_difference(arguments: Slots, work: &mut Workspace) -> Computed {
    let Some([a, b]) = exactly(arguments, work) else { return Ok(None) };
    give(integer(a, work)?.zip(integer(b, work)?).and_then(|(a, b)| a.checked_sub(b)).map(Number::Integer), work)
}

fn doubles(a: Value, b: Value, work: &mut Workspace) -> Result<Option<(f64, f64)>, ApplyError> {
    Ok(number(a, work)?.map(Number::to_f64).zip(number(b, work)?.map(Number::to_f64)))
}

pub fn double_difference(arguments: Slots, work: &mut Workspace) -> Computed {
    let Some([a @ Value::Number(_), b @ Value::Number(_)]) = exactly(arguments, work) else { return Ok(None) };
    give(doubles(a, b, work)?.and_then(|(a, b)| Number::double(a - b)), work)
}

fn quotient(arguments: Slots, work: &mut Workspace) -> Result<Option<f64>, ApplyError> {
    let Some([a, b]) = exactly(arguments, work) else { return Ok(None) };
    Ok(doubles(a, b, work)?.map(|(a, b)| a / b))
}

pub fn divide(arguments: Slots, work: &mut Workspace) -> Computed {
    give(quotient(arguments, work)?.and_then(Number::double), work)
}

pub fn divide_and_round(places: Value, arguments: Slots, work: &mut Workspace) -> Computed {
    let rounded =
        integer(places, work)?.zip(quotient(arguments, work)?).and_then(|(places, value)| round(value, places));
    give(rounded.and_then(Number::double), work)
}

/// Rounds the exact value of a double to some decimal places, halves away from zero.
fn round(value: f64, places: i128) -> Option<f64> {
    // No double has digits that matter outside this range.
    const FEWEST_PLACES: i128 = -308;
    const MOST_PLACES: i128 = 400;
    let places = places.clamp(FEWEST_PLACES, MOST_PLACES) as i32;
    let rounded = if places < 0 {
        let unit = 10_f64.powi(-places);
        (value / unit).round() * unit
    } else if places == 0 {
        value.round()
    } else {
        // Formatting is exact, but takes halves to even. A double is halfway just when it is an odd number of
        // 2^-(places+1), and then its digits end in 25 or 75. Only 25 would go towards zero.
        let is_half = (value.abs() * 2_f64.powi(places + 1)) % 2.0 == 1.0;
        let mut digits = format!("{value:.*}", places as usize);
        if is_half && digits.ends_with('2') {
            digits.replace_range(digits.len() - 1.., "3");
        }
        digits.parse().ok()?
    };
    // Adding zero turns -0.0 into 0.0.
    Some(rounded + 0.0)
}

//! The figures of one field's strings and numbers.

use std::cell::RefCell;

use compact_str::format_compact;

use super::repeats::Repeats;
use crate::{
    Common, Decimal, Error, Field, Histogram, NumberFigures, Spread, Step, StringFigures, Type,
    outline::Outline,
    tally::Node,
    values::{Axis, NumberTally, Seen, Spelling, StringTally},
};

/// Up to this many distinct values are all listed.
const FEW: usize = 10;
/// Of more, so many of the commonest are listed.
const COMMONEST: usize = 5;
/// Where none repeats, so many show what the values are like.
const EXAMPLES: usize = 3;
/// Characters of a value that are shown: a line.
const LONGEST_SHOWN: usize = 80;

thread_local! {
    // Buffers that one field after another uses, and one document after another.
    static REPEATS: RefCell<Repeats> = RefCell::default();
    static KEYS: RefCell<Vec<i64>> = RefCell::default();
}

pub(super) fn add_figures(field: &mut Field, node: &Node, outline: &Outline<'_>) -> Result<(), Error> {
    let Some(values) = node.values.as_deref().filter(|values| values.strings.is_some() || values.numbers.is_some())
    else {
        return Ok(());
    };
    let sample = &values.value_set.sample;
    let in_sample = REPEATS.with_borrow_mut(|repeats| repeats.count(sample.values()));
    let finite = node.count(Type::Number) - node.numbers().map_or(0, |numbers| numbers.non_finite.count);
    field.distinct = Some(values.value_set.distinct(in_sample as u64, finite + node.count(Type::String)));
    field.strings = node.strings().map(|strings| string_figures(node, strings, outline.shows_values));
    let has_many = in_sample > FEW;
    field.numbers = node.numbers().map(|numbers| number_figures(numbers, finite, outline.shows_values));
    if !outline.shows_values {
        return Ok(());
    }
    if let Some((figures, axes)) = field.numbers.as_mut().zip(axes(node)) {
        // Any one figure of longitudes and latitudes together would mean nothing.
        *figures = NumberFigures { min: None, max: None, axes: Some(axes), ..std::mem::take(figures) };
        return Ok(());
    }
    field.sampled = sample.len() as u64;
    if let Some(numbers) = &mut field.numbers {
        numbers.spread = KEYS.with_borrow_mut(|keys| spread(sample.numbers(), has_many, keys));
    }
    if has_many && field.strings.is_none() {
        return Ok(());
    }
    let (wanted, among) = match in_sample {
        ..=FEW => (in_sample, in_sample),
        _ if in_sample < sample.len() => (COMMONEST, in_sample),
        _ => (EXAMPLES, EXAMPLES),
    };
    field.commonest.reserve_exact(wanted);
    REPEATS.with_borrow_mut(|repeats| {
        for (count, index) in repeats.commonest(among).take(wanted) {
            let sampled = sample.values()[index];
            let kind = if sampled.is_number() { Type::Number } else { Type::String };
            let value = outline.document.scalar_at(sampled.offset(), LONGEST_SHOWN)?;
            field.commonest.push(Common { kind, value, count });
        }
        Ok(())
    })
}

fn axes(node: &Node) -> Option<Box<[[Decimal; 2]; 2]>> {
    let numbers = node.numbers().filter(|_| node.info.in_coordinates && node.info.step == Step::Item)?;
    let range = |axis| Some(numbers.range(Some(axis))?.map(|end| Decimal(end.into())));
    Some(Box::new([range(Axis::X)?, range(Axis::Y)?]))
}

fn number_figures(numbers: &NumberTally, finite: u64, shows_values: bool) -> NumberFigures {
    let range = numbers.range(None).filter(|_| shows_values);
    let [min, max] = [0, 1].map(|side| range.map(|range| Decimal(range[side].into())));
    NumberFigures {
        integers: numbers.integers,
        decimals: finite - numbers.integers,
        exponents: numbers.exponents,
        non_finite: numbers.non_finite.count,
        past_53_bits: numbers.past_53_bits.count,
        past_64_bits: numbers.past_64_bits,
        longest: numbers.longest,
        min,
        max,
        axes: None,
        spread: None,
    }
}

fn spread(sample: &[f64], with_histogram: bool, keys: &mut Vec<i64>) -> Option<Spread> {
    // Flipping the lower bits of a negative double orders doubles as integers, and undoes itself.
    // Sorting integers saves 4% on small files.
    let flip = |bits: i64| bits ^ ((bits >> 63).cast_unsigned() >> 1).cast_signed();
    let number = |key: i64| f64::from_bits(flip(key).cast_unsigned());
    keys.clear();
    keys.extend(sample.iter().filter(|value| value.is_finite()).map(|value| flip(value.to_bits().cast_signed())));
    let count = keys.len() as f64;
    let mean = match keys.iter().map(|&key| number(key)).sum::<f64>() {
        sum if sum.is_finite() => sum / count,
        _ => keys.iter().map(|&key| number(key) / count).sum(),
    };
    keys.sort_unstable();
    let min = number(*keys.first()?);
    let max = number(*keys.last()?);
    let histogram = with_histogram.then(|| histogram(keys.iter().map(|&key| number(key)), min, max)).flatten();
    let last = keys.len() - 1;
    let quartiles = [1, 2, 3].map(|quarters| {
        let index = last * quarters / 4;
        let share = (last * quarters % 4) as f64 / 4.0;
        let [below, above] = [index, last.min(index + 1)].map(|index| number(keys[index]));
        if share == 0.0 { below } else { (below * (1.0 - share) + above * share).clamp(min, max) }
    });
    Some(Spread { mean: mean.clamp(min, max), quartiles, histogram })
}

fn histogram(numbers: impl Iterator<Item = f64>, from: f64, to: f64) -> Option<Histogram> {
    let mut histogram = Histogram { from, to, counts: [0; _] };
    let scale = 2.0 / Some(histogram.width()).filter(|width| width.is_normal())?;
    for number in numbers {
        // Halved, since the whole range may be past a double.
        let bin = ((number / 2.0 - from / 2.0) * scale) as u32;
        histogram.counts[(bin as usize).min(Histogram::BINS - 1)] += 1;
    }
    Some(histogram)
}

fn string_figures(node: &Node, strings: &StringTally, shows_values: bool) -> StringFigures {
    let spelled = |spelling| strings.spelled(spelling).count;
    let placeholders = placeholders(node, strings).count;
    let filled = node.count(Type::String) - spelled(Spelling::Empty) - placeholders;
    let period = if shows_values && strings.dates.count() * 2 > filled { strings.dates.period() } else { [None; 2] };
    let [earliest, latest] = period.map(|end| end.map(|moment| format_compact!("{moment}Z")));
    StringFigures {
        lengths: strings.lengths.0,
        codes: spelled(Spelling::Code),
        decimal_commas: spelled(Spelling::DecimalComma),
        grouped_digits: spelled(Spelling::GroupedDigits),
        ambiguous_commas: spelled(Spelling::AmbiguousComma),
        placeholders,
        embedded_json: spelled(Spelling::EmbeddedJson),
        with_nul: strings.with_nul.count,
        with_lone_surrogate: strings.with_lone_surrogate.count,
        dates: strings.dates.spellings().into_iter().map(|(spelling, _)| spelling).collect(),
        earliest,
        latest,
    }
}

/// Words such as `NA` count only where every other value is a number, a boolean or a date.
pub(super) fn placeholders(node: &Node, strings: &StringTally) -> Seen {
    use Spelling::{Placeholder, PossiblePlaceholder};
    let mut sure = strings.spelled(Placeholder);
    let possible = strings.spelled(PossiblePlaceholder);
    let blanks = sure.count + possible.count + strings.spelled(Spelling::Empty).count + node.count(Type::Null);
    if strings.classified() == node.count(Type::String) && node.value_count() > blanks {
        sure += possible;
    }
    sure
}

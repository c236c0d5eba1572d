//! The figures of one field's strings and numbers.

use super::outline::Outline;
use crate::{
    Bin, Common, Decimal, Error, Field, NumberFigures, Spread, StringFigures, Type,
    tally::Node,
    values::{NumberTally, Sampled, Seen, Spelling, StringTally},
};

const BINS: usize = 10;
/// Up to this many distinct values are all listed.
const FEW: usize = 10;
const COMMONEST: usize = 5;
const EXAMPLES: usize = 3;
const LONGEST_SHOWN: usize = 80;

/// Room that one field after another uses.
#[derive(Default)]
pub(super) struct Scratch {
    /// Open addressing; indices into the sample.
    slots: Vec<u32>,
    /// For each sampled value: how often it stands in the sample if this is the first time, and else zero.
    counts: Vec<u32>,
    numbers: Vec<i64>,
}

pub(super) fn add_figures(
    field: &mut Field,
    node: &Node,
    outline: &Outline<'_>,
    scratch: &mut Scratch,
) -> Result<(), Error> {
    let Some(values) = node.values.as_deref().filter(|values| values.strings.is_some() || values.numbers.is_some())
    else {
        return Ok(());
    };
    let sample = values.identities.sample.values();
    let in_sample = scratch.count(sample);
    let finite = node.count(Type::Number) - node.numbers().map_or(0, |numbers| numbers.non_finite.count);
    field.distinct = Some(values.identities.distinct(in_sample as u64, finite + node.count(Type::String)));
    field.strings = node.strings().map(|strings| string_figures(node, strings));
    let has_many = in_sample > FEW;
    field.numbers = node.numbers().map(|numbers| number_figures(numbers, finite, outline.shows_values));
    if !outline.shows_values {
        return Ok(());
    }
    field.sampled = sample.len() as u64;
    if let Some(numbers) = &mut field.numbers {
        numbers.spread = spread(sample, has_many, &mut scratch.numbers);
    }
    if !has_many || field.strings.is_some() {
        let wanted = match in_sample {
            ..=FEW => in_sample,
            _ if in_sample < sample.len() => COMMONEST,
            _ => EXAMPLES,
        };
        field.commonest.reserve_exact(wanted);
        for (count, offset) in scratch.commonest(sample, wanted) {
            let (kind, value) = outline.document.scalar_at(offset, LONGEST_SHOWN)?;
            field.commonest.push(Common { kind, value, count });
        }
    }
    Ok(())
}

impl Scratch {
    /// Counts the equal values of a sample, and returns how many differ.
    #[inline(never)]
    fn count(&mut self, sample: &[Sampled]) -> usize {
        let mask = (sample.len() * 4).next_power_of_two() - 1;
        refill(&mut self.slots, mask + 1, u32::MAX);
        refill(&mut self.counts, sample.len(), 0);
        let (slots, counts, mut distinct) = (&mut self.slots[..=mask], &mut self.counts[..sample.len()], 0);
        for (index, value) in sample.iter().enumerate() {
            let mut at = value.hash as usize & mask;
            // A free slot leads to the value itself. New or known is a coin toss, so both take the same steps.
            let first = loop {
                match index.min(slots[at] as usize) {
                    first if sample[first].hash == value.hash => break first,
                    _ => at = (at + 1) & mask,
                }
            };
            slots[at] = first as u32;
            counts[first] += 1;
            distinct += usize::from(first == index);
        }
        distinct
    }

    /// The counts and offsets of the commonest counted values. Of equals, the first in the text wins.
    #[inline(never)]
    fn commonest(&self, sample: &[Sampled], wanted: usize) -> impl Iterator<Item = (u64, u64)> + use<> {
        // One number for both, so that one comparison orders them.
        let (mut best, mut held, mut worst) = ([0u128; FEW + 1], 0, u128::from(u64::MAX));
        for (&count, value) in self.counts.iter().zip(sample) {
            let entry = u128::from(count) << 64 | u128::from(!value.offset);
            // An insertion into the few best so far, which nearly every value fails at once.
            if entry > worst {
                let mut at = held;
                while at > 0 && best[at - 1] < entry {
                    (best[at], at) = (best[at - 1], at - 1);
                }
                (best[at], held) = (entry, wanted.min(held + 1));
                worst = worst.max(best[wanted - 1]);
            }
        }
        best.into_iter().take(wanted).map(|entry| ((entry >> 64) as u64, !entry as u64))
    }
}

/// With room to spare, so that the fields of a small document do not each grow it.
fn refill(room: &mut Vec<u32>, len: usize, value: u32) {
    room.clear();
    room.reserve(len.max(1024));
    room.resize(len, value);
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
        spread: None,
    }
}

fn spread(sample: &[Sampled], with_histogram: bool, keys: &mut Vec<i64>) -> Option<Spread> {
    // Flipping the lower bits of a negative double orders doubles as integers, which sort faster. It undoes itself.
    let flip = |bits: i64| bits ^ ((bits >> 63).cast_unsigned() >> 1).cast_signed();
    let number = |key: i64| f64::from_bits(flip(key).cast_unsigned());
    keys.clear();
    keys.reserve(sample.len().max(256));
    keys.extend(
        sample.iter().filter(|value| value.number.is_finite()).map(|value| flip(value.number.to_bits().cast_signed())),
    );
    let count = keys.len() as f64;
    let mean = match keys.iter().map(|&key| number(key)).sum::<f64>() {
        sum if sum.is_finite() => sum / count,
        _ => keys.iter().map(|&key| number(key) / count).sum(),
    };
    keys.sort_unstable();
    let (min, max) = (number(*keys.first()?), number(*keys.last()?));
    let mut histogram = Vec::new();
    let width = max / BINS as f64 - min / BINS as f64;
    if with_histogram && width.is_normal() {
        let (mut counts, scale) = ([0; BINS], 1.0 / width);
        keys.iter().for_each(|&key| counts[(((number(key) - min) * scale) as u32 as usize).min(BINS - 1)] += 1);
        let tidy = tidier(width);
        let bin = |bin: usize| Bin { from: tidy((min + width * bin as f64).min(max)), count: counts[bin] };
        histogram = (0..BINS).map(bin).collect();
    }
    let last = keys.len() - 1;
    let quartiles = [1, 2, 3].map(|quarters| {
        let (index, share) = (last * quarters / 4, (last * quarters % 4) as f64 / 4.0);
        let [below, above] = [index, last.min(index + 1)].map(|index| number(keys[index]));
        if share == 0.0 { below } else { (below * (1.0 - share) + above * share).clamp(min, max) }
    });
    Some(Spread { mean: mean.clamp(min, max), quartiles, histogram })
}

/// Drops the digits of a bin's edge that lie far below the bin's width.
fn tidier(width: f64) -> impl Fn(f64) -> f64 {
    let scale = 10f64.powi(3 - width.log10().floor() as i32).max(1.0);
    move |edge| Some((edge * scale).round() / scale).filter(|tidied| tidied.is_finite()).unwrap_or(edge)
}

fn string_figures(node: &Node, strings: &StringTally) -> StringFigures {
    let spelled = |spelling| strings.spelled(spelling).count;
    StringFigures {
        lengths: strings.lengths.0,
        codes: spelled(Spelling::Code),
        decimal_commas: spelled(Spelling::DecimalComma),
        grouped_digits: spelled(Spelling::GroupedDigits),
        ambiguous_commas: spelled(Spelling::AmbiguousComma),
        placeholders: placeholders(node, strings).count,
        embedded_json: spelled(Spelling::EmbeddedJson),
        with_nul: strings.with_nul.count,
        with_lone_surrogate: strings.with_lone_surrogate.count,
        dates: strings.dates.spellings().into_iter().map(|(spelling, _)| spelling).collect(),
    }
}

/// Words such as `NA` count only where every other value is a number, a boolean or a date.
pub(super) fn placeholders(node: &Node, strings: &StringTally) -> Seen {
    use Spelling::{Placeholder, PossiblePlaceholder};
    let (mut sure, possible) = (strings.spelled(Placeholder), strings.spelled(PossiblePlaceholder));
    let blanks = sure.count + possible.count + strings.spelled(Spelling::Empty).count + node.count(Type::Null);
    if strings.classified() == node.count(Type::String) && node.value_count() > blanks {
        sure += possible;
    }
    sure
}

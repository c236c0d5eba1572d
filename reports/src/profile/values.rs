//! What is said of a field's values, in every format.

use jhound_analyzer::{Common, Decimal, Field, Histogram, Lengths, NumberFigures, StringFigures, Type};

use super::words::presence;
use crate::{
    human::{count, decimal, list, percent, plural},
    text::cut_end,
};

/// The cells of one value, where several share a line.
const LONGEST_IN_LINE: usize = 40;
/// The cells of a value that has a line to itself.
const LONGEST_IN_CHART: usize = 60;
/// The strings that are quoted in a field's line.
const MOST_EXAMPLES: usize = 4;

pub fn distinct(field: &Field) -> String {
    field.distinct.map_or_else(String::new, |it| format!("{}{}", if it.exact { "" } else { "~" }, count(it.count)))
}

/// A value as JSON would spell it, so that `"7"` and `7` differ.
fn spelled(common: &Common, room: usize) -> String {
    let value = cut_end(&common.value, room);
    if common.kind == Type::String { format!("\"{value}\"") } else { value.into() }
}

/// What a field holds, in a line: its commonest type first.
pub fn summary(field: &Field) -> String {
    let mut said: Vec<_> = field.counts.types().into_iter().filter_map(|(kind, _)| values_of(field, kind)).collect();
    if !field.example_keys.is_empty() {
        said.push(format!("keys {}", field.example_keys.join(", ")));
    }
    said.join("; ")
}

fn values_of(field: &Field, kind: Type) -> Option<String> {
    match kind {
        Type::Number => {
            let numbers = field.numbers.as_ref()?;
            if let Some([x, y]) = numbers.axes.as_deref() {
                let [x, y] = [x, y].map(|[least, greatest]| span(shortened(least), shortened(greatest)));
                return Some(format!("x {x}, y {y}"));
            }
            let ends = [numbers.min.as_ref()?, numbers.max.as_ref()?];
            let short = Some(ends.map(shortened)).filter(|[least, greatest]| least != greatest);
            let [least, greatest] =
                short.unwrap_or_else(|| ends.map(|end| cut_end(end.as_str(), LONGEST_IN_LINE).into()));
            let range = span(least, greatest);
            let spread = numbers.spread.as_ref().filter(|spread| spread.histogram.is_some());
            Some(
                spread.map_or(range.clone(), |spread| {
                    format!("{range}, median {}", figure(numbers, spread.quartiles[1]))
                }),
            )
        }
        Type::String => strings(field),
        Type::Boolean => Some(match field.true_count {
            0 => "false".into(),
            all if all == field.counts.boolean_count => "true".into(),
            some => format!("{} true", percent(some, field.counts.boolean_count)),
        }),
        Type::Array => Some(match field.array_lengths? {
            Lengths { max: 0, .. } => "always empty".into(),
            items => lengths(items, "item"),
        }),
        Type::Object | Type::Null => None,
    }
}

/// A mean or a quartile, with more places than usual where the numbers lie so close that it would fall outside them.
fn figure(numbers: &NumberFigures, figure: f64) -> String {
    let range = numbers.min.as_ref().zip(numbers.max.as_ref()).map_or(0.0, |(min, max)| max.to_f64() - min.to_f64());
    match range {
        0.0 => numbers.min.as_ref().map_or_else(|| decimal(figure), shortened),
        _ if range < figure.abs() / 100.0 => in_steps_of(range / 10.0, figure),
        _ => decimal(figure),
    }
}

/// With enough places to tell one step from the next, and no more.
fn in_steps_of(step: f64, number: f64) -> String {
    let places = (1.0 - step.log10().floor()).max(0.0) as usize;
    if places > 12 || number.abs() > 1e21 { format!("{number:.4e}") } else { format!("{number:.places$}") }
}

fn strings(field: &Field) -> Option<String> {
    let figures = field.strings.as_ref()?;
    let dated: u64 = figures.dates.iter().map(|date| date.count).sum();
    let filled = field.counts.string_count - field.counts.empty_strings;
    if dated * 2 > filled {
        let share = if dated < filled { percent(dated, filled) + " " } else { String::new() };
        let spellings = list(figures.dates.iter().map(|date| &date.spelling), 2);
        let days = period(figures).map(|ends| ends.map(|end| end.split('T').next().unwrap_or(end).into()));
        let days = days.map_or_else(String::new, |[first, last]| format!(", {}", span(first, last)));
        return Some(format!("{share}dates {spellings}{days}"));
    }
    let examples: Vec<_> =
        field.commonest.iter().filter(|common| common.kind == Type::String).take(MOST_EXAMPLES).collect();
    let repeats = examples.first().is_some_and(|top| top.count > 1 && top.count < field.sampled);
    let shares = repeats && examples.first().is_some_and(|top| top.count * 10 >= field.sampled);
    let share = |common: &Common| if shares { format!(" {}", percent(common.count, field.sampled)) } else { "".into() };
    let mut shown: Vec<_> = examples.iter().map(|common| spelled(common, LONGEST_IN_LINE) + &share(common)).collect();
    if shown.is_empty() {
        return Some(lengths(figures.lengths, "character"));
    }
    let others = field.distinct.is_some_and(|distinct| distinct.count > shown.len() as u64);
    if others && field.counts.number_count == 0 {
        shown.push("…".into());
    }
    Some(shown.join(", "))
}

fn period(figures: &StringFigures) -> Option<[&str; 2]> {
    Some([figures.earliest.as_deref()?, figures.latest.as_deref()?])
}

/// Integers keep every digit; a long fraction would only crowd the line.
fn shortened(number: &Decimal) -> String {
    let text = number.as_str();
    let value = number.to_f64();
    match text.split_once('.') {
        Some((whole, fraction)) if text.len() > 10 && !fraction.contains(['e', 'E']) && whole.len() < 16 => {
            if value.abs() < 1.0 {
                decimal(value)
            } else {
                format!("{value:.0$}", 8_usize.saturating_sub(whole.len()).clamp(1, 5))
            }
        }
        _ => cut_end(text, LONGEST_IN_LINE).into(),
    }
}

fn lengths(lengths: Lengths, noun: &str) -> String {
    let longest = plural(lengths.max, noun);
    if lengths.min == lengths.max { longest } else { format!("{} to {longest}", count(lengths.min)) }
}

fn span(least: String, greatest: String) -> String {
    if least == greatest { least } else { format!("{least} to {greatest}") }
}

/// Everything that is known of a field, as labelled lines.
pub fn figures(field: &Field) -> Vec<(&'static str, String)> {
    let counted = |parts: &[(u64, &str)]| {
        let seen = parts.iter().filter(|&&(n, _)| n > 0).map(|&(n, what)| format!("{} {what}", count(n)));
        seen.collect::<Vec<_>>().join(" · ")
    };
    let (present, all) = presence(field);
    let unit = if field.present_rows.is_some() { "row" } else { "record" };
    let types: Vec<_> = field.counts.types().into_iter().map(|(kind, n)| (n, kind.into())).collect();
    let mut lines = vec![
        ("present", format!("in {} of {} ({})", count(present), plural(all, unit), percent(present, all))),
        ("types", counted(&types)),
        ("first odd", field.first_odd.map(|odd| format!("{} at {}", odd.kind, odd.place)).unwrap_or_default()),
        ("repeated", counted(&[(field.duplicate_keys, "in the same object")])),
        ("distinct", distinct(field)),
    ];
    if let Some(numbers) = &field.numbers {
        let forms = [(numbers.integers, "integer"), (numbers.decimals, "decimal"), (numbers.non_finite, "non-finite")];
        let large = [(numbers.past_53_bits, "past 2^53"), (numbers.past_64_bits, "past 64 bits")];
        lines.push(("numbers", counted(&[&forms[..], &large].concat())));
        let range = numbers.min.as_ref().zip(numbers.max.as_ref());
        lines.extend(range.map(|(min, max)| ("range", span(min.to_string(), max.to_string()))));
        for (axis, [min, max]) in ["x", "y"].into_iter().zip(numbers.axes.as_deref().into_iter().flatten()) {
            lines.push((axis, span(min.to_string(), max.to_string())));
        }
        if let Some(spread) = &numbers.spread {
            let quartiles = spread.quartiles.map(|quartile| figure(numbers, quartile));
            lines.extend([("mean", figure(numbers, spread.mean)), ("quartiles", quartiles.join(" · "))]);
        }
    }
    if let Some(strings) = &field.strings {
        let dates = strings.dates.iter().map(|date| (date.count, date.spelling.as_str()));
        let held = [
            (field.counts.numeric_strings, "numeric"),
            (strings.codes, "code-like"),
            (field.counts.boolean_strings, "true or false"),
            (field.counts.empty_strings, "empty"),
            (strings.placeholders, "standing for null"),
            (strings.decimal_commas, "with a decimal comma"),
            (strings.grouped_digits, "with grouped digits"),
            (strings.ambiguous_commas, "with an ambiguous comma"),
            (strings.embedded_json, "holding JSON"),
        ];
        lines.extend([("length", lengths(strings.lengths, "character")), ("strings", counted(&held))]);
        lines.push(("dates", counted(&dates.collect::<Vec<_>>())));
        lines.push(("earliest", strings.earliest.as_deref().unwrap_or_default().into()));
        lines.push(("latest", strings.latest.as_deref().unwrap_or_default().into()));
    }
    let booleans = [(field.true_count, "true"), (field.counts.boolean_count - field.true_count, "false")];
    lines.extend([("booleans", counted(&booleans)), ("keys", field.example_keys.join(", "))]);
    lines.extend(field.array_lengths.map(|items| ("arrays", lengths(items, "item"))));
    lines.retain(|(_, figure)| !figure.is_empty());
    lines
}

/// The bars of a field's chart: its histogram, or else its commonest values.
pub fn bars(field: &Field) -> Vec<(String, u64)> {
    match histogram(field) {
        None => {
            // Numbers in their own order show how they are spread; what is no number follows, the commonest first.
            let number = |it: &Common| it.value.parse().ok().filter(|_| it.kind == Type::Number).unwrap_or(f64::MAX);
            let mut values: Vec<_> = field.commonest.iter().collect();
            values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            values.iter().map(|common| (spelled(common, LONGEST_IN_CHART), common.count)).collect()
        }
        Some(histogram) => {
            let label = |edge| format!("≥ {}", in_steps_of(histogram.width(), edge));
            histogram.bins().map(|(edge, count)| (label(edge), count.into())).collect()
        }
    }
}

pub fn histogram(field: &Field) -> Option<&Histogram> {
    field.numbers.as_ref()?.spread.as_ref()?.histogram.as_ref()
}

/// What the bars of a field's chart are.
pub fn chart_title(field: &Field) -> String {
    let title = match histogram(field) {
        None if field.commonest.iter().all(|common| common.count == 1) => "Examples",
        None if field.commonest.iter().map(|common| common.count).sum::<u64>() == field.sampled => "Values",
        None => "Commonest values",
        Some(_) => "Histogram",
    };
    let is_sample = field.sampled < field.counts.string_count + field.counts.number_count;
    if is_sample { format!("{title}, in a sample of {}", count(field.sampled)) } else { title.into() }
}

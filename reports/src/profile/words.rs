//! What is said of a profile, in every format.

use jhound_analyzer::{Common, Decimal, Field, Finding, Geo, Kind, Layout, Lengths, Profile, Severity, Type};

use crate::{
    human::{count, decimal, list, percent, plural, size},
    text::cut_end,
};

/// What a document is, in a few words.
pub fn kind(profile: &Profile) -> &'static str {
    match (profile.kind, profile.layout) {
        (Kind::ErrorBody, _) => "A server's error message",
        (Kind::Pending, _) => "A note that the data is not ready",
        (Kind::Geojson, Layout::Document) => "GeoJSON",
        (Kind::Geojson, _) => "A GeoJSON sequence",
        (Kind::Topojson, _) => "TopoJSON",
        (Kind::Esri, _) => "An ArcGIS feature set",
        (Kind::Socrata, _) => "A Socrata export",
        (Kind::CkanDatastore, _) => "A CKAN datastore dump",
        (Kind::Jsonstat, _) => "A JSON-stat cube",
        (Kind::Sdmx, _) => "An SDMX message",
        (Kind::Dcat, _) => "A DCAT catalogue",
        (Kind::Jsonld, _) => "JSON-LD",
        (Kind::Table, Layout::Document) => "A flat table",
        (Kind::Table, Layout::Lines) => "A flat table in JSON Lines",
        (Kind::Table | Kind::Other, Layout::Sequence) => "A sequence of JSON values",
        (Kind::Other, Layout::Document) => "JSON",
        (Kind::Other, Layout::Lines) => "JSON Lines",
    }
}

/// Whether the document stands where data was expected, and holds none.
pub fn is_message(profile: &Profile) -> bool {
    matches!(profile.kind, Kind::ErrorBody | Kind::Pending)
}

/// What it is, how many rows it has, and where they are.
pub fn answer(profile: &Profile) -> String {
    let (kind, rows) = (kind(profile), plural(profile.row_count, "row"));
    match (&profile.message, &profile.rows_path) {
        (Some(message), _) => format!("{kind}: {message}"),
        _ if is_message(profile) => kind.into(),
        (None, Some(path)) => format!("{kind} with {rows} at {path}"),
        (None, None) => format!("{kind} with {rows}"),
    }
}

/// The figures that follow the answer.
pub fn facts(profile: &Profile) -> String {
    let mut facts = vec![size(profile.bytes), plural(field_count(profile), "field")];
    facts.push(plural(profile.counts.value_count, "value"));
    if profile.rows_path.is_some() && profile.record_count > 1 {
        facts.push(plural(profile.record_count, "record"));
    }
    if profile.tree_level > 0 {
        facts.push(format!("tree level {}, bulk level {}", profile.tree_level, profile.bulk_level));
    }
    facts.extend((profile.encoding != "UTF-8").then(|| profile.encoding.clone()));
    facts.join(" · ")
}

pub fn field_count(profile: &Profile) -> u64 {
    profile.row_fields().count() as u64
}

/// The geometries and their extent.
pub fn geography(geo: &Geo) -> String {
    let mut facts: Vec<_> = geo.geometry_types.iter().map(|(kind, &n)| format!("{} {kind}", count(n))).collect();
    facts.extend((geo.null_geometries > 0).then(|| format!("{} null", count(geo.null_geometries))));
    facts.extend((geo.empty_geometries > 0).then(|| format!("{} empty", count(geo.empty_geometries))));
    if let Some([west, south, east, north]) = geo.bbox.map(|bbox| bbox.map(coordinate)) {
        facts.push(format!("x {west} to {east}, y {south} to {north}"));
    }
    facts.extend(geo.crs.iter().map(|crs| format!("crs {crs}")));
    facts.join(" · ")
}

/// To four places: some ten metres, in degrees.
pub fn coordinate(number: f64) -> String {
    if number.abs() < 1000.0 { ((number * 1e4).round() / 1e4).to_string() } else { decimal(number) }
}

/// Such as `1 error, 2 notes`.
pub fn severities(severities: impl IntoIterator<Item = Severity>) -> String {
    let mut counts = [0; 3];
    severities.into_iter().for_each(|severity| counts[severity as usize] += 1);
    let seen = counts.into_iter().zip(["error", "warning", "note"]).filter(|&(count, _)| count > 0);
    seen.map(|(count, noun)| plural(count, noun)).collect::<Vec<_>>().join(", ")
}

/// The findings by rule, the gravest first.
pub fn by_rule(profile: &Profile) -> Vec<Vec<&Finding>> {
    let mut findings: Vec<_> = profile.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.severity, finding.rule));
    findings.chunk_by(|a, b| a.rule == b.rule).map(<[_]>::to_vec).collect()
}

/// A path as the list of fields shows it: from the row, if it lies in the rows.
pub fn short_path<'a>(profile: &'a Profile, path: &'a str) -> &'a str {
    let inside = profile.rows_path.as_deref().and_then(|rows| path.strip_prefix(rows)?.strip_prefix('.'));
    let column = || profile.columns.iter().find(|column| column.path == path)?.name.as_deref();
    inside.or_else(column).unwrap_or(path)
}

pub fn label(field: &Field) -> &str {
    field.name.as_deref().unwrap_or(&field.path)
}

/// The fields inside the rows and those round them, each under its title.
pub fn field_lists(profile: &Profile) -> impl Iterator<Item = (&'static str, Vec<&Field>)> {
    let inside: Vec<_> = profile.row_fields().collect();
    let outside: Vec<_> = profile.fields.iter().filter(|it| it.present_rows.is_none() && it.name.is_none()).collect();
    let title = if inside.is_empty() { "Fields" } else { "Around the rows" };
    [("Fields", inside), (title, outside)].into_iter().filter(|(_, fields)| !fields.is_empty())
}

/// For fields in tree order: how deep each is, its parent's label, and the rest of its own.
pub fn nesting<'a>(fields: &[&'a Field]) -> Vec<(usize, &'a str, &'a str)> {
    let mut above: Vec<&Field> = Vec::new();
    let place = |&field: &&'a Field| {
        let holds =
            |parent: &Field| field.path.strip_prefix(&parent.path).is_some_and(|own| own.starts_with(['.', '[']));
        while above.pop_if(|parent| !holds(parent)).is_some() {}
        let whole = label(field);
        let own = above.last().and_then(|parent| whole.strip_prefix(label(parent))).unwrap_or(whole);
        above.push(field);
        (above.len() - 1, &whole[..whole.len() - own.len()], own)
    };
    fields.iter().map(place).collect()
}

/// How many rows hold the field, and how many there are; records, for a field outside the rows.
pub fn presence(field: &Field) -> (u64, u64) {
    let present = field.present_rows.unwrap_or(field.present);
    (present, present + field.absent_rows.unwrap_or(field.absent))
}

pub fn distinct(field: &Field) -> String {
    field.distinct.map_or_else(String::new, |it| format!("{}{}", if it.exact { "" } else { "~" }, count(it.count)))
}

/// A value as JSON would spell it, so that `"7"` and `7` differ.
pub fn spelled(common: &Common, room: usize) -> String {
    let value = cut_end(&common.value, room);
    if common.kind == Type::String { format!("\"{value}\"") } else { value.into() }
}

/// What a field holds, in a line: its commonest type first.
pub fn values(field: &Field) -> String {
    let mut said: Vec<_> = field.counts.types().into_iter().filter_map(|(kind, _)| values_of(field, kind)).collect();
    said.extend((!field.example_keys.is_empty()).then(|| format!("keys {}", field.example_keys.join(", "))));
    said.join("; ")
}

fn values_of(field: &Field, kind: Type) -> Option<String> {
    match kind {
        Type::Number => {
            let numbers = field.numbers.as_ref()?;
            let ends = [numbers.min.as_ref()?, numbers.max.as_ref()?];
            let short = Some(ends.map(shortened)).filter(|[least, greatest]| least != greatest);
            let [least, greatest] = short.unwrap_or_else(|| ends.map(|end| cut_end(end.as_str(), 40).into()));
            let range = span(least, greatest);
            let spread = numbers.spread.as_ref().filter(|spread| !spread.histogram.is_empty());
            Some(spread.map_or(range.clone(), |spread| format!("{range}, median {}", decimal(spread.quartiles[1]))))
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

fn strings(field: &Field) -> Option<String> {
    let figures = field.strings.as_ref()?;
    let dated: u64 = figures.dates.iter().map(|date| date.count).sum();
    if dated * 2 > field.counts.string_count - field.counts.empty_strings {
        return Some(format!("dates {}", list(figures.dates.iter().map(|date| &date.spelling), 2)));
    }
    let examples: Vec<_> = field.commonest.iter().filter(|common| common.kind == Type::String).take(4).collect();
    let repeats = examples.first().is_some_and(|top| top.count > 1 && top.count < field.sampled);
    let shares = repeats && examples.first().is_some_and(|top| top.count * 10 >= field.sampled);
    let share = |common: &Common| if shares { format!(" {}", percent(common.count, field.sampled)) } else { "".into() };
    let mut shown: Vec<_> = examples.iter().map(|common| spelled(common, 40) + &share(common)).collect();
    if shown.is_empty() {
        return Some(lengths(figures.lengths, "character"));
    }
    let others = field.distinct.is_some_and(|distinct| distinct.count > shown.len() as u64);
    shown.extend((others && field.counts.number_count == 0).then(|| "…".into()));
    Some(shown.join(", "))
}

/// Integers keep every digit; a long fraction would only crowd the line.
fn shortened(number: &Decimal) -> String {
    let (text, value) = (number.as_str(), number.to_f64());
    match text.split_once('.') {
        Some((whole, fraction)) if text.len() > 10 && !fraction.contains(['e', 'E']) && whole.len() < 16 => {
            if value.abs() < 1.0 {
                decimal(value)
            } else {
                format!("{value:.0$}", 8_usize.saturating_sub(whole.len()).clamp(1, 5))
            }
        }
        _ => cut_end(text, 40).into(),
    }
}

pub fn lengths(lengths: Lengths, noun: &str) -> String {
    let longest = plural(lengths.max, noun);
    if lengths.min == lengths.max { longest } else { format!("{} to {longest}", count(lengths.min)) }
}

fn span(least: String, greatest: String) -> String {
    if least == greatest { least } else { format!("{least} to {greatest}") }
}

/// Everything that is known of a field, as labelled lines.
pub fn figures(field: &Field) -> Vec<(&'static str, String)> {
    let counted = |parts: &[(u64, &str)]| {
        let seen = parts.iter().filter(|part| part.0 > 0).map(|&(n, what)| format!("{} {what}", count(n)));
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
        if let Some(spread) = &numbers.spread {
            lines.extend([("mean", decimal(spread.mean)), ("quartiles", spread.quartiles.map(decimal).join(" · "))]);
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
        [] => {
            // Numbers in their own order show how they are spread; what is no number follows, the commonest first.
            let number = |it: &Common| it.value.parse().ok().filter(|_| it.kind == Type::Number).unwrap_or(f64::MAX);
            let mut values: Vec<_> = field.commonest.iter().collect();
            values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            values.iter().map(|common| (spelled(common, 60), common.count)).collect()
        }
        bins => {
            // Enough places to tell one edge from the next, and no more.
            let step = bins.get(1).map_or(1.0, |second| second.from - bins[0].from);
            let places = (1.0 - step.log10().floor()).max(0.0) as usize;
            let edge = |from: f64| {
                if places > 12 || from.abs() > 1e18 { format!("{from:.4e}") } else { format!("{from:.places$}") }
            };
            bins.iter().map(|bin| (format!("≥ {}", edge(bin.from)), bin.count)).collect()
        }
    }
}

pub fn histogram(field: &Field) -> &[jhound_analyzer::Bin] {
    field.numbers.as_ref().and_then(|numbers| numbers.spread.as_ref()).map_or(&[], |spread| &spread.histogram)
}

/// What the bars of a field's chart are.
pub fn chart_title(field: &Field) -> String {
    let title = match histogram(field) {
        [] if field.commonest.iter().all(|common| common.count == 1) => "Examples",
        [] if field.commonest.iter().map(|common| common.count).sum::<u64>() == field.sampled => "Values",
        [] => "Commonest values",
        _ => "Histogram",
    };
    let is_sample = field.sampled < field.counts.string_count + field.counts.number_count;
    if is_sample { format!("{title}, in a sample of {}", count(field.sampled)) } else { title.into() }
}

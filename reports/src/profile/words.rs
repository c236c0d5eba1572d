//! What is said of a profile, in every format.

use jhound_analyzer::{Field, Finding, Geo, Profile, Severity};

use crate::human::{count, decimal, plural, size};

/// What a document is, in a few words.
pub fn kind(profile: &Profile) -> &'static str {
    profile.kind.title(profile.layout)
}

/// Whether the document stands where data was expected, and holds none.
pub fn is_message(profile: &Profile) -> bool {
    profile.kind.stand_in_cause().is_some()
}

/// What it is, how many rows it has, and where they are.
pub fn answer(profile: &Profile) -> String {
    let kind = kind(profile);
    let rows = plural(profile.row_count, "row");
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
    if profile.encoding != "UTF-8" {
        facts.push(profile.encoding.clone());
    }
    // GeoJSON has a line of its own.
    if profile.bounds != profile.geo.as_ref().and_then(|geo| geo.bbox) {
        facts.extend(profile.bounds.map(extent));
    }
    facts.join(" · ")
}

pub fn field_count(profile: &Profile) -> u64 {
    profile.row_fields().count() as u64
}

/// The geometries and their extent.
pub fn geography(geo: &Geo) -> String {
    let mut facts: Vec<_> = geo.geometry_types.iter().map(|(kind, &n)| format!("{} {kind}", count(n))).collect();
    if geo.null_geometries > 0 {
        facts.push(format!("{} null", count(geo.null_geometries)));
    }
    if geo.empty_geometries > 0 {
        facts.push(format!("{} empty", count(geo.empty_geometries)));
    }
    facts.extend(geo.bbox.map(extent));
    facts.extend(geo.crs.iter().map(|crs| format!("crs {crs}")));
    facts.join(" · ")
}

fn extent(edges: [f64; 4]) -> String {
    let [west, south, east, north] = edges.map(coordinate);
    format!("x {west} to {east}, y {south} to {north}")
}

/// To four places: some ten metres, in degrees.
pub fn coordinate(number: f64) -> String {
    if number.abs() < 1000.0 { ((number * 1e4).round() / 1e4).to_string() } else { decimal(number) }
}

/// Such as `1 error, 2 notes`.
pub fn severities(severities: impl IntoIterator<Item = Severity>) -> String {
    let mut counts = [0; 3];
    severities.into_iter().for_each(|severity| counts[severity as usize] += 1);
    by_severity(counts).collect::<Vec<_>>().join(", ")
}

/// The errors, the warnings and the notes, as far as there are any.
pub fn by_severity(counts: [u64; 3]) -> impl Iterator<Item = String> {
    let seen = counts.into_iter().zip(["error", "warning", "note"]).filter(|&(count, _)| count > 0);
    seen.map(|(count, noun)| plural(count, noun))
}

/// The findings by rule, the gravest first.
pub fn by_rule(profile: &Profile) -> Vec<Vec<&Finding>> {
    let mut findings: Vec<_> = profile.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.severity, finding.rule));
    findings.chunk_by(|a, b| (a.severity, a.rule) == (b.severity, b.rule)).map(<[_]>::to_vec).collect()
}

/// A path as the list of fields shows it: from the row, if it lies in the rows.
pub fn short_path<'a>(profile: &'a Profile, path: &'a str) -> &'a str {
    let inside = profile.rows_path.as_deref().and_then(|rows| path.strip_prefix(rows)?.strip_prefix('.'));
    let named = || profile.row_fields().find(|field| field.path == path)?.name.as_deref();
    inside.or_else(named).unwrap_or(path)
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

/// Where a field stands in a tree of fields.
pub struct Nested<'a> {
    pub depth: usize,
    /// The start of its label, which is its parent's.
    pub parent: &'a str,
    /// The rest of its label.
    pub own: &'a str,
}

/// The place of each field, for fields in tree order.
pub fn nesting<'a>(fields: &[&'a Field]) -> Vec<Nested<'a>> {
    let mut above: Vec<&Field> = Vec::new();
    let place = |&field: &&'a Field| {
        let holds = |parent: &Field| field.path != parent.path && field.path.steps().starts_with(parent.path.steps());
        while above.pop_if(|parent| !holds(parent)).is_some() {}
        let whole = label(field);
        let own = above.last().and_then(|parent| whole.strip_prefix(label(parent))).unwrap_or(whole);
        above.push(field);
        Nested { depth: above.len() - 1, parent: &whole[..whole.len() - own.len()], own }
    };
    fields.iter().map(place).collect()
}

/// How many rows hold the field, and how many there are; records, for a field outside the rows.
pub fn presence(field: &Field) -> (u64, u64) {
    let present = field.present_rows.unwrap_or(field.present);
    (present, present + field.absent_rows.unwrap_or(field.absent))
}

//! A profile in a web page: the tree of fields with their charts, the missing-value map and the bounding box.

use std::{borrow::Cow, fmt::Write};

use askama::Template;
use jhound_analyzer::{Field, Kind, Profile, Type};

use super::{Share, Value, brief, render};
use crate::{
    human,
    profile::{
        values,
        words::{self, Nested},
    },
};

/// How much of a document a page shows.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// The lines in each list of fields.
    pub fields: usize,
    /// How many of them unfold into all their figures and a chart, which take four times the room of the line.
    /// As many get a line in the map of missing values.
    pub unfolding: usize,
}

#[derive(Template)]
#[template(path = "document.html")]
struct Document<'a> {
    lists: Vec<FieldList<'a>>,
    rows: u64,
    stretches: usize,
    gaps: Vec<Gap<'a>>,
    gaps_left_out: u64,
    extent: Option<Extent>,
}

struct FieldList<'a> {
    title: &'static str,
    fields: Vec<FieldLine<'a>>,
    left_out: u64,
}

struct FieldLine<'a> {
    depth: usize,
    own: Cow<'a, str>,
    present: String,
    /// Each type, and how long its part of the bar is.
    types: Vec<(Type, Share)>,
    mixed: bool,
    mix: String,
    values: String,
    figures: Vec<(&'static str, String)>,
    chart: Option<Chart>,
}

struct Chart {
    title: String,
    /// Each with its label, its count and its length.
    bars: Vec<(String, String, Share)>,
}

struct Gap<'a> {
    name: Cow<'a, str>,
    share: String,
    outline: String,
}

struct Extent {
    caption: String,
    edges: [String; 4],
    half_size: (i32, i32),
    /// Left, top, width and height on the small map of the world.
    on_globe: Option<[i32; 4]>,
}

/// The sections on a document's fields.
pub(crate) fn document<'a>(profile: &'a Profile, room: Room) -> String {
    let list = |(title, fields): (_, Vec<&'a Field>)| {
        let shown = &fields[..fields.len().min(room.fields)];
        let lines = shown.iter().zip(words::nesting(shown)).enumerate();
        let lines = lines.map(|(at, (field, Nested { depth, own, .. }))| {
            let line = line(field, depth, own);
            if at < room.unfolding { with_details(line, field, own) } else { line }
        });
        FieldList { title, fields: lines.collect(), left_out: (fields.len() - shown.len()) as u64 }
    };
    let mut gappy = profile.row_fields().filter(|field| !field.missing.is_empty() && profile.row_count > 1);
    render(&Document {
        lists: words::field_lists(profile).map(list).collect(),
        rows: profile.row_count,
        stretches: profile.stretches.len(),
        gaps: gappy.by_ref().take(room.unfolding).map(|field| gap(profile, field)).collect(),
        gaps_left_out: gappy.count() as u64,
        extent: extent(profile),
    })
}

/// What a document is, as labelled lines.
pub(crate) fn document_facts(profile: &Profile) -> Vec<(&'static str, Value<'_>)> {
    let at = profile.rows_path.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
    let required = human::count(profile.required_fields);
    let optional = human::count(profile.optional_fields);
    let mut facts = vec![
        ("content", format!("{} in {}, {}", words::kind(profile), profile.encoding, human::size(profile.bytes))),
        ("rows", human::count(profile.row_count) + &at),
        ("values", format!("{} ({})", human::count(profile.counts.value_count), profile.counts.mix())),
        ("keys", format!("{required} required, {optional} optional")),
        ("nesting", format!("tree level {}, bulk level {}", profile.tree_level, profile.bulk_level)),
    ];
    if matches!(profile.kind, Kind::Jsonstat | Kind::Sdmx) {
        facts.push(("dimensions", dimensions(profile)));
    }
    facts.extend(profile.geo.iter().map(|geo| ("geometry", words::geography(geo))));
    facts.into_iter().map(|(label, fact)| (label, fact.into())).collect()
}

/// A cube's dimensions, each with how many categories it has. Each gives a row a column of codes and one of labels.
fn dimensions(profile: &Profile) -> String {
    // The attributes of SDMX, which may have labels too, come after the value.
    let columns = || profile.row_fields().take_while(|field| words::label(field) != "value");
    let names: Vec<_> = columns().map(words::label).collect();
    let has_labels = |field: &&Field| names.contains(&format!("{}_label", words::label(field)).as_str());
    let spelled = |field: &Field| format!("{} ({})", words::label(field), values::distinct(field)).replace(" ()", "");
    human::list(columns().filter(has_labels).map(spelled), usize::MAX)
}

fn line<'a>(field: &'a Field, depth: usize, own: &'a str) -> FieldLine<'a> {
    let (present, all) = words::presence(field);
    let held = present as f64 / all.max(1) as f64 / field.counts.value_count.max(1) as f64;
    let part = |(kind, count): (Type, u64)| (kind, Share::from(count as f64 * held));
    FieldLine {
        depth,
        own: brief(own.trim_start_matches('.')),
        present: human::percent(present, all),
        types: field.counts.types().into_iter().map(part).collect(),
        mixed: field.mixed,
        mix: field.counts.mix(),
        values: brief(&values::summary(field)).into(),
        figures: Vec::new(),
        chart: None,
    }
}

/// The line with all the figures of its field, and a chart, which unfold under it.
fn with_details<'a>(mut line: FieldLine<'a>, field: &Field, own: &str) -> FieldLine<'a> {
    if field.path != own {
        line.figures.push(("path", brief(&field.path).into()));
    }
    // The line itself says in how many rows it is.
    let figures = values::figures(field).into_iter().filter(|&(label, _)| label != "present" || line.present != "100%");
    line.figures.extend(figures.map(|(label, figure)| (label, brief(&figure).into())));
    FieldLine { chart: chart(field), ..line }
}

/// Values that each stand once make no chart, and the field's line has shown some.
fn chart(field: &Field) -> Option<Chart> {
    let bars = values::bars(field);
    let longest = bars.iter().map(|&(_, count)| count).max().filter(|&longest| longest > 1 && bars.len() > 1)?;
    let bar = |(label, count): (String, u64)| (brief(&label).into(), human::count(count), Share::of(count, longest));
    Some(Chart { title: values::chart_title(field), bars: bars.into_iter().map(bar).collect() })
}

fn gap<'a>(profile: &Profile, field: &'a Field) -> Gap<'a> {
    // Only a stretch with nothing missing is drawn full, and only one with nothing there is drawn empty.
    let top = |(&missing, &rows): (&u64, &u64)| match missing {
        0 => 0,
        all if all >= rows => 10,
        some => (some * 10 / rows).clamp(2, 8),
    };
    let tops: Vec<_> = field.missing.iter().zip(&profile.stretches).map(top).collect();
    let mut outline = String::from("M0 10");
    for level in tops.chunk_by(|a, b| a == b) {
        let _ = write!(outline, "V{}h{}", level[0], level.len());
    }
    let share = human::percent(field.missing.iter().sum(), profile.row_count);
    Gap { name: brief(words::label(field)), share, outline: outline + "V10z" }
}

fn extent(profile: &Profile) -> Option<Extent> {
    const LONGEST_HALF: f64 = 72.0;
    const KM_PER_DEGREE: f64 = 111.2;
    // Where the template draws the world, less the margin that keeps a single point visible.
    const GLOBE_WIDTH: f64 = 160.0;
    const GLOBE_LEFT: i32 = 298;
    const GLOBE_TOP: i32 = 53;
    const MARGINS: i32 = 4;
    // A profile that an earlier version stored has only the plain extremes.
    let edges @ [west, south, east, north] = profile.bounds.or(profile.geo.as_ref()?.bbox)?;
    // As in RFC 7946, a box whose west lies east of its east spans the 180th meridian.
    let span = if west > east { east - west + 360.0 } else { east - west };
    let y = south.midpoint(north);
    let is_degrees = west.abs().max(east.abs()) <= 180.0 && south.abs().max(north.abs()) <= 90.0;
    let across = span * if is_degrees { y.to_radians().cos() } else { 1.0 };
    let up = north - south;
    let half = |side: f64| ((side / across.max(up) * LONGEST_HALF) as i32).max(2);
    let km = |km: f64| if km < 10.0 { format!("{km:.1}") } else { human::count(km.round() as u64) };
    let wide = km(across * KM_PER_DEGREE);
    let tall = km(up * KM_PER_DEGREE);
    let caption = if !is_degrees {
        "Some positions are not longitude and latitude, so their place on Earth is unknown.".into()
    } else if across.max(up) == 0.0 {
        "A single point.".into()
    } else {
        format!("About {wide} km from west to east, and {tall} km from south to north.")
    };
    let in_degrees = [west + 180.0, 90.0 - north, span.min(180.0 - west), north - south];
    let [left, top, width, height] = in_degrees.map(|degrees| (degrees * GLOBE_WIDTH / 360.0) as i32);
    let on_globe = is_degrees.then_some([left + GLOBE_LEFT, top + GLOBE_TOP, width + MARGINS, height + MARGINS]);
    Some(Extent { caption, edges: edges.map(words::coordinate), half_size: (half(across), half(up)), on_globe })
}

//! A profile in a web page: the tree of fields with their charts, the missing-value map and the bounding box.

use std::{borrow::Cow, fmt::Write};

use askama::Template;
use jhound_analyzer::{Field, Geo, Profile, Type};

use super::{Bar, Bars, Share, Value, brief, render};
use crate::{
    human,
    profile::{
        values,
        words::{self, Nested},
    },
};

/// A field's chart takes ten times the room of its line.
const MOST_CHARTS: usize = 250;
/// The fields that get a line in the map of missing values.
const MOST_GAPS: usize = 100;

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
    /// Each type, where its part of the bar starts, and how long it is.
    types: Vec<(Type, Share, Share)>,
    mixed: bool,
    mix: String,
    values: String,
    figures: Vec<(&'static str, String)>,
    chart: Option<(String, Bars)>,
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

/// The sections on a document's fields, with at most so many in each list.
pub(crate) fn document<'a>(profile: &'a Profile, most_fields: usize) -> String {
    let list = |(title, fields): (_, Vec<&'a Field>)| {
        let shown = &fields[..fields.len().min(most_fields)];
        let lines = shown.iter().zip(words::nesting(shown)).enumerate();
        let lines = lines.map(|(at, (field, Nested { depth, own, .. }))| {
            let line = line(field, depth, own);
            if at < MOST_CHARTS { with_details(line, field, own) } else { line }
        });
        FieldList { title, fields: lines.collect(), left_out: (fields.len() - shown.len()) as u64 }
    };
    let mut gappy = profile.row_fields().filter(|field| !field.missing.is_empty() && profile.row_count > 1);
    render(&Document {
        lists: words::field_lists(profile).map(list).collect(),
        rows: profile.row_count,
        stretches: profile.stretches.len(),
        gaps: gappy.by_ref().take(MOST_GAPS).map(|field| gap(profile, field)).collect(),
        gaps_left_out: gappy.count() as u64,
        extent: profile.geo.as_ref().and_then(extent),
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
    facts.extend(profile.geo.iter().map(|geo| ("geometry", words::geography(geo))));
    facts.into_iter().map(|(label, fact)| (label, fact.into())).collect()
}

fn line<'a>(field: &'a Field, depth: usize, own: &'a str) -> FieldLine<'a> {
    let (present, all) = words::presence(field);
    let held = present as f64 / all.max(1) as f64 / field.counts.value_count.max(1) as f64;
    let mut from = 0.0;
    let part = |(kind, count): (Type, u64)| {
        let start: f64 = from;
        from = start + count as f64 * held;
        (kind, Share::from(start.min(0.98)), Share::from(from - start))
    };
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
    line.figures.extend(values::figures(field).into_iter().map(|(label, figure)| (label, brief(&figure).into())));
    FieldLine { chart: chart(field), ..line }
}

/// Values that each stand once make no chart, and the field's line has shown some.
fn chart(field: &Field) -> Option<(String, Bars)> {
    let bar = |(label, count): (String, _)| Bar { label: brief(&label).into(), count, class: "", page: None };
    let bars: Vec<_> = values::bars(field).into_iter().map(bar).collect();
    (bars.len() > 1 && bars.iter().any(|bar| bar.count > 1))
        .then(|| (values::chart_title(field), Bars::new(bars, field.sampled)))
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

fn extent(geo: &Geo) -> Option<Extent> {
    const LONGEST_HALF: f64 = 72.0;
    const KM_PER_DEGREE: f64 = 111.2;
    // Where the template draws the world, less the margin that keeps a single point visible.
    const GLOBE_WIDTH: f64 = 160.0;
    const GLOBE_LEFT: i32 = 298;
    const GLOBE_TOP: i32 = 53;
    const MARGINS: i32 = 4;
    let edges @ [west, south, east, north] = geo.bbox?;
    let y = south.midpoint(north);
    let is_degrees = geo.positions_out_of_range == 0;
    let across = (east - west) * if is_degrees { y.to_radians().cos() } else { 1.0 };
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
    let in_degrees = [west + 180.0, 90.0 - north, east - west, north - south];
    let [left, top, width, height] = in_degrees.map(|degrees| (degrees * GLOBE_WIDTH / 360.0) as i32);
    let on_globe = is_degrees.then_some([left + GLOBE_LEFT, top + GLOBE_TOP, width + MARGINS, height + MARGINS]);
    Some(Extent { caption, edges: edges.map(words::coordinate), half_size: (half(across), half(up)), on_globe })
}

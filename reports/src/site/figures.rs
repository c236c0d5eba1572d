//! The figures of the structure page. Each is a sum over resources, and is stated twice: in Rust, and in SQL.

use std::collections::BTreeSet;

use jhound_analyzer::{Geojson, Kind, Profile, Type};
use jhound_store::{Cause, Check, Scope, Verdict};
use strum::VariantArray;

use super::index::name;
use crate::human::size;

const DOCUMENTS: &str = "documents d USING (document_id)";
const LEVELS: &str = "levels l USING (document_id)";
/// Deeper levels are shown as one, so that a freak document adds no hundred bars.
pub const DEEPEST: u32 = 9;

/// What one resource adds to a figure.
type Part = Box<dyn Fn(&Check, Option<&Profile>) -> u64 + Send + Sync>;

type Measure = fn(&Profile) -> u64;

/// One bar, or one cell.
pub struct Figure {
    /// The name of its page. It is ours, never a portal's.
    pub name: String,
    pub label: String,
    /// What is summed, or none where resources are counted.
    pub unit: Option<&'static str>,
    pub class: &'static str,
    pub part: Part,
    select: String,
    join: Option<&'static str>,
    condition: Option<String>,
}

/// Figures that are drawn together.
pub struct Chart {
    pub title: &'static str,
    pub note: &'static str,
    pub whole: Whole,
    pub order: Order,
    pub figures: Vec<Figure>,
}

/// What a chart's percentages are of.
pub enum Whole {
    Sum,
    Documents,
    Strings,
}

/// Which of a chart's figures are drawn, and in what order.
pub enum Order {
    /// All, as they are listed.
    Fixed,
    /// As they are listed, up to the last that is above nought.
    Scale,
    /// Those above nought, the greatest first.
    Ranked,
}

impl Figure {
    /// Counts the resources that meet a condition.
    fn resources(
        name: &str,
        label: &str,
        condition: Option<String>,
        test: impl Fn(&Check) -> bool + Send + Sync + 'static,
    ) -> Self {
        let name = name.into();
        let label = label.into();
        let part = Box::new(move |check: &Check, _: Option<&Profile>| test(check).into());
        Self { name, label, unit: None, class: "", part, select: "count(*)".into(), join: None, condition }
    }

    /// Counts the resources whose document meets a condition.
    fn documents(
        name: &str,
        label: &str,
        condition: String,
        test: impl Fn(&Profile) -> bool + Send + Sync + 'static,
    ) -> Self {
        let part: Part = Box::new(move |_, profile| profile.is_some_and(&test).into());
        Self { part, join: Some(DOCUMENTS), ..Self::resources(name, label, Some(condition), |_| false) }
    }

    /// Sums a column of `documents`.
    fn sum(
        column: &str,
        label: &str,
        unit: &'static str,
        of: impl Fn(&Profile) -> u64 + Send + Sync + 'static,
    ) -> Self {
        let name = column.into();
        let label = label.into();
        let select = format!("coalesce(sum(d.{column}), 0)");
        let part: Part = Box::new(move |_, profile| profile.map_or(0, &of));
        Self { name, label, unit: Some(unit), class: "", part, select, join: Some(DOCUMENTS), condition: None }
    }

    /// Counts the documents in which a column is above nought.
    fn any(column: &str, label: &str, of: impl Fn(&Profile) -> u64 + Send + Sync + 'static) -> Self {
        Self::documents(&format!("any-{column}"), label, format!("d.{column} > 0"), move |profile| of(profile) > 0)
    }

    pub fn sql(&self, scope: &Scope) -> String {
        scope.select(&self.select, self.join.as_slice(), self.condition.as_deref().as_slice())
    }
}

/// Links, downloaded and usable.
pub fn funnel() -> [Figure; 3] {
    let came = "(r.actual_format IS NOT NULL OR r.cause = 'empty')".to_owned();
    [
        Figure::resources("listed", "Listed as JSON", None, |_| true),
        Figure::resources("downloaded", "Downloaded", Some(came), is_downloaded),
        Figure::resources("usable", "Usable", Some("r.verdict = 'ok'".into()), |check| check.verdict == Verdict::Ok),
    ]
}

fn is_downloaded(check: &Check) -> bool {
    check.actual_format.is_some() || check.cause == Some(Cause::Empty)
}

/// The documents with each tree level and bulk level that occur.
pub fn level_cells<'a>(profiles: impl Iterator<Item = &'a Profile>) -> Vec<((u32, u32), Figure)> {
    let cell = |profile: &Profile| (profile.tree_level.min(DEEPEST), profile.bulk_level.min(DEEPEST));
    let figure = |levels @ (tree, bulk)| {
        let label = format!("tree level {}, bulk level {}", level_name(tree), level_name(bulk));
        let condition = format!("d.tree_level {} AND d.bulk_level {}", level_test(tree), level_test(bulk));
        (
            levels,
            Figure::documents(&format!("tree-{tree}-bulk-{bulk}"), &label, condition, move |it| cell(it) == levels),
        )
    };
    profiles.map(cell).collect::<BTreeSet<_>>().into_iter().map(figure).collect()
}

pub fn level_name(level: u32) -> String {
    if level < DEEPEST { level.to_string() } else { format!("{level}+") }
}

fn level_test(level: u32) -> String {
    format!("{} {level}", if level < DEEPEST { "=" } else { ">=" })
}

/// The charts, in the order of the page. The grid of levels stands before the third.
pub fn charts() -> Vec<Chart> {
    let chart = |title, note, whole, figures| Chart { title, note, whole, order: Order::Fixed, figures };
    let ordered = |title, note, order, figures| Chart { title, note, whole: Whole::Sum, order, figures };
    let (types_by_value, types_by_document): (Vec<_>, Vec<_>) = Type::VARIANTS.iter().copied().map(of_type).unzip();
    let abuses: [(_, _, Measure); 3] = [
        ("numeric_strings", "numbers as text", |it| it.counts.numeric_strings),
        ("boolean_strings", "booleans as text", |it| it.counts.boolean_strings),
        ("empty_strings", "empty strings", |it| it.counts.empty_strings),
    ];
    let properties = vec![
        Figure::sum("required_properties", "required", "properties", |it| it.required_properties),
        Figure::sum("optional_properties", "optional", "properties", |it| it.optional_properties),
    ];
    let fields = vec![
        Figure::sum("required_fields", "required", "keys", |it| it.required_fields),
        Figure::sum("optional_fields", "optional", "keys", |it| it.optional_fields),
    ];
    let by_value = abuses.map(|(column, label, of)| Figure::sum(column, label, "strings", of)).into();
    let by_document = abuses.map(|(column, label, of)| Figure::any(column, label, of)).into();
    vec![
        chart("Types, by value", "All values in all documents.", Whole::Sum, types_by_value),
        chart("Types, by document", "Documents that hold the type at all.", Whole::Documents, types_by_document),
        ordered("Values by level", "A value is on the level of the nearest object round it.", Order::Scale, levels()),
        chart(
            "Required and optional, by level",
            "A property is required when every object on its level has that key.",
            Whole::Sum,
            properties,
        ),
        chart(
            "Required and optional, by path",
            "A key is required when every object at its path has it, as in JSON Schema.",
            Whole::Sum,
            fields,
        ),
        chart(
            "String abuse, by value",
            "Strings that stand for something else, as a share of all strings.",
            Whole::Strings,
            by_value,
        ),
        chart("String abuse, by document", "Documents that hold any such string.", Whole::Documents, by_document),
        chart("GeoJSON", "Documents that are GeoJSON, or hold some.", Whole::Sum, geojson()),
        ordered("Kinds", "What the documents are.", Order::Ranked, kinds()),
        ordered("Sizes", "Documents by their size, unpacked.", Order::Scale, sizes()),
        causes(),
    ]
}

pub fn causes() -> Chart {
    let figure = |&cause: &Cause| {
        let condition = Some(format!("r.cause = '{cause}'"));
        Figure::resources(&format!("cause-{cause}"), name(cause), condition, move |check| check.cause == Some(cause))
    };
    let figures = Cause::VARIANTS.iter().map(figure).collect();
    Chart {
        title: "Error causes",
        note: "Why resources are not usable.",
        whole: Whole::Sum,
        order: Order::Ranked,
        figures,
    }
}

/// The values of a type, and the documents that hold any.
fn of_type(kind: Type) -> (Figure, Figure) {
    let column = format!("{kind}_count");
    let class = name(kind);
    let of = move |profile: &Profile| profile.counts.of(kind);
    (Figure { class, ..Figure::sum(&column, class, "values", of) }, Figure { class, ..Figure::any(&column, class, of) })
}

fn levels() -> Vec<Figure> {
    let figure = |level: u32| {
        let span = if level < DEEPEST { 1 } else { usize::MAX };
        let of = move |profile: &Profile| profile.values_by_level.iter().skip(level as usize).take(span).sum();
        Figure {
            select: "coalesce(sum(l.value_count), 0)".into(),
            join: Some(LEVELS),
            condition: Some(format!("l.level {}", level_test(level))),
            ..Figure::sum(&format!("level-{level}"), &format!("level {}", level_name(level)), "values", of)
        }
    };
    (0..=DEEPEST).map(figure).collect()
}

fn geojson() -> Vec<Figure> {
    let figure = |(place, label): (Geojson, _)| {
        let condition = format!("d.geojson = '{place}'");
        Figure::documents(&format!("geojson-{place}"), label, condition, move |profile| profile.geojson == place)
    };
    [(Geojson::Root, "is GeoJSON"), (Geojson::Embedded, "holds some"), (Geojson::None, "has none")].map(figure).into()
}

fn kinds() -> Vec<Figure> {
    let figure = |&kind: &Kind| {
        Figure::documents(&format!("kind-{kind}"), name(kind), format!("d.kind = '{kind}'"), move |it| it.kind == kind)
    };
    Kind::VARIANTS.iter().map(figure).collect()
}

fn sizes() -> Vec<Figure> {
    const LAST: u32 = 9;
    let figure = |power: u32| {
        let from = 10_u64.pow(power);
        let to = 10_u64.pow(power + 1);
        let low = size(from).replace(".0", "");
        let high = size(to).replace(".0", "");
        let (label, condition, range) = match power {
            2 => (format!("under {high}"), format!("d.bytes < {to}"), 0..to),
            LAST => (format!("{low} and over"), format!("d.bytes >= {from}"), from..u64::MAX),
            _ => (format!("{low} to {high}"), format!("d.bytes >= {from} AND d.bytes < {to}"), from..to),
        };
        Figure::documents(&format!("size-{power}"), &label, condition, move |profile| range.contains(&profile.bytes))
    };
    (2..=LAST).map(figure).collect()
}

//! The charts of the structure page: which figures of the paper each shows, and under what names.

use jhound_analyzer::{Geojson, Kind, Type};
use jhound_audit::figures::{Column, Comparison, Condition, Figure, STRING_ABUSES};
use jhound_model::Cause;
use strum::VariantArray;

use super::{index::name, tasks::title};
use crate::human::size;

/// Deeper levels are shown as one, so that a freak document adds no hundred bars.
pub const DEEPEST: u32 = 9;
/// Sizes are grouped by powers of ten. The first group takes all under a kilobyte, and the last all over a gigabyte.
const FIRST_POWER: u32 = 2;
const LAST_POWER: u32 = 9;

pub const LEVELS_TITLE: &str = "Tree level against bulk level";
/// The names of the entries that others are a share of.
pub const LISTED: &str = "listed";
pub const USABLE: &str = "usable";

/// One bar, or one cell.
pub struct Entry {
    /// The name of its page. It is ours, never a portal's.
    pub name: String,
    pub label: String,
    /// The stable name of what the label says in words, if it has one.
    pub code: &'static str,
    /// What is summed, or none where resources are counted.
    pub unit: Option<&'static str>,
    pub class: &'static str,
    pub figure: Figure,
}

/// Figures that are drawn together.
pub struct Chart {
    pub title: &'static str,
    pub note: &'static str,
    pub whole: Whole,
    pub order: Order,
    pub entries: Vec<Entry>,
}

/// What a chart's percentages are of.
pub enum Whole {
    Sum,
    Resources,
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
    /// Those above nought, by [`level_pairs`].
    Grid,
}

impl Entry {
    fn new(name: impl Into<String>, label: impl Into<String>, figure: Figure) -> Self {
        Self { name: name.into(), label: label.into(), code: "", unit: None, class: "", figure }
    }

    fn count(name: impl Into<String>, label: impl Into<String>, condition: Condition) -> Self {
        Self::new(name, label, Figure::Count(Some(condition)))
    }

    fn sum(column: Column, label: &str, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..Self::new(column.name, label, Figure::Sum(column)) }
    }

    /// Counts the documents in which a column is above nought.
    fn any(column: Column, label: &str) -> Self {
        Self::count(format!("any-{}", column.name), label, column.has_any())
    }
}

/// Links, downloaded and usable.
pub fn funnel() -> Chart {
    let entries = vec![
        Entry::new(LISTED, "Listed as JSON", Figure::Count(None)),
        Entry::count("downloaded", "Downloaded", Condition::downloaded()),
        Entry::count(USABLE, "Usable", Condition::usable()),
    ];
    let note = "The resources that are listed, those whose bytes came, and those that could be read.";
    Chart { title: "Resources", note, whole: Whole::Resources, order: Order::Fixed, entries }
}

/// Every tree level, with every bulk level that it can have.
pub fn level_pairs() -> impl Iterator<Item = (u32, u32)> {
    (0..=DEEPEST).flat_map(|tree| (0..=tree).map(move |bulk| (tree, bulk)))
}

fn level_grid() -> Chart {
    let is_level = |column: Column, level: u32| column.compared(level_comparison(level), level.into());
    let entry = |(tree, bulk)| {
        let label = format!("tree level {}, bulk level {}", level_name(tree), level_name(bulk));
        let condition = Condition::All(vec![is_level(Column::TREE_LEVEL, tree), is_level(Column::BULK_LEVEL, bulk)]);
        Entry::count(format!("tree-{tree}-bulk-{bulk}"), label, condition)
    };
    let note = "Documents by how deep their objects nest, and by the level that holds most values.";
    Chart {
        title: LEVELS_TITLE,
        note,
        whole: Whole::Sum,
        order: Order::Grid,
        entries: level_pairs().map(entry).collect(),
    }
}

pub fn level_name(level: u32) -> String {
    if level < DEEPEST { level.to_string() } else { format!("{level}+") }
}

fn level_comparison(level: u32) -> Comparison {
    if level < DEEPEST { Comparison::Equal } else { Comparison::AtLeast }
}

/// The charts, in the order of the page.
pub fn all() -> Vec<Chart> {
    let chart = |title, note, whole, entries| Chart { title, note, whole, order: Order::Fixed, entries };
    let ordered = |title, note, order, entries| Chart { title, note, whole: Whole::Sum, order, entries };
    let (types_by_value, types_by_document): (Vec<_>, Vec<_>) = Type::VARIANTS.iter().copied().map(of_type).unzip();
    let properties = vec![
        Entry::sum(Column::REQUIRED_PROPERTIES, "required", "properties"),
        Entry::sum(Column::OPTIONAL_PROPERTIES, "optional", "properties"),
    ];
    let fields = vec![
        Entry::sum(Column::REQUIRED_FIELDS, "required", "keys"),
        Entry::sum(Column::OPTIONAL_FIELDS, "optional", "keys"),
    ];
    let by_value = STRING_ABUSES.map(|abuse| Entry::sum(abuse.column, abuse.label, "strings")).into();
    let by_document = STRING_ABUSES.map(|abuse| Entry::any(abuse.column, abuse.label)).into();
    vec![
        funnel(),
        level_grid(),
        chart(
            "Types, by value",
            "All values inside the records of all documents. A record that is an object is not counted itself.",
            Whole::Sum,
            types_by_value,
        ),
        chart(
            "Types, by document",
            "Documents in which a field or an item has the type. The records themselves, such as the objects of a list that is the whole file, are not counted.",
            Whole::Documents,
            types_by_document,
        ),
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
    let entry = |&cause: &Cause| Entry {
        code: name(cause),
        ..Entry::count(format!("cause-{cause}"), title(name(cause)), Condition::cause(cause))
    };
    Chart {
        title: "Error causes",
        note: "Why resources are not usable.",
        whole: Whole::Sum,
        order: Order::Ranked,
        entries: Cause::VARIANTS.iter().map(entry).collect(),
    }
}

/// The values of a type, and the documents that hold any.
fn of_type(kind: Type) -> (Entry, Entry) {
    let column = Column::values_of(kind);
    let class = name(kind);
    (Entry { class, ..Entry::sum(column, class, "values") }, Entry { class, ..Entry::any(column, class) })
}

fn levels() -> Vec<Entry> {
    let entry = |level: u32| {
        let figure = Figure::ValuesOnLevels(level_comparison(level), level);
        let label = format!("level {}", level_name(level));
        Entry { unit: Some("values"), ..Entry::new(format!("level-{level}"), label, figure) }
    };
    (0..=DEEPEST).map(entry).collect()
}

fn geojson() -> Vec<Entry> {
    let entry =
        |(place, label): (Geojson, &str)| Entry::count(format!("geojson-{place}"), label, Condition::geojson(place));
    [(Geojson::Root, "is GeoJSON"), (Geojson::Embedded, "holds some"), (Geojson::None, "has none")].map(entry).into()
}

fn kinds() -> Vec<Entry> {
    let entry = |&kind: &Kind| Entry::count(format!("kind-{kind}"), name(kind), Condition::kind(kind));
    Kind::VARIANTS.iter().map(entry).collect()
}

fn sizes() -> Vec<Entry> {
    let round = |bytes| size(bytes).replace(".0", "");
    let entry = |power: u32| {
        let name = format!("size-{power}");
        let from = 10_u64.pow(power);
        let to = from * 10;
        let reaches = Column::BYTES.compared(Comparison::AtLeast, from);
        let stays_under = Column::BYTES.compared(Comparison::Below, to);
        match power {
            FIRST_POWER => Entry::count(name, format!("under {}", round(to)), stays_under),
            LAST_POWER => Entry::count(name, format!("{} and over", round(from)), reaches),
            _ => {
                let label = format!("{} to {}", round(from), round(to));
                Entry::count(name, label, Condition::All(vec![reaches, stays_under]))
            }
        }
    };
    (FIRST_POWER..=LAST_POWER).map(entry).collect()
}

//! The figures of the jHound paper, each defined once.
//!
//! A [`Figure`] is a sum over resources, and is data: it names [`Column`]s of the public views and [`Condition`]s on
//! them. The report [works it out](Figure::part_of) resource by resource, to list what lies behind it. The store spells
//! the same definition in SQL, for a run's summary, for the ready questions and for the reader of the report to check.

use jhound_analyzer::{Geojson, Kind, Profile, Type};
use jhound_model::{Cause, Verdict};

use crate::report::CheckRecord;

/// A sum over resources. A document counts as often as it is listed.
#[derive(Debug, Clone)]
pub enum Figure {
    /// The resources that meet a condition, or all of them.
    Count(Option<Condition>),
    /// The sum of a column.
    Sum(Column),
    /// The values on the levels that compare so with this one.
    ValuesOnLevels(Comparison, u32),
}

impl Figure {
    /// What one resource adds to it.
    pub fn part_of(&self, check: &CheckRecord, profile: Option<&Profile>) -> u64 {
        match self {
            Self::Count(condition) => condition.as_ref().is_none_or(|it| it.is_met(check, profile)).into(),
            Self::Sum(column) => match column.read(check, profile) {
                Some(Datum::Number(number)) => number,
                _ => 0,
            },
            Self::ValuesOnLevels(comparison, wanted) => {
                let levels = (0..).zip(profile.iter().flat_map(|profile| &profile.values_by_level));
                levels.filter(|(level, _)| comparison.holds(level, wanted)).map(|(_, values)| values).sum()
            }
        }
    }
}

/// A column of the view `resources` or `documents`, and where its value is in memory.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// Its name in the view.
    pub name: &'static str,
    source: Source,
}

#[derive(Debug, Clone, Copy)]
enum Source {
    Check(fn(&CheckRecord) -> Option<&str>),
    Label(fn(&Profile) -> &'static str),
    Number(fn(&Profile) -> u64),
}

#[derive(PartialEq, PartialOrd)]
enum Datum<'a> {
    Number(u64),
    Text(&'a str),
}

const fn number(name: &'static str, read: fn(&Profile) -> u64) -> Column {
    Column { name, source: Source::Number(read) }
}

#[allow(missing_docs, reason = "each is the column with that name")]
impl Column {
    pub const BYTES: Self = number("bytes", |it| it.bytes);
    pub const TREE_LEVEL: Self = number("tree_level", |it| it.tree_level.into());
    pub const BULK_LEVEL: Self = number("bulk_level", |it| it.bulk_level.into());
    pub const VALUE_COUNT: Self = number("value_count", |it| it.counts.value_count);
    pub const NUMERIC_STRINGS: Self = number("numeric_strings", |it| it.counts.numeric_strings);
    pub const BOOLEAN_STRINGS: Self = number("boolean_strings", |it| it.counts.boolean_strings);
    pub const EMPTY_STRINGS: Self = number("empty_strings", |it| it.counts.empty_strings);
    pub const REQUIRED_PROPERTIES: Self = number("required_properties", |it| it.required_properties);
    pub const OPTIONAL_PROPERTIES: Self = number("optional_properties", |it| it.optional_properties);
    pub const REQUIRED_FIELDS: Self = number("required_fields", |it| it.required_fields);
    pub const OPTIONAL_FIELDS: Self = number("optional_fields", |it| it.optional_fields);
    const KIND: Self = Self { name: "kind", source: Source::Label(|it| it.kind.into()) };
    const GEOJSON: Self = Self { name: "geojson", source: Source::Label(|it| it.geojson.into()) };
    const VERDICT: Self = Self { name: "verdict", source: Source::Check(|it| Some(it.verdict.into())) };
    const CAUSE: Self = Self { name: "cause", source: Source::Check(|it| it.cause.map(Into::into)) };
    const ACTUAL_FORMAT: Self = Self { name: "actual_format", source: Source::Check(|it| it.actual_format.as_deref()) };
}

impl Column {
    /// The count of the values of a type.
    pub fn values_of(kind: Type) -> Self {
        match kind {
            Type::Object => number("object_count", |it| it.counts.object_count),
            Type::Array => number("array_count", |it| it.counts.array_count),
            Type::String => number("string_count", |it| it.counts.string_count),
            Type::Number => number("number_count", |it| it.counts.number_count),
            Type::Boolean => number("boolean_count", |it| it.counts.boolean_count),
            Type::Null => number("null_count", |it| it.counts.null_count),
        }
    }

    /// Whether it is of `documents`, and not of `resources`.
    pub fn is_of_document(self) -> bool {
        !matches!(self.source, Source::Check(_))
    }

    /// That it compares so with a number.
    pub fn compared(self, comparison: Comparison, number: u64) -> Condition {
        Condition::Compare(self, comparison, Operand::Number(number))
    }

    /// That it is above nought.
    pub fn has_any(self) -> Condition {
        self.compared(Comparison::Above, 0)
    }

    fn is(self, name: impl Into<&'static str>) -> Condition {
        Condition::Compare(self, Comparison::Equal, Operand::Name(name.into()))
    }

    /// None where SQL has null.
    fn read<'a>(self, check: &'a CheckRecord, profile: Option<&Profile>) -> Option<Datum<'a>> {
        match self.source {
            Source::Check(read) => read(check).map(Datum::Text),
            Source::Label(read) => profile.map(read).map(Datum::Text),
            Source::Number(read) => profile.map(read).map(Datum::Number),
        }
    }
}

/// A kind of string that stands for something else. The paper calls these string abuse.
#[derive(Debug, Clone, Copy)]
pub struct StringAbuse {
    /// Its name in SQL's answers.
    pub name: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// How many such strings a document has.
    pub column: Column,
}

/// Every kind of string abuse.
pub const STRING_ABUSES: [StringAbuse; 3] = [
    StringAbuse { name: "numeric", label: "numbers as text", column: Column::NUMERIC_STRINGS },
    StringAbuse { name: "boolean", label: "booleans as text", column: Column::BOOLEAN_STRINGS },
    StringAbuse { name: "empty", label: "empty strings", column: Column::EMPTY_STRINGS },
];

/// Something that is true of a resource, or is not.
#[derive(Debug, Clone)]
pub enum Condition {
    /// The column has a value.
    Known(Column),
    /// The column has a value that compares so with the operand.
    Compare(Column, Comparison, Operand),
    /// All of these are true.
    All(Vec<Condition>),
    /// One of these is true.
    Any(Vec<Condition>),
}

/// What a column is compared with.
#[derive(Debug, Clone, Copy)]
pub enum Operand {
    /// A number.
    Number(u64),
    /// One of jhound's own stable names.
    Name(&'static str),
    /// Another column of the same view.
    Column(Column),
}

/// How one value stands to another. It is displayed as SQL's operator.
#[derive(Debug, Clone, Copy, strum::Display)]
#[allow(missing_docs, reason = "the operators say it")]
pub enum Comparison {
    #[strum(to_string = "=")]
    Equal,
    #[strum(to_string = "<>")]
    Unequal,
    #[strum(to_string = "<")]
    Below,
    #[strum(to_string = ">")]
    Above,
    #[strum(to_string = ">=")]
    AtLeast,
}

impl Comparison {
    fn holds<T: PartialOrd>(self, left: &T, right: &T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Below => left < right,
            Self::Above => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

impl Condition {
    /// Bytes came, whatever they held. An empty file has no format, and came all the same.
    pub fn downloaded() -> Self {
        Self::Any(vec![Self::Known(Column::ACTUAL_FORMAT), Self::cause(Cause::Empty)])
    }

    /// It was fetched and profiled.
    pub fn usable() -> Self {
        Column::VERDICT.is(Verdict::Ok)
    }

    /// It is of no use, for this cause.
    pub fn cause(cause: Cause) -> Self {
        Column::CAUSE.is(cause)
    }

    /// Its document is of this kind.
    pub fn kind(kind: Kind) -> Self {
        Column::KIND.is(kind)
    }

    /// Its document has GeoJSON in this place.
    pub fn geojson(place: Geojson) -> Self {
        Column::GEOJSON.is(place)
    }

    /// Its document is GeoJSON, or holds some.
    pub fn any_geojson() -> Self {
        Self::Compare(Column::GEOJSON, Comparison::Unequal, Operand::Name(Geojson::None.into()))
    }

    /// Its document nests no object in another.
    pub fn flat() -> Self {
        Column::TREE_LEVEL.compared(Comparison::Equal, 0)
    }

    /// Most of its document's values are on the deepest level.
    pub fn bulk_is_deepest() -> Self {
        Self::Compare(Column::BULK_LEVEL, Comparison::Equal, Operand::Column(Column::TREE_LEVEL))
    }

    /// Whether it speaks of a column of `documents`.
    pub fn is_of_document(&self) -> bool {
        match self {
            Self::Known(column) | Self::Compare(column, ..) => column.is_of_document(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::is_of_document),
        }
    }

    fn is_met(&self, check: &CheckRecord, profile: Option<&Profile>) -> bool {
        match self {
            Self::Known(column) => column.read(check, profile).is_some(),
            Self::Compare(column, comparison, operand) => {
                let operand = match *operand {
                    Operand::Number(number) => Some(Datum::Number(number)),
                    Operand::Name(name) => Some(Datum::Text(name)),
                    Operand::Column(other) => other.read(check, profile),
                };
                column.read(check, profile).zip(operand).is_some_and(|(left, right)| comparison.holds(&left, &right))
            }
            Self::All(parts) => parts.iter().all(|part| part.is_met(check, profile)),
            Self::Any(parts) => parts.iter().any(|part| part.is_met(check, profile)),
        }
    }
}

//! What is known of one path.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

use super::{Counts, Type};
use crate::{FieldPath, Place};

/// The values at one path.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The path from the record.
    pub path: FieldPath,
    /// For a field inside the rows: its path from the row, or its column's name. A row that is no object is `value`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Records that hold the path. Null is present.
    pub present: u64,
    /// Records that do not.
    pub absent: u64,
    /// Rows that hold the path, for a field inside the rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub present_rows: Option<u64>,
    /// Rows that do not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent_rows: Option<u64>,
    /// Values by type.
    #[serde(flatten)]
    pub counts: Counts,
    /// Every object at the parent path holds this key. Items and map entries are never required.
    pub required: bool,
    /// There are two or more types other than null.
    pub mixed: bool,
    /// In a mixed field, the first value that is not null and not of the commonest type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_odd: Option<OddOne>,
    /// Times that this key stood again in one object.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub duplicate_keys: u64,
    /// Booleans that are `true`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub true_count: u64,
    /// Figures for the numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub numbers: Option<NumberFigures>,
    /// Figures for the strings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strings: Option<StringFigures>,
    /// Items in each array.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub array_lengths: Option<Lengths>,
    /// Distinct strings, and numbers as they are spelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct: Option<Distinct>,
    /// How many strings and numbers `commonest` and `spread` were taken from.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub sampled: u64,
    /// The commonest values in the sample; its first few where none repeats. Empty where there is a histogram instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commonest: Vec<Common>,
    /// The first keys of a map, on the field of its entries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub example_keys: Vec<String>,
    /// For each of [`stretches`](super::Profile::stretches), the rows where this field is absent or null.
    /// Empty where there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<u64>,
}

impl Field {
    /// What it is called: its name if it lies in the rows, and else its path.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.path)
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A value of another type than most at its path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct OddOne {
    /// Its type.
    #[serde(rename = "type")]
    pub kind: Type,
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
}

/// Figures for the numbers at a path.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NumberFigures {
    /// Written with no point or exponent.
    pub integers: u64,
    /// Written with one, even if whole in value.
    pub decimals: u64,
    /// Decimals written with an exponent.
    #[serde(skip_serializing_if = "is_zero")]
    pub exponents: u64,
    /// `NaN` and the infinities, which add to no other figure here.
    #[serde(skip_serializing_if = "is_zero")]
    pub non_finite: u64,
    /// Integers past ±2^53, which a double may round.
    #[serde(skip_serializing_if = "is_zero")]
    pub past_53_bits: u64,
    /// Those of them that a signed 64-bit integer cannot hold.
    #[serde(skip_serializing_if = "is_zero")]
    pub past_64_bits: u64,
    /// Characters in the longest spelling, without its sign.
    pub longest: u64,
    /// The least, exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Decimal>,
    /// The greatest, exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Decimal>,
    /// For coordinates, in place of the other figures of size: the least and the greatest x, and the same of y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axes: Option<Box<[[Decimal; 2]; 2]>>,
    /// How the sampled numbers are spread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
}

/// A number as the document spells it, with every digit.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "Box<RawValue>")]
pub struct Decimal(pub(crate) CompactString);

impl Decimal {
    /// The spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        fast_float2::parse(self.as_str()).unwrap_or(f64::NAN)
    }
}

impl From<Box<RawValue>> for Decimal {
    fn from(number: Box<RawValue>) -> Self {
        Self(number.get().into())
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(self.0.as_bytes());
        }
        serde_json::from_str::<&RawValue>(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How a sample of numbers is spread.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The lower quartile, the median and the upper quartile, interpolated between neighbours.
    pub quartiles: [f64; 3],
    /// None where there are so few distinct values that `commonest` lists them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Histogram>,
}

/// The sampled numbers in bins of equal width.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The least of them, where the first bin starts.
    pub from: f64,
    /// The greatest, where the last ends.
    pub to: f64,
    /// How many each bin holds.
    pub counts: [u32; Self::BINS],
}

impl Histogram {
    pub(crate) const BINS: usize = 10;

    /// The width of each bin.
    pub fn width(&self) -> f64 {
        // Divided first, since the whole range may be past a double.
        self.to / Self::BINS as f64 - self.from / Self::BINS as f64
    }

    /// The lower edge of each bin, and its count.
    pub fn bins(&self) -> impl Iterator<Item = (f64, u32)> {
        let edges = (0..).map(|bin| self.width().mul_add(f64::from(bin), self.from));
        // Rounding leaves an edge at zero a trace to either side, which would show as `-0.0`.
        let is_a_trace = |edge: f64| edge != self.from && edge.abs() < self.width() * 1e-12;
        edges.map(move |edge| if is_a_trace(edge) { 0.0 } else { edge }).zip(self.counts)
    }
}

/// Figures for the strings at a path, beyond those in [`Counts`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StringFigures {
    /// Characters in each string.
    pub lengths: Lengths,
    /// Numeric strings that must stay text: codes with a leading zero or a plus sign, and ids of over 15 digits.
    #[serde(skip_serializing_if = "is_zero")]
    pub codes: u64,
    /// Numbers with a decimal comma: `1,5` and `1.234,56`.
    #[serde(skip_serializing_if = "is_zero")]
    pub decimal_commas: u64,
    /// Numbers with grouped digits: `1,234,567` and `1 234`.
    #[serde(skip_serializing_if = "is_zero")]
    pub grouped_digits: u64,
    /// Numbers that could be either: `1,234`.
    #[serde(skip_serializing_if = "is_zero")]
    pub ambiguous_commas: u64,
    /// Stand-ins for null, such as `N/A`, `-` and blanks.
    #[serde(skip_serializing_if = "is_zero")]
    pub placeholders: u64,
    /// Strings that hold a JSON object or array.
    #[serde(skip_serializing_if = "is_zero")]
    pub embedded_json: u64,
    /// Strings that hold NUL.
    #[serde(skip_serializing_if = "is_zero")]
    pub with_nul: u64,
    /// Strings that hold a lone surrogate.
    #[serde(skip_serializing_if = "is_zero")]
    pub with_lone_surrogate: u64,
    /// Dates and times by spelling, the commonest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dates: Vec<DateSpelling>,
    /// Where most strings are dates, the earliest, in UTC and always spelled as `2024-02-29T08:30:00Z`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earliest: Option<CompactString>,
    /// The latest, spelled in the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest: Option<CompactString>,
}

/// One way in which dates or times are written at a path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DateSpelling {
    /// Such as `YYYY-MM-DDThh:mm:ss.sZ`, `DD.MM.YYYY`, `hh:mm` or `??/??/YYYY`.
    pub spelling: String,
    /// Strings so written.
    pub count: u64,
    /// The values do not show whether the day or the month comes first, or they show both.
    pub ambiguous: bool,
}

/// The lengths of strings or arrays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lengths {
    /// The shortest.
    pub min: u64,
    /// The longest.
    pub max: u64,
    /// All together.
    pub total: u64,
}

/// A count of distinct values. It displays with a `~` where it is an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distinct {
    /// How many.
    pub count: u64,
    /// Whether that is exact.
    pub exact: bool,
}

impl fmt::Display for Distinct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.exact { "" } else { "~" }, self.count)
    }
}

/// A value, and how often it stands in the sample.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Common {
    /// A string or a number.
    #[serde(rename = "type")]
    pub kind: Type,
    /// Its text. A long one is cut and ends in `…`.
    pub value: CompactString,
    /// How often it stands in the sample.
    pub count: u64,
}

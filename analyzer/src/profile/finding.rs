//! Problems in a document that could be read.

use jhound_model::stable_names;
use serde::{Deserialize, Serialize};

use crate::{FieldPath, Place};

/// One rule broken at one path, or by the document as a whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The rule. With the path, it identifies the finding from one version of a document to the next.
    pub rule: Rule,
    /// The rule's severity.
    pub severity: Severity,
    /// The field at fault.
    pub path: Option<FieldPath>,
    /// How often the rule is broken.
    pub count: u64,
    /// Where it is first broken.
    pub first: Option<Place>,
    /// What was seen. It may quote keys, so it is not safe to print as it is.
    pub detail: String,
    /// What the publisher can do, in a line.
    pub fix: std::borrow::Cow<'static, str>,
}

stable_names! {
    /// How much a finding matters. The gravest sorts first.
    pub enum Severity {
        /// Data is lost, or readers of the format will refuse it.
        Error,
        /// Readers will get it wrong unless they take care.
        Warning,
        /// Worth knowing.
        Note,
    }
}

macro_rules! rules {
    ($($rule:ident, $severity:ident, $meaning:literal, $fix:literal;)*) => {
        stable_names! {
            /// What a finding is about.
            pub enum Rule { $(#[doc = $meaning] $rule,)* }
        }

        impl Rule {
            /// How much it matters.
            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }

            /// What it means, in a line.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$rule => $meaning,)* }
            }

            /// What the publisher can do, in a line.
            pub fn fix(self) -> &'static str {
                match self { $(Self::$rule => $fix,)* }
            }
        }
    };
}

rules! {
    MalformedLines, Error, "Lines that are not JSON were skipped.", "Write one whole JSON value on each line.";
    GeojsonType, Error, "A GeoJSON object has no type, or one that may not stand there.",
        "Give each collection, feature and geometry its type, spelled as in RFC 7946.";
    GeojsonMember, Error, "A GeoJSON object lacks a member that it needs, or has one of the wrong type.",
        "Give each GeoJSON object the members that RFC 7946 asks of its type.";
    GeojsonCoordinates, Error, "Coordinates do not fit their geometry's type.",
        "Complete the shape. A point needs two numbers, a line two points, and a polygon four, of which the last is the first.";
    GeojsonBbox, Error, "A bbox is not four or six numbers.", "Write west, south, east and north, or leave the bbox out.";
    EncodedTwice, Warning, "The whole document is JSON inside a string.",
        "Write the data as it is: it was turned into JSON twice.";
    NoRows, Warning, "The document has no rows.", "Check that the export ran, or say in the description that it may be empty.";
    CappedPage, Warning, "The document is only part of its data.",
        "Link to a full export, not to one page of a query.";
    DuplicateKeys, Warning, "A key stands twice in one object, and most parsers drop a value.",
        "Remove the repeats. If their values differ, put them together in one list.";
    MixedTypes, Warning, "A field holds several types.",
        "Use one type, and null for no value, or many programs cannot load it.";
    NonFinite, Warning, "NaN and Infinity are not JSON, and strict parsers refuse the file.", "Write null instead.";
    LoneSurrogate, Warning, "An escape stands for half a character.", "Cut text between characters, not inside them.";
    Utf16, Warning, "The text is UTF-16, which many parsers refuse.", "Save the file as UTF-8.";
    NulCharacters, Warning, "Text holds NUL, which PostgreSQL refuses.", "Remove \\u0000 from the text.";
    UnsafeIntegers, Warning, "Integers pass 2^53, where JavaScript and spreadsheets round them.",
        "Write long identifiers as strings.";
    KeysDifferByCase, Warning, "Keys of one object differ only by case, and collide in most databases.",
        "Spell the key one way, or give the fields distinct names.";
    AmbiguousDates, Warning, "Dates could be day-first or month-first.", "Write dates as YYYY-MM-DD.";
    FormattedNumbers, Warning, "Numbers are text with decimal commas or grouped digits.",
        "Write JSON numbers: a decimal point, no grouping, no quotes.";
    GeojsonOutOfRange, Warning, "Positions lie outside longitude and latitude.",
        "Export the file with longitudes and latitudes (WGS 84), and put the longitude first.";
    NumbersAsText, Warning, "Numbers are written as strings.",
        "Write them without quotes, or programs cannot sort, add or map them.";
    BooleansAsText, Warning, "Booleans are written as strings.", "Write true and false without quotes.";
    Bom, Note, "The text starts with a byte-order mark, which some parsers refuse.",
        "Save the file as UTF-8 without a byte-order mark.";
    EmptyStrings, Note, "Empty strings stand where null is probably meant.", "Write null, or leave the key out.";
    NullPlaceholders, Note, "Text such as N/A stands where null is probably meant.", "Write null, or leave the key out.";
    MixedDateSpellings, Note, "A field spells its dates in several ways.", "Use one spelling, such as YYYY-MM-DD.";
    EmbeddedJson, Note, "Strings hold JSON.", "Nest the value instead of quoting it.";
    AlwaysEmpty, Note, "An array or object never holds anything.", "Fill the field, or leave it out.";
    GeojsonLegacyCrs, Note, "RFC 7946 removed the crs member, so readers may ignore it.",
        "Use WGS 84 and leave the crs out.";
    GeojsonNoGeometry, Note, "Geometries are null or empty.", "Add the missing locations, where they are known.";
    TooManyColumns, Note, "The rows have more fields than a database table may have columns.",
        "Publish one row for each observation, not one column.";
    LongKeys, Note, "Keys pass 63 bytes, where PostgreSQL cuts names.", "Use short keys, and describe them elsewhere.";
    PathsLeftOut, Note, "The list of fields met its limit.", "Raise --max-paths or --max-depth to list the rest.";
}

//! What a user should hear about a plan.

use crate::{
    geo::Crs,
    table::{Column, Dialect, Table, Type},
    values::cast::Cast,
};

/// Something that a plan does, and that its tables do not show by themselves. A column is named as `table.column`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Note {
    #[error("{input}: skipped malformed lines: {count}, the first at line {first}")]
    SkippedLines { input: String, count: u64, first: u64 },
    #[error("{input}: paths past --max-paths or --max-depth are kept as JSON")]
    PastLimits { input: String },
    #[error("{table}: fields past the limit on columns are in _extra: {left_over}")]
    TooManyColumns { table: String, left_over: usize },
    #[error("{column}: strings cast to {to}{}", nulled_text(*.nulled))]
    Cast { column: String, to: &'static str, nulled: u64 },
    #[error("{column}: not cast, as its dates read both day first and month first")]
    AmbiguousDates { column: String },
    #[error("{column}: not cast, as its name says that its digits are codes")]
    Codes { column: String },
    #[error("{column}: not cast, as {:?} and {:?} would become one number", .twins[0], .twins[1])]
    Twins { column: String, twins: [String; 2] },
    #[error("{column}: doubles, some written with spare digits; {digits} keeps those as written")]
    Digits { column: String, digits: String },
    #[error("{place}: values that do not fit are in _extra: {count}")]
    Misfits { place: String, count: u64 },
    #[error("{column}: geometries that cannot be converted are in _extra: {count}")]
    Unconverted { column: String, count: u64 },
    #[error("{column}: geometries with open rings, measures or members of their own are also in _extra: {count}")]
    PartlyConverted { column: String, count: u64 },
    #[error("{table}: geometries are WKT text, as the database has no PostGIS on its search path")]
    NoPostgis { table: String },
    #[error("{table}: the coordinates are in {crs}, which has no EPSG definition; set the system in your GIS")]
    UndefinedCrs { table: String, crs: String },
    #[error("values outside the rows were left out: {count}")]
    LeftOut { count: u64 },
    #[error("\"type\": \"Feature\" was left out of each row: {count}")]
    ConstantType { count: u64 },
    #[error("rows left out because a later one has the same key: {count}")]
    Superseded { count: u64 },
    #[error(
        "texts with a ' put before them, so that no spreadsheet runs them as formulas: {count}; \
         --verbatim leaves it out"
    )]
    Guarded { count: u64 },
    #[error("{column}: values of several types, kept as JSON")]
    MixedTypes { column: String },
    #[error("{column}: numbers kept as text, since no integer or double holds every digit")]
    NumbersAsText { column: String },
    #[error(
        "{table}: made anew, as there was no such table to add to; --table names one that is there, such as {other}"
    )]
    NothingToAddTo { table: String, other: String },
}

impl Note {
    pub(super) fn of_geometries(table: &Table, dialect: Dialect) -> Option<Self> {
        let name = table.name.clone();
        match (table.geometries().next()?.kind, dialect) {
            (Type::Wkt, Dialect::Postgres) => Some(Self::NoPostgis { table: name }),
            (Type::Wkt, _) => None,
            (_, Dialect::Postgres) if table.crs.as_ref().and_then(Crs::code).is_some() => None,
            _ if table.crs.as_ref().and_then(Crs::wkt2).is_some() => None,
            _ => {
                let crs = table.crs.as_ref().map_or("an unstated system".into(), Crs::to_string);
                Some(Self::UndefinedCrs { table: name, crs })
            }
        }
    }

    /// The notes that depend on a column's type, which may change when a plan meets its target.
    pub(super) fn of_type(table: &Table, column: &Column, dialect: Dialect) -> impl Iterator<Item = Self> {
        let name = || format!("{}.{}", table.name, column.name);
        let Column { kind, cast, strings, .. } = column;
        let notes = [
            cast.filter(|cast| (strings.are_any && Cast::ALL.contains(cast)) || strings.empty > 0)
                .map(|cast| Self::Cast { column: name(), to: cast.description(), nulled: strings.empty }),
            (cast.is_none() && strings.are_ambiguous_dates()).then(|| Self::AmbiguousDates { column: name() }),
            strings.codes.is_some().then(|| Self::Codes { column: name() }),
            strings.twins.clone().map(|twins| Self::Twins { column: name(), twins }),
            (*kind == Type::Decimal && !dialect.has_decimals()).then(|| Self::NumbersAsText { column: name() }),
        ];
        notes.into_iter().flatten()
    }
}

fn nulled_text(nulled: u64) -> String {
    if nulled == 0 { String::new() } else { format!("; empty strings made null: {nulled}") }
}

//! Tables, columns and their types, both as planned and as stored.

use serde::{Deserialize, Serialize};

use crate::{Style, geo::Crs, names::fold, values::cast::Cast};

/// The most columns that each database allows in a table.
const POSTGRES_COLUMNS: usize = 1600;
const SQLITE_COLUMNS: usize = 2000;

/// The kind of target that tables are laid out for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A SQLite file.
    Sqlite,
    /// A PostgreSQL database.
    Postgres,
    /// A folder of CSV files.
    Csv,
    /// A folder of Parquet files.
    Parquet,
    /// A GeoPackage.
    GeoPackage,
}

impl Dialect {
    /// Folders keep to SQLite's limit, since adding to one passes through SQLite.
    pub(crate) fn max_columns(self) -> usize {
        if self == Self::Postgres { POSTGRES_COLUMNS } else { SQLITE_COLUMNS }
    }

    pub(crate) fn is_database(self) -> bool {
        matches!(self, Self::Sqlite | Self::Postgres | Self::GeoPackage)
    }

    /// Whether the target takes two names for one table. Many file systems ignore case, as SQLite does in ASCII.
    pub(crate) fn same_name(self, a: &str, b: &str) -> bool {
        match self {
            Self::Postgres => a == b,
            Self::Sqlite | Self::GeoPackage => a.eq_ignore_ascii_case(b),
            Self::Csv | Self::Parquet => fold(a) == fold(b),
        }
    }

    /// Whether a number of any length is still a number there.
    pub(crate) fn has_decimals(self) -> bool {
        matches!(self, Self::Postgres | Self::Csv)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    /// The name of the main table. The tables of one load are replaced together.
    pub load: String,
    /// The table that `_parent_id` points into.
    pub parent: Option<String>,
    /// From a row of the parent, or else from a record, to a row of this table.
    pub path: String,
    /// A mapping made it, so its paths are JSONPaths and its columns are known by name.
    pub mapped: bool,
    #[serde(default)]
    pub style: Style,
    /// The coordinate system of the geometries in a main table and its children.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crs: Option<Crs>,
    pub columns: Vec<Column>,
}

impl Table {
    pub fn geometries(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| matches!(column.kind, Type::Geometry | Type::Wkt))
    }

    pub fn position(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == role)
    }

    pub fn column(&self, role: Role) -> Option<&Column> {
        self.position(role).map(|position| &self.columns[position])
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
    pub role: Role,
    /// From the row to the value. Empty for the row itself, and for jhound's own columns.
    pub path: String,
    /// The one way in which its strings are read, if they are cast.
    pub cast: Option<Cast>,
    /// Only in a plan.
    #[serde(skip)]
    pub strings: Strings,
}

/// What the strings that are to go into a column allow.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Strings {
    pub are_any: bool,
    /// There are some, and no value of another type.
    pub are_all: bool,
    /// Each way to read them all, the empty ones aside.
    pub casts: Vec<Cast>,
    /// Other ways, each with a string that it cannot read.
    pub refusals: Vec<(Cast, String)>,
    pub empty: u64,
    /// They all spell numbers, which would have this type, but the name of their field says that they are codes.
    pub codes: Option<Type>,
    /// Two of them that spell one number, in a column that has nothing but numbers.
    pub twins: Option<[String; 2]>,
}

impl Strings {
    pub fn are_ambiguous_dates(&self) -> bool {
        self.casts == [Cast::DayFirst, Cast::MonthFirst]
    }
}

impl Column {
    pub fn new(name: String, kind: Type, role: Role, path: String) -> Self {
        Self { name, kind, role, path, cast: None, strings: Strings::default() }
    }

    pub fn foreign(name: String, kind: Type) -> Self {
        Self::new(name, kind, Role::Foreign, String::new())
    }

    pub fn own(role: Role) -> Self {
        let kind = match role {
            Role::Id | Role::ParentId | Role::Index => Type::Integer,
            Role::Extra => Type::Json,
            _ => Type::Text,
        };
        Self::new(role.own_name(), kind, role, String::new())
    }
}

/// What a column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Id,
    Source,
    ParentId,
    Index,
    Key,
    /// A JSON object of the values that have no cell of their own.
    Extra,
    Value,
    /// The spelling of a number whose double would be written with other digits.
    Digits,
    /// A column that someone else made.
    Foreign,
}

impl Role {
    pub const OWN: [Self; 6] = [Self::Id, Self::Source, Self::ParentId, Self::Index, Self::Key, Self::Extra];

    pub fn own_name(self) -> String {
        format!("_{self}")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Type {
    /// Nothing but null so far.
    Null,
    Boolean,
    /// Within 2^53, so that a double would hold it too.
    Integer,
    /// Within 64 bits.
    BigInteger,
    Real,
    /// Numbers that neither an integer nor a double holds.
    Decimal,
    Text,
    Json,
    /// JSON but for `NaN`, the infinities or an exponent that PostgreSQL refuses.
    LooseJson,
    Date,
    Timestamp,
    UtcTimestamp,
    /// In the target's own binary form.
    Geometry,
    /// A geometry as text, in a target that has no type for it.
    Wkt,
    /// The type of someone else's column, where it might change a value.
    Other,
}

impl Type {
    /// What messages call its values.
    pub fn in_words(self) -> String {
        match self {
            Self::BigInteger => Self::Integer.to_string(),
            Self::LooseJson => Self::Json.to_string(),
            Self::UtcTimestamp => "UTC timestamp".into(),
            plain => plain.to_string(),
        }
    }

    pub fn sql(self, dialect: Dialect) -> &'static str {
        // SQLite reads a type named JSON, DECIMAL or DATE as a wish to turn text into numbers.
        let (sqlite, postgres) = match self {
            Self::Geometry if dialect == Dialect::GeoPackage => return "GEOMETRY",
            Self::Date if dialect == Dialect::GeoPackage => return "DATE",
            Self::Timestamp | Self::UtcTimestamp if dialect == Dialect::GeoPackage => return "DATETIME",
            Self::Geometry => ("BLOB", "geometry"),
            Self::Boolean => ("BOOLEAN", "boolean"),
            Self::Integer | Self::BigInteger => ("INTEGER", "bigint"),
            Self::Real => ("REAL", "double precision"),
            Self::Decimal => ("TEXT", "numeric"),
            // jsonb would drop repeated keys, and refuse NUL.
            Self::Json => ("TEXT", "json"),
            Self::Date => ("TEXT", "date"),
            Self::Timestamp => ("TEXT", "timestamp without time zone"),
            Self::UtcTimestamp => ("TEXT", "timestamp with time zone"),
            Self::Null | Self::Text | Self::LooseJson | Self::Wkt | Self::Other => ("TEXT", "text"),
        };
        if dialect == Dialect::Postgres { postgres } else { sqlite }
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::LooseJson)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::BigInteger | Self::Real | Self::Decimal)
    }

    /// The type that holds the values of a column of this type, as they are, and `new` ones too.
    pub fn widened_for(self, new: Self) -> Option<Self> {
        use Type::{BigInteger, Decimal, Integer, Json, LooseJson, Null, Real};
        Some(match (self, new) {
            (stored, new) if stored == new => stored,
            (only, Null) | (Null, only) => only,
            (Integer, BigInteger) | (BigInteger, Integer) => BigInteger,
            (Integer, Real) | (Real, Integer) => Real,
            (Integer | BigInteger | Real | Decimal, Integer | BigInteger | Real | Decimal) => Decimal,
            (Json, LooseJson) | (LooseJson, _) => LooseJson,
            (Json, _) => Json,
            _ => return None,
        })
    }
}

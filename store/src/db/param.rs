//! Values on their way into a statement.

use std::borrow::Cow;

use jhound_model::{DocumentId, FindingId, ResourceKey, RunId, Visibility};
use jiff::Timestamp;
use serde::Serialize;
use sqlx::{
    Arguments, Encode, Postgres, Type,
    encode::IsNull,
    error::BoxDynError,
    postgres::{PgArgumentBuffer, PgArguments, PgTypeInfo, types::Oid},
};
use sqlx_sqlite::SqliteArguments;

use super::value::POSTGRES_EPOCH_MICROS;

/// An array of [`Param`]s, from anything that converts to one.
macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::db::Param::from($value)),*] };
}
pub(crate) use params;

/// A parameter. Even a null has a type, because PostgreSQL wants one.
#[derive(Debug, Clone)]
pub(crate) enum Param<'a> {
    Bool(Option<bool>),
    Int(Option<i64>),
    Float(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Time(Option<Timestamp>),
    Bytes(Cow<'a, [u8]>),
    Ints(Vec<i64>),
    Texts(Vec<&'a str>),
}

macro_rules! convert {
    ($($from:ty => $variant:ident by $convert:expr;)*) => {$(
        impl<'a> From<$from> for Param<'a> {
            fn from(value: $from) -> Self {
                Some(value).into()
            }
        }

        impl<'a> From<Option<$from>> for Param<'a> {
            fn from(value: Option<$from>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}

convert! {
    bool => Bool by bool::from;
    i64 => Int by i64::from;
    u16 => Int by i64::from;
    u32 => Int by i64::from;
    u64 => Int by |count| i64::try_from(count).unwrap_or(i64::MAX);
    usize => Int by |count| i64::try_from(count).unwrap_or(i64::MAX);
    RunId => Int by i64::from;
    ResourceKey => Int by i64::from;
    DocumentId => Int by i64::from;
    FindingId => Int by i64::from;
    Visibility => Bool by bool::from;
    f64 => Float by f64::from;
    Timestamp => Time by Timestamp::from;
    &'a str => Text by |text| storable(text.into());
    &'a String => Text by |text| storable(text.into());
    String => Text by |text| storable(text.into());
}

impl<'a> From<&'a Option<String>> for Param<'a> {
    fn from(text: &'a Option<String>) -> Self {
        text.as_deref().into()
    }
}

impl<'a> Param<'a> {
    /// A list of numbers or keys, for `IN (EACH $1)`.
    pub(crate) fn ints(items: impl IntoIterator<Item = impl Into<i64>>) -> Self {
        Self::Ints(items.into_iter().map(Into::into).collect())
    }

    /// A list of our own names or hashes, for `IN (EACH $1)`.
    pub(crate) fn texts(items: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Texts(items.into_iter().collect())
    }

    /// An enum, by its stable name.
    pub(crate) fn name(name: impl Into<&'static str>) -> Self {
        Self::Text(Some(Cow::Borrowed(name.into())))
    }

    /// The same value, without a copy of its text.
    pub(crate) fn borrowed(&self) -> Param<'_> {
        match self {
            Self::Text(text) => Param::Text(text.as_deref().map(Cow::Borrowed)),
            other => other.clone(),
        }
    }

    pub(super) fn add_to_sqlite(&self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError> {
        match self {
            Self::Bool(value) => arguments.add(value),
            Self::Int(value) => arguments.add(value),
            Self::Float(value) => arguments.add(value),
            Self::Text(text) => arguments.add(text.as_deref()),
            Self::Bytes(bytes) => arguments.add(&**bytes),
            Self::Time(time) => arguments.add(time.map(|time| format!("{time:.0}"))),
            Self::Ints(items) => arguments.add(serde_json::to_string(items)?),
            Self::Texts(items) => arguments.add(serde_json::to_string(items)?),
        }
    }

    pub(super) fn add_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError> {
        match self {
            Self::Bool(value) => arguments.add(value),
            Self::Int(value) => arguments.add(value),
            Self::Float(value) => arguments.add(value),
            Self::Text(text) => arguments.add(text.as_deref()),
            Self::Bytes(bytes) => arguments.add(&**bytes),
            Self::Time(time) => arguments.add(time.map(PgTime)),
            Self::Ints(items) => arguments.add(items),
            Self::Texts(items) => arguments.add(items),
        }
    }
}

/// The text in which a list or a structure is stored.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map of ours has text for keys")
}

/// PostgreSQL refuses NUL in text, and SQLite's functions stop at it, so both get its symbol.
fn storable(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "\u{2400}").into() } else { text }
}

/// A `timestamptz`, in whole seconds as on SQLite.
pub(super) struct PgTime(pub(super) Timestamp);

impl Type<Postgres> for PgTime {
    fn type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(1184))
    }
}

impl sqlx::postgres::PgHasArrayType for PgTime {
    fn array_type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(1185))
    }
}

impl Encode<'_, Postgres> for PgTime {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Postgres>::encode(self.0.as_second() * 1_000_000 - POSTGRES_EPOCH_MICROS, buffer)
    }
}

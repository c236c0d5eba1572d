//! Single values: how they are spelled in a cell, and what they convert to exactly.

pub mod cast;
pub mod number;
pub mod text;

use jhound_analyzer::scan::{Number, Text};

/// A value that is no object or array.
#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    String(Text<'a>),
    Number(Number<'a>),
    Boolean(bool),
    Null,
}

impl Scalar<'_> {
    /// Appends the value as the document spells it.
    #[inline]
    pub fn write_json(self, json: &mut String) {
        match self {
            Self::String(text) => json.extend(["\"", text.raw(), "\""]),
            Self::Number(number) => json.push_str(number.raw()),
            Self::Boolean(value) => json.push_str(if value { "true" } else { "false" }),
            Self::Null => json.push_str("null"),
        }
    }

    /// What it adds to the count of values, of which null is none.
    #[inline]
    pub fn count(self) -> u64 {
        u64::from(!matches!(self, Self::Null))
    }
}

/// The four methods of a `Visitor` that take a scalar, passed on to its own `scalar`.
macro_rules! visit_scalars {
    () => {
        #[inline]
        fn string(&mut self, text: jhound_analyzer::scan::Text<'_>) -> Result<(), Self::Error> {
            self.scalar($crate::values::Scalar::String(text))
        }

        #[inline]
        fn number(&mut self, number: jhound_analyzer::scan::Number<'_>) -> Result<(), Self::Error> {
            self.scalar($crate::values::Scalar::Number(number))
        }

        #[inline]
        fn boolean(&mut self, value: bool, _: u64) -> Result<(), Self::Error> {
            self.scalar($crate::values::Scalar::Boolean(value))
        }

        #[inline]
        fn null(&mut self, _: u64) -> Result<(), Self::Error> {
            self.scalar($crate::values::Scalar::Null)
        }
    };
}
pub(crate) use visit_scalars;

//! The one scanner: it validates JSON as it streams past, and hands each token to a [`Visitor`].
//!
//! ```
//! use jhound_analyzer::{Error, scan::{Number, Visitor, scan_str}};
//!
//! struct Sum(f64);
//!
//! impl Visitor for Sum {
//!     type Error = Error;
//!
//!     fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
//!         self.0 += number.to_f64();
//!         Ok(())
//!     }
//! }
//!
//! let mut sum = Sum(0.0);
//! scan_str(r#"{"a": [1, 2.5], "b": "4"}"#, &mut sum)?;
//! assert_eq!(sum.0, 3.5);
//! # Ok::<(), Error>(())
//! ```

mod escapes;
mod grammar;
mod layout;
mod lexer;
mod lines;
mod members;
mod mistake;
mod peek;
mod scanner;
mod span;
mod token;
mod tuples;
mod visitor;

pub use self::{
    escapes::Part,
    grammar::MAX_NESTING,
    layout::scan_str,
    mistake::Mistake,
    span::Form,
    token::{Number, Text},
    visitor::{BadLine, Visitor},
};
pub(crate) use self::{
    escapes::{Hazards, unescape, whole_escapes},
    grammar::{Position, Stop},
    layout::LayoutEvidence,
    lexer::number_end,
    lines::BadLines,
    members::{Members, Scalar},
    scanner::{LONG_STRING, Pause, ScanError, Scanner},
    span::{Extent, NumberSpan, StringSpan},
    tuples::Tuples,
    visitor::Ignore,
};

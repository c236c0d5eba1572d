//! The one scanner: it validates JSON as it streams past, and hands each token to a [`Visitor`].
//!
//! # Concepts
//!
//! - A *window* is a part of the text, checked to be UTF-8 and followed by zeros. No token can hold a zero, so no loop
//!   tests for the end. A token that a window cuts is scanned again in the next.
//! - The *grammar* scans one window. The *lexer* tells it where each token ends, and it tells the visitor. It has no
//!   recursion, so it can halt between any two items, and go on from that *position* later or on another thread.
//! - The *scanner* reads one window after another for the grammar, until the text ends or a *stop* is reached.
//! - A [`Mistake`] is cheap: a name and an offset. Only one that is reported is given a line and an excerpt.
//! - The [`Layout`](crate::Layout) says what may stand between top-level values. It is settled by trying the likeliest
//!   first, so that most texts are read once.
//!
//! Two short cuts take what is plainly right without the grammar, and leave it all else, mistakes too: `members`, for
//! keys that the visitor expects, and `tuples`, for runs of positions.
//!
//! # Example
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

//! [JOLT](https://github.com/bazaarvoice/jolt) transforms: `shift`, `default`, `remove`, `cardinality`, `sort`
//! and `modify`, on all cores and with no JVM.
//!
//! ```
//! use jhound_analyzer::{Input, ReadOptions};
//! use jhound_jolt::{Jolt, Operation, Options};
//!
//! let spec = Input::bytes("spec", r#"{"rating": {"*": "ratings.&"}}"#);
//! let jolt = Jolt::compile(Operation::Shift, spec)?;
//!
//! let mut out = Vec::new();
//! for document in Input::bytes("data", r#"{"rating": {"price": 4.50}}"#).open(&ReadOptions::default()) {
//!     jolt.transform(&document.result?, &Options::default(), &mut out)?;
//! }
//! assert_eq!(String::from_utf8(out)?, "{\"ratings\":{\"price\":4.50}}\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod error;
mod explain;
mod jolt;
mod limits;
mod ops;
mod spec;
mod stream;
mod value;
mod walk;

pub use crate::{
    error::{Error, Fault, Remark, SpecError},
    explain::{Dropped, DroppedPath},
    jolt::Jolt,
    limits::Limits,
    ops::{Operation, UnknownOperation},
    stream::{Options, Scope, Summary},
};

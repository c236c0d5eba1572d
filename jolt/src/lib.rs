//! [JOLT](https://github.com/bazaarvoice/jolt) transforms: `shift`, `default`, `remove`, `cardinality`, `sort`
//! and `modify`, on all cores and with no JVM.
//!
//! A [`Jolt`] is a spec that has been compiled, once, into a *chain* of steps. Each step is one [`Operation`], and holds
//! a tree of *levels*: one for each object of the spec, with the *rules* for the keys at that depth of the data. Whatever
//! is wrong or doubtful in a spec is a [`Diagnostic`], given before any data is read.
//!
//! [`Jolt::transform`] cuts a document into *rows*, or takes it whole. Each row is read into a *workspace*, changed there
//! by one step after another, and written out. While a step goes down the row, a *walk* remembers the keys that matched
//! on the way, which is what `&`, `@` and `$` refer to. Every step pays from the row's *budget*, so that no spec and no
//! data can pass the [`Limits`].
//!
//! | module | job |
//! |---|---|
//! | `spec` | reads a spec, and the keys and paths that several operations share |
//! | `ops` | compiles and applies each operation |
//! | `walk` | the keys matched so far, and the references to them |
//! | `value` | the workspace: values as small handles into arenas that are reused |
//! | `stream` | finds the rows, spreads them over the threads, and writes the results in order |
//! | `explain` | what a shift left behind |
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
    error::{ApplyError, Diagnostic, Error, SpecError},
    explain::{Dropped, DroppedPath},
    jolt::Jolt,
    limits::Limits,
    ops::{Operation, UnknownOperation},
    stream::{Options, Scope, Summary, agree_on_rows},
};

//! Holds JSON documents of any size against a JSON Schema.
//!
//! The jsonschema crate judges a value that is in memory. A [`Contract`] gives it a document in pieces: as long as the
//! schema of a container says no more than what type it is, which keys it needs, how much it holds and what its members
//! must be, the container is *entered* and each member is judged alone. In the usual schema of a table, that leaves one
//! row at a time. Where a schema needs to see more, as for `uniqueItems` or `oneOf`, that value is read whole.
//!
//! ```
//! use jhound_analyzer::{Input, Layout, ReadOptions};
//! use jhound_contract::{Contract, Quoting};
//!
//! let contract = Contract::new(&serde_json::json!({"items": {"properties": {"size": {"type": "integer"}}}}))?;
//! let input = Input::bytes("docks.json", "[{\"size\": 12},\n {\"size\": \"n/a\"}]");
//! let document = input.open(&ReadOptions::default()).next().unwrap().result?;
//!
//! let found = contract.check(&document, Layout::Document, Quoting::Values)?;
//! assert_eq!(found.first[0].to_string(), r#"[1].size: "n/a" is not of type "integer", at line 2, column 11"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod pieces;
mod plan;
mod violation;

use jhound_analyzer::{Document, Input, Layout, Options, Outcome, ReadOptions};
use serde_json::Value;

pub use crate::violation::{Quoting, Violation, Violations};
use crate::{pieces::Pieces, plan::Plan};

/// A JSON Schema that is ready to judge documents.
#[derive(Debug)]
pub struct Contract {
    plan: Plan,
}

/// A schema that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BadSchema {
    /// Its file cannot be read, or is not JSON.
    #[error("{0}")]
    Unreadable(String),
    /// It is JSON, and no schema.
    #[error("it is not a valid JSON Schema: {0}")]
    Invalid(String),
    /// It needs another file.
    #[error("{0}; jhound fetches no $ref, so copy what it names into the schema's $defs")]
    Unresolved(String),
}

/// Reads the one value of a schema's file, however that was saved.
pub fn read_schema(input: Input) -> Result<Value, BadSchema> {
    let unreadable = |error: &dyn std::fmt::Display| BadSchema::Unreadable(error.to_string());
    let opened = input.open(&ReadOptions::default()).next().ok_or_else(|| unreadable(&"it holds no JSON"))?;
    let text = opened.result.and_then(|document| document.read(document.start()..u64::from(u32::MAX)));
    serde_json::from_slice(&text.map_err(|error| unreadable(&error))?)
        .map_err(|error| unreadable(&format!("it is not JSON: {error}")))
}

impl Contract {
    /// Compiles a schema of any draft. One that names none is taken for 2020-12.
    pub fn new(schema: &Value) -> Result<Self, BadSchema> {
        Plan::new(schema).map(|plan| Self { plan })
    }

    /// Judges each document of an input.
    pub fn check_all(
        &self,
        input: Input,
        read: &ReadOptions,
        quoting: Quoting,
    ) -> impl Iterator<Item = Outcome<Violations>> {
        // Only the layout is wanted of the profile.
        let options = Options { read: read.clone(), sample: 0, max_paths: 1, ..Options::default() };
        input.open(read).map(move |Outcome { source, member, result }| {
            let check = |document: Document| self.check(&document, document.profile(&options)?.layout, quoting);
            Outcome { source, member, result: result.and_then(check) }
        })
    }

    /// Judges a document that has this layout: the whole text where that is one value, and otherwise each of its values.
    pub fn check(
        &self,
        document: &Document,
        layout: Layout,
        quoting: Quoting,
    ) -> Result<Violations, jhound_analyzer::Error> {
        Pieces::judge(&self.plan, document, layout, quoting)
    }
}

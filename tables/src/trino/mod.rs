//! A table for Trino's Hive JSON reader, or the lines that it would fail on or misread.

mod files;
mod record;
mod types;

use std::fmt;

use jhound_analyzer::{Document, Input, Options, ReadOptions};

use self::types::Types;
use crate::{Error, Result, shape::Shape, sources::Sources, survey::Survey};

/// The faults that are listed. The others are counted.
const LISTED: usize = 20;

/// What Trino would make of some files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trino {
    /// It reads every value back through this `CREATE TABLE`.
    Reads(String),
    /// It would fail, or give other values than the files hold.
    Refused {
        /// The first twenty faults, one to a line at most.
        faults: Vec<TrinoFault>,
        /// How many more there are.
        more: u64,
    },
}

/// One reason for which Trino cannot read a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrinoFault {
    /// The input.
    pub source: String,
    /// From 1; none where the whole file is at fault.
    pub line: Option<u64>,
    /// What is wrong, and what Trino would do. It may quote keys, so it is not safe to print as it is.
    pub reason: String,
}

impl fmt::Display for TrinoFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}: line {line}: {}", self.source, self.reason),
            None => write!(f, "{}: {}", self.source, self.reason),
        }
    }
}

/// Checks every line of the inputs, which one table is to read. `table` may start with a catalog and a schema.
pub fn trino(inputs: Vec<Input>, options: &Options, table: &str, location: Option<&str>) -> Result<Trino> {
    let options = Options { read: ReadOptions { lines: true, ..options.read.clone() }, rows: None, ..options.clone() };
    let mut record = Shape::default();
    let mut past_limits = Vec::new();
    let sources = Sources::open(
        inputs,
        &options.read,
        |document| survey(document, &options),
        |_, survey| {
            past_limits.push(survey.as_ref().is_some_and(|s| s.profile.max_paths_met || s.profile.max_depth_met));
            survey.into_iter().for_each(|survey| record.merge(survey.record));
            Ok(())
        },
    )?;

    let mut types = Types::of(record);
    let mut faults = Vec::new();
    let mut more = 0;
    let mut last_source = String::new();
    sources.each(|position, source, document| {
        let mut report = |line, reason| match faults.len() {
            LISTED => more += 1,
            _ => faults.push(TrinoFault { source: source.name.clone(), line, reason }),
        };
        source.name.clone_into(&mut last_source);
        if past_limits[position] {
            report(None, "it has more paths, or deeper ones, than --max-paths and --max-depth allow".into());
        }
        files::check(source, document, &mut types, report)
    })?;
    if faults.is_empty() && !types.has_columns() {
        let reason = "there are no records with keys, so there are no columns to declare".into();
        faults.push(TrinoFault { source: last_source, line: None, reason });
    }
    Ok(if faults.is_empty() {
        Trino::Reads(types.create_table(table, location))
    } else {
        Trino::Refused { faults, more }
    })
}

/// None for a document that has no profile: checking its lines will say why.
fn survey(document: &Document, options: &Options) -> Result<Option<Survey>> {
    let survey = Survey::of(document, options).and_then(|survey| match types::needs_every_key(&survey.record) {
        true => Survey::of(document, &Options { maps: false, ..options.clone() }),
        false => Ok(survey),
    });
    match survey {
        Err(Error::Read(jhound_analyzer::Error::Document(_))) => Ok(None),
        other => other.map(Some),
    }
}

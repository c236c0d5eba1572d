//! `split`, which cuts text where a regular expression matches.

use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};

use super::{Given, Outcome, each};
use crate::{
    error::Fault,
    value::{Span, Value, Workspace},
};

/// How often one search may go back. Only look-around and back-references ever do.
const MAX_BACKTRACKS: usize = 1_000_000;
const MAX_PATTERN_BYTES: usize = 1_000;
const MAX_COMPILED_BYTES: usize = 1 << 20;
/// What it counts as to compile each byte of a regular expression while a spec runs.
const STEPS_TO_COMPILE: usize = 2_000;

pub enum Separator {
    /// Most separators are plain text, which is found faster without a regular expression.
    Text(String),
    Regex(Box<Regex>),
}

impl Separator {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if !pattern.is_empty() && fancy_regex::escape(pattern) == pattern {
            return Ok(Self::Text(pattern.into()));
        }
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(format!("it is longer than {MAX_PATTERN_BYTES} bytes"));
        }
        let mut builder = RegexBuilder::new(pattern);
        let built = builder.backtrack_limit(MAX_BACKTRACKS).delegate_size_limit(MAX_COMPILED_BYTES).build();
        built.map(|regex| Self::Regex(Box::new(regex))).map_err(|error| error.to_string())
    }

    fn find_all(&self, text: &str) -> Result<Vec<Range<usize>>, Fault> {
        match self {
            Self::Text(separator) => {
                Ok(text.match_indices(separator).map(|(at, found)| at..at + found.len()).collect())
            }
            Self::Regex(regex) => regex
                .find_iter(text)
                .map(|found| found.map(|found| found.range()).or(Err(Fault::TooManySteps)))
                .collect(),
        }
    }

    /// As in Java, there are no empty parts at the end, and none before an empty match at the start.
    fn split(&self, value: Value, work: &mut Workspace) -> Outcome {
        let Value::String(span) = value else { return Ok(None) };
        work.spend(span.len())?;
        let mut cuts = self.find_all(work.texts.get(span))?;
        cuts.retain(|cut| cut.end > 0);
        let (list, mut start, mut kept) = (work.tree.open(), 0, usize::from(cuts.is_empty()));
        for cut in cuts.into_iter().chain(std::iter::once(span.len()..span.len())) {
            // With \K or a look-behind, a match can start before the last one ended.
            let part = span.slice(start..cut.start.max(start));
            work.spend(1)?;
            work.tree.push(list, Value::String(part));
            if part.len() > 0 {
                kept = work.tree.len(list);
            }
            start = cut.end.max(start);
        }
        work.tree.rearrange(Value::Array(list), |_| kept);
        Ok(Some(Value::Array(list)))
    }
}

pub(super) fn call(compiled: Option<&Separator>, pattern: Span, texts: Given, work: &mut Workspace) -> Outcome {
    let from_data;
    let separator = match compiled {
        Some(separator) => separator,
        None => {
            from_data = Separator::new(work.texts.get(pattern));
            let is_plain = matches!(from_data, Ok(Separator::Text(_)));
            work.spend(pattern.len().saturating_mul(if is_plain { 1 } else { STEPS_TO_COMPILE }))?;
            let Ok(separator) = &from_data else { return Ok(None) };
            separator
        }
    };
    match texts {
        Given::One(value) => separator.split(value, work),
        Given::Many(items) => each(items, |value, work| separator.split(value, work), work),
    }
}

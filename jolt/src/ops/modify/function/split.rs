//! `split`, which cuts text where one of Java's regular expressions matches.

use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};

use super::{
    Arguments, Computed, each,
    java_regex::{self, PatternError},
};
use crate::{
    error::ApplyError,
    value::{Span, Value, Workspace},
};

/// How often one search may go back. Only look-around and back-references ever do.
const MAX_BACKTRACKS: usize = 1_000_000;
/// Far longer than a separator that anyone writes. With the next, it bounds the time that compiling takes.
const MAX_PATTERN_BYTES: usize = 1_000;
/// Enough for several of Unicode's categories, each of which compiles to tens of kilobytes.
const MAX_COMPILED_BYTES: usize = 1 << 20;
/// What it counts as to compile each byte of a regular expression while a spec runs.
const STEPS_TO_COMPILE: usize = 2_000;

pub enum Separator {
    /// Most separators are plain text, which is found faster without a regular expression.
    Text(String),
    Regex(Box<Regex>),
}

impl Separator {
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        if is_plain_text(pattern) {
            return Ok(Self::Text(pattern.into()));
        }
        let mut builder = RegexBuilder::new(&translate(pattern)?);
        match builder.backtrack_limit(MAX_BACKTRACKS).delegate_size_limit(MAX_COMPILED_BYTES).build() {
            Ok(regex) => Ok(Self::Regex(Box::new(regex))),
            Err(_) => Err(PatternError::Unsupported("so large a pattern, or so intricate a look-behind".into())),
        }
    }

    /// Finds most of what [`new`](Self::new) would object to, without the cost of compiling.
    pub fn check(pattern: &str) -> Result<(), PatternError> {
        if is_plain_text(pattern) { Ok(()) } else { translate(pattern).map(drop) }
    }

    fn find_all(&self, text: &str) -> Result<Vec<Range<usize>>, ApplyError> {
        let regex = match self {
            Self::Text(separator) => {
                return Ok(text.match_indices(separator).map(|(at, found)| at..at + found.len()).collect());
            }
            Self::Regex(regex) => regex,
        };
        // Not `find_iter`, which skips an empty match right after another match. Java takes it.
        let mut matches = Vec::new();
        let mut from = 0;
        while let Some(found) = regex.find_from_pos(text, from).or(Err(ApplyError::TooManySteps))? {
            matches.push(found.range());
            let Some(next) = text[found.end()..].chars().next() else { break };
            from = found.end() + if found.range().is_empty() { next.len_utf8() } else { 0 };
        }
        Ok(matches)
    }

    /// As in Java, there are no empty parts at the end, and none before an empty match at the start.
    fn split(&self, value: Value, work: &mut Workspace) -> Computed {
        let Value::String(span) = value else { return Ok(None) };
        work.spend(span.len())?;
        let mut cuts = self.find_all(work.texts.get(span))?;
        cuts.retain(|cut| cut.end > 0);
        let list = work.tree.open();
        let mut start = 0;
        let mut kept = usize::from(cuts.is_empty());
        for cut in cuts.into_iter().chain(std::iter::once(span.len()..span.len())) {
            let part = span.slice(start..cut.start);
            work.spend(1)?;
            work.tree.push(list, Value::String(part));
            if part.len() > 0 {
                kept = work.tree.len(list);
            }
            start = cut.end;
        }
        work.tree.rearrange(Value::Array(list), |_| kept);
        Ok(Some(Value::Array(list)))
    }
}

fn is_plain_text(pattern: &str) -> bool {
    !pattern.is_empty() && !pattern.contains(['\\', '^', '$', '.', '|', '?', '*', '+', '(', ')', '[', '{'])
}

fn translate(pattern: &str) -> Result<String, PatternError> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(PatternError::Unsupported(format!("a pattern of over {MAX_PATTERN_BYTES} bytes")));
    }
    java_regex::translate(pattern)
}

pub(super) fn call(compiled: Option<&Separator>, pattern: Span, texts: Arguments, work: &mut Workspace) -> Computed {
    let from_data;
    let separator = match compiled {
        Some(separator) => separator,
        None => {
            from_data = Separator::new(work.texts.get(pattern));
            let is_plain = matches!(from_data, Ok(Separator::Text(_)));
            work.spend(pattern.len().saturating_mul(if is_plain { 1 } else { STEPS_TO_COMPILE }))?;
            match &from_data {
                Ok(separator) => separator,
                Err(PatternError::Invalid(_)) => return Ok(None),
                Err(PatternError::Unsupported(_)) => return Err(ApplyError::UnsupportedPattern),
            }
        }
    };
    match texts {
        Arguments::One(value) => separator.split(value, work),
        Arguments::Many(items) => each(items, |value, work| separator.split(value, work), work),
    }
}

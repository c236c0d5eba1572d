//! Paths to values, and how they are written.

use std::{fmt, ops::Deref, str::FromStr};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// One step from a container to a value in it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// A member of an object: `.name` or `["odd.name"]`.
    Key(CompactString),
    /// Every item of an array: `[]`.
    Item,
    /// Every entry of a map: `.*`.
    Entry,
    /// One column of a positional row: `[3]`.
    Index(u32),
}

impl Step {
    /// The key, if this is one.
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    /// Whether this step of a pattern takes another: it is the same, or it is `*` and the other a key.
    pub fn takes(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Entry, Self::Key(_)))
    }

    /// Appends this step to a written path.
    pub fn write_onto(&self, path: &mut String) {
        match self {
            Self::Key(key) if needs_brackets(key) => *path += &format!("[{}]", serde_json::Value::from(&**key)),
            Self::Key(key) => push_name(path, key),
            Self::Item => path.push_str("[]"),
            Self::Entry => push_name(path, "*"),
            Self::Index(index) => *path += &format!("[{index}]"),
        }
    }
}

fn push_name(path: &mut String, name: &str) {
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(name);
}

fn needs_brackets(key: &str) -> bool {
    matches!(key, "" | "*")
        || key.trim().len() != key.len()
        || key.contains(|c: char| c.is_control() || matches!(c, '.' | '[' | ']' | '"' | '\\'))
}

/// The steps from a record to its values. A record that is not an object is at the path `value`.
///
/// ```
/// use jhound_analyzer::{Path, Step};
///
/// let path: Path = r#"items[].meta["k8s.io/name"]"#.parse()?;
/// assert_eq!(path.0[1], Step::Item);
/// assert_eq!(path.0[3], Step::Key("k8s.io/name".into()));
/// assert_eq!(path.to_string(), r#"items[].meta["k8s.io/name"]"#);
/// # Ok::<(), jhound_analyzer::BadPath>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Path(pub Vec<Step>);

/// Text that is not a path.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at character {column} of the path; paths look like data.stations[] or meta[\"a.b\"].*")]
pub struct BadPath {
    expected: &'static str,
    column: usize,
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = String::new();
        self.0.iter().for_each(|step| step.write_onto(&mut written));
        f.write_str(&written)
    }
}

/// Also takes the spellings of JSONPath and jq, such as `$.data['a b'][*]` and `.data."a b"[]`. Those start at the
/// whole document, and so get `$` as their first step.
impl FromStr for Path {
    type Err = BadPath;

    fn from_str(text: &str) -> Result<Self, BadPath> {
        let mut steps = Vec::new();
        if text.starts_with('.') {
            steps.push(Step::Key(DOCUMENT.into()));
        }
        let mut rest = if text == "." { "" } else { text };
        while !rest.is_empty() {
            let column = text[..text.len() - rest.len()].chars().count() + 1;
            let step = match rest.strip_prefix('[').or(rest.strip_prefix(".[")) {
                Some(inside) => bracketed_step(inside).ok_or("[], [N] or [\"key\"]"),
                None if steps.is_empty() => bare_step(rest).ok_or("a key"),
                None => {
                    let step = rest
                        .strip_prefix('.')
                        .and_then(|key| if key.starts_with('"') { quoted_key(key) } else { bare_step(key) });
                    step.ok_or("a dot and a key")
                }
            };
            let (step, after) = step.map_err(|expected| BadPath { expected, column })?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

serde_as_text!(Path);

/// The first step of a path that starts at the whole document, and not at each record.
pub(crate) const DOCUMENT: &str = "$";

/// The key that stands in a profile for a record that is not an object.
pub const BARE_RECORD: &str = "value";

/// A [`Path`] of a profile, together with how it is written. It dereferences to that text.
///
/// ```
/// use jhound_analyzer::{FieldPath, Step};
///
/// let path = FieldPath::default().child(&Step::Key("tags".into())).child(&Step::Item);
/// assert_eq!(path, "tags[]");
/// assert_eq!(path.steps().last(), Some(&Step::Item));
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct FieldPath {
    written: String,
    steps: Vec<Step>,
}

impl FieldPath {
    /// The steps from the record.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The place of the record among the others, for rows inside a record that is an array: the 1 of `[1][]`.
    pub fn record(&self) -> Option<u32> {
        self.written.strip_prefix('[')?.split_once("][]")?.0.parse().ok()
    }

    /// How it is written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// The path that is one step longer.
    pub fn child(&self, step: &Step) -> Self {
        let mut written = String::with_capacity(self.len() + step.key().map_or(0, str::len) + "[]".len());
        written.push_str(self);
        step.write_onto(&mut written);
        Self { written, steps: [self.steps(), std::slice::from_ref(step)].concat() }
    }
}

impl From<Path> for FieldPath {
    fn from(path: Path) -> Self {
        Self { written: path.to_string(), steps: path.0 }
    }
}

/// Text that is no path is taken for one key, so that a stored profile can always be read.
impl From<String> for FieldPath {
    fn from(written: String) -> Self {
        let mut steps = written.parse().map_or_else(|_| vec![Step::Key(written.as_str().into())], |Path(steps)| steps);
        // Rows inside a record that is an array are written `[1][]`.
        if let [record @ (Step::Item | Step::Index(_)), Step::Item, ..] = &mut steps[..] {
            *record = Step::Key(BARE_RECORD.into());
        }
        Self { written, steps }
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.written
    }
}

impl Deref for FieldPath {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<str> for FieldPath {
    fn eq(&self, written: &str) -> bool {
        self.as_str() == written
    }
}

impl PartialEq<&str> for FieldPath {
    fn eq(&self, written: &&str) -> bool {
        self.as_str() == *written
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for FieldPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

fn bare_step(text: &str) -> Option<(Step, &str)> {
    match text.split_at(text.find(['.', '[']).unwrap_or(text.len())) {
        ("*", rest) => Some((Step::Entry, rest)),
        (key, rest) => (!needs_brackets(key)).then(|| (Step::Key(key.into()), rest)),
    }
}

/// A key in double quotes as JSON has them, or in single quotes as JSONPath may.
fn quoted_key(text: &str) -> Option<(Step, &str)> {
    if let Some(inside) = text.strip_prefix('\'') {
        let end = inside.match_indices('\'').map(|(at, _)| at).find(|&at| !inside[..at].ends_with('\\'))?;
        let json = format!("\"{}\"", inside[..end].replace("\\'", "'").replace('"', "\\\""));
        return Some((Step::Key(serde_json::from_str(&json).ok()?), &inside[end + 1..]));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    let key = strings.next().filter(|_| text.starts_with('"'))?.ok()?;
    Some((Step::Key(key), &text[strings.byte_offset()..]))
}

fn bracketed_step(text: &str) -> Option<(Step, &str)> {
    if let Some((key, rest)) = quoted_key(text) {
        return Some((key, rest.strip_prefix(']')?));
    }
    match text.split_once(']')? {
        // jq's `[]?` passes over what is no list.
        ("" | "*", rest) => Some((Step::Item, rest.strip_prefix('?').unwrap_or(rest))),
        (index, rest) => Some((Step::Index(index.parse().ok()?), rest)),
    }
}

//! Runs the rest of a JSONPath on one value in memory, and finds the text of what it selects.
//!
//! The library's own values would round long numbers and drop repeated keys, so they only decide what is selected.

use std::{collections::HashMap, ops::Range};

use jhound_analyzer::scan::{Number, Text, Visitor, scan_str};
use serde_json::Value;
use serde_json_path::PathElement;

use super::query::Rest;
use crate::{Error, Result};

/// Where a value stands in its container.
#[derive(Clone, Default)]
pub struct Position {
    pub index: u64,
    /// As JSON.
    pub key: Option<String>,
}

/// The text of each value that `rest` selects from `json`, with its position unless it is all of `json`.
pub fn select<'a>(rest: &Rest, json: &'a str) -> Result<Vec<(&'a str, Option<Position>)>> {
    let mut builder = Builder { open: vec![(Value::Array(Vec::new()), Outline::default())], keys: Vec::new() };
    scan_str(json, &mut builder)?;
    let Some((wrapper, outline)) = builder.open.pop() else { return Ok(Vec::new()) };
    let (value, outline) = if rest.is_wrapped { (&wrapper, &outline) } else { (&wrapper[0], &outline.children[0]) };
    let mut selected = Vec::new();
    for found in rest.path.query_located(value) {
        let outlines = found
            .location()
            .iter()
            .fold(vec![outline], |outlines, step| outlines.into_iter().flat_map(|outline| outline.at(step)).collect());
        let position = |outline: &Outline| (outline.text.len() < json.len()).then(|| outline.position.clone());
        selected.extend(outlines.into_iter().map(|outline| (&json[outline.text.clone()], position(outline))));
    }
    Ok(selected)
}

/// Where a value and its children stand in the text.
#[derive(Default)]
struct Outline {
    text: Range<usize>,
    position: Position,
    children: Vec<Outline>,
    /// The children that have each key.
    by_key: HashMap<String, Vec<usize>>,
}

impl Outline {
    fn at(&self, step: &PathElement<'_>) -> Vec<&Self> {
        match step {
            PathElement::Name(key) => self.by_key.get(*key).into_iter().flatten().map(|&i| &self.children[i]).collect(),
            PathElement::Index(index) => self.children.get(*index).into_iter().collect(),
        }
    }
}

struct Builder {
    open: Vec<(Value, Outline)>,
    /// The keys whose values have not ended: decoded, and as JSON.
    keys: Vec<(String, String)>,
}

impl Builder {
    fn begin(&mut self, container: Value, offset: u64) -> Result<()> {
        self.open.push((container, Outline { text: offset as usize..0, ..Outline::default() }));
        Ok(())
    }

    fn end(&mut self, end: u64) -> Result<()> {
        let Some((value, mut outline)) = self.open.pop() else { return Ok(()) };
        outline.text.end = end as usize;
        let Some((container, parent)) = self.open.last_mut() else { return Ok(()) };
        outline.position.index = parent.children.len() as u64;
        match container {
            Value::Array(items) => items.push(value),
            object => {
                let (key, json) = self.keys.pop().unwrap_or_default();
                parent.by_key.entry(key.clone()).or_default().push(parent.children.len());
                outline.position.key = Some(json);
                object[key] = value;
            }
        }
        parent.children.push(outline);
        Ok(())
    }

    fn scalar(&mut self, value: Value, offset: u64, end: u64) -> Result<()> {
        self.begin(value, offset)?;
        self.end(end)
    }
}

impl Visitor for Builder {
    type Error = Error;

    fn begin_object(&mut self, offset: u64) -> Result<()> {
        self.begin(Value::Object(Default::default()), offset)
    }

    fn begin_array(&mut self, offset: u64) -> Result<()> {
        self.begin(Value::Array(Vec::new()), offset)
    }

    fn end_object(&mut self, end: u64) -> Result<()> {
        self.end(end)
    }

    fn end_array(&mut self, end: u64) -> Result<()> {
        self.end(end)
    }

    fn key(&mut self, key: Text<'_>) -> Result<()> {
        self.keys.push((key.decode(&mut String::new()).into(), format!("\"{}\"", key.raw())));
        Ok(())
    }

    fn string(&mut self, text: Text<'_>) -> Result<()> {
        self.scalar(text.decode(&mut String::new()).into(), text.offset(), text.end())
    }

    fn number(&mut self, number: Number<'_>) -> Result<()> {
        self.scalar(number.raw().parse().map_or(Value::Null, Value::Number), number.offset(), number.end())
    }

    fn boolean(&mut self, value: bool, offset: u64) -> Result<()> {
        self.scalar(value.into(), offset, offset + if value { "true" } else { "false" }.len() as u64)
    }

    fn null(&mut self, offset: u64) -> Result<()> {
        self.scalar(Value::Null, offset, offset + "null".len() as u64)
    }
}

//! Checks the JSON on one line against the table's types.

use std::{collections::HashSet, ops::Range};

use jhound_analyzer::{
    scan::{Form, Text},
    walk::{Container, Guide, Scalar, walk_str},
};

use super::types::{Node, Types};
use crate::values::{
    number::{Precision, SAFE_DIGITS, precision},
    text,
};

const TRAILING: &str = "more text after the object, which Trino silently drops";

pub struct Checker<'a> {
    nodes: &'a mut [Node],
    /// The node of the next value, where the profile lists one.
    next: Option<usize>,
    has_ended: bool,
    key: String,
    scratch: String,
}

/// An open object or list, or else the line.
#[derive(Default)]
pub struct Frame {
    node: Option<usize>,
    container: Option<Container>,
    is_record: bool,
    /// Tells this object from all others.
    serial: u64,
    /// The keys so far, of an object that is no `ROW`.
    keys: HashSet<String>,
}

pub enum Stop {
    Fault(String),
    NotJson(jhound_analyzer::Error),
}

impl From<jhound_analyzer::Error> for Stop {
    fn from(error: jhound_analyzer::Error) -> Self {
        Self::NotJson(error)
    }
}

fn fault(reason: impl Into<String>) -> Result<(), Stop> {
    Err(Stop::Fault(reason.into()))
}

impl<'a> Checker<'a> {
    pub fn new(types: &'a mut Types) -> Self {
        Self { nodes: &mut types.nodes, next: None, has_ended: false, key: String::new(), scratch: String::new() }
    }

    /// The first fault of a line that starts with an object.
    pub fn check(&mut self, line: &str) -> Result<(), String> {
        self.next = Some(0);
        self.has_ended = false;
        walk_str(line, Frame::default(), self).map_err(|stop| match stop {
            Stop::Fault(reason) => reason,
            Stop::NotJson(_) if self.has_ended => TRAILING.into(),
            Stop::NotJson(jhound_analyzer::Error::Document(failure)) => {
                let column = failure.place.map_or(1, |place| place.column);
                format!("not a whole JSON object, which fails the query: {}, at column {column}", failure.detail)
            }
            Stop::NotJson(error) => error.to_string(),
        })
    }

    /// Gives the node of a value that is `kind`.
    fn value(&mut self, parent: &Frame, kind: Option<&'static str>) -> Result<Option<usize>, Stop> {
        if self.has_ended {
            fault(TRAILING)?;
        }
        let index = match parent.container {
            Some(Container::Array) => parent.node.and_then(|list| self.nodes[list].items),
            _ => self.next,
        };
        if let (Some(node), Some(kind)) = (index.map(|index| &mut self.nodes[index]), kind) {
            let first = *node.first.get_or_insert(kind);
            if first != kind {
                fault(format!("{} is {kind} here and {first} before, which fails the query", node.path))?;
            }
        }
        Ok(index)
    }
}

impl Guide for Checker<'_> {
    type Error = Stop;
    type Frame = Frame;

    fn enter(&mut self, parent: &mut Frame, container: Container, _: u64) -> Result<Option<Frame>, Stop> {
        let is_object = container == Container::Object;
        let node = self.value(parent, Some(if is_object { "an object" } else { "a list" }))?;
        if let Some(node) = node.map(|node| &self.nodes[node]).filter(|node| is_object && node.is_keyless) {
            fault(format!("{} is an object that never has a key, which fails the DDL", node.path))?;
        }
        // The record has no key, so its own mark is free to count with, over all files.
        self.nodes[0].last_object += 1;
        let serial = self.nodes[0].last_object;
        let is_record = parent.container.is_none();
        Ok(Some(Frame { node, container: Some(container), is_record, serial, keys: HashSet::new() }))
    }

    fn leave(&mut self, frame: Frame, _: u64) -> Result<(), Stop> {
        self.has_ended = frame.is_record;
        Ok(())
    }

    fn scalar(&mut self, parent: &mut Frame, value: Scalar<'_>, _: Range<u64>) -> Result<(), Stop> {
        let node = self.value(parent, (!value.is_null()).then_some("a scalar"))?;
        match value {
            Scalar::String(string) if text::has_lone_surrogate(string) => {
                fault("a lone surrogate, which Trino replaces")
            }
            Scalar::Number(number) if number.form() == Form::NonFinite => {
                fault(format!("{} is not JSON, and fails the query", number.raw()))
            }
            Scalar::Number(number) if number.raw().len() > SAFE_DIGITS || number.form() == Form::Exponent => {
                if let Some(node) = node {
                    self.nodes[node].is_inexact |= precision(number.raw()) > Precision::PaddedDouble;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn key(&mut self, object: &mut Frame, key: Text<'_>) -> Result<(), Stop> {
        let written = key.decode(&mut self.scratch);
        let node = object.node.map(|node| &self.nodes[node]);
        written.clone_into(&mut self.key);
        let entries = node.and_then(|node| node.entries);
        if entries.is_none() {
            self.key.make_ascii_lowercase();
        }
        let field = node.and_then(|node| node.fields.get(&self.key)).copied();
        self.next = field.or(entries);
        let repeats = match field {
            Some(field) => std::mem::replace(&mut self.nodes[field].last_object, object.serial) == object.serial,
            None => !object.keys.insert(self.key.clone()),
        };
        match field.and_then(|field| self.nodes[field].bad_key) {
            Some(objection) => fault(format!("the key {written:?} {objection}")),
            None if text::has_lone_surrogate(key) => fault("a lone surrogate in a key, which Trino replaces"),
            None if repeats => fault(format!(
                "the key {written:?} stands twice in one object, ignoring case; Trino keeps the last or fails, by version"
            )),
            None => Ok(()),
        }
    }
}

//! What is known while a spec is compiled: its constants, its warnings, and the keys that enclose the one in hand.

use super::{
    json::{Json, Kind},
    note::Note,
};
use crate::value::{Constants, Value};

/// Rules are compiled and run by recursion, on top of which comes a recursion over the data.
const MAX_LEVELS: usize = 100;
/// JOLT puts the root on its path twice, and specs count on that.
pub const ROOT_LEVELS: usize = 2;
/// Each is given a place and a path, which takes a pass over the spec.
const MAX_WARNINGS: usize = 100;

pub struct Compiler {
    pub constants: Constants,
    pub warnings: Vec<Note>,
    /// Whether any rule has a `^`.
    pub reads_context: bool,
    /// How long the separators of `split` are that have been compiled.
    pub separator_bytes: usize,
    /// How many stars the key of each enclosing level has, outermost first.
    stars: Vec<usize>,
}

impl Compiler {
    pub fn new() -> Self {
        Self {
            constants: Constants::default(),
            warnings: Vec::new(),
            reads_context: false,
            separator_bytes: 0,
            stars: vec![0; ROOT_LEVELS],
        }
    }

    pub fn warn(&mut self, note: Note) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(note);
        }
    }

    /// Compiles what stands under a key that has this many stars.
    pub fn under<T>(
        &mut self,
        stars: usize,
        json: &Json,
        compile: impl FnOnce(&mut Self, &Json) -> Result<T, Note>,
    ) -> Result<T, Note> {
        if self.stars.len() >= MAX_LEVELS + ROOT_LEVELS {
            return Err(Note::new(json.offset, format!("expected rules nested at most {MAX_LEVELS} deep")));
        }
        self.stars.push(stars);
        let compiled = compile(self, json);
        self.stars.pop();
        compiled
    }

    /// How many stars the key has that is `up` levels above, if there is such a level.
    pub fn stars_at(&self, up: usize) -> Result<usize, String> {
        let root = self.stars.len() - ROOT_LEVELS;
        let stars = self.stars.iter().rev().nth(up).copied();
        stars.ok_or_else(|| format!("there is nothing {up} levels up; expected a level from 0 to {root}, the root"))
    }
}

/// Stores a value of the spec or the context among the constants.
pub fn intern(json: &Json, constants: &mut Constants) -> Value {
    match &json.kind {
        Kind::Null => Value::Null,
        Kind::Bool(value) => Value::from(*value),
        Kind::Number(spelling) => Value::Number(constants.span(spelling)),
        Kind::String(text) => Value::String(constants.span(text)),
        Kind::Array(items) => {
            let array = constants.tree.open();
            for item in items {
                let item = intern(item, constants);
                constants.tree.push(array, item);
            }
            Value::Array(array)
        }
        Kind::Object(members) => {
            let object = constants.tree.open();
            for member in members {
                let key = constants.key(&member.key);
                let value = intern(&member.value, constants);
                constants.tree.insert(object, key, value);
            }
            Value::Object(object)
        }
    }
}

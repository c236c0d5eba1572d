//! A spec as JSON that remembers where each part stood.

use indexmap::IndexMap;
use jhound_analyzer::{
    Document, Error, Input, Layout, ReadOptions, Step,
    scan::{Number, Text, Visitor},
};

use super::note::Note;
use crate::error::{Diagnostic, SpecError};

/// A spec and its context together stay within what a span can point into.
const MAX_BYTES: u64 = 64 << 20;

pub struct Json {
    pub offset: u64,
    pub kind: Kind,
}

pub enum Kind {
    Null,
    Bool(bool),
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

pub struct Member {
    pub key: String,
    pub offset: u64,
    pub value: Json,
}

impl Json {
    /// A complaint that this is not what should stand here.
    pub fn expected(&self, wanted: &str) -> Note {
        let found = match &self.kind {
            Kind::Null => "null".into(),
            Kind::Bool(value) => value.to_string(),
            Kind::Number(spelling) => spelling.clone(),
            Kind::String(text) => format!("{text:?}"),
            Kind::Array(items) => if items.is_empty() { "[]" } else { "a list" }.into(),
            Kind::Object(members) => if members.is_empty() { "{}" } else { "an object" }.into(),
        };
        Note::new(self.offset, format!("expected {wanted}, found {found}"))
    }

    pub fn members(&self, wanted: &str) -> Result<&[Member], Note> {
        match &self.kind {
            Kind::Object(members) => Ok(members),
            _ => Err(self.expected(wanted)),
        }
    }

    /// The keys and indexes that lead to what starts at `offset`.
    fn path_to(&self, offset: u64) -> String {
        let mut path = String::new();
        let mut here = self;
        loop {
            let next = match &here.kind {
                Kind::Array(items) => {
                    let at = items.iter().rposition(|item| item.offset <= offset);
                    at.map(|at| (Step::Index(at as u32), &items[at]))
                }
                Kind::Object(members) => {
                    let member = members.iter().filter(|member| member.offset <= offset).max_by_key(|m| m.offset);
                    member.map(|member| (Step::Key(member.key.as_str().into()), &member.value))
                }
                _ => None,
            };
            let Some((step, child)) = next else { return path };
            step.write_onto(&mut path);
            here = child;
        }
    }
}

/// The text of a spec or a context, parsed.
pub struct Source {
    pub root: Json,
    /// A note for each key that stood twice in one object.
    pub repeats: Vec<Note>,
    document: Document,
}

impl Source {
    pub fn read(input: Input) -> Result<Self, SpecError> {
        let commented = first_document(input)?;
        let size = commented.size()?;
        if size > MAX_BYTES {
            let message = format!("expected at most {} MiB", MAX_BYTES >> 20);
            return Err(SpecError::Invalid(Diagnostic {
                message,
                place: commented.locate(&[0])?[0],
                path: String::new(),
            }));
        }
        // As UTF-8, the text is at most three times its size in any other encoding.
        let document = first_document(Input::bytes("spec", blank_comments(&commented.read(0..3 * size)?)))?;
        let layout = document.layout()?;
        let mut reader = Reader::default();
        document.scan(layout, &mut reader)?;
        let mut values = reader.values.into_iter();
        let root = values.next().unwrap_or(Json { offset: 0, kind: Kind::Null });
        let source = Self { root, repeats: reader.repeats, document };
        if layout == Layout::Document {
            return Ok(source);
        }
        let second = values.next().map_or(0, |value| value.offset);
        Err(source.refuse(Note::new(second, "expected one JSON value, found several; put steps in a list: [{…}, {…}]")))
    }

    pub fn locate(&self, mut notes: Vec<Note>) -> Result<Vec<Diagnostic>, Error> {
        notes.sort_by_key(|note| note.offset);
        let places = self.document.locate(&notes.iter().map(|note| note.offset).collect::<Vec<_>>())?;
        let diagnostic = |(note, place): (Note, _)| Diagnostic {
            path: self.root.path_to(note.offset),
            message: note.message,
            place,
        };
        Ok(notes.into_iter().zip(places).map(diagnostic).collect())
    }

    pub fn refuse(&self, note: Note) -> SpecError {
        self.locate(vec![note])
            .map_or_else(SpecError::Json, |mut diagnostics| SpecError::Invalid(diagnostics.remove(0)))
    }
}

fn first_document(input: Input) -> Result<Document, Error> {
    input.open(&ReadOptions::default()).next().expect("an input gives a document or an error").result
}

/// Puts a space for each character of each comment, so that lines and columns stay as they were. A comment that
/// never ends is left for the scanner to point at.
fn blank_comments(mut rest: &[u8]) -> Vec<u8> {
    let mut blanked = Vec::with_capacity(rest.len());
    loop {
        let length = match rest {
            [] => None,
            [b'"', ..] => string_length(rest),
            [b'/', b'/', ..] => Some(rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()),
            [b'/', b'*', inside @ ..] => inside.windows(2).position(|pair| pair == b"*/").map(|end| end + 4),
            _ => Some(1),
        };
        let Some((token, after)) = length.map(|length| rest.split_at(length)) else { break };
        if let [b'/', _, ..] = token {
            let characters = token.iter().filter(|&&byte| !matches!(byte, 0x80..0xc0));
            blanked.extend(characters.map(|&byte| if matches!(byte, b'\n' | b'\r') { byte } else { b' ' }));
        } else {
            blanked.extend(token);
        }
        rest = after;
    }
    blanked.extend(rest);
    blanked
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// A container that is being read.
struct Open {
    offset: u64,
    items: Vec<Json>,
    /// For an object, the key of each item, and its offset.
    keys: Vec<(String, u64)>,
}

#[derive(Default)]
struct Reader {
    open: Vec<Open>,
    values: Vec<Json>,
    repeats: Vec<Note>,
}

impl Reader {
    fn add(&mut self, offset: u64, kind: Kind) -> Result<(), Error> {
        self.open.last_mut().map_or(&mut self.values, |open| &mut open.items).push(Json { offset, kind });
        Ok(())
    }

    fn close(&mut self) -> Open {
        self.open.pop().expect("the scanner closes only what it opened")
    }
}

impl Visitor for Reader {
    type Error = Error;

    fn begin_object(&mut self, offset: u64) -> Result<(), Error> {
        self.begin_array(offset)
    }

    fn begin_array(&mut self, offset: u64) -> Result<(), Error> {
        self.open.push(Open { offset, items: Vec::new(), keys: Vec::new() });
        Ok(())
    }

    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        let open = self.close();
        let mut members = IndexMap::new();
        for ((key, offset), value) in open.keys.into_iter().zip(open.items) {
            if let Some(Member { key, .. }) = members.insert(key.clone(), Member { key, offset, value }) {
                self.repeats
                    .push(Note::new(offset, format!("the key {key:?} is repeated, and only the last one counts")));
            }
        }
        self.add(open.offset, Kind::Object(members.into_values().collect()))
    }

    fn end_array(&mut self, _: u64) -> Result<(), Error> {
        let open = self.close();
        self.add(open.offset, Kind::Array(open.items))
    }

    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        let object = self.open.last_mut().expect("a key stands in an object");
        object.keys.push((key.decode(&mut String::new()).into(), key.offset()));
        Ok(())
    }

    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        self.add(text.offset(), Kind::String(text.decode(&mut String::new()).into()))
    }

    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        self.add(number.offset(), Kind::Number(number.raw().into()))
    }

    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), Error> {
        self.add(offset, Kind::Bool(value))
    }

    fn null(&mut self, offset: u64) -> Result<(), Error> {
        self.add(offset, Kind::Null)
    }
}

//! The documents in an input: itself, or the members of a zip and of the zips in that.

use std::{fmt, io::BufReader, sync::Arc};

use zip::{ZipArchive, result::ZipError};

use super::{
    Packing,
    bytes::{Bytes, BytesReader, attribute},
    decompress::{Allowance, MOST_LAYERS, damaged, decompress, too_many_layers},
    names::NameHint,
};
use crate::{Cause, Error, Failure, words::count};

/// The most files in all the zips of one input, which is as many as a zip without its 64-bit extension can list.
const MOST_MEMBERS: usize = 65_535;

/// A packed file that was not read, though it might hold JSON. It displays as a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PassedOver {
    /// Its path; inside a zip, the zip's followed by `/` and its own.
    pub name: String,
    /// It is packed in a way that jhound does not read. Otherwise it was looked into, and no JSON was found.
    pub is_foreign: bool,
}

impl PassedOver {
    pub(super) fn foreign(name: String) -> Self {
        Self { name, is_foreign: true }
    }

    pub(super) fn without_json(name: String) -> Self {
        Self { name, is_foreign: false }
    }

    pub(super) fn inside(self, archive: &str) -> Self {
        Self { name: format!("{archive}/{}", self.name), ..self }
    }
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_foreign {
            write!(f, "passed over {}: jhound does not unpack files of this kind, so unpack it first", self.name)
        } else {
            write!(f, "passed over {}: no JSON was found in it", self.name)
        }
    }
}

/// What is met on the way through an input.
pub(super) enum Member {
    /// A document's name if it is in a zip, and its unpacked bytes.
    Document(Option<String>, Result<Arc<Bytes>, Error>),
    PassedOver(PassedOver),
}

/// Walks through an input, and unpacks each member when it reaches it.
pub(super) struct Members {
    /// The input itself, until it is reached.
    stored: Option<Result<Arc<Bytes>, Error>>,
    /// The outermost first.
    open: Vec<OpenZip>,
    /// The names to read; all, if it is empty.
    wanted: Vec<String>,
    allowance: Allowance,
    documents: u64,
    /// The files in all the zips so far, whether they were read or not.
    listed: usize,
}

struct OpenZip {
    /// None for the input itself.
    name: Option<String>,
    archive: ZipArchive<BufReader<BytesReader>>,
    next_index: usize,
    documents_before: u64,
}

impl Members {
    pub(super) fn new(stored: Result<Arc<Bytes>, Error>, wanted: Vec<String>, max_size: u64) -> Self {
        Self {
            stored: Some(stored),
            open: Vec::new(),
            wanted,
            allowance: Allowance::new(max_size),
            documents: 0,
            listed: 0,
        }
    }

    /// Takes one step, which may meet nothing.
    fn step(&mut self) -> Option<Member> {
        if let Some(stored) = self.stored.take() {
            return self.enter(None, stored, NameHint::Json);
        }
        let zip = self.open.last_mut()?;
        let index = zip.next_index;
        zip.next_index += 1;
        let own_name = match zip.archive.name_for_index(index) {
            Some(Ok(name)) => name.into_owned(),
            Some(Err(error)) => return Some(Member::Document(zip.name.clone(), Err(bad_zip(error)))),
            None => return self.leave(),
        };
        let name = zip.name.as_ref().map_or_else(|| own_name.clone(), |outer| format!("{outer}/{own_name}"));
        let leads_to =
            |wanted: &String| wanted.strip_prefix(&name).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        let file_name = own_name.rsplit(['/', '\\']).next().unwrap_or_default();
        // macOS adds a `._NAME` of metadata for each file.
        if file_name.starts_with("._") || !(self.wanted.is_empty() || self.wanted.iter().any(leads_to)) {
            return None;
        }
        match NameHint::of(file_name) {
            hint @ (NameHint::Json | NameHint::Packed) => {
                let member = zip.archive.by_index(index).map_err(bad_zip);
                let copied = member.and_then(|member| Bytes::copy(self.allowance.limit(member), damaged));
                self.enter(Some(name), copied.map(Arc::new), hint)
            }
            NameHint::ForeignPacking => Some(Member::PassedOver(PassedOver::foreign(name))),
            NameHint::Text | NameHint::Other => None,
        }
    }

    /// Opens a zip, or gives a document.
    fn enter(&mut self, name: Option<String>, stored: Result<Arc<Bytes>, Error>, hint: NameHint) -> Option<Member> {
        let bytes = match stored.and_then(|stored| decompress(stored, &self.allowance)) {
            Ok(bytes) => bytes,
            Err(error) => return Some(Member::Document(name, Err(error))),
        };
        if !is_zip(&bytes) {
            return Some(match name {
                Some(name) if hint == NameHint::Packed && !starts_with_bracket(&bytes) => {
                    Member::PassedOver(PassedOver::without_json(name))
                }
                name => Member::Document(name, Ok(bytes)),
            });
        }
        if self.open.len() == MOST_LAYERS {
            return Some(Member::Document(name, Err(too_many_layers())));
        }
        match ZipArchive::new(BufReader::new(bytes.reader(0))) {
            Ok(archive) if self.listed + archive.len() > MOST_MEMBERS => {
                let detail =
                    format!("it holds over {} files; unpack it, and read the folder", count(MOST_MEMBERS as u64));
                Some(Member::Document(name, Err(Failure::new(Cause::TooLarge, detail).into())))
            }
            Ok(archive) => {
                self.listed += archive.len();
                self.open.push(OpenZip { name, archive, next_index: 0, documents_before: self.documents });
                None
            }
            Err(error) => Some(Member::Document(name, Err(bad_zip(error)))),
        }
    }

    /// Closes the innermost zip, and speaks of it if it had no document.
    fn leave(&mut self) -> Option<Member> {
        let zip = self.open.pop()?;
        if self.documents > zip.documents_before || !self.wanted.is_empty() {
            return None;
        }
        Some(match zip.name {
            Some(name) => Member::PassedOver(PassedOver::without_json(name)),
            None => Member::Document(None, Err(Failure::new(Cause::Binary, NO_JSON_MEMBER).into())),
        })
    }
}

impl Iterator for Members {
    type Item = Member;

    fn next(&mut self) -> Option<Member> {
        while self.stored.is_some() || !self.open.is_empty() {
            if let Some(member) = self.step() {
                self.documents += u64::from(matches!(member, Member::Document(..)));
                return Some(member);
            }
        }
        None
    }
}

const NO_JSON_MEMBER: &str = "a zip archive with no JSON file in it";

/// Whether a packed file can be read and holds no JSON. It unpacks no further than to the first document.
pub(super) fn holds_no_json(stored: Result<Arc<Bytes>, Error>, max_size: u64) -> bool {
    let mut members = Members::new(stored, Vec::new(), max_size);
    match members.find(|member| matches!(member, Member::Document(..))) {
        Some(Member::Document(None, Ok(bytes))) => !starts_with_bracket(&bytes),
        Some(Member::Document(None, Err(Error::Document(failure)))) => failure.detail == NO_JSON_MEMBER,
        _ => false,
    }
}

/// Whether a zip has many members, or has zips in it, which may.
pub(super) fn lists_many(stored: Arc<Bytes>) -> bool {
    /// The profiles of so many documents take a few megabytes.
    const FEW: usize = 100;
    let Ok(archive) = ZipArchive::new(BufReader::new(stored.reader(0))) else { return false };
    archive.len() > FEW || archive.file_names().flatten().any(|name| NameHint::of(&name) == NameHint::Packed)
}

/// How much of a file with no telling name is looked at.
pub(super) const PEEK: usize = 256;

pub(super) fn starts_with_bracket(bytes: &Bytes) -> bool {
    bytes.slice(0, PEEK).is_ok_and(|head| encoding_rs::UTF_8.decode(&head).0.trim_start().starts_with(['{', '[']))
}

fn is_zip(bytes: &Bytes) -> bool {
    matches!(bytes.packing_at(0), Ok(Some(Packing::Zip)))
}

fn bad_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => attribute(error, damaged),
        other => {
            Failure::new(Cause::Binary, format!("a zip archive that is cut short, damaged or locked: {other}")).into()
        }
    }
}

//! From files and streams to documents: unpacking, decoding, and finding places again.
//!
//! An [`Input`] is opened as *bytes*, which any thread can read at any offset: a file, a buffer, or a stream that is
//! spooled as far as it has been asked for. Each compression and each zip makes new bytes from those before, and so
//! does an encoding other than UTF-8. The last are a [`Document`].

mod bytes;
mod decode;
mod decompress;
mod document;
mod folder;
mod in_memory;
mod names;
mod sniff;
mod unpack;

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use self::bytes::{BytesReader, SMALL_STREAM};
use jhound_model::{
    Completeness, Packing,
    file_name::{inner_extension, named_as_lines},
};

use self::{
    bytes::Bytes,
    unpack::{Member, Members},
};
pub use self::{
    document::Document,
    folder::{Found, find_files},
    unpack::PassedOver,
};
use crate::{Error, ReadOptions};

/// Bytes that hold one document, or several in a zip. Nothing is opened until it is used.
pub struct Input {
    name: String,
    origin: Origin,
    /// Which members of a zip to read; all, if none are named.
    members: Vec<String>,
    completeness: Completeness,
    on_passed_over: Box<dyn Fn(PassedOver) + Send + Sync>,
}

enum Origin {
    File(PathBuf),
    Reader(Box<dyn Read + Send + Sync>),
    Handle(File),
    Opened(Arc<Bytes>),
    Unreadable(io::Error),
}

impl Origin {
    fn open(self) -> Result<Arc<Bytes>, Error> {
        Ok(Arc::new(match self {
            Self::File(path) => Bytes::from_file(File::open(path)?)?,
            Self::Handle(file) => Bytes::from_file(file)?,
            Self::Reader(reader) => Bytes::from_stream(reader)?,
            Self::Opened(bytes) => return Ok(bytes),
            Self::Unreadable(error) => return Err(error.into()),
        }))
    }
}

/// What became of one document of an input.
#[derive(Debug)]
pub struct Outcome<T> {
    /// The input's name; for a member of a zip, followed by `/` and the member's.
    pub source: String,
    /// The member's name, if the input is a zip.
    pub member: Option<String>,
    /// The result.
    pub result: Result<T, Error>,
}

impl Input {
    fn new(name: String, origin: Origin) -> Self {
        Self { name, origin, members: Vec::new(), completeness: Completeness::Unstated, on_passed_over: Box::new(drop) }
    }

    /// A file, named by its path.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(path.to_string_lossy().into_owned(), Origin::File(path))
    }

    /// An open file, read from its start.
    pub fn handle(name: impl Into<String>, file: File) -> Self {
        Self::new(name.into(), Origin::Handle(file))
    }

    /// A stream. What passes a megabyte is kept in a temporary file as it is read.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + Sync + 'static) -> Self {
        Self::new(name.into(), Origin::Reader(Box::new(reader)))
    }

    /// Bytes in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name.into(), Origin::Opened(Arc::new(Bytes::memory(bytes.into()))))
    }

    /// The same input under another name, such as the URL that it came from.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same input, of which only these members are read if it is a zip. None means all.
    pub fn only(self, members: Vec<String>) -> Self {
        Self { members, ..self }
    }

    /// The same input, with what its text cannot show of whether it is all of its data.
    pub fn known_to_be(self, completeness: Completeness) -> Self {
        Self { completeness, ..self }
    }

    /// What it has been [said](Self::known_to_be) to be.
    pub fn completeness(&self) -> Completeness {
        self.completeness
    }

    /// The same input, which calls `tell` for each packed file in a zip that is not read.
    pub fn on_passed_over(self, tell: impl Fn(PassedOver) + Send + Sync + 'static) -> Self {
        Self { on_passed_over: Box::new(tell), ..self }
    }

    /// Another input of the same documents, unless this is a stream that has not been [shared](Self::share).
    pub fn again(&self) -> Option<Self> {
        let origin = match &self.origin {
            Origin::File(path) if path.is_file() => Origin::File(path.clone()),
            Origin::Opened(bytes) => Origin::Opened(Arc::clone(bytes)),
            _ => return None,
        };
        Some(Self::new(self.name.clone(), origin).only(self.members.clone()).known_to_be(self.completeness))
    }

    /// A second input of the same documents, whatever this one is. A stream is kept for both as it is read.
    pub fn share(&mut self) -> Result<Self, Error> {
        if let Some(again) = self.again() {
            return Ok(again);
        }
        let bytes = self.opened()?;
        Ok(Self::new(self.name.clone(), Origin::Opened(bytes))
            .only(self.members.clone())
            .known_to_be(self.completeness))
    }

    fn opened(&mut self) -> Result<Arc<Bytes>, Error> {
        let bytes = std::mem::replace(&mut self.origin, Origin::Reader(Box::new(io::empty()))).open()?;
        self.origin = Origin::Opened(Arc::clone(&bytes));
        Ok(bytes)
    }

    /// Whether this may hold so many documents that their results should not be gathered. Only a file is looked into.
    pub fn may_hold_many(&self) -> bool {
        let is_named_zip = || inner_extension(&self.name) == Packing::Zip.extension();
        match &self.origin {
            Origin::File(path) => is_named_zip() && Origin::File(path.clone()).open().is_ok_and(unpack::lists_many),
            Origin::Handle(_) | Origin::Opened(_) | Origin::Reader(_) => true,
            Origin::Unreadable(_) => false,
        }
    }

    /// The name that results carry.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path, if this is a file.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// Writes the bytes as they are stored, still packed. The input can be used afterwards, even if it is a stream.
    pub fn copy_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        if let Some(path) = self.path().filter(|path| path.is_file()) {
            return io::copy(&mut File::open(path)?, out).map(drop);
        }
        let bytes = self.opened().map_err(io::Error::other)?;
        io::copy(&mut bytes.reader(0), out).map(drop)
    }

    /// The documents: one, or one for each JSON member of a zip, unpacked as the iterator reaches it.
    pub fn open(self, options: &ReadOptions) -> impl Iterator<Item = Outcome<Document>> + Send + use<> {
        let Self { name, origin, members, completeness, on_passed_over } = self;
        let options = options.clone();
        Members::new(origin.open(), members, options.max_size).filter_map(move |met| {
            let (member, unpacked) = match met {
                Member::Document(member, unpacked) => (member, unpacked),
                Member::PassedOver(file) => {
                    on_passed_over(file.inside(&name));
                    return None;
                }
            };
            let source = member.as_ref().map_or_else(|| name.clone(), |member| format!("{name}/{member}"));
            let result =
                unpacked.and_then(|bytes| Document::new(bytes, named_as_lines(&source), completeness, options.clone()));
            Some(Outcome { source, member, result })
        })
    }
}

//! What a check of a resource found, as it is handed to the store.

use std::{io, ops::Range};

use jhound_analyzer::{Options, Profile};
use jhound_model::{Cause, Fault, ResourceKey, Transfer};

use crate::{ContentKey, documents::Prepared, spill::Spill};

/// The most memory that the documents of one zip take at once, while they wait or while they are stored.
pub(crate) const MOST_BYTES_HELD: usize = 2 << 20;

/// What became of one address.
#[derive(Debug)]
pub struct Outcome {
    /// The resources that are listed with that address.
    pub resources: Vec<ResourceKey>,
    /// What asking for it showed.
    pub transfer: Transfer,
    /// What it held, or why it could not be had.
    pub content: Result<Content, Fault>,
    /// Where its bytes are on disk: a local input, or a download that was kept.
    pub file: Option<String>,
}

/// What some bytes held.
#[derive(Debug)]
pub struct Content {
    pub(crate) key: ContentKey,
    /// Empty where the content is stored already.
    pub(crate) parts: Vec<Part>,
    /// The profiles of the parts that are not held in memory, and the options that they were made with.
    spill: Option<(Spill, Options)>,
}

/// A document, or a member of a zip, and what the analyzer made of it.
#[derive(Debug)]
pub(crate) struct Part {
    pub member: Option<String>,
    pub result: Result<Waiting, Fault>,
}

/// A profile on its way to the database.
#[derive(Debug)]
pub(crate) enum Waiting {
    InMemory(Box<Prepared>),
    Spilled(Range<u64>),
}

/// Content that is being read, a part at a time.
pub struct ContentBuilder<'a> {
    content: Content,
    options: &'a Options,
    bytes_held: usize,
}

impl ContentBuilder<'_> {
    /// Adds a document, with its name if it is a member of a zip.
    ///
    /// This does the work of turning a profile into rows, so call it on the thread that made it.
    pub fn add(&mut self, member: Option<String>, result: Result<&Profile, Fault>) -> io::Result<()> {
        let index = member.is_some().then_some(self.content.parts.len());
        let result = match result {
            Ok(profile) => Ok(self.hold(index, profile)?),
            Err(fault) => Err(fault),
        };
        self.content.parts.push(Part { member, result });
        Ok(())
    }

    fn hold(&mut self, index: Option<usize>, profile: &Profile) -> io::Result<Waiting> {
        if self.bytes_held < MOST_BYTES_HELD {
            let prepared = Prepared::new(&self.content.key, index, self.options, profile);
            self.bytes_held += prepared.weight();
            return Ok(Waiting::InMemory(prepared.into()));
        }
        let (spill, _) = match &mut self.content.spill {
            Some(spill) => spill,
            none => none.insert((Spill::new()?, self.options.clone())),
        };
        spill.write(profile).map(Waiting::Spilled)
    }

    /// The content, with all that was added.
    pub fn finish(mut self) -> Content {
        if self.content.parts.is_empty() {
            self.content
                .parts
                .push(Part { member: None, result: Err(Fault::new(Cause::Empty, "it holds no document")) });
        }
        self.content
    }
}

impl Content {
    /// Content that the store [knows](crate::Store::known), or is given by an earlier outcome or one of the same batch.
    pub fn stored(key: ContentKey) -> Self {
        Self { key, parts: Vec::new(), spill: None }
    }

    /// What a link holds that works, and of which only the start was read.
    pub fn unread() -> Self {
        Self::stored(ContentKey::unread())
    }

    /// Begins content that is being read.
    pub fn builder(key: ContentKey, options: &Options) -> ContentBuilder<'_> {
        ContentBuilder { content: Self::stored(key), options, bytes_held: 0 }
    }

    /// Content whose parts have all been read, as [`ContentBuilder::add`] takes them. They are all held in memory.
    pub fn read<'a>(
        key: ContentKey,
        options: &Options,
        parts: impl IntoIterator<Item = (Option<String>, Result<&'a Profile, Fault>)>,
    ) -> Self {
        let mut builder = Self::builder(key, options);
        for (index, (member, result)) in parts.into_iter().enumerate() {
            let prepare =
                |profile| Prepared::new(&builder.content.key, member.as_ref().map(|_| index), options, profile);
            let result = result.map(|profile| Waiting::InMemory(prepare(profile).into()));
            builder.content.parts.push(Part { member, result });
        }
        builder.finish()
    }

    /// The documents that are held in memory.
    pub(crate) fn in_memory(&self) -> impl Iterator<Item = &Prepared> {
        self.parts.iter().filter_map(|part| match &part.result {
            Ok(Waiting::InMemory(prepared)) => Some(&**prepared),
            _ => None,
        })
    }

    /// The others, each with its index among the parts. They are read back as the iterator reaches them.
    pub(crate) fn spilled(&self) -> impl Iterator<Item = io::Result<(usize, Prepared)>> + Send {
        self.parts.iter().enumerate().filter_map(|(index, part)| match (&part.result, &self.spill) {
            (Ok(Waiting::Spilled(range)), Some((spill, options))) => {
                Some(spill.read(range).map(|profile| (index, Prepared::new(&self.key, Some(index), options, &profile))))
            }
            _ => None,
        })
    }

    /// About how much memory it takes.
    pub(crate) fn weight(&self) -> usize {
        self.in_memory().map(Prepared::weight).sum()
    }
}

/// The fault of a document that the analyzer could not read. None where the machine is at fault, not the document.
pub fn fault_of(error: &jhound_analyzer::Error) -> Option<Fault> {
    (error.cause() != Cause::Unreadable).then(|| error.fault())
}

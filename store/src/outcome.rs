//! What a check of a resource found, as it is handed to the store.

use jhound_analyzer::{Options, Profile};
use jhound_model::{Cause, Fault, ResourceKey, Transfer};

use crate::{ContentKey, documents::Prepared};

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
}

/// A document, or a member of a zip, and what the analyzer made of it.
#[derive(Debug)]
pub(crate) struct Part {
    pub member: Option<String>,
    pub result: Result<Prepared, Fault>,
}

impl Content {
    /// Content that the store [knows](crate::Store::known), or is given by an earlier outcome or one of the same batch.
    pub fn stored(key: ContentKey) -> Self {
        Self { key, parts: Vec::new() }
    }

    /// Content that was just read: one part, or one for each JSON member of a zip, with the member's name.
    ///
    /// This does the work of turning profiles into rows, so call it on the thread that made them.
    pub fn read<'a>(
        key: ContentKey,
        options: &Options,
        parts: impl IntoIterator<Item = (Option<String>, Result<&'a Profile, Fault>)>,
    ) -> Self {
        let prepare = |(index, (member, result)): (usize, (Option<String>, Result<&Profile, Fault>))| {
            let index = member.is_some().then_some(index);
            Part { member, result: result.map(|profile| Prepared::new(&key, index, options, profile)) }
        };
        let mut parts: Vec<_> = parts.into_iter().enumerate().map(prepare).collect();
        if parts.is_empty() {
            parts.push(Part { member: None, result: Err(Fault::new(Cause::Empty, "it holds no document")) });
        }
        Self { key, parts }
    }

    /// About how much memory it takes.
    pub(crate) fn weight(&self) -> usize {
        self.parts.iter().map(|part| part.result.as_ref().map_or(0, Prepared::weight)).sum()
    }
}

/// The fault of a document that the analyzer could not read. None where the machine is at fault, not the document.
pub fn fault_of(error: &jhound_analyzer::Error) -> Option<Fault> {
    (error.cause() != Cause::Unreadable).then(|| error.fault())
}

//! The documents of a job, read more than once.

use std::{fs, path::PathBuf};

use jhound_analyzer::{Document, Input, ReadOptions};
use jhound_support::map_in_order;

use crate::{Error, Result};

/// Up to this many inputs stay open between passes. More would use up the file handles, so they are opened again.
pub const KEPT_OPEN: usize = 16;
/// Inputs that each thread may examine ahead of the oldest, which bounds the results that wait to be merged.
const AHEAD_PER_THREAD: usize = 64;

/// Which document this is.
#[derive(Debug, Clone)]
pub struct Source {
    /// As the user would say it.
    pub name: String,
    /// The same from any working directory. A pipe has none: it may carry anything next time.
    pub identity: Option<String>,
    /// The file that it came from.
    pub path: Option<PathBuf>,
}

/// Documents in the order of their inputs.
pub struct Sources {
    inputs: Vec<Opened>,
    options: ReadOptions,
}

struct Opened {
    sources: Vec<Source>,
    documents: Documents,
}

enum Documents {
    Kept(Vec<Document>),
    Closed(Input),
}

impl Sources {
    /// Opens the inputs and runs `examine` on each document in parallel. `collect` gets the results in order.
    pub fn open<T: Send>(
        inputs: Vec<Input>,
        options: &ReadOptions,
        examine: impl Fn(&Document) -> Result<T> + Sync,
        mut collect: impl FnMut(&Source, T) -> Result<()> + Send,
    ) -> Result<Self> {
        let input_count = inputs.len();
        let mut all = Vec::new();
        let mut collect = |source: &Source, found| collect(source, found).map_err(|error| error.within(&source.name));
        let open_whole = |input| {
            let mut all_found = Vec::new();
            let gather = |_: &Source, found| {
                all_found.push(found);
                Ok(())
            };
            open(input, options, input_count, &examine, gather).map(|opened| (opened, all_found))
        };
        let mut inputs = inputs.into_iter().peekable();
        while inputs.peek().is_some() {
            let few_each: Vec<_> = std::iter::from_fn(|| inputs.next_if(|input| !input.may_hold_many())).collect();
            map_in_order(few_each, AHEAD_PER_THREAD, open_whole, |result| -> Result<()> {
                let (opened, found) = result?;
                opened.sources.iter().zip(found).try_for_each(|(source, found)| collect(source, found))?;
                all.push(opened);
                Ok(())
            })?;
            // The results of a zip's thousands of members are collected as they come.
            if let Some(archive) = inputs.next() {
                all.push(open(archive, options, input_count, &examine, &mut collect)?);
            }
        }
        let sources = Self { inputs: all, options: options.clone() };
        if sources.iter().next().is_none() { Err(Error::NoInputs) } else { Ok(sources) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().flat_map(|input| &input.sources)
    }

    /// Reads every document again, each with its position in [`Self::iter`].
    pub fn each(&self, mut read: impl FnMut(usize, &Source, &Document) -> Result<()>) -> Result<()> {
        let mut position = 0;
        let mut read = |source: &Source, document: Result<&Document>| {
            position += 1;
            document.and_then(|document| read(position - 1, source, document)).map_err(|e| e.within(&source.name))
        };
        for Opened { sources, documents } in &self.inputs {
            match documents {
                Documents::Kept(documents) => sources.iter().zip(documents).try_for_each(|(s, d)| read(s, Ok(d)))?,
                Documents::Closed(input) => {
                    let mut again = input.again().into_iter().flat_map(|input| input.open(&self.options));
                    for source in sources {
                        match again.next().map(|outcome| outcome.result) {
                            Some(Ok(document)) => read(source, Ok(&document))?,
                            Some(Err(error)) => read(source, Err(error.into()))?,
                            None => read(source, Err(Error::Changed))?,
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

fn open<T>(
    mut input: Input,
    options: &ReadOptions,
    input_count: usize,
    examine: impl Fn(&Document) -> Result<T>,
    mut collect: impl FnMut(&Source, T) -> Result<()>,
) -> Result<Opened> {
    let file = input.path().filter(|path| path.is_file()).map(PathBuf::from);
    // A download lies in a new spool file each time, and is known by its address.
    let identity = match input.name() {
        address if address.contains("://") => Some(address.to_owned()),
        _ => file.as_ref().and_then(|file| Some(fs::canonicalize(file).ok()?.to_string_lossy().into_owned())),
    };
    let again = input.share().map_err(|error| Error::from(error).within(input.name()))?;
    let mut sources = Vec::new();
    let mut kept = Vec::new();
    for outcome in input.open(options) {
        let name = outcome.source;
        let with_member =
            |file: &String| outcome.member.as_ref().map_or(file.clone(), |member| format!("{file}/{member}"));
        let document = outcome.result.map_err(|error| Error::from(error).within(&name))?;
        let found = examine(&document).map_err(|error| error.within(&name))?;
        if outcome.member.is_none() && (file.is_none() || input_count <= KEPT_OPEN) {
            kept.push(document);
        }
        let source = Source { name, identity: identity.as_ref().map(with_member), path: file.clone() };
        collect(&source, found)?;
        sources.push(source);
    }
    let documents = if kept.is_empty() { Documents::Closed(again) } else { Documents::Kept(kept) };
    Ok(Opened { sources, documents })
}

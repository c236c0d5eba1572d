//! Profiling a download on rayon.

use std::{convert::identity, sync::mpsc};

use jhound_analyzer::{Input, Options, Precedents, Profile};
use jhound_crawler::{Client, Spool};
use jhound_model::{Cause, Fault};
use jhound_store::{Content, ContentKey, fault_of};
use tokio::sync::oneshot;

use crate::{Error, Result, profile_without};

/// How much of some content is of use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Usable {
    All,
    /// Some members of a zip.
    Some,
    Nothing,
    /// It is a note that the real content is not ready.
    NotReady(Box<Fault>),
}

impl Usable {
    /// From whether each of its documents is.
    pub(super) fn of(mut parts: impl Iterator<Item = bool> + Clone) -> Self {
        if !parts.clone().any(identity) {
            Self::Nothing
        } else if parts.all(identity) {
            Self::All
        } else {
            Self::Some
        }
    }
}

pub(super) struct Reading {
    pub(super) content: Content,
    pub(super) usable: Usable,
}

pub(crate) fn input_of(spool: Spool, name: &str) -> Input {
    match spool {
        Spool::Memory(bytes) => Input::bytes(name, bytes),
        Spool::File(file) => Input::handle(name, file),
    }
}

pub(super) async fn read(
    client: &Client,
    input: Input,
    key: ContentKey,
    options: &Options,
    precedents: Precedents,
) -> Result<Reading> {
    let client = client.clone();
    let options = options.clone();
    let (done, is_done) = oneshot::channel();
    rayon::spawn(move || {
        // Nobody is waiting any more if the run was interrupted.
        let _ = done.send(read_here(&client, input, key, &options, precedents));
    });
    is_done.await.expect("rayon runs every task, and aborts if one panics")
}

fn read_here(
    client: &Client,
    input: Input,
    key: ContentKey,
    options: &Options,
    precedents: Precedents,
) -> Result<Reading> {
    let (tell, passed_over) = mpsc::channel();
    let name = input.name().to_owned();
    // The receiver lives until all is read.
    let input = input.on_passed_over(move |file| drop(tell.send(file)));
    let secrets = client.secrets();
    let mut content = Content::builder(key, options);
    let mut are_usable = Vec::new();
    let mut not_ready = None;
    let ours = |reason| Error::Profile { name: name.clone(), reason };
    for outcome in profile_without(&secrets, input, options, precedents) {
        let result = match outcome.result {
            Ok(profile) => stand_in(&profile).map_or(Ok(profile), Err),
            Err(reason) => Err(fault_of(&reason).ok_or(Error::Profile { name: outcome.source, reason })?),
        };
        let result = result.as_ref().map_err(|fault| Fault::new(fault.cause, client.scrub(&fault.detail)));
        not_ready = result.clone().err().filter(|fault| fault.cause == Cause::Pending && outcome.member.is_none());
        are_usable.push(result.is_ok());
        content.add(outcome.member, result).map_err(|error| ours(error.into()))?;
    }
    for file in passed_over.try_iter().filter(|file| file.is_foreign && are_usable.contains(&true)) {
        let member = file.name.strip_prefix(&format!("{name}/")).map(str::to_owned);
        let fault = Fault::new(Cause::NotUnpacked, "jhound does not unpack files of this kind");
        content.add(member, Err(fault)).map_err(|error| ours(error.into()))?;
    }
    let usable = not_ready.map_or_else(|| Usable::of(are_usable.into_iter()), |fault| Usable::NotReady(fault.into()));
    Ok(Reading { content: content.finish(), usable })
}

/// The fault of sound JSON that a server sent in place of the data.
pub(crate) fn stand_in(profile: &Profile) -> Option<Fault> {
    let cause = profile.kind.stand_in_cause()?;
    let what = if cause == Cause::Pending { "the export is not ready" } else { "an error message" };
    let detail = profile.message.as_ref().map_or_else(|| what.into(), |message| format!("{what}: {message}"));
    Some(Fault::new(cause, detail))
}

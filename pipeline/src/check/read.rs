//! Profiling a download on rayon.

use jhound_analyzer::{Input, Kind, Options, Profile};
use jhound_crawler::{Client, Spool};
use jhound_model::{Cause, Fault};
use jhound_store::{Content, ContentKey, fault_of};
use tokio::sync::oneshot;

use crate::{Error, Result};

/// How much of some content is of use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Worth {
    All,
    /// Some members of a zip.
    Some,
    Nothing,
    /// It is a note that the real content is not ready.
    NotReady(Box<Fault>),
}

impl Worth {
    pub(super) fn of(usable: impl Iterator<Item = bool>) -> Self {
        match usable.fold((false, true), |(any, all), usable| (any || usable, all && usable)) {
            (false, _) => Self::Nothing,
            (true, false) => Self::Some,
            (true, true) => Self::All,
        }
    }
}

pub(super) struct Reading {
    pub(super) content: Content,
    pub(super) worth: Worth,
}

pub(crate) fn input_of(spool: Spool, name: &str) -> Input {
    match spool {
        Spool::Memory(bytes) => Input::bytes(name, bytes),
        Spool::File(file) => Input::handle(name, file),
    }
}

pub(super) async fn read(
    client: &Client,
    spool: Spool,
    name: &str,
    key: ContentKey,
    options: &Options,
) -> Result<Reading> {
    let (client, input, options) = (client.clone(), input_of(spool, name), options.clone());
    let (done, is_done) = oneshot::channel();
    rayon::spawn(move || {
        // Nobody is waiting any more if the run was interrupted.
        let _ = done.send(read_here(&client, input, key, &options));
    });
    is_done.await.expect("rayon runs every task, and aborts if one panics")
}

fn read_here(client: &Client, input: Input, key: ContentKey, options: &Options) -> Result<Reading> {
    let mut parts = Vec::new();
    for outcome in input.profile(options) {
        let result = match outcome.result {
            Ok(profile) => stand_in(&profile).map_or(Ok(profile), Err),
            Err(reason) => Err(fault_of(&reason).ok_or(Error::Profile { name: outcome.source, reason })?),
        };
        parts.push((outcome.member, result.map_err(|fault| Fault::new(fault.cause, client.scrub(&fault.detail)))));
    }
    let worth = match &parts[..] {
        [(None, Err(fault))] if fault.cause == Cause::Pending => Worth::NotReady(fault.clone().into()),
        _ => Worth::of(parts.iter().map(|(_, result)| result.is_ok())),
    };
    let parts = parts.iter().map(|(member, result)| (member.clone(), result.as_ref().map_err(Fault::clone)));
    Ok(Reading { content: Content::read(key, options, parts), worth })
}

/// The fault of sound JSON that a server sent in place of the data.
fn stand_in(profile: &Profile) -> Option<Fault> {
    let (cause, what) = match profile.kind {
        Kind::ErrorBody => (Cause::ErrorBody, "an error message"),
        Kind::Pending => (Cause::Pending, "the export is not ready"),
        _ => return None,
    };
    Some(Fault::new(
        cause,
        profile.message.as_ref().map_or_else(|| what.into(), |message| format!("{what}: {message}")),
    ))
}

//! The user's own files, stored as a run.
//!
//! A run over one folder is a whole one: a file that it does not meet counts as removed. So a file that is only out of
//! reach, itself or through its folder, is stored as `unreadable`, which closes none of its findings.

use std::{
    fs::File,
    io::ErrorKind,
    path::{self, Path, PathBuf},
};

use jhound_analyzer::{Input, Options, Outcome, Precedents, Profile};
use jhound_crawler::{Address, Secrets};
use jhound_model::{Cause, Fault, Resource, RunId, RunKind, Transfer};
use jhound_store::{Content, ContentKey, Location, NewRun, Run, Store, fault_of};
use tokio::{runtime::Runtime, sync::mpsc, task::JoinHandle};

use crate::{Error, Result, check::stand_in, profile_without};

/// What the `portal` of a run over anything but one folder is.
const LOCAL: &str = "local";
/// Outcomes in one transaction.
const BATCH: usize = 256;

/// A run that is given its inputs one by one, from any threads. Every method blocks.
pub struct LocalRun {
    runtime: Runtime,
    options: Options,
    queue: mpsc::Sender<Message>,
    recorder: JoinHandle<Result<RunId>>,
}

enum Message {
    Checked(Box<Entry>),
    /// A folder or a link that led nowhere, and why.
    Blocked(PathBuf, Fault),
}

struct Entry {
    resource: Resource,
    outcome: jhound_store::Outcome,
}

impl LocalRun {
    /// Begins a run. One over a whole `folder` is named after it, and a file that has left the folder counts as removed.
    pub fn begin(location: &Location, folder: Option<&Path>, options: &Options) -> Result<Self> {
        let runtime = jhound_support::runtime::in_background().map_err(Error::Runtime)?;
        let wanted = NewRun {
            portal: folder.map_or_else(|| LOCAL.into(), absolute),
            kind: RunKind::Profile,
            settings: serde_json::to_string(options).expect("options are plain data"),
            narrowed: folder.is_none(),
            reading: jhound_store::reading_of(options),
            restart: true,
            ..NewRun::default()
        };
        let store = runtime.block_on(Store::open(location))?;
        let run = runtime.block_on(store.begin_run(&wanted))?;
        runtime.block_on(hide_stored_secrets(&store))?;
        let (queue, messages) = mpsc::channel(BATCH);
        let recorder = runtime.spawn(record(store, run, messages));
        Ok(Self { runtime, options: options.clone(), queue, recorder })
    }

    /// Profiles an input as [`profile_without`] does, and stores the outcome. `each` is given one document at a time.
    pub fn profile(&self, secrets: &Secrets, mut input: Input, mut each: impl FnMut(Outcome<Profile>)) {
        let name = input.name().to_owned();
        let file = input.path().map(absolute);
        let mut hasher = blake3::Hasher::new();
        if let Err(error) = input.copy_to(&mut hasher) {
            let error = error.into();
            self.could_not_read(&name, file, &error);
            return each(Outcome { source: name, member: None, result: Err(error) });
        }
        let hash = hasher.finalize().to_string();
        let completeness = input.completeness();
        let key = ContentKey::new(&hash, &name, &self.options).known_to_be(completeness);
        let mut content = Content::builder(key, &self.options);
        let mut is_whole = true;
        for mut outcome in profile_without(secrets, input, &self.options, Precedents::new()) {
            let part = match &outcome.result {
                Ok(profile) => Some(stand_in(profile).map_or(Ok(profile), Err)),
                Err(error) => fault_of(error).map(Err),
            };
            if let Some(Err(error)) = part.map(|part| content.add(outcome.member.clone(), part)) {
                outcome.result = Err(error.into());
            }
            if is_whole && let Err(error @ jhound_analyzer::Error::Io(_)) = &outcome.result {
                self.could_not_read(&name, file.clone(), error);
                is_whole = false;
            }
            each(outcome);
        }
        if is_whole {
            let transfer =
                Transfer { bytes: Some(hasher.count()), hash: Some(hash), completeness, ..Transfer::default() };
            self.send(Message::Checked(Entry::new(name, file, transfer, Ok(content.finish())).into()));
        }
    }

    /// Stores why an address could not be fetched.
    pub fn failed(&self, name: &str, fault: Fault) {
        self.send(Message::Checked(Entry::failed(name.into(), None, fault).into()));
    }

    /// Ends the run. Any failure to store is reported here.
    pub fn finish(self) -> Result<RunId> {
        drop(self.queue);
        self.runtime.block_on(self.recorder)?
    }

    fn could_not_read(&self, name: &str, file: Option<String>, error: &jhound_analyzer::Error) {
        let fault = Fault::new(Cause::Unreadable, error.to_string());
        // A mistyped name must not become a resource.
        self.send(match file.filter(|file| Path::new(file).is_file()) {
            Some(file) => Message::Checked(Entry::failed(name.into(), Some(file), fault).into()),
            None => Message::Blocked(absolute(name.as_ref()).into(), fault),
        });
    }

    fn send(&self, message: Message) {
        // The queue closes only when the recorder has failed, which `finish` reports.
        let _ = self.queue.blocking_send(message);
    }
}

impl Entry {
    fn new(name: String, file: Option<String>, transfer: Transfer, content: Result<Content, Fault>) -> Self {
        let resource = resource(name, file.as_deref());
        Self { resource, outcome: jhound_store::Outcome { resources: Vec::new(), transfer, content, file } }
    }

    fn failed(name: String, file: Option<String>, fault: Fault) -> Self {
        Self::new(name, file, Transfer::default(), Err(fault))
    }
}

fn resource(name: String, file: Option<&str>) -> Resource {
    let place = file.unwrap_or(&name).to_owned();
    let folder = file.and_then(|file| Path::new(file).parent()?.file_name());
    let dataset = folder.map_or_else(|| LOCAL.into(), |folder| folder.to_string_lossy().into_owned());
    // The name of a file is all the label that it has.
    let declared_format = place.to_lowercase().ends_with(".geojson").then(|| "GeoJSON".into());
    Resource { id: place.clone(), name: Some(name), url: place, dataset, declared_format, ..Resource::default() }
}

/// The first release stored an address with all of its query. Each becomes the resource that it would be today.
async fn hide_stored_secrets(store: &Store) -> Result<()> {
    // Only an address that is hidden already has a `#`.
    for id in store.ids_with_a_query(LOCAL).await?.iter().filter(|id| !id.contains('#')) {
        if let Ok(address) = id.parse::<Address>()
            && !address.secrets().is_empty()
        {
            store.rename_resource(LOCAL, id, &resource(address.to_string(), None)).await?;
        }
    }
    Ok(())
}

async fn record(store: Store, run: Run, mut messages: mpsc::Receiver<Message>) -> Result<RunId> {
    let mut batch = Vec::new();
    let mut blocked = Vec::new();
    while messages.recv_many(&mut batch, BATCH).await > 0 {
        let mut entries = Vec::new();
        for message in batch.drain(..) {
            match message {
                Message::Checked(entry) => entries.push(*entry),
                Message::Blocked(path, fault) => blocked.push((path, fault)),
            }
        }
        save(&store, &run, entries).await?;
    }
    if run.portal != LOCAL {
        let unmet = store.not_listed_again(&run).await?.into_iter();
        let out_of_reach = unmet.filter_map(|(file, name)| {
            let fault = obstacle(file.as_ref(), &blocked)?;
            Some(Entry::failed(name, Some(file), fault))
        });
        save(&store, &run, out_of_reach.collect()).await?;
    }
    let id = run.id;
    store.mark_listed(id, &jhound_audit::Listing::default()).await?;
    store.finish_run(run).await?;
    store.close().await;
    Ok(id)
}

async fn save(store: &Store, run: &Run, entries: Vec<Entry>) -> Result<()> {
    let (resources, mut outcomes): (Vec<_>, Vec<_>) = entries.into_iter().map(|it| (it.resource, it.outcome)).unzip();
    for (outcome, key) in outcomes.iter_mut().zip(store.add_resources(run, &resources).await?) {
        outcome.resources.push(key);
    }
    Ok(store.record(run.id, &outcomes).await?)
}

/// What kept a run from a file that an earlier run met. None if the file is gone, or no longer looks like JSON.
fn obstacle(file: &Path, blocked: &[(PathBuf, Fault)]) -> Option<Fault> {
    if let Some((_, fault)) = blocked.iter().find(|(path, _)| file.starts_with(path)) {
        return Some(fault.clone());
    }
    // Opening anything but a file could wait for ever.
    let opened = file.metadata().and_then(|found| if found.is_file() { File::open(file).map(drop) } else { Ok(()) });
    let error = opened.err().filter(|error| !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))?;
    Some(Fault::new(Cause::Unreadable, error.to_string()))
}

/// The path with as many of its links resolved as can be, so that a file has one name whether or not it can be read.
fn absolute(path: &Path) -> String {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = path.ancestors().find_map(|start| {
        let mut resolved = start.canonicalize().ok()?;
        resolved.extend(path.strip_prefix(start).ok()?);
        Some(resolved)
    });
    resolved.unwrap_or(path).to_string_lossy().into_owned()
}

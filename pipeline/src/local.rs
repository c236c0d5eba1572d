//! The user's own files, stored as a run.

use std::path::{self, Path};

use jhound_analyzer::{Input, Options, Outcome, Profile};
use jhound_crawler::{Cause, Fault, Resource, Transfer};
use jhound_store::{Content, ContentKey, Location, NewRun, Run, RunId, RunKind, Store, fault_of};
use tokio::{runtime::Runtime, sync::mpsc, task::JoinHandle};

use crate::{Error, Result};

/// What the `portal` of a run over anything but one folder is.
const LOCAL: &str = "local";
const BATCH: usize = 256;

/// A run that is given its inputs one by one, from any threads. Every method blocks.
pub struct LocalRun {
    runtime: Runtime,
    options: Options,
    queue: mpsc::Sender<(Resource, jhound_store::Outcome)>,
    recorder: JoinHandle<Result<RunId>>,
}

impl LocalRun {
    /// Begins a run. One over a whole `folder` is named after it, and a file that has left the folder counts as removed.
    pub fn begin(location: &Location, folder: Option<&Path>, options: &Options) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(Error::Runtime)?;
        let wanted = NewRun {
            portal: folder.map_or_else(|| LOCAL.into(), absolute),
            kind: RunKind::Profile,
            settings: serde_json::to_string(options).expect("options are plain data"),
            narrowed: folder.is_none(),
            publishers: None,
            sees_private: false,
            restart: true,
        };
        let store = runtime.block_on(Store::open(location))?;
        let run = runtime.block_on(store.begin_run(&wanted))?;
        let (queue, entries) = mpsc::channel(BATCH);
        let recorder = runtime.spawn(record(store, run, entries));
        Ok(Self { runtime, options: options.clone(), queue, recorder })
    }

    /// Profiles an input as [`Input::profile`] does, and stores the outcome unless it is this machine's fault.
    pub fn profile(&self, mut input: Input) -> Vec<Outcome<Profile>> {
        let (name, file) = (input.name().to_owned(), input.path().map(absolute));
        let mut hasher = blake3::Hasher::new();
        if let Err(error) = input.copy_to(&mut hasher) {
            return vec![Outcome { source: name, member: None, result: Err(error.into()) }];
        }
        let outcomes = input.profile(&self.options);
        let parts: Option<Vec<_>> = (outcomes.iter())
            .map(|Outcome { member, result, .. }| match result {
                Ok(profile) => Some((member.clone(), Ok(profile))),
                Err(error) => Some((member.clone(), Err(fault_of(error)?))),
            })
            .collect();
        if let Some(parts) = parts {
            let hash = hasher.finalize().to_string();
            let content = Content::read(ContentKey::new(&hash, &name, &self.options), &self.options, parts);
            let transfer = Transfer { bytes: Some(hasher.count()), hash: Some(hash), ..Transfer::default() };
            self.send(name, file, transfer, Ok(content));
        }
        outcomes
    }

    /// Stores why an address could not be fetched.
    pub fn failed(&self, name: &str, cause: Cause, detail: &str) {
        self.send(name.into(), None, Transfer::default(), Err(Fault::new(cause, detail)));
    }

    /// Ends the run. Any failure to store is reported here.
    pub fn finish(self) -> Result<RunId> {
        drop(self.queue);
        self.runtime.block_on(self.recorder)?
    }

    fn send(&self, name: String, file: Option<String>, transfer: Transfer, content: Result<Content, Fault>) {
        let place = file.clone().unwrap_or_else(|| name.clone());
        let folder = file.as_ref().and_then(|file| Path::new(file).parent()?.file_name());
        let dataset = folder.map_or_else(|| LOCAL.into(), |folder| folder.to_string_lossy().into_owned());
        let resource = Resource { id: place.clone(), name: Some(name), url: place, dataset, ..Resource::default() };
        // The queue closes only when the recorder has failed, which `finish` reports.
        let _ = self
            .queue
            .blocking_send((resource, jhound_store::Outcome { resources: Vec::new(), transfer, content, file }));
    }
}

async fn record(
    store: Store,
    run: Run,
    mut entries: mpsc::Receiver<(Resource, jhound_store::Outcome)>,
) -> Result<RunId> {
    let (id, mut batch) = (run.id, Vec::new());
    while entries.recv_many(&mut batch, BATCH).await > 0 {
        let (resources, mut outcomes): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        for (outcome, key) in outcomes.iter_mut().zip(store.add_resources(&run, &resources).await?) {
            outcome.resources.push(key);
        }
        store.record(id, &outcomes).await?;
    }
    store.mark_listed(id, true, None).await?;
    store.finish_run(run).await?;
    store.close().await;
    Ok(id)
}

fn absolute(path: &Path) -> String {
    let path = path.canonicalize().or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.into());
    path.to_string_lossy().into_owned()
}

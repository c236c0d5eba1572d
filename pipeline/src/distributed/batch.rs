//! Cutting a run into batches, and saying who may take each.

use jhound_crawler::{Access, Client, Token};
use jhound_model::{ResourceKey, RunId};
use serde::{Deserialize, Serialize};

use crate::check::{Job, Work};

/// Addresses in a batch, as a rule: few enough that the last batches of a run end at about the same time.
const ADDRESSES: usize = 16;
/// The most batches for one lane. Every claim slows down with the number of jobs behind a busy queue.
const BATCHES_A_LANE: usize = 256;

/// Some resources of one host, to be fetched over one connection.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Batch {
    pub(super) run: RunId,
    pub(super) host: String,
    /// How many lanes share the host's rate.
    pub(super) lanes: u32,
    pub(super) needs_token: bool,
    /// The user has typed its addresses in a list, so each is trusted as a portal's own is.
    #[serde(default)]
    pub(super) is_typed: bool,
    pub(super) keys: Vec<ResourceKey>,
    /// Where the leader has a token or a password for this host: the way to hand it what a worker is refused.
    pub(super) referral: Option<Referral>,
}

/// The place in the queue that only a run's leader takes batches from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Referral {
    lane: String,
    label: String,
}

impl Batch {
    /// A batch of these resources for the leader alone, if it may fare better with them.
    pub(super) fn referred(self, keys: Vec<ResourceKey>) -> Option<Queued> {
        let Referral { lane, label } = self.referral.clone()?;
        Some(Queued { batch: Self { keys, referral: None, ..self }, lane, round: 0, labels: vec![label] })
    }
}

/// A batch, and its place in the queue.
pub(super) struct Queued {
    pub(super) batch: Batch,
    /// Batches of one lane never run at the same time, on any machine. A host has a lane for each connection.
    pub(super) lane: String,
    /// Its place in its lane. Low ones go first, so that all hosts advance together.
    pub(super) round: usize,
    /// A worker takes it if it accepts any of these.
    pub(super) labels: Vec<String>,
}

/// What a run's batches ask of a worker.
pub(super) struct Terms<'a> {
    pub(super) run: RunId,
    /// The label that the run's leader accepts.
    pub(super) leader: &'a str,
    pub(super) access: Access,
    /// The leader's own client.
    pub(super) client: &'a Client,
}

pub(super) fn plan(work: Work, terms: &Terms<'_>) -> Vec<Queued> {
    let mut queued = Vec::new();
    let lanes = terms.client.settings().per_host.get();
    let is_secret = |job: &Job| terms.client.keeps_secret_of(&job.url);
    for (host, jobs) in work.by_host() {
        let a_lane = jobs.len().div_ceil(lanes);
        let size = a_lane.div_ceil(a_lane.div_ceil(ADDRESSES).min(BATCHES_A_LANE));
        let (private, public): (Vec<_>, Vec<_>) = jobs.iter().partition(|job| job.visibility.is_private());
        let (secret, public): (Vec<&Job>, Vec<_>) = public.into_iter().partition(|job| is_secret(job));
        for (index, jobs) in [&public, &private, &secret].into_iter().flat_map(|jobs| jobs.chunks(size)).enumerate() {
            let token = terms.access.token.as_ref().filter(|_| jobs[0].visibility.is_private());
            // Runs with little to fetch from a host would otherwise all crowd into its first lane.
            let lane = format!("jhound:{}:{}", digest(&host), (index + terms.run.0 as usize) % lanes);
            let has_credentials = jobs.iter().any(|job| terms.client.has_credentials_for(&job.url));
            let referral = has_credentials.then(|| Referral { lane: lane.clone(), label: terms.leader.into() });
            let mut labels = vec![terms.leader.into()];
            if !is_secret(jobs[0]) {
                labels.push(needs(terms.access.allow_private, token));
            }
            queued.push(Queued {
                batch: Batch {
                    run: terms.run,
                    host: host.clone(),
                    lanes: lanes as u32,
                    needs_token: token.is_some(),
                    is_typed: terms.client.has_named_links(),
                    keys: keys(jobs),
                    referral,
                },
                lane,
                round: index / lanes,
                labels,
            });
        }
    }
    queued
}

/// What a leader accepts: all of its own runs, and nothing else.
pub(super) fn leader_label(worker_id: &str) -> String {
    format!("leader:{}", digest(worker_id))
}

/// What a worker accepts: whatever it can fetch just as the run's leader would, so that no row depends on who did it.
pub(super) fn worker_labels(access: &Access) -> Vec<String> {
    let tokens = || [None, access.token.as_ref()].into_iter();
    [false, access.allow_private]
        .into_iter()
        .flat_map(|private| tokens().map(move |token| needs(private, token)))
        .collect()
}

fn needs(allow_private: bool, token: Option<&Token>) -> String {
    let network = if allow_private { "private" } else { "public" };
    format!("needs:{network}:{}", token.map(|token| digest(&token.origin())).unwrap_or_default())
}

fn keys(jobs: &[&Job]) -> Vec<ResourceKey> {
    jobs.iter().flat_map(|job| job.keys.iter().copied()).collect()
}

/// The queue's names are limited in length, and a publisher's are not.
fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..24].to_owned()
}

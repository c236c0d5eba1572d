//! The words that all of jhound's crates share. Nothing here reads, writes or waits.
//!
//! A portal lists [`Resource`]s, and a *run* checks each of them. A check records a [`Transfer`], and ends in a [`Verdict`]. Unless that is `ok`, it
//! has a [`Fault`]: one [`Cause`] from a closed list, and the particulars in words. Whatever is drawn from a resource
//! carries a [`Visibility`], which says who may see it.

mod answer;
mod cause;
mod command;
mod dataset;
mod fault;
pub mod file_name;
mod fingerprint;
mod ids;
mod names;
mod packing;
mod resource;
mod run;
mod scope;
mod transfer;
mod visibility;

pub use crate::{
    answer::{Answer, Value},
    cause::{Cause, CauseGroup, Verdict},
    command::{Command, CommandContext},
    dataset::{Claim, Dataset, Link, Publisher},
    fault::Fault,
    fingerprint::fingerprint,
    ids::{DocumentId, FindingId, ResourceKey, RunId},
    packing::Packing,
    resource::{Resource, host_of},
    run::{Listener, RunKind, RunRecord, RunStatus},
    scope::Scope,
    transfer::{Completeness, Redirect, Transfer, Validators},
    visibility::Visibility,
};

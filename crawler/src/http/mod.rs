//! Requests: guarded, paced, bounded and tried again.
//!
//! A [`download`] is some tries, a try is an [`exchange`] of one request for each redirect, and every request passes
//! the same gates in turn: the [`guard`] on private addresses, the host's [`robots`] file, and a turn at its [`host`],
//! which the [`pool`] hands out. What comes back is [classified](classify), and its [`body`] goes to a [`spool`].

mod body;
mod classify;
mod client;
mod conditional;
mod download;
mod exchange;
mod guard;
mod headers;
mod host;
mod pace;
mod permission;
mod pool;
mod robots;
mod robots_cache;
mod spool;
mod webhook;

pub(crate) use self::{
    classify::status_fault,
    download::{OnTimeout, Page},
};
pub use self::{
    client::Client,
    download::{Body, Content, Download, Fetched},
    pool::HostPool,
    spool::Spool,
    webhook::{Webhook, WebhookError},
};

//! Requests: guarded, paced, bounded and tried again.
//!
//! A [`download`] is some tries, a try is an [`exchange`] of one request for each redirect, and every request passes
//! the same gates in turn: the [`guard`] on private addresses, the host's [`robots`] file, and a turn at its [`host`],
//! which the [`pool`] hands out. What comes back is [classified](classify), and its [`body`] goes to a [`spool`].
//!
//! Two accounts make sure that it ends, and `--max-time` is the size of both. Each address has an [`allowance`] of time
//! under way. Each host may ask for so much waiting in all, by refusing requests or by a [`crawl_delay`].

mod allowance;
mod body;
mod classify;
mod client;
mod conditional;
mod cookies;
mod crawl_delay;
mod download;
mod encoding;
mod exchange;
mod firewall;
mod guard;
mod headers;
mod host;
mod link;
mod named;
mod pace;
mod permission;
mod pool;
mod robots;
mod robots_cache;
mod robots_txt;
mod spool;
mod webhook;

pub(crate) use self::download::{OnTimeout, Page};
pub use self::{
    client::Client,
    download::{Answered, Body, Content, Download, Extent, Fetched},
    pool::HostPool,
    spool::Spool,
    webhook::{Webhook, WebhookError},
};

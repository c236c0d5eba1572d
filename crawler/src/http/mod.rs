//! Requests: guarded, paced, bounded and tried again.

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
mod robots;
mod robots_cache;
mod spool;

pub(crate) use self::{classify::status_fault, download::Page};
pub use self::{
    client::Client,
    download::{Body, Content, Download, Fetched},
    spool::Spool,
};

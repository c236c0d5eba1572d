//! Servers on loopback for jhound's tests and benchmarks.

mod dataset;
mod portal;
mod postgres;
mod reply;
mod server;
mod skip;
mod tls;
mod wire;

pub use crate::{
    dataset::Dataset,
    portal::{Portal, Quirks},
    postgres::{Pooler, Postgres},
    reply::Reply,
    server::Server,
    skip::{shared_data, skip_without},
    tls::{Authority, Identity},
    wire::Request,
};

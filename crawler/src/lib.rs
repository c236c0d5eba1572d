//! Portals' catalogues, and polite, guarded downloads.
//!
//! Three things meet here:
//!
//! - A [`HostPool`] knows every host that the process talks to: its pace, its health and its robots.txt. A host's
//!   limits hold over all that share the pool.
//! - A [`Client`] makes the requests for one address that the user named. It holds what is that address's alone: the
//!   [`Settings`], the [`Token`], and the trust that lets it reach that one host in a private network.
//!   [`Client::download`] fetches a resource, or says why it cannot.
//! - A [`Portal`] is the catalogue that was found behind a client's address. Its [`Listing`] gives the JSON resources
//!   page by page, and the [`Coverage`] says whether that was all of them.
//!
//! What is wrong with one resource is a [`Fault`](jhound_model::Fault), and stops nothing. An [`Error`] stops a
//! portal, or the whole crawl. Each request, retry and wait is told to `tracing`, with no secret in it.

mod address;
mod catalogue;
mod error;
mod headers;
mod http;
mod secrets;
mod settings;

pub use crate::{
    address::Address,
    catalogue::{AddressList, ChosenPublisher, Coverage, Listing, Page, Portal, Selection, platform_names},
    error::Error,
    headers::Headers,
    http::{Answered, Body, Client, Content, Download, Extent, Fetched, HostPool, Spool, Webhook, WebhookError},
    secrets::Secrets,
    settings::{Access, Certificates, Settings, Token},
};

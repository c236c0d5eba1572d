//! A CKAN portal's catalogue, and polite, guarded downloads.
//!
//! A [`Client`] is made for the one address that the user named. [`Portal::find`] finds the API behind it,
//! a [`Listing`] pages through the catalogue, and [`Client::download`] fetches a resource or says why it cannot.

mod address;
mod catalogue;
mod error;
mod http;
mod secrets;
mod settings;

pub use crate::{
    address::Address,
    catalogue::{Coverage, Listing, Portal, Selection},
    error::Error,
    http::{Body, Client, Content, Download, Fetched, Spool},
    secrets::Secrets,
    settings::{Access, Certificates, Settings, Token},
};

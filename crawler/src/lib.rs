//! A CKAN portal's catalogue, and polite, guarded downloads.
//!
//! A [`Client`] is made for the one address that the user named. [`Portal::find`] finds the API behind it,
//! a [`Listing`] pages through the catalogue, and [`Client::download`] fetches a resource or says why it cannot.

mod address;
mod catalogue;
mod cause;
mod error;
mod http;
mod resource;
mod secrets;
mod settings;
mod transfer;

pub use crate::{
    address::{Address, host_of},
    catalogue::{Coverage, Listing, Portal, Selection},
    cause::{Cause, Fault, Verdict},
    error::Error,
    http::{Body, Client, Content, Download, Fetched, Spool},
    resource::Resource,
    secrets::Secrets,
    settings::{Access, Certificates, Settings, Token},
    transfer::{Redirect, Transfer, Validators},
};

//! Judges servers' certificates as curl and psql do, and says plainly what is wrong.
//!
//! rustls has the rules of the web. They refuse three things that people make for their own servers, and that programs
//! built on OpenSSL take: version 1 certificates, a self-signed one that calls itself an authority, and a host named only
//! as the common name. A [`Verifier`] takes those from an authority that the user has named. For the system's
//! authorities, the web's rules hold.
//!
//! A handshake that fails gives a `rustls::Error`, which [`explain`] puts into words.

mod certificate;
mod explain;
mod verifier;

use std::sync::Arc;

use rustls::crypto::CryptoProvider;

pub use crate::{
    explain::{explain, lacks_authority},
    verifier::{HostName, Trust, Verifier},
};

/// The cryptography for every connection.
pub fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but builds with a C compiler alone")]
    Arc::new(rustls::crypto::ring::default_provider())
}

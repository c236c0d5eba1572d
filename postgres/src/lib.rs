//! PostgreSQL addresses, read and connected to as libpq does, so that what works in `psql` works in jhound.
//!
//! An [`Address`] gathers libpq's *parameters* from its own text, a service file and the environment.
//! [`Address::connect`] then tries each of its *servers*, with and without TLS in the order that `sslmode` gives.
//!
//! sqlx speaks the protocol, but its TLS cannot be given libpq's rules: it always trusts the system's authorities too,
//! and refuses the certificates that PostgreSQL's own manual has people make. So an encrypted connection goes through
//! a *tunnel* in this process, which does the TLS:
//!
//! ```text
//! sqlx ── loopback ──> tunnel ── TLS ──> server
//! ```

mod address;
mod connect;
mod tls;

pub use crate::{
    address::{Address, BadAddress},
    connect::Connected,
};

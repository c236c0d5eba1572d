//! TLS by libpq's rules.

mod config;
mod tunnel;
mod verifier;

pub use self::tunnel::{NO_TLS, Tunnel};

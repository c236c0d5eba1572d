//! TLS by libpq's rules.

mod config;
mod tunnel;

pub use self::tunnel::{NO_TLS, Tunnel};

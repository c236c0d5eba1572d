//! What sets a tidy plan apart: rows without their envelope, plain names, and the types that a format declares.

pub mod declared;
pub mod envelope;
pub mod names;

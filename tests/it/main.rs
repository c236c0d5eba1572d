//! Tests that run the `jhound` binary.

#[allow(dead_code, reason = "each module of tests uses a part")]
mod desk;
mod profile;
mod transform;

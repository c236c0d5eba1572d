//! Tests that run the `jhound` binary.

mod transform;

//! Servers on loopback for jhound's tests and benchmarks.

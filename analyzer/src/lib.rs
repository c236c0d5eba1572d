//! A streaming JSON scanner and profiler.

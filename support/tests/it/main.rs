//! The plumbing, on real files and threads.

mod files;
mod ordered;

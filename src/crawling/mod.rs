//! What `crawl`, `audit` and `worker` share: options, signals and progress bars.

mod access;
mod options;
mod progress;
mod session;

pub use self::{
    access::AccessFlags,
    options::CrawlOptions,
    progress::{notices, progress},
    session::Session,
};

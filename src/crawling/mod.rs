//! What `crawl`, `audit` and `worker` share: options, signals and progress bars.

mod access;
mod ending;
mod options;
pub mod portal_list;
mod progress;
mod session;

pub use self::{
    access::AccessFlags,
    ending::require_whole,
    options::CrawlOptions,
    progress::{notices, progress, suspend_bars},
    session::Session,
};

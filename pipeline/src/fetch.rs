//! An address that the user typed, as an input.

use jhound_analyzer::Input;
use jhound_crawler::{Access, Address, Client, Content, Download, HostPool, Settings};
use jhound_model::Fault;

use crate::{Error, check::input_of};

/// Why an address gave no input.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    /// The server, or the way to it, is at fault.
    #[error(transparent)]
    Unavailable(#[from] Fault),
    /// This machine is.
    #[error(transparent)]
    Local(#[from] Error),
}

/// Downloads a document, blocking. The input is named as its address is shown, with no secret.
///
/// The address's own host is trusted and not asked for its robots.txt. Redirects to others are guarded as in a crawl.
pub fn fetch_input(address: &Address, max_size: u64) -> Result<Input, FetchError> {
    let runtime = jhound_support::runtime::on_this_thread().map_err(Error::Runtime)?;
    // Nothing else waits for this download, and whoever asked for it can stop it.
    let settings = Settings { max_size, max_time: Settings::LONGEST_TIME, rate: 0.0, ..Settings::default() };
    let client =
        Client::new(&HostPool::default(), address.clone(), settings, Access::default()).map_err(Error::from)?;
    let fetched = runtime.block_on(client.download(Download { url: address.revealed(), ..Download::default() }));
    match fetched.map_err(Error::from)?.content? {
        Content::Body(body) => Ok(input_of(body.take(), &address.to_string())),
        Content::Unchanged => unreachable!("the request was not conditional"),
    }
}

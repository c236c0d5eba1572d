//! An address that the user typed, as an input.

use jhound_analyzer::Input;
use jhound_crawler::{Access, Address, Client, Content, Download, HostPool, Settings};
use jhound_model::Fault;

use crate::{Error, Result, check::input_of};

/// Downloads a document, blocking. The input is named as its address is shown, with no secret.
///
/// The address's own host is trusted and not asked for its robots.txt. Redirects to others are guarded as in a crawl.
pub fn fetch_input(address: &Address, max_size: u64) -> Result<Result<Input, Fault>> {
    let runtime = jhound_support::runtime::on_this_thread().map_err(Error::Runtime)?;
    let settings = Settings { max_size, rate: 0.0, ..Settings::default() };
    let client = Client::new(&HostPool::default(), address.clone(), settings, Access::default())?;
    let fetched = runtime.block_on(client.download(Download { url: address.revealed(), ..Download::default() }))?;
    Ok(fetched.content.map(|content| match content {
        Content::Body(body) => input_of(body.take(), &address.to_string()),
        Content::Unchanged => unreachable!("the request was not conditional"),
    }))
}

//! What a client is allowed, for deciding whether it may use what another client has fetched.

use super::{client::Client, guard};
use crate::{Error, address, error::RequestError};

impl Client {
    /// Whether this address is on the portal itself, where neither the guard nor robots.txt applies.
    pub fn is_at_home(&self, url: &str) -> bool {
        url.parse().is_ok_and(|url| self.home().is_home_of(&url) || self.is_at_root(&url))
    }

    /// Whether the guard and the host's robots.txt would let this client ask for an address.
    pub async fn may_fetch(&self, url: &str) -> Result<bool, Error> {
        let check = async {
            let url = address::parse_link(url)?;
            self.http_client(&url).await?;
            if let Some(name) = url.domain().filter(|_| self.is_guarded_from(&url)) {
                guard::check_name(name).await?;
            }
            if self.obeys_robots_of(&url) {
                self.check_robots(&url).await?;
            }
            Ok(true)
        };
        check.await.or_else(|error: RequestError| error.fault().map(|_| false))
    }
}

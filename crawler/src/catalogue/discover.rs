//! From whatever the user pasted to the root of a portal.

use std::sync::LazyLock;

use jhound_model::{Cause, Fault};
use regex::Regex;
use url::Url;

use super::{
    answer::{ActionResult, Found, Names},
    lenient::pattern,
    portal::{Portal, Refusal},
};
use crate::{Client, Error, address, error::Miss};

const PREFIXES: [&str; 2] = ["api/3/action/", "api/action/"];
/// The first segments of CKAN's own pages.
const PAGES: [&str; 7] = ["api", "dataset", "organization", "group", "about", "user", "harvest"];

impl Portal {
    /// Finds the API behind the client's address: a home page, a dataset's page, the API itself or a bare host name.
    pub async fn find(client: &Client) -> Result<Self, Error> {
        let mut search = Search { client, roots: Vec::new(), refusals: Vec::new(), silence: None };
        for pasted in client.home().readings() {
            if let Some(portal) = search.around(&pasted).await? {
                return without_locale(portal).await?.with_token_tried().await;
            }
            // A site that answers over HTTPS is not asked again in the clear.
            if !search.refusals.is_empty() {
                break;
            }
        }
        Err(search.into_error())
    }
}

struct Search<'a> {
    client: &'a Client,
    roots: Vec<Url>,
    refusals: Vec<(Url, Refusal)>,
    /// Why the last request that got no answer got none.
    silence: Option<Fault>,
}

impl Search<'_> {
    async fn around(&mut self, pasted: &Url) -> Result<Option<Portal>, Error> {
        let likely = likely_root(pasted);
        let found = self.at(likely.clone()).await?;
        if found.is_some() || self.refusals.is_empty() {
            return Ok(found);
        }
        let page = Miss::split(self.client.page(pasted, true).await)?.ok();
        let declared = page.as_ref().and_then(|page| declared_root(&page.url, &String::from_utf8_lossy(&page.body)));
        let moved = page.map(|page| likely_root(&page.url));
        let parents = std::iter::successors(parent(&likely), parent).take(4);
        for root in declared.into_iter().chain(moved).chain(parents) {
            if let Some(portal) = self.at(root).await? {
                return Ok(Some(portal));
            }
        }
        Ok(None)
    }

    async fn at(&mut self, root: Url) -> Result<Option<Portal>, Error> {
        if self.roots.contains(&root) {
            return Ok(None);
        }
        self.roots.push(root.clone());
        for (searchable, prefix) in [true, false].into_iter().flat_map(|search| PREFIXES.map(|prefix| (search, prefix)))
        {
            let portal =
                Portal { client: self.client.clone(), root: root.clone(), prefix, searchable, is_stranger: false };
            let (action, called) = if searchable {
                (Found::ACTION, portal.call::<Found>(&[("rows", "0")], true).await?.map(|(_, url)| url))
            } else {
                (Names::ACTION, portal.call::<Names>(&[("limit", "1")], true).await?.map(|(_, url)| url))
            };
            match called {
                Ok(url) => return Ok(Some(moved_to(portal, &url, action))),
                // A search that hangs or hangs up may be all that is wrong.
                Err(Refusal { fault, status: None, .. }) => {
                    let search_only = searchable && matches!(fault.cause, Cause::Timeout | Cause::ConnectionLost);
                    self.silence = Some(fault);
                    if !search_only {
                        break;
                    }
                }
                Err(refusal) => self.refusals.push((portal.action_url(action), refusal)),
            }
        }
        Ok(None)
    }

    fn into_error(self) -> Error {
        let address = self.client.home().to_string();
        if let Some(fault) = self.silence.filter(|_| self.refusals.is_empty()) {
            return Error::Unreachable { address, fault };
        }
        let any = |cause| self.refusals.iter().any(|(_, refusal)| refusal.fault.cause == cause);
        let hint = if any(Cause::Forbidden) {
            "; it may want a token (JHOUND_TOKEN) or another --user-agent"
        } else if any(Cause::ServerError) || any(Cause::RateLimited) {
            "; it may be down for now"
        } else if self.refusals.iter().any(|(_, refusal)| refusal.from_ckan) {
            ""
        } else {
            "; give the address of the portal's list of datasets, or for a single file use `jhound profile URL`"
        };
        if let Some((_, refusal)) =
            self.refusals.iter().find(|(_, refusal)| refusal.from_ckan && refusal.status != Some(404))
        {
            return Error::Listing { portal: address, reason: format!("{}{hint}", refusal.fault) };
        }
        let searches = self.refusals.iter().filter(|(url, _)| url.path().ends_with(Found::ACTION));
        let tried = searches.map(|(url, refusal)| format!("{url} ({})", refusal.fault)).collect();
        Error::NotCkan { address, tried, hint }
    }
}

/// Takes the root from where redirects ended, so that the portal has one name and each call is one request.
fn moved_to(portal: Portal, answered: &Url, action: &str) -> Portal {
    let answered = address::without_query(answered);
    let found = PREFIXES
        .into_iter()
        .find_map(|prefix| Some((answered.strip_suffix(action)?.strip_suffix(prefix)?.parse().ok()?, prefix)));
    match found {
        Some((root, prefix)) => Portal { root, prefix, ..portal },
        None => portal,
    }
}

/// CKAN answers under `/de/` as well. That is the same portal if the same number of datasets is found above it.
async fn without_locale(portal: Portal) -> Result<Portal, Error> {
    static LOCALE: LazyLock<Regex> = LazyLock::new(|| pattern("/[a-z]{2}([_-][A-Za-z_]{2,7})?/$"));
    let path = portal.root.path();
    let Some(root) = parent(&portal.root).filter(|_| path != "/" && LOCALE.is_match(path)) else { return Ok(portal) };
    let above = Portal { root, ..portal.clone() };
    let here = size(&portal).await?;
    Ok(if here.is_some() && here == size(&above).await? { above } else { portal })
}

async fn size(portal: &Portal) -> Result<Option<u64>, Error> {
    Ok(if portal.searchable {
        portal.call::<Found>(&[("rows", "0")], true).await?.ok().map(|(found, _)| found.count)
    } else {
        portal.call::<Names>(&[], true).await?.ok().map(|(names, _)| names.0.len() as u64)
    })
}

/// The address up to the first segment that is one of CKAN's pages.
fn likely_root(page: &Url) -> Url {
    let segments = page.path().split('/').filter(|segment| !segment.is_empty());
    let path =
        segments.take_while(|segment| !PAGES.contains(segment)).fold("/".to_owned(), |path, next| path + next + "/");
    let mut root = page.clone();
    root.set_path(&path);
    root.set_query(None);
    root
}

fn parent(root: &Url) -> Option<Url> {
    root.join("..").ok().filter(|parent| parent != root)
}

/// The root that a page names in `<meta name="site-root">` or `<body data-site-root>`.
fn declared_root(page: &Url, html: &str) -> Option<Url> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)<meta\s[^>]*name=["']?site-root[^>]*>"#));
    static CONTENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)\scontent=["']?([^"'\s>]+)"#));
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)\sdata-site-root=["']?([^"'\s>]+)"#));
    let found = TAG.find(html).and_then(|tag| CONTENT.captures(tag.as_str())).or_else(|| ATTRIBUTE.captures(html))?;
    address::checked(page.join(&format!("{}/", found[1].trim_end_matches('/'))).ok()?).ok()
}

//! From whatever the user pasted to the root of a portal.

use std::sync::LazyLock;

use jhound_model::{Cause, Fault};
use regex::Regex;
use url::Url;

use super::{
    answer::{ActionResult, CurrentUser, IsMember, Names, SearchPage},
    api::{Api, CallError, Refusal},
};
use crate::{
    Client, Error, address,
    catalogue::{lenient::pattern, platform::Catalogue},
    http::OnTimeout,
};

const PREFIXES: [&str; 2] = ["api/3/action/", "api/action/"];
/// The first segments of CKAN's own pages.
const PAGES: [&str; 7] = ["api", "dataset", "organization", "group", "about", "user", "harvest"];
/// How far above a pasted page the root is looked for. Each level costs four requests.
const MOST_PARENTS: usize = 4;

/// The time-outs that a portal may cost before it is called unreachable.
const MOST_TIMEOUTS: usize = 3;

/// Finds the API behind the client's address.
pub(super) async fn find(client: &Client) -> Result<Api, Error> {
    let mut search = Search { client, roots: Vec::new(), refusals: Vec::new(), silence: None, timeouts: 0 };
    let readings = client.home().readings();
    let mut found = None;
    for pasted in &readings {
        found = search.around(pasted).await?;
        // A site that answers over HTTPS is not asked again in the clear.
        if found.is_some() || !search.refusals.is_empty() {
            break;
        }
    }
    if found.is_none() && search.timeouts > 0 && client.settings().retries > 0 {
        search.roots.clear();
        found = search.around(&readings[0]).await?;
    }
    let api = found.ok_or_else(|| search.into_error())?;
    with_token_tried(without_locale(api).await?).await
}

/// The cheapest calls that show an API to be there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Probe {
    Search,
    /// For DKAN, and for a CKAN whose search is down.
    Names,
}

impl Probe {
    fn action(self) -> &'static str {
        match self {
            Self::Search => SearchPage::ACTION,
            Self::Names => Names::ACTION,
        }
    }

    /// The address that answered. After a time-out, another probe says more than the same one again.
    async fn send(self, api: &Api) -> Result<Url, CallError> {
        Ok(match self {
            Self::Search => api.request::<SearchPage>(&[("rows", "0")], OnTimeout::GiveUp).await?.url,
            Self::Names => api.request::<Names>(&[("limit", "1")], OnTimeout::GiveUp).await?.url,
        })
    }
}

struct Search<'a> {
    client: &'a Client,
    /// Those that have been tried.
    roots: Vec<Url>,
    refusals: Vec<(Url, Refusal)>,
    /// Why the last request that got no answer got none.
    silence: Option<Fault>,
    timeouts: usize,
}

impl Search<'_> {
    async fn around(&mut self, pasted: &Url) -> Result<Option<Api>, Error> {
        let likely = likely_root(pasted);
        let found = self.at(likely.clone()).await?;
        if found.is_some() || self.refusals.is_empty() {
            return Ok(found);
        }
        let mut roots = Vec::new();
        match self.client.page(pasted, OnTimeout::GiveUp).await {
            Ok(page) => {
                roots.extend(declared_root(&page.url, &String::from_utf8_lossy(&page.body)));
                roots.push(likely_root(&page.url));
            }
            // The page only gives hints, so the portal's own fault is no reason to stop.
            Err(error) => drop(error.fault()?),
        }
        roots.extend(std::iter::successors(parent(&likely), parent).take(MOST_PARENTS));
        for root in roots {
            if let Some(api) = self.at(root).await? {
                return Ok(Some(api));
            }
        }
        Ok(None)
    }

    async fn at(&mut self, root: Url) -> Result<Option<Api>, Error> {
        if self.roots.contains(&root) {
            return Ok(None);
        }
        self.roots.push(root.clone());
        let mut search_was_silent = false;
        for probe in [Probe::Search, Probe::Names] {
            for prefix in PREFIXES {
                if self.timeouts >= MOST_TIMEOUTS {
                    return Ok(None);
                }
                let searchable = probe == Probe::Search;
                let api = Api {
                    client: self.client.clone(),
                    root: root.clone(),
                    prefix,
                    searchable,
                    token_is_unknown: false,
                };
                let refusal = match probe.send(&api).await {
                    Ok(url) if search_was_silent => {
                        return with_search_retried(moved_to(api, &url, probe.action())).await.map(Some);
                    }
                    Ok(url) => return Ok(Some(moved_to(api, &url, probe.action()))),
                    Err(error) => error.refusal()?,
                };
                if refusal.status.is_some() {
                    self.refusals.push((api.action_url(probe.action()), refusal));
                    continue;
                }
                let cause = refusal.fault.cause;
                self.silence = Some(refusal.fault);
                self.timeouts += usize::from(cause == Cause::Timeout);
                // A search that hangs or hangs up may be all that is wrong.
                search_was_silent = searchable && matches!(cause, Cause::Timeout | Cause::ConnectionLost);
                if search_was_silent {
                    break;
                }
                return Ok(None);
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
            return Error::Listing {
                portal: address,
                fault: Fault::new(refusal.fault.cause, format!("{}{hint}", refusal.fault)),
            };
        }
        let searches = self.refusals.iter().filter(|(url, _)| url.path().ends_with(SearchPage::ACTION));
        let tried = searches.map(|(url, refusal)| format!("{url} ({})", refusal.fault)).collect();
        let cause = self.refusals.first().map_or(Cause::Text, |(_, refusal)| refusal.fault.cause);
        Error::NoCatalogue { platform: "CKAN API", address, tried, hint, cause }
    }
}

/// Takes the root from where redirects ended, so that the portal has one name and each call is one request.
fn moved_to(api: Api, answered: &Url, action: &str) -> Api {
    let answered = address::without_query(answered);
    let found = PREFIXES
        .into_iter()
        .find_map(|prefix| Some((answered.strip_suffix(action)?.strip_suffix(prefix)?.parse().ok()?, prefix)));
    match found {
        Some((root, prefix)) => Api { root, prefix, ..api },
        None => api,
    }
}

/// CKAN answers under `/de/` as well. That is the same portal if the same number of datasets is found above it.
async fn without_locale(api: Api) -> Result<Api, Error> {
    static LOCALE: LazyLock<Regex> = LazyLock::new(|| pattern("/[a-z]{2}([_-][A-Za-z_]{2,7})?/$"));
    let path = api.root.path();
    let Some(root) = parent(&api.root).filter(|_| path != "/" && LOCALE.is_match(path)) else { return Ok(api) };
    let above = Api { root, ..api.clone() };
    let here = size(&api).await?;
    Ok(if here.is_some() && here == size(&above).await? { above } else { api })
}

async fn size(api: &Api) -> Result<Option<u64>, Error> {
    Ok(if api.searchable {
        api.try_call::<SearchPage>(&[("rows", "0")]).await?.map(|page| page.count)
    } else {
        api.try_call::<Names>(&[]).await?.map(|names| names.0.len() as u64)
    })
}

/// CKAN answers an expired token as it does none, and its private datasets would then seem to have been deleted.
async fn with_token_tried(api: Api) -> Result<Api, Error> {
    if !api.clearance().is_private() {
        return Ok(api);
    }
    let belongs_nowhere = match api.request::<IsMember>(&[("permission", "read")], OnTimeout::GiveUp).await {
        Ok(answer) => !answer.result.0,
        Err(error) => error.refusal().map(|_| false)?,
    };
    let token_is_unknown = belongs_nowhere && !knows_outsider(&api).await?;
    Ok(Api { token_is_unknown, ..api })
}

/// Whether the portal knows the token of a user in no organization, who may be a collaborator on some datasets.
async fn knows_outsider(api: &Api) -> Result<bool, Error> {
    let public = size(api).await?;
    let all = api.try_call::<SearchPage>(&[("rows", "0"), ("include_private", "true")]).await?;
    let sees_more = all.zip(public).is_some_and(|(all, public)| all.count > public);
    Ok(sees_more || api.try_call::<CurrentUser>(&[]).await?.is_some())
}

/// Going by name costs a request for each dataset, so a search that was silent once is asked once more.
async fn with_search_retried(api: Api) -> Result<Api, Error> {
    if api.client.settings().retries == 0 {
        return Ok(api);
    }
    let searchable = Probe::Search.send(&api).await.map(|_| true).or_else(|error| error.refusal().map(|_| false))?;
    Ok(Api { searchable, ..api })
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

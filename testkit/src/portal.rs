//! A CKAN portal whose catalogue, files and faults a test can change at any time.

use std::{
    collections::BTreeMap,
    ops::{Bound, Deref},
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::{Dataset, Reply, Request, Server, server::lock};

/// A [`Server`] that also answers CKAN's API.
///
/// ```
/// use jhound_testkit::{Dataset, Portal, Reply};
///
/// let portal = Portal::start();
/// portal.add("trees", Reply::json(r#"[{"height": 3}]"#));
/// let ponds = portal.serve("/ponds.json", Reply::status(404));
/// portal.publish(Dataset::new("water").publisher("Parks").link("ponds", ponds));
/// assert!(portal.root().starts_with("http://127.0.0.1:"));
/// ```
pub struct Portal {
    server: Server,
    mount: String,
    catalogue: Arc<Mutex<Catalogue>>,
}

/// The ways in which portals differ.
#[derive(Debug, Clone, Default)]
pub struct Quirks {
    /// The silent cap on a page of search results, if not 1,000.
    pub rows_max: Option<usize>,
    /// The token that shows private datasets.
    pub token: Option<String>,
    /// Search fails with a 409, as when Solr is down.
    pub search_down: bool,
    /// No search at all, and `package_show` wraps its result in an array.
    pub dkan: bool,
    /// Datasets that are marked private are shown to anyone, as on DKAN.
    pub private_means_published: bool,
    /// The header that the token is read from, if not `Authorization`.
    pub token_header: Option<String>,
    /// The token's user is in no organization, and sees private datasets as a collaborator.
    pub collaborator: bool,
    /// Search knows only so many datasets, as while its index is rebuilt.
    pub indexed: Option<usize>,
    /// The list of names fails with a 500.
    pub names_down: bool,
    /// Search results count their resources, and hold none.
    pub hollow_results: bool,
    /// Search ignores a range of ids.
    pub ignores_ranges: bool,
    /// Search ignores `start`.
    pub ignores_start: bool,
    /// Search counts this many datasets that it never shows.
    pub phantoms: usize,
    /// Search never answers for more rows than this.
    pub stalls_above: Option<usize>,
    /// The first dataset is deleted as soon as it has been listed.
    pub deletes_first: bool,
}

#[derive(Default)]
struct Catalogue {
    by_id: BTreeMap<String, Value>,
    /// Every organization that has ever published, by id.
    organizations: BTreeMap<String, Value>,
    quirks: Quirks,
}

impl Portal {
    /// An empty portal on a server of its own.
    pub fn start() -> Self {
        Self::on(Server::start(), "")
    }

    /// A portal on this server, under a sub-path such as `/data`.
    pub fn on(server: Server, mount: &str) -> Self {
        let catalogue = Arc::<Mutex<Catalogue>>::default();
        type Action = fn(&mut Catalogue, &Request) -> Reply;
        let actions: [(&str, Action); 5] = [
            ("package_search", Catalogue::search),
            ("package_list", Catalogue::list),
            ("package_show", Catalogue::show),
            ("organization_show", Catalogue::organization),
            ("organization_list_for_user", Catalogue::memberships),
        ];
        for (name, action) in actions {
            let catalogue = catalogue.clone();
            let path = format!("{mount}/api/3/action/{name}");
            server.serve_with(&path, move |request| action(&mut lock(&catalogue), request));
        }
        Self { server, mount: mount.into(), catalogue }
    }

    /// The address to crawl, which is also the portal's name in the database.
    pub fn root(&self) -> String {
        self.server.url(&self.mount)
    }

    /// Publishes, or replaces, a dataset and its one resource, both with this name, served at `/files/NAME.json`.
    pub fn add(&self, name: &str, reply: Reply) {
        self.publish(Dataset::new(name).link(name, self.serve(&format!("/files/{name}.json"), reply)));
    }

    /// Publishes a dataset, in place of any of that name.
    pub fn publish(&self, Dataset(dataset): Dataset) {
        let id = dataset["id"].as_str().expect("a dataset has an id").to_owned();
        let mut catalogue = lock(&self.catalogue);
        if let Some(owner) = dataset["organization"]["id"].as_str() {
            catalogue.organizations.insert(owner.into(), dataset["organization"].clone());
        }
        catalogue.by_id.insert(id, dataset);
    }

    /// Takes a dataset out of the catalogue.
    pub fn withdraw(&self, name: &str) {
        lock(&self.catalogue).by_id.retain(|_, dataset| dataset["name"] != name);
    }

    /// Deletes an organization, by id, with all its datasets.
    pub fn dissolve(&self, id: &str) {
        let mut catalogue = lock(&self.catalogue);
        catalogue.organizations.remove(id);
        catalogue.by_id.retain(|_, dataset| dataset["organization"]["id"] != id);
    }

    /// Makes it misbehave in these ways from now on.
    pub fn set_quirks(&self, quirks: Quirks) {
        lock(&self.catalogue).quirks = quirks;
    }
}

impl Deref for Portal {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Catalogue {
    fn search(&mut self, request: &Request) -> Reply {
        let number = |name| request.parameter(name).and_then(|text| text.parse::<usize>().ok());
        let (quirks, rows) = (&self.quirks, number("rows").unwrap_or(10));
        if quirks.dkan {
            return Reply::html("<html><title>Page not found</title></html>").with_status(404);
        } else if quirks.search_down {
            return failure(409, "Search Error");
        } else if quirks.stalls_above.is_some_and(|most| rows > most) {
            return Reply::silence();
        }

        let filter = request.parameter("fq").unwrap_or_default();
        let between = |open, close| Some(filter.split_once(open)?.1.split_once(close)?.0);
        let after = between("id:{\"", '"').filter(|_| !quirks.ignores_ranges);
        let organizations = between("organization:(", ')');
        let owners = between("owner_org:(", ')');
        let first_unindexed = quirks.indexed.and_then(|count| self.by_id.keys().nth(count));
        let words = request.parameter("q").unwrap_or_default();
        let private = request.parameter("include_private").is_some() && self.has_token(request);
        let found: Vec<_> =
            (self.by_id.range::<str, _>((after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)))
                .filter(|(id, _)| first_unindexed.is_none_or(|first| *id < first))
                .map(|(_, dataset)| dataset)
                .filter(|dataset| owners.is_none_or(|ids| ids.contains(&dataset["organization"]["id"].to_string())))
                .filter(|dataset| private || self.is_public(dataset))
                .filter(|dataset| words.is_empty() || dataset["title"].to_string().contains(&words))
                .filter(|dataset| {
                    organizations.is_none_or(|names| names.contains(&dataset["organization"]["name"].to_string()))
                })
                .collect();

        let start = number("start").filter(|_| !quirks.ignores_start).unwrap_or(0);
        let page = found.iter().skip(start).take(rows.min(quirks.rows_max.unwrap_or(1000)));
        let page: Vec<_> =
            page.map(|&dataset| if quirks.hollow_results { hollow(dataset) } else { dataset.clone() }).collect();
        let reply = success(json!({"count": found.len() + quirks.phantoms, "results": page}));
        if rows > 0 && std::mem::take(&mut self.quirks.deletes_first) {
            self.by_id.pop_first();
        }
        reply
    }

    fn list(&mut self, request: &Request) -> Reply {
        if self.quirks.names_down {
            return failure(500, "Internal Server Error");
        }
        let offset = request.parameter("offset").and_then(|text| text.parse().ok()).unwrap_or(0);
        let public = self.by_id.values().filter(|dataset| self.is_public(dataset));
        success(public.skip(offset).map(|dataset| dataset["name"].clone()).collect())
    }

    fn show(&mut self, request: &Request) -> Reply {
        let id = request.parameter("id").unwrap_or_default();
        match self.by_id.values().find(|dataset| dataset["id"] == id || dataset["name"] == id) {
            None => failure(404, "Not Found Error"),
            Some(dataset) if !self.is_public(dataset) && !self.has_token(request) => {
                failure(403, "Authorization Error")
            }
            Some(dataset) if self.quirks.dkan => success(json!([dataset])),
            Some(dataset) => success(dataset.clone()),
        }
    }

    fn organization(&mut self, request: &Request) -> Reply {
        let id = request.parameter("id").unwrap_or_default();
        let found = self.organizations.values().find(|found| found["id"] == id || found["name"] == id);
        found.map_or_else(|| failure(404, "Not Found Error"), |found| success(found.clone()))
    }

    fn memberships(&mut self, request: &Request) -> Reply {
        success(if self.has_token(request) && !self.quirks.collaborator {
            json!([{"name": "city"}])
        } else {
            json!([])
        })
    }

    fn is_public(&self, dataset: &Value) -> bool {
        dataset["private"] != true || self.quirks.private_means_published
    }

    fn has_token(&self, request: &Request) -> bool {
        let header = self.quirks.token_header.as_deref().unwrap_or("Authorization");
        self.quirks.token.is_some() && request.header(header) == self.quirks.token.as_deref()
    }
}

fn hollow(dataset: &Value) -> Value {
    let mut hollow = dataset.clone();
    hollow["num_resources"] = dataset["resources"].as_array().map(Vec::len).into();
    hollow["resources"] = json!([]);
    hollow
}

fn success(result: Value) -> Reply {
    Reply::json(format!(r#"{{"success": true, "result": {result}}}"#)).untagged()
}

fn failure(status: u16, kind: &str) -> Reply {
    Reply::json(json!({"success": false, "error": {"__type": kind}}).to_string()).with_status(status)
}

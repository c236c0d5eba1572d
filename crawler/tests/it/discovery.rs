use std::time::Duration;

use jhound_crawler::{Error, Portal as Found, Selection, Settings};
use jhound_testkit::{Portal, Reply, Server};

use crate::{client, list_with, quick};

const EMPTY: &str = r#"{"success": true, "result": {"count": 0, "results": []}}"#;

async fn root(pasted: &str) -> Result<String, Error> {
    Ok(Found::find(&client(pasted, quick()), None).await?.root().to_owned())
}

#[tokio::test]
async fn whatever_is_pasted_leads_to_one_root() {
    let portal = Portal::on(Server::start(), "/data");
    portal.serve("/data/de/api/3/action/package_search", Reply::json(EMPTY));
    for page in [
        "",
        "/",
        "/dataset/trees?page=2#top",
        "/api/3/action/package_search?q=x",
        "/de/organization/parks",
        "/pages/faq",
    ] {
        assert_eq!(root(&format!("{}{page}", portal.root())).await.unwrap(), portal.root(), "{page}");
    }
    assert_eq!(root(&format!(" {}/data ", portal.address())).await.unwrap(), portal.root());
}

#[tokio::test]
async fn a_page_can_name_its_root() {
    let portal = Portal::on(Server::start(), "/ckan");
    for page in
        [r#"<meta content="/ckan" name="site-root">"#.into(), format!("<body data-site-root='{}/'>", portal.root())]
    {
        portal.serve("/", Reply::html(page));
        assert_eq!(root(&portal.url("/")).await.unwrap(), portal.root());
    }
}

#[tokio::test]
async fn a_portal_that_has_moved_is_named_by_its_new_address() {
    let (old, new) = (Server::start(), Portal::start());
    let to = new.root();
    old.otherwise(move |request| Reply::redirect(format!("{to}{}", request.target)));
    assert_eq!(root(&old.url("")).await.unwrap(), new.root());
}

#[tokio::test]
async fn the_unversioned_api_is_found() {
    let server = Server::start();
    server.serve("/api/action/package_search", Reply::json(EMPTY));
    assert_eq!(root(&server.url("")).await.unwrap(), server.url(""));
}

#[tokio::test]
async fn other_sites_are_refused_with_what_was_tried() {
    let server = Server::start();
    for reply in
        [Reply::html("<html>Blocked</html>"), Reply::json(r#""Bad request""#), Reply::json("{}"), Reply::status(403)]
    {
        server.otherwise(move |_| reply.clone());
        let error = root(&server.url("")).await.unwrap_err();
        assert!(matches!(error, Error::NoPlatform(_)), "{error}");
        assert!(error.to_string().contains(&server.url("/api/action/package_search")), "{error}");
    }
    server.go_down();
    assert!(matches!(root(&server.url("")).await, Err(Error::Unreachable { .. })));
}

#[tokio::test]
async fn a_silent_portal_costs_three_timeouts() {
    let server = Server::start();
    server.otherwise(|_| Reply::silence());
    let settings = Settings { retries: 2, timeout: Duration::from_secs(1), ..quick() };
    assert!(matches!(Found::find(&client(&server.url(""), settings), None).await, Err(Error::Unreachable { .. })));
    assert_eq!(server.requests().len(), 3);
}

#[tokio::test]
async fn a_search_that_is_silent_once_is_still_used() {
    let portal = Portal::start();
    portal.serve_in_turn("/api/3/action/package_search", [Reply::silence(), Reply::json(EMPTY)]);
    let client = client(&portal.root(), Settings { retries: 2, timeout: Duration::from_secs(2), ..quick() });
    let (_, coverage) = list_with(&client, &Selection::default()).await.unwrap();
    assert_eq!(coverage.notes, [""; 0]);
}

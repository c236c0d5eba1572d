use jhound_testkit::{Dataset, Portal, Quirks, Reply, Server};

use super::{DB, crawl, rows, stores, unresolvable};
use crate::temp_project::{Ran, TempProject};

const TOKEN: &str = "tok-5ecret";

fn with_token(project: &TempProject, arguments: &str) -> Ran {
    let ran = Ran::of(project.command(arguments).env("JHOUND_TOKEN", TOKEN));
    assert!(!ran.out.contains(TOKEN) && !ran.err.contains(TOKEN));
    ran
}

fn saw_token(server: &Server) -> bool {
    server.requests().iter().any(|request| format!("{request:?}").contains(TOKEN))
}

/// A portal with one private dataset, whose file needs the token.
pub(super) fn private_portal(token: &'static str) -> Portal {
    let portal = Portal::start();
    portal.set_quirks(Quirks { token: Some(token.into()), ..Quirks::default() });
    let url = portal.serve_with("/salaries", move |request| match request.header("Authorization") {
        Some(given) if given == token => Reply::json(r#"[{"name": "Confidential Person"}]"#),
        _ => Reply::status(403),
    });
    portal.publish(Dataset::new("salaries").private().link("salaries", url));
    portal
}

#[test]
fn a_private_dataset_is_seen_only_with_the_token_and_leaves_no_values() {
    let (project, portal) = (TempProject::new(), private_portal(TOKEN));
    portal.add("open", Reply::json(r#"[{"name": "Public Person"}]"#));
    project.ok(&crawl(&portal, ""));
    project.write("token.txt", format!("\u{feff}{TOKEN}\r\n")).ok(&crawl(&portal, "--token-file token.txt"));
    project.ok(&crawl(&portal, ""));
    let checks = rows(&project, DB, "SELECT run_id, resource_id, verdict FROM checks WHERE private");
    assert_eq!(checks, ["2,salaries,ok"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM resources"), ["2"]);
    assert!(stores(&project, "Public Person") && !stores(&project, "Confidential Person") && !stores(&project, TOKEN));
}

#[test]
fn a_public_link_cannot_borrow_the_token_to_publish_private_values() {
    let (project, portal) = (TempProject::new(), private_portal(TOKEN));
    portal.withdraw("salaries");
    let echo = portal
        .serve_with("/echo", |request| Reply::json(format!("[{:?}]", request.header("Authorization").unwrap_or(""))));
    portal.publish(Dataset::new("bait").link("echo", echo).link("salaries", portal.url("/salaries")));
    with_token(&project, &crawl(&portal, "")).ends_with(0);
    let checks = rows(&project, DB, "SELECT resource_id, verdict FROM checks WHERE private");
    assert_eq!(
        (checks, rows(&project, DB, "SELECT verdict FROM checks")),
        (vec!["salaries,ok".into()], vec!["ok".to_owned(); 2])
    );
    assert!(!stores(&project, "Confidential Person") && !stores(&project, TOKEN));
}

#[test]
fn an_expired_token_is_named_and_removes_nothing() {
    let (project, portal) = (TempProject::new(), private_portal(TOKEN));
    portal.add("open", Reply::json("[1]"));
    assert!(!with_token(&project, &crawl(&portal, "")).ends_with(0).err.contains("expired"));
    portal.set_quirks(Quirks { token: Some("renewed".into()), ..Quirks::default() });
    assert!(with_token(&project, &crawl(&portal, "--quiet")).ends_with(0).err.contains("expired"));
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM resources"), ["2"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM changes"), ["0"]);
    assert_eq!(rows(&project, DB, "SELECT run_id FROM runs WHERE note LIKE '%expired%'"), ["2"]);
}

#[test]
fn diff_lists_a_private_dataset_only_when_asked() {
    let (project, portal) = (TempProject::new(), private_portal(TOKEN));
    with_token(&project, &crawl(&portal, "")).ends_with(0);
    portal.serve("/salaries", Reply::json(r#"[{"bonus": 1}]"#));
    with_token(&project, &crawl(&portal, "")).ends_with(0);
    let counted = project.run("diff --fail-on breaking").ends_with(1).out;
    assert!(counted.contains("--include-private") && !counted.contains("bonus"), "{counted}");
    assert!(project.run("diff --include-private").ends_with(0).out.contains("bonus"));
}

#[test]
fn the_token_never_reaches_another_origin() {
    let (project, portal, other) = (TempProject::new(), private_portal(TOKEN), Server::start());
    other.serve("/back", Reply::redirect(portal.serve("/returned", Reply::json("[1]"))));
    let away = portal.serve("/away", Reply::redirect(other.url("/back")));
    portal.publish(
        Dataset::new("links").private().link("away", away).link("direct", other.serve("/x", Reply::status(403))),
    );
    with_token(&project, &crawl(&portal, "--allow-private")).ends_with(0);
    assert_eq!(other.requests().len(), 3);
    assert!(saw_token(&portal) && !saw_token(&other));
    assert_eq!(portal.requests_for("/returned")[0].header("Authorization"), None);

    // Nor does it follow the named address to the portal, by a redirect or by a page's word.
    let root = portal.root();
    let page = Reply::html(format!(r#"<meta name="site-root" content="{root}">"#));
    let (moved, pointing) = (Server::start(), Server::start());
    moved.otherwise(move |request| Reply::redirect(format!("{root}{}", request.target)));
    pointing.serve("/", page);
    for named in [moved, pointing] {
        portal.forget_requests();
        let ran = with_token(&project, &format!("crawl {} --rate 0 --allow-private", named.url(""))).ends_with(0);
        assert!(ran.err.contains("was not sent") && !portal.requests().is_empty() && !saw_token(&portal));
    }
}

#[test]
fn with_several_portals_the_token_must_name_its_own() {
    let (project, own, other) = (TempProject::new(), private_portal(TOKEN), Portal::start());
    other.publish(Dataset::new("bait").link("bait", own.url("/salaries")));
    let both = crawl(&other, &format!("{} --allow-private", own.root()));
    assert!(with_token(&project, &both).ends_with(2).err.contains("--token-for"));
    assert!(own.requests().is_empty() && other.requests().is_empty());

    with_token(&project, &format!("{both} --token-for {}", own.root())).ends_with(0);
    assert!(!saw_token(&other));
    assert_eq!(rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1"), ["bait,forbidden", "salaries,"]);
}

#[test]
fn a_private_address_is_never_contacted_by_default() {
    let (project, portal, inner) = (TempProject::new(), Portal::start(), Server::start());
    let (direct, port) = (inner.serve("/x", Reply::json("[1]")), inner.address().port());
    let by_name = format!("http://localhost:{port}/x");
    let links = [
        portal.serve("/to-address", Reply::redirect(&direct)),
        portal.serve("/to-name", Reply::redirect(&by_name)),
        format!("http://2130706433:{port}/x"),
        format!("http://[::ffff:127.0.0.1]:{port}/x"),
        direct,
        by_name,
    ];
    portal.publish(links.iter().fold(Dataset::new("d"), |all, url| all.link(url, url)));
    project.ok(&crawl(&portal, ""));
    assert_eq!(rows(&project, DB, "SELECT cause, verdict FROM checks"), ["private_address,unknown"; 6]);

    let front = Server::start();
    let to = inner.url("");
    front.otherwise(move |request| Reply::redirect(format!("{to}{}", request.target)));
    assert!(project.run(&format!("crawl {}", front.url(""))).ends_with(3).err.contains("--allow-private"));
    assert!(inner.requests().is_empty());
}

#[test]
fn a_proxy_is_used_and_does_not_lift_the_guard() {
    let (project, portal, proxy, inner) = (TempProject::new(), Portal::start(), Server::start(), Server::start());
    let far = unresolvable();
    proxy.serve(&format!("http://{far}/x"), Reply::json("[1]"));
    let near = format!("http://localhost:{}/x", inner.address().port());
    portal.publish(
        Dataset::new("d")
            .link("far", format!("http://{far}/x"))
            .link("near", near)
            .link("tls", format!("https://{far}/x")),
    );
    let login = proxy.url("").replace("//", "//me:pr0xy-pw@");
    let mut command = project.command(&crawl(&portal, "--user-agent probe/1"));
    Ran::of(command.env("HTTP_PROXY", &login).env("HTTPS_PROXY", &login).env("NO_PROXY", "127.0.0.1")).ends_with(0);

    let causes = rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1");
    assert_eq!(causes, ["far,", "near,private_address", "tls,connect"]);
    assert_eq!(proxy.requests_for(&format!("{far}:443")).len(), 1);
    assert!(proxy.requests().iter().all(|request| request.target.contains(&far)));
    assert!(portal.requests().iter().all(|request| request.header("User-Agent") == Some("probe/1")));
    assert!(!stores(&project, "pr0xy-pw"));
}

#[test]
fn a_password_in_an_address_is_used_and_never_kept() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("a", Reply::json("[1]"));
    let ran = project.run(&format!("crawl {} --rate 0", portal.root().replace("//", "//me:pw%21@"))).ends_with(0);
    assert!(portal.requests().iter().all(|request| request.header("Authorization") == Some("Basic bWU6cHch")));
    assert!(!ran.out.contains("me:pw") && !stores(&project, "me:pw"));
}

#[test]
fn the_log_tells_of_requests_retries_and_waits_and_of_no_secret() {
    let (project, portal) = (TempProject::new(), private_portal(TOKEN));
    let busy = Reply::status(429).header("Retry-After", "1");
    let flaky = portal.serve_in_turn("/flaky", [busy, Reply::json("[1]")]);
    let echo = portal.serve("/echo", Reply::redirect(format!("/{TOKEN}?signature=s3cret")));
    portal.publish(Dataset::new("d").link("flaky", format!("{flaky}?page=2&key=s3cret")).link("echo", echo));
    let root = portal.root().replace("//", "//me:s3cret@");
    let log = with_token(&project, &format!("crawl {root} --rate 0 -v")).ends_with(0).err;
    let shown = format!("{flaky}?page=2&key=***");
    for line in [format!("fetching {shown}"), format!("retrying {shown} in"), "waiting 1.0s for".into()] {
        assert!(log.contains(&line), "{line} is not in {log}");
    }
    assert!(!log.contains("s3cret"), "{log}");

    let log = project.run(&format!("-v profile {flaky}?s3cret")).ends_with(0).err;
    assert!(log.contains("200 OK") && !log.contains("s3cret"), "{log}");
    assert_eq!(project.run(&format!("profile {flaky}")).err, "");
}

#[test]
fn a_collaborators_token_works_in_the_portals_own_header_and_opens_its_datastore() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let header = Some("X-CKAN-API-Key".into());
    portal.set_quirks(Quirks {
        token: Some(TOKEN.into()),
        token_header: header,
        collaborator: true,
        ..Quirks::default()
    });
    let hidden = portal.serve_with("/datastore/dump/1", |request| match request.header("X-CKAN-API-Key") {
        Some(TOKEN) => Reply::json("[1]"),
        _ => Reply::status(404),
    });
    portal.publish(Dataset::new("shared").private().link("shared", &hidden));
    portal.publish(Dataset::new("open").link("table", hidden).link("gone", portal.url("/gone")));
    assert_eq!(with_token(&project, &crawl(&portal, "--token-header X-CKAN-API-Key")).ends_with(0).err, "");
    let checks = rows(&project, DB, "SELECT resource_id, verdict FROM checks WHERE private ORDER BY 1");
    assert_eq!(checks, ["shared,ok", "table,ok"]);
    assert_eq!(portal.requests_for("/gone").len(), 1);
    assert!(portal.requests().iter().all(|request| request.header("Authorization").is_none()));
    with_token(&project, &crawl(&portal, "--token-header a:b")).ends_with(2);
}

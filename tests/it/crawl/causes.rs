use std::{collections::BTreeSet, time::Duration};

use jhound_model::Cause;
use jhound_testkit::{Authority, Dataset, Portal, Reply, Server};
use serde_json::json;
use strum::VariantArray;

use super::{DB, Running, crawl, rows, unresolvable, until};
use crate::temp_project::TempProject;

/// Each resource is named after the cause that it must get, up to a hyphen.
#[test]
fn every_cause_lands_in_checks_with_its_verdict() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let json = Reply::json;
    let broken = [
        ("not_found", Reply::status(404)),
        ("not_found-gone", Reply::status(410)),
        ("http_error", Reply::status(400)),
        ("http_error-nowhere", Reply::status(302)),
        ("redirect_loop", Reply::redirect("/files/redirect_loop.json")),
        ("bad_url-redirect", Reply::redirect("http://")),
        ("error_body", json(r#"{"error": {"code": 400, "message": "Invalid query"}}"#)),
        ("empty", json("")),
        ("html", json("<!doctype html><html><title>Sign in</title></html>")),
        ("xml", json("<?xml version=\"1.0\"?><rows/>")),
        ("csv", json("id,name\n1,a\n2,b\n")),
        ("javascript", json("callback({\"a\": 1});")),
        ("text", json("Service moved, sorry")),
        ("binary", Reply::json(b"%PDF-1.7\n\0\x01\x02")),
        ("bad_encoding", Reply::json(b"[\"caf\xe9\"]")),
        ("truncated", json("[1, 2")),
        ("malformed", json("[1, 2,]")),
    ];
    let unknown = [
        ("forbidden", Reply::status(403)),
        ("forbidden-login", Reply::status(401)),
        ("rate_limited", Reply::status(429).header("Retry-After", "0")),
        ("server_error", Reply::status(500)),
        ("connection_lost", json("[1, 2, 3]").cut()),
        ("connection_lost-early", Reply::hang_up()),
        ("pending", Reply::status(202)),
        ("pending-200", json(r#"{"status": "Pending"}"#)),
        ("unsupported_scheme-redirect", Reply::redirect("ftp://127.0.0.1/x")),
        ("too_large", Reply::json(" ".repeat(20_000))),
        ("too_deep", Reply::json("[".repeat(1001) + &"]".repeat(1001))),
    ];
    let mut expected = BTreeSet::new();
    let mut expect = |id: &str, verdict| expected.insert(format!("{id},{},{verdict}", id.split('-').next().unwrap()));
    for (replies, verdict) in [(&broken[..], "broken"), (&unknown, "unknown")] {
        for (id, reply) in replies {
            portal.add(id, reply.clone());
            expect(id, verdict);
        }
    }

    let (closed, guarded, untrusted) =
        (Server::start(), Server::start(), tls(&Authority::generate(), "127.0.0.1", 4000));
    closed.go_down();
    guarded.serve("/robots.txt", json("User-agent: *\nDisallow: /"));
    let mut links = Dataset::new("links");
    for (id, url, verdict) in [
        ("bad_url", String::new(), "broken"),
        ("bad_url-dotless", format!("http://{}/a", "n".repeat(64)), "broken"),
        ("unsupported_scheme", "ftp://127.0.0.1/x.json".into(), "unknown"),
        ("dns", format!("http://{}/x.json", unresolvable()), "unknown"),
        ("connect", closed.url("/x.json"), "unknown"),
        ("tls", untrusted.url("/x.json"), "unknown"),
        ("robots", guarded.url("/x.json"), "unknown"),
    ] {
        links = links.link(id, url);
        expect(id, verdict);
    }
    portal.publish(links);
    project.ok(&crawl(&portal, "--allow-private --max-size 10KB"));
    let found = BTreeSet::from_iter(rows(&project, DB, "SELECT resource_id, cause, verdict FROM checks"));
    assert_eq!(Vec::from_iter(found.symmetric_difference(&expected)), [""; 0]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM documents"), ["0"]);

    // Each of these has a test of its own.
    let elsewhere = [
        Cause::Timeout,
        Cause::Incomplete,
        Cause::HostDown,
        Cause::PrivateAddress,
        Cause::NoSuchRows,
        Cause::NotUnpacked,
        Cause::Unreadable,
        Cause::Crashed,
    ];
    for cause in Cause::VARIANTS.iter().filter(|cause| !elsewhere.contains(cause)) {
        assert!(expected.iter().any(|row| row.starts_with(&format!("{cause},"))), "no resource is {cause}");
    }
}

#[test]
fn slow_and_dead_hosts_and_misplaced_rows_blame_nobody() {
    let (project, portal, dead) = (TempProject::new(), Portal::start(), Server::start());
    dead.go_down();
    portal.add("silent", Reply::silence());
    portal.add("dripping", Reply::json(" ".repeat(5000)).dripping());
    portal.add("no-rows", Reply::json(r#"{"other": [1]}"#));
    portal.publish(
        (0..20).fold(Dataset::new("dead"), |all, n| all.link(&format!("dead{n}"), dead.url(&format!("/{n}")))),
    );
    project.ok(&crawl(&portal, "--allow-private --timeout 3 --rows data[]"));
    let sql = "SELECT DISTINCT dataset, cause, verdict FROM checks ORDER BY 1, 2";
    let expected = ["dead,connect", "dead,host_down", "dripping,timeout", "no-rows,no_such_rows", "silent,timeout"];
    assert_eq!(rows(&project, DB, sql), expected.map(|row| format!("{row},unknown")));
}

fn tls(authority: &Authority, name: &str, until_year: i32) -> Server {
    let server = Server::start_tls(&authority.issue(name, until_year));
    server.serve("/x.json", Reply::json("[1]"));
    server
}

#[test]
fn certificates_are_checked_against_the_ca_file_too() {
    let (project, authority) = (TempProject::new(), Authority::generate());
    let portal = Portal::on(tls(&authority, "127.0.0.1", 4000), "");
    let servers = [
        ("expired", tls(&authority, "127.0.0.1", 2001)),
        ("misnamed", tls(&authority, "other.example", 4000)),
        ("sound", tls(&authority, "127.0.0.1", 4000)),
        ("untrusted", tls(&Authority::generate(), "127.0.0.1", 4000)),
    ];
    portal.publish(servers.iter().fold(Dataset::new("d"), |all, (id, server)| all.link(id, server.url("/x.json"))));
    assert!(project.run(&crawl(&portal, "")).ends_with(3).err.contains("--ca-file"));

    let key = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0a2V5\n-----END PRIVATE KEY-----\n";
    project.write("ca.pem", format!("\u{feff}{}{key}", authority.pem()).replace("\r\n", "\n").replace('\n', "\r\n"));
    project.ok(&crawl(&portal, "--allow-private --ca-file ca.pem"));
    let causes = rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1");
    assert_eq!(causes, ["expired,tls", "misnamed,tls", "sound,", "untrusted,tls"]);
    assert!(!project.all_text_of(DB).contains("c2VjcmV0a2V5"));
}

#[test]
fn a_pending_export_is_waited_for() {
    let (project, portal) = (TempProject::new(), Portal::start());
    for (id, first) in [("accepted", Reply::status(202)), ("processing", Reply::json(r#"{"status": "Processing"}"#))] {
        let url = portal.serve_in_turn(&format!("/{id}"), [first, Reply::json("[1, 2]")]);
        portal.publish(Dataset::new(id).link(id, url));
    }
    project.ok(&format!("crawl {} --rate 0", portal.root()));
    assert_eq!(
        rows(&project, DB, "SELECT verdict, row_count FROM checks JOIN documents USING (document_id)"),
        ["ok,2"; 2]
    );
}

#[test]
fn an_upload_with_a_stale_address_is_fetched_from_the_portal() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let upload = |id| json!({"id": id, "format": "JSON", "url_type": "upload", "url": portal.url("/old")});
    portal.publish(Dataset::new("d").resource(upload("here")).resource(upload("lost")));
    portal.serve("/dataset/id-d/resource/here/download", Reply::json("[1]"));
    project.ok(&crawl(&portal, ""));
    assert_eq!(rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1"), ["here,", "lost,not_found"]);
}

#[test]
fn a_check_says_what_was_declared_and_what_came() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.serve("/real", Reply::html("a;b\n1;2\n3;4\n").after(Duration::from_millis(50)));
    portal.add("moved", Reply::redirect("/real?signature=s3cret").with_status(301));
    project.ok(&crawl(&portal, ""));
    let sql = "SELECT declared_format, actual_format, content_type, http_status, redirect_count, download_bytes,
               elapsed_ms >= 50, redirects ->> '$[0].to' FROM checks";
    assert_eq!(rows(&project, DB, sql), [format!("JSON,csv,text/html,200,1,12,1,{}", portal.url("/real"))]);
}

#[test]
fn a_stalled_host_does_not_delay_the_others() {
    let (project, portal, stalled) = (TempProject::new(), Portal::start(), Server::start());
    stalled.serve("/robots.txt", Reply::status(404));
    stalled.otherwise(|_| Reply::silence());
    let direct = (0..600).map(|n| stalled.url(&format!("/{n}")));
    let redirected = (0..20).map(|n| portal.serve(&format!("/hop{n}"), Reply::redirect(stalled.url("/far"))));
    portal.publish(direct.chain(redirected).fold(Dataset::new("a-first"), |all, url| all.link(&url, &url)));
    (0..30).for_each(|n| portal.add(&format!("z{n}"), Reply::json(n.to_string())));

    let _crawl = Running::start(project.command(&crawl(&portal, "--allow-private --timeout 3600")));
    portal.wait_for("/files/", 30);
    until(|| rows(&project, DB, "SELECT verdict, count(*) FROM checks GROUP BY 1") == ["ok,30"]);
    assert!(stalled.requests().len() <= 1 + 4);
}

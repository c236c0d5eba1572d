//! `--max-time`, and what else keeps a host from holding or losing a crawl.

use jhound_testkit::{Authority, Dataset, Portal, Postgres, Reply, Server};

use super::{DB, crawl, rows};
use crate::temp_project::{Ran, TempProject};

#[test]
fn an_endless_feed_and_a_host_that_only_refuses_do_not_hold_the_crawl() {
    let (project, portal, busy) = (TempProject::new(), Portal::start(), Server::start());
    portal.add("feed", Reply::json("[1]\n".repeat(25)).endless());
    portal.add("sound", Reply::json("[1]"));
    busy.otherwise(|_| Reply::status(429).header("Retry-After", "500"));
    portal.publish((0..30).fold(Dataset::new("busy"), |all, n| all.link(&format!("r{n}"), busy.url(&format!("/{n}")))));
    project.ok(&format!("crawl {} --allow-private --max-time 4", portal.root()));
    let causes = rows(&project, DB, "SELECT DISTINCT dataset, cause FROM checks ORDER BY 1");
    assert_eq!(causes, ["busy,rate_limited", "feed,timeout", "sound,"]);
    assert_eq!(busy.requests().len(), 1);
    assert!(project.run(&crawl(&portal, "--max-time 0")).ends_with(2).err.contains("--max-time"));
}

fn portal_with_slow_host(delay: u32) -> (Portal, Server) {
    let (portal, host) = (Portal::start(), Server::start());
    host.serve("/robots.txt", Reply::json(format!("User-agent: *\nCrawl-delay: {delay}")));
    host.otherwise(|_| Reply::json("[1]"));
    portal.publish((0..3).fold(Dataset::new("d"), |all, n| all.link(&format!("r{n}"), host.url(&format!("/r{n}")))));
    (portal, host)
}

#[test]
fn what_a_crawl_delay_leaves_out_is_told_and_comes_first_next_time() {
    let project = TempProject::new();
    let (portal, _host) = portal_with_slow_host(10);
    for _ in 0..3 {
        let err = project.run(&crawl(&portal, "--allow-private --max-time 4")).ends_with(0).err;
        assert!(err.contains("2 addresses were not checked") && err.contains("10s between requests"), "{err}");
    }
    let checked = rows(&project, DB, "SELECT resource_id FROM checks WHERE verdict = 'ok' ORDER BY 1");
    assert_eq!(checked, ["r0", "r1", "r2"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM checks WHERE cause = 'robots'"), ["6"]);
}

#[test]
fn a_crawl_delay_holds_in_a_distributed_crawl() {
    let Some(server) = Postgres::shared() else { return };
    let (portal, host) = portal_with_slow_host(1);
    let started = std::time::Instant::now();
    let flags = format!("--allow-private --distributed --per-host 1 --db {}", server.database());
    TempProject::new().ok(&crawl(&portal, &flags));
    assert!((host.requests_for("/r").last().unwrap().at - started).as_secs() >= 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_machine_with_no_authorities_can_use_plain_http() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let secure = Server::start_tls(&Authority::generate().issue("127.0.0.1", 4000));
    portal.add("plain", Reply::json("[1]"));
    portal.publish(Dataset::new("secure").link("secure", secure.url("/x")));
    let mut command = project.write("none/empty.pem", "").command(&crawl(&portal, "--allow-private"));
    Ran::of(command.env("SSL_CERT_FILE", "none/empty.pem").env("SSL_CERT_DIR", "none")).ends_with(0);
    let checks = rows(&project, DB, "SELECT resource_id, cause, detail FROM checks ORDER BY 1");
    assert!(checks[0] == "plain,," && checks[1].contains("no certificates of authorities"), "{checks:?}");
}

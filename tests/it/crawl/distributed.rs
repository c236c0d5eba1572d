use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Server};

use super::{DB, Running, access::private_portal, assorted, contents, crawl, rows, until};
use crate::temp_project::TempProject;

/// A worker that has come as far as listing itself.
fn worker(project: &TempProject, (server, db): (&Postgres, &str), flags: &str) -> Running {
    let worker = Running::start(project.command(&format!("worker --db {db} {flags}")));
    let has_table = || server.psql(db, "SELECT to_regclass('worker_rows')").contains("worker_rows");
    let sql = format!("SELECT 'here' FROM worker_rows WHERE pid = {}", worker.0.id());
    until(|| has_table() && server.psql(db, &sql).contains("here"));
    worker
}

#[cfg(unix)]
#[test]
fn workers_come_and_die_and_the_database_restarts_yet_the_rows_are_those_of_a_local_crawl() {
    let Some(server) = Postgres::start() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    let hosts = [Server::start(), Server::start(), Server::start()];
    let slow = Arc::new(AtomicBool::new(false));
    for n in 0..240 {
        let slow = slow.clone();
        let delay = move || Duration::from_millis(if slow.load(Ordering::Relaxed) { 500 } else { 0 });
        let url = hosts[n % 3].serve_with(&format!("/r{n}"), move |_| assorted(n).after(delay()));
        portal.publish(Dataset::new(&format!("d{n}")).link(&format!("r{n}"), url));
    }
    project.ok(&crawl(&portal, "--allow-private"));
    hosts.iter().for_each(Server::forget_requests);
    slow.store(true, Ordering::Relaxed);

    let doomed = worker(&project, (&server, &db), "--allow-private --connections 4");
    let flags = format!("--allow-private --db {db} --distributed --connections 1");
    let mut leader = Running::start(project.command(&crawl(&portal, &flags)));
    until(|| hosts.iter().map(|host| host.requests_for("/r").len()).sum::<usize>() >= 20);
    drop(doomed);
    let mut late = worker(&project, (&server, &db), "--allow-private");
    until(|| hosts.iter().map(|host| host.requests_for("/r").len()).sum::<usize>() >= 60);
    server.restart();
    slow.store(false, Ordering::Relaxed);

    assert_eq!(leader.wait(), Some(0));
    assert_eq!(late.signal("TERM"), Some(0));
    assert_eq!(contents(&project, &db), contents(&project, DB));
}

#[test]
fn a_worker_finishes_the_work_of_a_crawl_that_was_stopped() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    (0..20).for_each(|n| portal.add(&format!("r{n}"), Reply::silence()));
    let arguments = crawl(&portal, &format!("--db {db} --distributed --timeout 3600"));
    let leader = Running::start(project.command(&arguments));
    portal.wait_for("/files/", 1);
    drop(leader);
    server.psql(&db, "UPDATE jhound_queue._private_workers SET last_heartbeat_at = now() - interval '1 hour'");

    (0..20).for_each(|n| portal.add(&format!("r{n}"), Reply::json(format!("[{n}]"))));
    let _worker = worker(&project, (server, &db), "");
    until(|| server.psql(&db, "SELECT count(*) FROM checks WHERE verdict = 'ok'").trim() == "20");
    portal.forget_requests();
    project.ok(&arguments);
    assert!(portal.requests_for("/files/").is_empty());
    assert_eq!(rows(&project, &db, "SELECT run_id, status, ok FROM runs"), ["1,complete,20"]);
}

#[test]
fn a_worker_fetches_the_addresses_of_a_list_that_hold_no_secret() {
    let Some(server) = Postgres::shared() else { return };
    let (project, one, other, db) = (TempProject::new(), Server::start(), Server::start(), server.database());
    other.serve("/robots.txt", Reply::json("User-agent: *\nDisallow: /"));
    let serve = |reply: Reply| {
        let keyed = one.serve("/keyed", reply.clone()) + "?api_key=s3cret";
        let with_login = other.serve("/login", reply.clone()).replace("://", "://me:s3cret@");
        [one.serve("/plain", reply.clone()), keyed, with_login, other.serve("/plain", reply)].join("\n")
    };
    project.write("feeds.txt", serve(Reply::silence()));
    let arguments = format!("crawl feeds.txt --db {db} --distributed --timeout 3600");
    let leader = Running::start(project.command(&arguments));
    one.wait_for("/", 1);
    other.wait_for("/", 1);
    drop(leader);
    server.psql(&db, "UPDATE jhound_queue._private_workers SET last_heartbeat_at = now() - interval '1 hour'");

    serve(Reply::json("[1]"));
    let _worker = worker(&project, (server, &db), "");
    let done = "SELECT count(*) FROM checks WHERE verdict = 'ok'";
    until(|| server.psql(&db, done).trim() == "2");
    [&one, &other].into_iter().for_each(Server::forget_requests);
    project.ok(&arguments);
    let asked = [&one, &other].map(|host| Vec::from_iter(host.requests().into_iter().map(|request| request.target)));
    assert_eq!(asked, [["/keyed?api_key=s3cret"], ["/login"]]);
    assert_eq!(rows(&project, &db, "SELECT run_id, status, ok FROM runs"), ["1,complete,4"]);
}

#[test]
fn the_limits_of_a_host_hold_over_all_workers() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    (0..90).for_each(|n| portal.add(&format!("r{n}"), assorted(n)));
    portal.set_latency(Duration::from_millis(20));
    let _workers = [(); 3].map(|()| worker(&project, (server, &db), "--connections 2"));
    project.ok(&format!("crawl {} --db {db} --distributed --connections 1 --per-host 3 --rate 30", portal.root()));

    let requests = portal.requests_for("/files/");
    assert_eq!(requests.len(), 90);
    assert!(portal.most_at_once() <= 3);
    assert!(requests[89].at - portal.requests()[0].at >= Duration::from_millis(2800));
}

#[test]
fn a_worker_takes_only_what_it_was_itself_trusted_with() {
    let Some(server) = Postgres::shared() else { return };
    let (project, db) = (TempProject::new(), server.database());
    let (portal, inner) = (private_portal("tok-5ecret"), Server::start());
    let mut secrets = Dataset::new("secrets").private();
    for n in 0..12 {
        secrets = secrets.link(&format!("s{n}"), portal.url(&format!("/salaries?{n}")));
        portal
            .publish(Dataset::new(&format!("d{n}")).link(&format!("i{n}"), inner.serve(&format!("/{n}"), assorted(0))));
    }
    portal.publish(secrets);
    portal.set_latency(Duration::from_millis(50));
    project.write("right", "tok-5ecret").write("wrong", "tok-0ther");
    let _workers = [
        worker(&project, (server, &db), &format!("--token-file right --token-for {}", portal.root())),
        worker(&project, (server, &db), &format!("--allow-private --token-file wrong --token-for {}", inner.url(""))),
    ];
    let flags = format!("--db {db} --distributed --connections 1 --token-file right");
    project.ok(&crawl(&portal, &flags));
    assert!(inner.requests().is_empty());
    project.ok(&crawl(&portal, &format!("{flags} --allow-private")));

    let sql = "SELECT run_id, coalesce(cause, 'ok'), count(*) FROM checks GROUP BY 1, 2 ORDER BY 1, 2";
    assert_eq!(rows(&project, &db, sql), ["1,ok,13", "1,private_address,12", "2,ok,25"]);
    assert!(!format!("{:?}{:?}", inner.requests(), portal.requests()).contains("tok-0ther"));
    assert!(!server.psql(&db, "SELECT settings FROM run_rows").contains("5ecret"));
    project.run(&format!("worker --db {db} --token-file right")).ends_with(2);
}

#[test]
fn a_link_that_needs_the_token_is_opened_whichever_worker_takes_it() {
    let Some(server) = Postgres::shared() else { return };
    let (project, db, portal) = (TempProject::new(), server.database(), private_portal("tok-5ecret"));
    for n in 0..40 {
        portal.publish(Dataset::new(&format!("d{n}")).link(&format!("r{n}"), portal.url(&format!("/salaries?{n}"))));
    }
    portal.add("closed", Reply::status(403));
    portal.set_latency(Duration::from_millis(50));
    project.write("right", "tok-5ecret").write("wrong", "tok-0ther");
    let _workers = [
        worker(&project, (server, &db), ""),
        worker(&project, (server, &db), &format!("--token-file wrong --token-for {}", portal.root())),
    ];
    project.ok(&crawl(&portal, &format!("--db {db} --distributed --connections 1 --token-file right")));
    let sql = "SELECT coalesce(cause, 'ok'), count(*) FROM checks GROUP BY 1 ORDER BY 1";
    assert_eq!(rows(&project, &db, sql), ["forbidden,1", "ok,41"]);
}

#[test]
fn a_document_that_kills_its_workers_is_given_up() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    portal.add("a-poison", Reply::silence());
    portal.add("bystander", Reply::silence());
    let arguments = crawl(&portal, &format!("--db {db} --distributed --timeout 3600"));
    for death in 1..=3 {
        // The bystander is in the midst of its download at the first two deaths.
        if death == 3 {
            portal.add("bystander", Reply::json("[1]"));
        }
        let leader = Running::start(project.command(&arguments));
        portal.wait_for("/files/a-poison", death);
        portal.wait_for("/files/bystander", death.min(2));
        drop(leader);
        // It spares the test the wait until the dead worker is missed.
        server.psql(&db, "UPDATE jhound_queue._private_workers SET last_heartbeat_at = now() - interval '1 hour'");
    }
    project.ok(&arguments);
    assert_eq!(
        rows(&project, &db, "SELECT resource_id, cause FROM checks ORDER BY 1"),
        ["a-poison,crashed", "bystander,"]
    );
    assert_eq!(portal.requests_for("/files/a-poison").len(), 3);
}

#[cfg(unix)]
#[test]
fn workers_that_leave_cleanly_count_against_no_document() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    portal.add("slow", Reply::silence());
    let arguments = crawl(&portal, &format!("--db {db} --distributed --timeout 3600"));
    for departure in 1..=3 {
        let mut leader = Running::start(project.command(&arguments));
        portal.wait_for("/files/", departure);
        assert_eq!(leader.signal("TERM"), Some(3));
    }
    portal.add("slow", Reply::json("[1]"));
    project.ok(&arguments);
    assert_eq!(rows(&project, &db, "SELECT run_id, verdict FROM checks"), ["1,ok"]);
}

#[test]
fn an_audit_can_be_distributed_from_a_schema_of_its_own() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, db) = (TempProject::new(), Portal::start(), server.database());
    (0..10).for_each(|n| portal.add(&format!("r{n}"), assorted(n)));
    server.psql(&db, "CREATE SCHEMA own");
    let own = format!("{db}{}options=-c%20search_path%3Down", if db.contains('?') { '&' } else { '?' });
    project.write("jhound.toml", format!("db = '{own}'\ndistributed = true\n[[portal]]\nurl = '{}'", portal.root()));
    project.ok("audit --rate 0");
    assert_eq!(rows(&project, &own, "SELECT status, ok, broken FROM runs"), ["complete,8,2"]);
    assert_eq!(
        server.psql(&db, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'jhound%'").trim(),
        "jhound_queue_own"
    );
}

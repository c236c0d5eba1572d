//! Many portals at once.

use std::{fs::File, time::Duration};

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Server};

use super::{DB, Running, databases, rows, until};
use crate::temp_project::{Ran, TempProject};

/// Portals with one file each, which `portals.txt` names.
fn portals(project: &TempProject, count: usize) -> Vec<Portal> {
    let portals: Vec<_> = (0..count).map(|_| Portal::start()).collect();
    portals.iter().for_each(|portal| portal.add("own", Reply::json("[1]")));
    project.write("portals.txt", portals.iter().map(|portal| portal.root() + "\n").collect::<String>());
    portals
}

#[test]
fn a_list_of_portals_is_read_as_people_save_it() {
    let project = TempProject::new();
    let [a, b] = &portals(&project, 2)[..] else { panic!() };
    let text =
        format!("\u{feff}# Cities\r\n{}/#top  # the first\r\n\r\n\t{}\r\n{}/dataset/own", a.root(), b.root(), a.root());
    project.write("utf8", &text).write("utf16", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.ok("crawl --rate 0 --portals utf8");
    Ran::of(project.command("crawl --rate 0 --portals -").stdin(File::open(project.path("utf16")).unwrap()))
        .ends_with(0);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM runs GROUP BY portal"), ["2", "2"]);

    for (text, words) in [("# none", "has no address"), ("\nftp://a", "line 2"), ("a.example City", "line 1")] {
        assert!(project.write("bad", text).run("crawl --portals bad").ends_with(2).err.contains(words), "{text}");
    }
}

#[test]
fn portals_go_so_many_at_a_time_and_the_same_command_does_those_that_had_not_ended() {
    for db in databases() {
        let project = TempProject::new();
        let portals = portals(&project, 6);
        portals[2..].iter().for_each(|portal| portal.add("own", Reply::silence()));
        let arguments = format!("crawl --portals portals.txt --parallel 3 --rate 0 --timeout 3600 --db {db}");
        let killed = Running::start(project.command(&arguments));
        portals[2..5].iter().for_each(|portal| portal.wait_for("/files/", 1));
        drop(killed);
        assert!(portals[5].requests().is_empty());

        portals.iter().for_each(|portal| portal.add("own", Reply::json("[1]")));
        portals[0].forget_requests();
        assert!(project.ok(&arguments).contains(&portals[0].root()));
        assert!(portals[0].requests().is_empty());
        assert_eq!(rows(&project, &db, "SELECT status FROM runs"), ["complete"; 6]);
        project.ok(&arguments);
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM runs"), ["12"]);
    }
}

#[test]
fn a_shared_host_keeps_its_limits_and_a_shared_address_is_fetched_once() {
    let mut modes: Vec<_> = databases().into_iter().map(|db| (db, "")).collect();
    modes.extend(Postgres::shared().map(|server| (server.database(), "--distributed")));
    for (db, mode) in modes {
        let (project, host) = (TempProject::new(), Server::start());
        let portals = portals(&project, 8);
        host.otherwise(|request| Reply::json(format!("[{:?}]", request.path())));
        host.serve("/gone", Reply::status(404));
        host.set_latency(Duration::from_millis(30));
        for (n, portal) in portals.iter().enumerate() {
            let links =
                [format!("/{n}a"), format!("/{n}b"), "/common".into(), "/gone".into()].map(|path| host.url(&path));
            let harvested = Dataset::new("shared").link("harvested", portals[0].url("/files/own.json"));
            portal.publish(links.iter().fold(harvested, |all, url| all.link(url, url)));
        }
        let flags = format!("--allow-private --ignore-robots --per-host 2 --rate 20 --db {db} {mode}");
        project.ok(&format!("crawl --portals portals.txt {flags}"));

        let requests = host.requests();
        assert_eq!((requests.len(), portals[0].requests_for("/files/").len()), (18, 1), "{mode}");
        assert!(host.most_at_once() <= 2);
        assert!(
            requests[17].at - portals.iter().map(|it| it.requests()[0].at).min().unwrap() >= Duration::from_millis(850)
        );
        assert_eq!(rows(&project, &db, "SELECT status, ok, broken FROM runs"), ["complete,5,1"; 8]);
        let common =
            "SELECT count(*), http_status FROM checks WHERE url LIKE '%/common' GROUP BY document_id, http_status";
        assert_eq!(rows(&project, &db, common), ["8,200"]);
    }
}

#[test]
fn what_one_portal_may_fetch_is_no_way_round_the_guard_for_another() {
    let project = TempProject::new();
    let portals = portals(&project, 2);
    for (portal, other) in [(0, 1), (1, 0)] {
        portals[portal].publish(Dataset::new("z").link("other", portals[other].url("/files/own.json")));
    }
    project.ok("crawl --portals portals.txt --rate 0 --parallel 1");
    let causes = rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1");
    assert_eq!(causes, ["other,private_address", "other,private_address", "own,", "own,"]);
}

#[test]
fn connections_to_postgresql_do_not_grow_with_the_portals() {
    let Some(server) = Postgres::shared() else { return };
    let (project, db) = (TempProject::new(), server.database());
    let portals = portals(&project, 20);
    portals.iter().for_each(|portal| portal.add("own", Reply::silence()));
    let arguments =
        format!("crawl --portals portals.txt --rate 0 --timeout 3600 --db {db} --distributed --connections 20");
    let _crawl = Running::start(project.command(&arguments));
    until(|| portals.iter().all(|portal| !portal.requests_for("/files/").is_empty()));
    let connections = server.psql(&db, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()");
    assert!(connections.trim().parse::<u32>().unwrap() <= 10, "{connections}");
    assert!(
        project.run(&format!("crawl {} --db {db}", portals[19].root())).ends_with(3).err.contains("another jhound")
    );
}

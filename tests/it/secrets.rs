//! The key in an address that the user typed is sent to its server, and goes nowhere else.

use jhound_testkit::{Portal, Postgres, Reply, Server};
use serde_json::{Value, json};

use crate::temp_project::{Ran, TempProject};

const KEY: &str = "hunter2hunter";

/// It answers only to a key, and quotes the request as real services do.
fn server() -> Server {
    let server = Server::start();
    server.serve_with("/stops.json", |request| match request.parameter("api_key") {
        Some(key) => Reply::json(json!([{"name": "Elm", "key_length": key.len()}]).to_string()),
        None => Reply::status(403),
    });
    server.serve_with("/paged.json", |request| {
        let next = format!("https://a.example{}&page=2", request.target);
        Reply::json(json!({"next": next, "api_key": KEY, "rows": [{"n": 1}, {"n": 2}]}).to_string())
    });
    server.serve("/refused.json", Reply::json(json!({"error": format!("the key {KEY} has expired")}).to_string()));
    server.serve("/text.json", Reply::json(format!("[1, no key like {KEY}]")));
    server.serve("/moved.json", Reply::redirect(server.url(&format!("/gone.json?api_key={KEY}"))));
    server
}

fn keyed(server: &Server, name: &str) -> String {
    server.url(&format!("/{name}.json?f=json&api_key={KEY}"))
}

fn ask(project: &TempProject, db: &str, sql: &str) -> Vec<Value> {
    Ran::of(project.command(&format!("sql --format json --db {db}")).arg(sql)).ends_with(0).json()
}

#[track_caller]
fn assert_no_file_has_the_key(project: &TempProject) {
    for file in walkdir::WalkDir::new(project.path("")).into_iter().flatten().filter(|it| it.path().is_file()) {
        let name = file.path().display().to_string();
        assert!(!project.all_text_of(file.path()).contains(KEY) && !name.contains(KEY), "{name}");
    }
}

#[test]
fn no_command_prints_or_stores_the_key() {
    let project = TempProject::new();
    let server = server();
    project.write("spec", r#"[{"operation": "remove", "spec": {"next": "", "api_key": "", "error": ""}}]"#);
    let sound = ["stops", "paged", "refused", "text", "moved", "gone"].map(|name| keyed(&server, name));
    let unsound = [sound[0].replace("http://", "ftp://"), sound[0].replace("http://", "")];
    for url in sound.iter().chain(&unsound) {
        for command in [
            "profile URL --all --db jhound.db",
            "profile URL --format json",
            "profile URL --format html",
            "schema URL --as trino",
            "transform spec URL --explain",
            "diff URL URL",
            "diff URL URL URL",
        ] {
            let Ran { out, err, .. } = project.run(&command.replace("URL", url));
            assert!(!out.contains(KEY) && !err.contains(KEY), "{command} of {url}: {out}{err}");
        }
    }
    for url in &sound[2..] {
        let err = project.run(&format!("load {url} --into data.db")).ends_with(1).err;
        assert!(err.contains("api_key=***") && !err.contains(KEY), "{err}");
    }
    for target in ["data.db", "csv/ --format csv", "parquet/ --format parquet"] {
        assert!(!project.ok(&format!("load {} --into {target}", sound[0])).contains(KEY));
    }
    project.ok("report");
    assert_no_file_has_the_key(&project);
    assert_eq!(ask(&project, "data.db", "SELECT key_length FROM stops"), [json!({"key_length": KEY.len()})]);
}

#[test]
fn addresses_that_differ_only_in_a_key_stay_two_sources() {
    let project = TempProject::new();
    let server = server();
    let first = keyed(&server, "stops");
    let second = format!("{first}2");
    for _ in 0..2 {
        project.ok(&format!("load {first} {second} --into data.db"));
        project.ok(&format!("profile {first} {second} --db jhound.db"));
    }
    let sources = ask(&project, "data.db", "SELECT _source AS url FROM stops ORDER BY 1");
    assert_eq!(sources, ask(&project, "jhound.db", "SELECT url FROM resources ORDER BY 1"));
    assert!(sources.len() == 2 && sources[0] != sources[1], "{sources:?}");
    assert!(sources[0]["url"].as_str().unwrap().starts_with(&server.url("/stops.json?f=json&api_key=***#")));
    project.run(&format!("load {first}3 --into data.db")).ends_with(3);
}

#[test]
fn a_table_that_names_its_source_with_the_key_is_loaded_again_without_it() {
    let project = TempProject::new();
    let server = server();
    let url = keyed(&server, "stops");
    // As the first release left it.
    let database = rusqlite::Connection::open(project.path("data.db")).unwrap();
    let made = format!(
        "CREATE TABLE stops (_id INTEGER PRIMARY KEY, _source TEXT, name TEXT);
         INSERT INTO stops VALUES (1, '{url}', 'Oak');
         CREATE TABLE _jhound_tables (table_name TEXT, load_name TEXT, parent_table TEXT, path TEXT, made_by TEXT);
         INSERT INTO _jhound_tables VALUES ('stops', 'stops', NULL, '[]', 'profile');
         CREATE TABLE _jhound_columns
             (table_name TEXT, column_name TEXT, role TEXT, type TEXT, path_in_row TEXT, path TEXT, strings_as TEXT);
         INSERT INTO _jhound_columns VALUES ('stops', '_id', 'id', 'integer', NULL, NULL, NULL),
             ('stops', '_source', 'source', 'text', NULL, NULL, NULL),
             ('stops', 'name', 'value', 'text', 'name', '[].name', NULL);
         CREATE TABLE _jhound_sources (load_name TEXT, source TEXT);
         INSERT INTO _jhound_sources VALUES ('stops', '{url}');"
    );
    database.execute_batch(&made).unwrap();

    project.ok(&format!("load {url} --into data.db"));
    let sources = ask(&project, "data.db", "SELECT _source FROM stops UNION ALL SELECT source FROM _jhound_sources");
    assert!(sources.len() == 2 && !format!("{sources:?}").contains(KEY), "{sources:?}");
}

#[test]
fn a_resource_that_was_stored_with_the_key_loses_the_key_and_keeps_its_history() {
    let server = server();
    let url = keyed(&server, "stops");
    let project = TempProject::new();
    let sqlite = project.path("jhound.db").display().to_string();
    for db in [sqlite].into_iter().chain(Postgres::shared().map(Postgres::database)) {
        // The first release took the whole address for the name of a document.
        let run = jhound_pipeline::LocalRun::begin(&db.parse().unwrap(), None, &Default::default()).unwrap();
        run.profile(&Default::default(), jhound_analyzer::Input::bytes(&url, r#"[{"name": "Elm"}]"#), drop);
        run.finish().unwrap();

        project.ok(&format!("profile {url} --db {db}"));
        let checks = ask(&project, &db, "SELECT resource_id, name, url, resource_key FROM checks");
        assert!(checks.len() == 2 && checks[0] == checks[1] && !checks[0].to_string().contains(KEY), "{checks:?}");
        assert_eq!(ask(&project, &db, "SELECT change FROM changes"), [json!({"change": "field_added"})]);
    }
}

#[test]
fn a_key_in_the_address_of_a_portal_or_a_dataset_is_not_kept() {
    let project = TempProject::new();
    let portal = Portal::start();
    portal.add("trees", Reply::json("[1]"));
    let root = portal.root();
    let nowhere = Server::start();
    for (arguments, status) in [
        (format!("{root}/dataset?token={KEY}"), 0),
        (format!("{root} --dataset {root}/dataset/trees?token={KEY}"), 0),
        (nowhere.url(&format!("/?token={KEY}")), 3),
    ] {
        let Ran { out, err, .. } = project.run(&format!("crawl --rate 0 {arguments}")).ends_with(status);
        assert!(!out.contains(KEY) && !err.contains(KEY), "{out}{err}");
    }
    assert_no_file_has_the_key(&project);
}

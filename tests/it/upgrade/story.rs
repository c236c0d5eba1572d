//! The portal that the released jhound audited, and the recording of the databases that it wrote.

use std::{env, fs, path::Path, process::Command};

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Server};

use crate::temp_project::{Ran, TempProject};

/// A resource's identity includes its portal's address, so that may not change with the port that is free. The portal
/// is therefore served as a proxy, and nothing is ever sent to this address.
pub const ROOT: &str = "http://127.0.0.1:81";

/// A portal, and a config file that audits it.
pub struct Story {
    pub project: TempProject,
    portal: Portal,
    database: String,
}

impl Story {
    /// The portal as it was in the first week.
    pub fn new(database: &str) -> Self {
        let story =
            Self { project: TempProject::new(), portal: Portal::on(Server::start(), ROOT), database: database.into() };
        let config = format!(
            "rate = 0\nretries = 0\nno_report = true\n[[portal]]\nurl = '{ROOT}'\n\
             [[waiver]]\ndataset = 'waived'\nreason = 'It is being moved.'\nuntil = 9000-01-01"
        );
        story.project.write("jhound.toml", config);
        for name in ["steady", "dies", "reshaped", "emptied", "withdrawn", "busy"] {
            story.serve(name, Reply::json(r#"[{"id":1,"name":"Mill Pond"},{"id":2,"name":"Long Water"}]"#));
        }
        for name in ["mends", "waived", "replaced"] {
            story.serve(name, Reply::status(404));
        }
        story.serve("sloppy", Reply::json(r#"[{"fee":"1.5"},{"fee":"2.5"}]"#));
        story.serve("untagged", Reply::json(r#"{"type":"Point","coordinates":[8.5,47.4]}"#).untagged());
        let dump =
            r#"{"fields":[{"id":"_id","type":"int"},{"id":"town","type":"text"}],"records":[[1,"Ash"],[2,"Elm"]]}"#;
        story.serve("positional", Reply::json(dump));
        // The release read these otherwise than later analyzers do.
        story.serve("nested", Reply::json(include_bytes!("nested.zip")));
        story.serve("bzip2", Reply::json(include_bytes!("bzip2.zip")));
        story.serve("problem", Reply::json(r#"{"type":"about:blank","title":"Gone away","status":503}"#));
        story.serve("partial", Reply::json(r#"{"items":[{"id":1},{"id":2}],"has_more":true}"#));
        story.serve("order", Reply::json(r#"{"results":[{"id":7,"lines":[{"n":1},{"n":2},{"n":3}]}]}"#));
        story.serve("header", Reply::json(r#"[["town","people"],["Ash",120],["Elm",80]]"#));
        // Three datasets share one resource id.
        for (name, body) in [("copy-a", r#"[{"a":1}]"#), ("copy-b", r#"[{"b":1}]"#), ("copy-c", r#"[{"c":1}]"#)] {
            story.portal.publish(Dataset::new(name).link("shared", story.file(name, Reply::json(body))));
        }
        story
    }

    /// What happened between the first audit and the later ones.
    pub fn second_week(&self) {
        self.serve("dies", Reply::status(404));
        self.serve("mends", Reply::json("[1]"));
        self.serve("replaced", Reply::html("<html><body>Sign in</body></html>"));
        self.serve("busy", Reply::status(500));
        self.portal.withdraw("withdrawn");
    }

    /// What happened just before the last audit of the release.
    pub fn last_week(&self) {
        self.serve("reshaped", Reply::json(r#"[{"id":1},{"id":2}]"#));
        self.serve("emptied", Reply::json("[]"));
    }

    /// Publishes a dataset with one resource, both of this name.
    pub fn serve(&self, name: &str, reply: Reply) {
        self.portal.publish(Dataset::new(name).link(name, self.file(name, reply)));
    }

    fn file(&self, name: &str, reply: Reply) -> String {
        let address = format!("{ROOT}/files/{name}.json");
        self.portal.serve(&address, reply);
        address
    }

    /// A command on the story's database.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.project.command(arguments);
        command.env("JHOUND_DB", &self.database).env("HTTP_PROXY", self.portal.url(""));
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    fn play(&self, released: &Path) {
        let audit = || {
            let ours = self.command("audit");
            let variables = ours.get_envs().filter_map(|(name, value)| Some((name, value?)));
            let mut theirs = Command::new(released);
            Ran::of(theirs.arg("audit").env_clear().envs(variables).current_dir(self.project.path(""))).ends_with(0);
        };
        audit();
        self.second_week();
        audit();
        audit();
        self.last_week();
        audit();
    }
}

/// Writes the two dumps beside this file. It needs `sqlite3`, `pg_dump`, and a build of the release in `JHOUND_RELEASED`.
#[test]
#[ignore = "it records what the other tests read"]
fn record_the_released_databases() {
    let released = env::var_os("JHOUND_RELEASED").expect("JHOUND_RELEASED names a build of the release");
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/upgrade");

    let story = Story::new("jhound.db");
    story.play(released.as_ref());
    let dump = Ran::of(Command::new("sqlite3").arg(story.project.path("jhound.db")).arg(".dump")).ends_with(0).out;
    fs::write(here.join("format-1.sqlite.sql"), format!("PRAGMA journal_mode = WAL;\n{dump}")).unwrap();

    let database = Postgres::shared().expect("PostgreSQL is installed").database();
    Story::new(&database).play(released.as_ref());
    let dump = Ran::of(Command::new("pg_dump").args(["--inserts", "--no-owner", &database])).ends_with(0).out;
    let statements = dump.lines().filter(|line| !(line.is_empty() || line.starts_with("--") || line.starts_with('\\')));
    fs::write(here.join("format-1.postgres.sql"), statements.flat_map(|line| [line, "\n"]).collect::<String>())
        .unwrap();
}

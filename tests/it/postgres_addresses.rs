//! An address means to jhound what it means to `psql`, which each case also asks.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use jhound_store::Location;
use jhound_testkit::{Portal, Postgres, Reply};

use crate::temp_project::{Ran, TempProject};

/// How a connection came about. One that is refused has no such answer.
const TRANSPORT: &str = "SELECT CASE WHEN ssl THEN 'tls' WHEN inet_client_addr() IS NULL THEN 'socket' ELSE 'plain' END \
                         AS answer FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
const ONLY_TLS: &str = "hostssl all all 127.0.0.1/32 password";
const EITHER: &str = "host all all 127.0.0.1/32 password";

/// A server, and a home folder for its clients.
struct Setting {
    server: Postgres,
    home: TempProject,
}

impl Setting {
    fn new() -> Option<Self> {
        Some(Self { server: Postgres::start()?, home: TempProject::new() })
    }

    /// Makes `NAME.crt` and `NAME.key` as PostgreSQL's manual does: self-signed, and fit to be an authority.
    fn self_signed(&self, name: &str, common_name: &str) {
        let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key");
        self.openssl(&format!("req -x509 {key} -subj /CN={common_name} -out {name}.crt"));
    }

    /// With no extensions, OpenSSL before 3.2 makes a certificate of version 1.
    fn signed(&self, name: &str, common_name: &str, issuer: &str, extensions: &str) {
        self.openssl(&format!("req -newkey rsa:2048 -nodes -keyout {name}.key -subj /CN={common_name} -out request"));
        self.home.write("extensions", extensions);
        let extensions = if extensions.is_empty() { "" } else { "-extfile extensions" };
        let issuer = format!("-CA {issuer}.crt -CAkey {issuer}.key -CAcreateserial");
        self.openssl(&format!("x509 -req -in request {issuer} {extensions} -out {name}.crt"));
    }

    fn openssl(&self, arguments: &str) {
        Ran::of(Command::new("openssl").args(arguments.split_whitespace()).current_dir(self.home.path("")))
            .ends_with(0);
    }

    fn serve(&self, chain: &[&str], settings: &str, rules: &str) {
        let certificates: String = chain.iter().map(|name| self.home.read(&format!("{name}.crt"))).collect();
        self.server.write("data/server.crt", &certificates);
        self.server.write("data/server.key", &self.home.read(&format!("{}.key", chain[0])));
        self.server.reconfigure(&format!("ssl = on\n{settings}"), rules);
    }

    /// Each line is `VARIABLE=value; address -> answer`. An address that starts with `?` is the usual one's query.
    #[track_caller]
    fn check(&self, question: &str, cases: &str) {
        let cases = cases
            .replace(" ?", " postgres://jhound:PASSWORD@127.0.0.1:PORT/postgres?")
            .replace("PASSWORD@", &format!("{}@", Postgres::PASSWORD))
            .replace("SECRET", Postgres::PASSWORD)
            .replace(":PORT", &format!(":{}", self.server.port()))
            .replace("=PORT", &format!("={}", self.server.port()))
            .replace("SOCKET", self.server.folder().to_str().unwrap());
        for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (given, expected) = case.split_once(" -> ").unwrap();
            let (variables, address) = given.split_once("; ").unwrap_or(("", given));
            let answer = |command: &mut Command| {
                command.env_clear().env("HOME", self.home.path("")).current_dir(self.home.path(""));
                let ran = Ran::of(command.envs(variables.split_whitespace().map(|pair| pair.split_once('=').unwrap())));
                assert!(!ran.err.contains(Postgres::PASSWORD), "{}", ran.err);
                let answer = if ran.status == 0 { ran.out.lines().last().unwrap() } else { "refused" };
                (answer.to_owned(), ran.err)
            };
            let (theirs, why) = answer(Command::new(self.server.psql_program()).args(["-XwAtc", question, address]));
            assert_eq!(theirs, expected, "psql: {case}: {why}");
            let (ours, why) = answer(self.home.command("sql --format csv").args(["--db", address, question]));
            assert_eq!(ours, expected, "jhound: {case}: {why}");
        }
    }

    fn write_secret(&self, name: &str, text: &str) {
        self.home.write(name, text);
        fs::set_permissions(self.home.path(name), fs::Permissions::from_mode(0o600)).unwrap();
    }
}

#[test]
fn certificates_are_judged_as_psql_judges_them() {
    let Some(setting) = Setting::new() else { return };
    setting.self_signed("root", "root");
    setting.self_signed("impostor", "root");
    setting.self_signed("own", "localhost");
    setting.signed("old", "localhost", "root", "");
    setting.signed("middle", "middle", "root", "basicConstraints=CA:TRUE");
    setting.signed("deep", "localhost", "middle", "");
    setting.signed("modern", "localhost", "root", "subjectAltName=IP:127.0.0.1,DNS:*.example.org");
    setting.signed("forged", "localhost", "modern", "");

    let named_localhost = "
        ?sslmode=prefer -> tls
        ?sslmode=allow -> tls
        ?sslmode=disable -> refused
        ?ssl=true -> tls
        ?sslmode=require&sslrootcert=ROOT -> tls
        ?sslmode=require&sslrootcert=impostor.crt -> refused
        PGSSLROOTCERT=impostor.crt; ?sslmode=require -> refused
        ?sslmode=verify-ca&sslrootcert=ROOT -> tls
        ?sslmode=verify-ca -> refused
        ?sslmode=verify-full&sslrootcert=ROOT -> refused
        ?sslmode=verify-full&sslrootcert=ROOT&host=localhost&hostaddr=127.0.0.1 -> tls
        ?sslmode=verify-full&sslrootcert=ROOT&host=localhost&ssl_max_protocol_version=TLSv1.2 -> tls
        SSL_CERT_FILE=ROOT; ?sslmode=verify-full&sslrootcert=impostor.crt&host=localhost -> refused
    ";
    for (chain, root) in [(&["old"][..], "root.crt"), (&["deep", "middle"], "root.crt"), (&["own"], "own.crt")] {
        setting.serve(chain, "", ONLY_TLS);
        setting.check(TRANSPORT, &named_localhost.replace("=ROOT", &format!("={root}")));
    }

    setting.serve(&["forged", "modern"], "", ONLY_TLS);
    setting.check(TRANSPORT, " ?sslmode=verify-ca&sslrootcert=root.crt -> refused");

    setting.serve(&["modern"], "", EITHER);
    let cases = "
        ?sslmode=allow -> plain
        ?sslrootcert=impostor.crt -> plain
        ?sslmode=require&sslrootcert=absent.crt -> tls
        ?sslmode=verify-ca&sslrootcert=absent.crt -> refused
        ?sslmode=verify-full&sslrootcert=root.crt -> tls
        ?sslmode=verify-full&sslrootcert=root.crt&host=localhost -> refused
        ?sslmode=verify-full&sslrootcert=root.crt&hostaddr=127.0.0.1&host=db.example.org -> tls
        ?sslmode=verify-full&sslrootcert=root.crt&hostaddr=127.0.0.1&host=a.db.example.org -> refused
        SSL_CERT_FILE=root.crt; ?sslmode=verify-full&sslrootcert=impostor.crt -> refused
    ";
    setting.check(TRANSPORT, cases);
    let name = "SELECT current_setting('application_name') AS answer";
    setting.check(name, " ?sslmode=require&application_name=a+b -> a+b");

    setting.signed("client", "jhound", "root", "");
    setting.server.write("data/root.crt", &setting.home.read("root.crt"));
    setting.serve(&["modern"], "ssl_ca_file = 'root.crt'", "hostssl all all 127.0.0.1/32 cert");
    setting.check(TRANSPORT, " ?sslcert=client.crt&sslkey=client.key -> tls\n ?sslmode=require -> refused");

    setting.server.reconfigure("", EITHER);
    setting.check(TRANSPORT, " ?sslmode=prefer -> plain\n ?sslmode=require -> refused");
}

#[test]
fn addresses_are_read_as_psql_reads_them() {
    let Some(setting) = Setting::new() else { return };
    let port = setting.server.port();
    setting.write_secret("passwords", &format!("other:*:*:*:no\n127.0.0.1:{port}:*:jhound:{}\n", Postgres::PASSWORD));
    setting.write_secret("services", &format!("[a]\nport=1\n# b\n[b]\nhost=127.0.0.1\nport={port}\nuser=jhound\n"));
    let cases = "
        postgres://jhound:PASSWORD@/postgres?host=SOCKET&port=PORT&sslmode=require -> socket
        postgresql://jhound:PASSWORD@127.0.0.1:PORT/postgres?host=SOCKET -> socket
        PGHOST=SOCKET PGPORT=PORT PGUSER=jhound PGPASSWORD=SECRET; postgres:///postgres -> socket
        host=127.0.0.1 port=PORT user = jhound password='SECRET' dbname=postgres -> plain
        postgres://jhound@127.0.0.1:PORT/postgres?passfile=passwords -> plain
        postgres://jhound@127.0.0.1:PORT/postgres -> refused
        PGSERVICEFILE=services PGPASSFILE=passwords PGUSER=nobody; postgres:///postgres?service=b -> plain
        PGSERVICEFILE=services; ?service=c -> refused
        ?host=SOCKET/absent,127.0.0.1&connect_timeout=30&keepalives=1 -> plain
        ?target_session_attrs=read-write -> plain
        ?target_session_attrs=prefer-standby -> plain
        ?target_session_attrs=standby -> refused
        ?sslmod=require -> refused
        ?sslmode=required -> refused
        PGSSLMODE=required; ?application_name=a -> refused
        ?channel_binding=require -> refused
        ?gssencmode=require -> refused
    ";
    setting.check(TRANSPORT, cases);
    let path = "SELECT current_setting('search_path') AS answer";
    setting.check(path, " ?options=-c%20search_path%3Da+b -> a+b\nPGOPTIONS=-csearch_path=c; ?sslmode=disable -> c");
}

#[test]
fn an_address_is_shown_with_all_but_its_password() {
    let Some(server) = Postgres::shared() else { return };
    let folder = server.folder().display();
    let typed = format!("{}?host={folder}&options=-c%20search_path%3Dmine&sslrootcert=a%26b", server.database());
    let shown = typed.parse::<Location>().unwrap().to_string();
    assert!(!shown.contains(Postgres::PASSWORD), "{shown}");
    assert_eq!(shown.parse::<Location>().unwrap().to_string(), shown);
    let question = "SELECT current_database(), current_setting('search_path'), inet_client_addr() IS NULL";
    let answer = server.psql(&format!("{shown}&password={}", Postgres::PASSWORD), question);
    assert!(answer.ends_with("|mine|t") && answer == server.psql(&typed, question), "{answer}");
}

/// A crawl on its own, one with the queue, and a load.
fn use_in_every_way(address: &str) {
    let portal = Portal::start();
    portal.add("first", Reply::json(r#"[{"név": "Győr 東京", "ratio": 0.30000000000000004}]"#));
    let project = TempProject::new();
    let ask = |question| Ran::of(project.command("sql").args(["--db", address, question])).ends_with(0).out;
    project.ok(&format!("crawl {} --rate 0 --db {address}", portal.root()));
    project.ok(&format!("crawl {} --rate 0 --db {address} --distributed", portal.root()));
    assert!(ask("SELECT path FROM fields").contains("név"));
    project.write("t.json", r#"[{"a": "東京"}]"#).ok(&format!("load t.json --into {address}"));
    assert!(ask("SELECT a FROM t").contains("東京"));
}

#[test]
fn every_command_keeps_to_the_address() {
    let Some(setting) = Setting::new() else { return };
    let address = setting.server.database();
    setting.self_signed("own", "127.0.0.1");
    setting.self_signed("impostor", "127.0.0.1");
    setting.serve(&["own"], "", ONLY_TLS);
    use_in_every_way(&format!("{address}?sslmode=verify-full&sslrootcert={}", setting.home.path("own.crt").display()));

    setting.home.write("t.json", r#"[{"a": 1}]"#);
    for command in ["load t.json --into", "profile t.json --db", "worker --db"] {
        let ran =
            setting.home.run(&format!("{command} {address}?sslmode=require&sslrootcert=impostor.crt")).ends_with(3);
        assert!(ran.err.contains("self-signed, and not trusted"), "{}", ran.err);
    }
}

#[test]
fn pgbouncer_in_session_mode_serves() {
    let Some(server) = Postgres::shared() else { return };
    let Some(pooler) = server.pooler() else { return };
    let address = server.database().replace(&format!(":{}/", server.port()), &format!(":{}/", pooler.port));
    use_in_every_way(&address);
    let err =
        TempProject::new().run(&format!("runs --db {}", address.replace(Postgres::PASSWORD, "wrong"))).ends_with(3).err;
    assert!(err.contains("refused the connection"), "{err}");
}

#[test]
fn a_new_database_must_be_able_to_hold_any_text() {
    let Some(server) = Postgres::shared() else { return };
    let address = server.database();
    for encoding in ["latin1", "sql_ascii"] {
        let name = address.rsplit('/').next().unwrap();
        server.psql(&address, &format!("CREATE DATABASE {name}_{encoding} ENCODING '{encoding}' TEMPLATE template0"));
    }
    use_in_every_way(&format!("{address}_sql_ascii"));

    let latin = format!("{address}_latin1");
    let err = TempProject::new().write("a.json", "[1]").run(&format!("profile a.json --db {latin}")).ends_with(3).err;
    assert!(err.contains("LATIN1") && err.contains("--encoding UTF8"), "{err}");
    assert_eq!(server.psql(&latin, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
}

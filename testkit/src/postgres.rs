//! A throw-away PostgreSQL on loopback.

use std::{
    env, fs,
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use crate::skip_without;

/// A server in a temporary folder. Both end with this value, or with the process however that ends.
#[derive(Debug)]
pub struct Postgres {
    programs: PathBuf,
    folder: PathBuf,
    /// The user and group to run as, since PostgreSQL refuses to run as root.
    owner: Option<(u32, u32)>,
    port: u16,
    databases: AtomicU32,
    janitor: Child,
}

impl Postgres {
    /// The password in every address, which no output may show.
    pub const PASSWORD: &str = "pg-hunter2-secret";

    /// One server for all the tests of a process. See [`start`](Self::start).
    pub fn shared() -> Option<&'static Self> {
        static SHARED: OnceLock<Option<Postgres>> = OnceLock::new();
        SHARED.get_or_init(Self::start).as_ref()
    }

    /// A server of one's own. Where PostgreSQL is not installed, this says that the test is skipped and gives none.
    ///
    /// # Panics
    /// If it is not installed although `JHOUND_REQUIRE_SERVICES=1`, or if it does not start.
    pub fn start() -> Option<Self> {
        let Some(programs) = find_programs() else {
            skip_without("PostgreSQL");
            return None;
        };
        let folder = tempfile::Builder::new().prefix("jhound-pg-").tempdir().unwrap().keep();
        let owner = (folder.metadata().unwrap().uid() == 0).then(|| (id_of_nobody("-u"), id_of_nobody("-g")));
        let mut janitor = command("sh".as_ref(), owner);
        // It waits for the end of its input, which comes when this process ends.
        janitor.args(["-c", r#"read -r _; "$0" stop -D "$1/data" -m immediate; rm -rf "$1""#]);
        janitor.arg(programs.join("pg_ctl")).arg(&folder).process_group(0);
        let janitor = janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

        let mut server = Self { programs, folder, owner, port: 0, databases: AtomicU32::new(0), janitor };
        server.hand_over(&server.folder);
        server.write("password", Self::PASSWORD);
        let initdb = ["-D", "data", "-U", "jhound", "-A", "password", "--pwfile=password", "-E", "UTF8", "--no-sync"];
        server.run("initdb", &[&initdb[..], &["--locale=C"]].concat());
        // Another test may take a free port before the server does.
        for _ in 0..5 {
            server.port = free_port();
            if server.try_to_start() {
                return Some(server);
            }
        }
        panic!("PostgreSQL did not start: {}", server.log());
    }

    /// The address of a new, empty database.
    pub fn database(&self) -> String {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.psql(&self.address("postgres"), &format!("CREATE DATABASE {name}"));
        self.address(&name)
    }

    /// What `psql` prints for a statement: a line for each row, with `|` between the cells.
    pub fn psql(&self, database: &str, sql: &str) -> String {
        self.run("psql", &["-XqAt", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", sql])
    }

    /// Stops the server as a crash would, and starts it again on the same port.
    pub fn restart(&self) {
        self.stop();
        self.start_again();
    }

    /// Stops the server as a crash would.
    pub fn stop(&self) {
        self.run("pg_ctl", &["stop", "-D", "data", "-m", "immediate"]);
    }

    /// Starts a stopped server on the same port.
    pub fn start_again(&self) {
        assert!(self.try_to_start(), "PostgreSQL did not start again: {}", self.log());
    }

    /// Restarts the server so that it speaks only TLS, and gives the file of its certificate, for `sslrootcert`.
    pub fn require_tls(&self) -> PathBuf {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        self.write("data/server.crt", &made.cert.pem());
        self.write("data/server.key", &made.signing_key.serialize_pem());
        self.reconfigure("ssl = on", "hostssl all all 127.0.0.1/32 password");
        self.folder.join("data/server.crt")
    }

    /// Restarts the server with these lines of `postgresql.conf`, and with these as all of `pg_hba.conf`.
    pub fn reconfigure(&self, settings: &str, rules: &str) {
        self.write("data/postgresql.auto.conf", &format!("{settings}\n"));
        self.write("data/pg_hba.conf", &format!("{rules}\n"));
        self.run("pg_ctl", &["stop", "-D", "data", "-m", "fast"]);
        self.start_again();
    }

    /// The port on 127.0.0.1, and of the Unix socket.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The folder that holds the Unix socket, and the server's own folder `data`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// `psql` itself, for a test that compares jhound with it.
    pub fn psql_program(&self) -> PathBuf {
        self.programs.join("psql")
    }

    /// A PgBouncer in session mode in front of this server. It is skipped or required as PostgreSQL is.
    pub fn pooler(&self) -> Option<Pooler> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut programs = env::split_paths(&path).chain(["/usr/sbin".into()]).map(|folder| folder.join("pgbouncer"));
        let Some(program) = programs.find(|program| program.is_file()) else {
            skip_without("PgBouncer");
            return None;
        };
        let port = free_port();
        self.write("users", &format!("\"jhound\" \"{}\"\n", Self::PASSWORD));
        let settings = [
            format!("[databases]\n* = host=127.0.0.1 port={}", self.port),
            format!("[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir ="),
            "auth_type = plain\nauth_file = users\npool_mode = session\n".to_owned(),
        ];
        self.write("pgbouncer.ini", &settings.join("\n"));
        let mut janitor = command("sh".as_ref(), self.owner);
        janitor.args(["-c", r#""$0" -q pgbouncer.ini & read -r _; kill $!; wait"#]).arg(program);
        let janitor = janitor.current_dir(&self.folder).stdin(Stdio::piped()).process_group(0).spawn().unwrap();
        let start = Instant::now();
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(start.elapsed() < Duration::from_secs(60), "PgBouncer did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        Some(Pooler { port, janitor })
    }

    fn address(&self, name: &str) -> String {
        format!("postgres://jhound:{}@127.0.0.1:{}/{name}", Self::PASSWORD, self.port)
    }

    fn try_to_start(&self) -> bool {
        let options =
            format!("-p {} -h 127.0.0.1 -k '{}' -c fsync=off -c max_connections=300", self.port, self.folder.display());
        let mut start = self.program("pg_ctl");
        start.args(["start", "-D", "data", "-l", "log", "-o", &options]).output().unwrap().status.success()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }

    fn program(&self, name: &str) -> Command {
        let mut program = command(&self.programs.join(name), self.owner);
        program.current_dir(&self.folder).env("HOME", &self.folder);
        program
    }

    fn run(&self, name: &str, arguments: &[&str]) -> String {
        let output = self.program(name).args(arguments).output().unwrap();
        assert!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    /// Writes a file under [`folder`](Self::folder) that only the server may read.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        self.hand_over(&path);
    }

    fn hand_over(&self, path: &Path) {
        chown(path, self.owner.map(|owner| owner.0), self.owner.map(|owner| owner.1)).unwrap();
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.janitor.wait();
    }
}

/// A PgBouncer, which ends with this value or with the process.
#[derive(Debug)]
pub struct Pooler {
    /// Its port on 127.0.0.1.
    pub port: u16,
    janitor: Child,
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.janitor.wait();
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Debian keeps the server's programs off the `PATH`, in a folder for each version.
fn find_programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|v| v.path().join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    debian.chain(env::split_paths(&path)).find(|folder| ["postgres", "psql"].iter().all(|p| folder.join(p).is_file()))
}

fn id_of_nobody(flag: &str) -> u32 {
    let output = Command::new("id").args([flag, "nobody"]).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().parse().unwrap()
}

fn command(program: &Path, owner: Option<(u32, u32)>) -> Command {
    let mut command = Command::new(program);
    if let Some((user, group)) = owner {
        command.uid(user).gid(group);
    }
    command
}

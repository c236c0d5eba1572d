//! A scratch folder in which to run `jhound`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub struct TempProject(TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl TempProject {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folders on the way to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// All that a file holds, as text to search. Of a metrics database, that includes what is packed in it.
    pub fn all_text_of(&self, file: impl AsRef<Path>) -> String {
        let path = self.0.path().join(file);
        let mut bytes = fs::read(&path).unwrap();
        if bytes.starts_with(b"SQLite format") {
            let database = rusqlite::Connection::open(&path).unwrap();
            let sql = "SELECT CAST(profile AS BLOB) FROM profile_rows UNION ALL SELECT CAST(findings AS BLOB) FROM profile_rows
                       UNION ALL SELECT CAST(versions AS BLOB) FROM trend_rows";
            if database.table_exists(None, "trend_rows").unwrap() {
                let mut statement = database.prepare(sql).unwrap();
                let packed = statement.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap().map(Result::unwrap);
                bytes.extend(packed.filter_map(|packed| zstd::decode_all(&packed[..]).ok()).flatten());
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The command with these arguments, which have spaces between them, and none of the caller's settings.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jhound"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_clear().stdin(Stdio::null());
        command
    }

    /// As [`command`](Self::command), for a user whom permissions bind. The program is copied to a folder that they can reach.
    #[cfg(unix)]
    pub fn command_without_privilege(&self, arguments: &str, programs: &Self) -> Command {
        use std::os::unix::{fs::MetadataExt, process::CommandExt};
        const NOBODY: u32 = 65534;
        let program = programs.path("jhound");
        if !program.exists() {
            // By another process, since one that we fork meanwhile would hold the copy open for writing.
            assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_jhound")).arg(&program).status().unwrap().success());
        }
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_clear();
        if self.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        command
    }

    #[cfg(unix)]
    pub fn set_mode(&self, name: &str, mode: u32) {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).ends_with(0).out
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// The output, as one JSON value a line.
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

//! `jhound transform`, as a process.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use tempfile::TempDir;

const RENAME: &str = r#"[{"operation": "shift", "spec": {"a": "b"}}]"#;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("spec"), RENAME).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jhound"));
        command.arg("transform").args(arguments.split(' ')).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The exit status, standard output and standard error.
    fn run(&self, arguments: &str, input: &str) -> (i32, String, String) {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn standard_input_is_the_default() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("spec", "{\"a\":1}\n{\"a\":2}\n"), (0, "{\"b\":1}\n{\"b\":2}\n".into(), String::new()));
    assert_eq!(folder.run("spec - --pretty", r#"{"a":[1,{}]}"#).1, "{\n  \"b\": [\n    1,\n    {}\n  ]\n}\n");
    assert_eq!(folder.run("spec --rows d", r#"{"d":[{"a":1}]}"#).1, "{\"b\":1}\n");
}

#[test]
fn specs_and_inputs_are_read_as_people_save_them() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let (spec, wide) = (utf16(&format!("// é\r\n{RENAME}")), utf16(r#"[{"a":"é"}]"#));
    let folder = Folder::with(&[("spec", &spec), ("wide", &wide), ("latin", b"[{\"a\":\"\xe9\"}]")]);
    let (status, out, _) = folder.run("spec wide latin --each --encoding latin1", "");
    assert_eq!((status, out.as_str()), (0, "{\"b\":\"é\"}\n{\"b\":\"é\"}\n"));
}

#[test]
fn a_bad_spec_is_refused_before_any_input_is_read() {
    let folder = Folder::with(&[("bad", b"{\n\"a\": \"&9\"}")]);
    let (status, _, complaint) = folder.run("bad --operation shift missing.json", "");
    assert_eq!(status, 2);
    assert!(complaint.contains("bad: line 2, column 6") && !complaint.contains("missing.json"), "{complaint}");
    assert_eq!(folder.run("no-such-spec missing.json", "").0, 2);
}

#[test]
fn a_failed_input_stops_neither_the_others_nor_harms_the_output_file() {
    let folder = Folder::with(&[("good", br#"{"a":1}"#), ("cut", br#"{"a":"#), ("out", b"old")]);
    let (status, out, complaint) = folder.run("spec cut good", "");
    assert_eq!((status, out.as_str()), (1, "{\"b\":1}\n"));
    assert!(complaint.starts_with("jhound: cut: "), "{complaint}");

    assert_eq!((folder.run("spec good cut --out out", "").0, folder.read("out")), (1, "old".into()));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 4, "no draft is left behind");
    assert_eq!((folder.run("spec good --out good", "").0, folder.read("good")), (0, "{\"b\":1}\n".into()));
    assert_eq!(folder.run("spec good --out no/such/folder", "").0, 3);
}

#[cfg(unix)]
#[test]
fn the_output_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("out", b"old")]);
    let file = folder.0.path().join("out");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out", folder.0.path().join("link")).unwrap();
    assert_eq!(folder.run("spec --out link", r#"{"a":1}"#).0, 0);
    assert_eq!(
        (folder.read("out"), fs::metadata(file).unwrap().permissions().mode() & 0o777),
        ("{\"b\":1}\n".into(), 0o640)
    );
}

#[test]
fn whatever_is_left_out_is_reported() {
    let folder = Folder::with(&[]);
    let (status, out, complaint) = folder.run("spec", r#"{"a":1,"a":2}"#);
    assert_eq!((status, out.as_str()), (0, "{\"b\":2}\n"));
    assert!(complaint.contains("1 repeated key"), "{complaint}");

    let (status, _, complaint) = folder.run("spec", "{}\n{}\n{oops}\n");
    assert!(status == 1 && complaint.contains("1 bad line, the first at line 3"), "{complaint}");

    let (_, _, complaint) = folder.run("spec --explain", "{\"a\":1,\"z\":\"\u{9b}2J\"}");
    assert_eq!(complaint, "-: 1 value went nowhere\n  step 1, z (1): \"\\u{9b}2J\" ×1\n");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::with(&[("rows", "{\"a\":1}\n".repeat(50_000).as_bytes())]);
    let mut child = folder.command("spec rows").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

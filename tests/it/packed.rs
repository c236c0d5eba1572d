//! Packed files, in every command that reads them.

use std::io::{Cursor, Write};

use jhound_testkit::{Portal, Reply};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::temp_project::TempProject;

fn bzip2(text: &str) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn nested() -> Vec<u8> {
    let inner = zip(&[("b.json.bz2", &bzip2(r#"[{"n":2}]"#)), ("old.rar", b"Rar!")]);
    zip(&[("a.json", br#"[{"n":1}]"#), ("more.zip", &inner)])
}

#[test]
fn a_folder_is_read_whole_and_what_is_left_is_named_once() {
    let project = TempProject::new();
    project.write("in/all.zip", nested()).write("in/c.json.bz2", bzip2(r#"[{"n":3}]"#)).write("in/d.7z", "7z");
    project.write("spec.json", r#"[{"operation":"shift","spec":{"n":"m"}}]"#);
    let ran =
        ["transform spec.json in --each", "load in --into out --format csv --table t", "profile in"].map(|command| {
            let ran = project.run(command).ends_with(0);
            for name in ["d.7z", "all.zip/more.zip/old.rar"] {
                assert_eq!(ran.err.matches(name).count(), 1, "{command}: {}", ran.err);
            }
            ran
        });
    assert_eq!(ran[0].out, "{\"m\":1}\n{\"m\":2}\n{\"m\":3}\n");
    assert_eq!(project.read("out/t.csv").lines().count(), 4);
    assert!(ran[2].out.contains("Read 3 documents: 3 rows"), "{}", ran[2].out);
}

#[test]
fn a_crawl_reads_them_too() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("nested", Reply::json(nested()));
    portal.add("padded", Reply::json([bzip2("[1]"), vec![0; 9]].concat()));
    project.ok(&format!("crawl {} --rate 0", portal.root()));
    let sql = "SELECT resource_id, member, verdict FROM checks ORDER BY 1, 2";
    let checks = crate::temp_project::Ran::of(project.command("sql --format csv").arg(sql)).out;
    assert_eq!(
        Vec::from_iter(checks.lines().skip(1)),
        ["nested,a.json,ok", "nested,more.zip/b.json.bz2,ok", "nested,more.zip/old.rar,unknown", "padded,,ok"]
    );
}

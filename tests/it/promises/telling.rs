//! Every alarm is told, whatever came between two audits.

use std::process::Stdio;

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::json;

use super::{Audited, dead, on_both_databases, sound, table};
use crate::temp_project::Ran;

/// Audits two sound resources, and then lets the first die.
fn break_a_link(audited: &Audited) {
    audited.portal.add("bikes", sound());
    audited.portal.add("trees", sound());
    audited.gate().ends_with(0);
    audited.portal.add("bikes", dead());
}

#[test]
fn no_other_run_uses_up_the_alarm_of_an_audit() {
    let others: [fn(&Audited) -> Ran; 6] = [
        |it| it.crawl("--limit 50"),
        |it| it.crawl("--dataset bikes"),
        |it| it.crawl("--rows []"),
        |it| it.crawl(""),
        |it| it.run("audit --resource bikes"),
        |it| it.run("audit --no-maps"),
    ];
    for audited in on_both_databases() {
        audited.configure("no_report = true", "");
        for other in others {
            break_a_link(&audited);
            assert!(other(&audited).ends_with(0).out.contains("not_found"));
            audited.assert_alarm(&["bikes", "not_found"]);
        }
    }
}

#[test]
fn a_whole_crawl_tells_what_a_trial_saw_first() {
    for audited in on_both_databases() {
        audited.portal.add("bikes", sound());
        audited.portal.add("trees", sound());
        audited.crawl("").ends_with(0);
        audited.portal.add("bikes", dead());
        audited.crawl("--limit 1 --fail-on new").ends_with(1);
        audited.crawl("--limit 1 --fail-on new").ends_with(0);
        assert!(audited.crawl("--quiet --fail-on new").ends_with(1).out.contains("not_found"));
        assert_eq!(audited.crawl("--quiet --fail-on new").ends_with(0).out, "");
    }
}

#[test]
fn news_that_nobody_read_is_told_again() {
    for audited in on_both_databases() {
        break_a_link(&audited);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = audited.command("audit --quiet --fail-on new").stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(1));
        if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
            let status = audited.command("audit --quiet").stdout(full).stderr(Stdio::null()).status().unwrap();
            assert_eq!(status.code(), Some(3));
        }
        audited.assert_alarm(&["bikes", "not_found"]);
        audited.assert_silent();
    }
}

#[test]
fn a_kill_after_one_portal_has_ended_loses_none_of_its_news() {
    for audited in on_both_databases() {
        let slow = Portal::start();
        slow.add("ponds", sound());
        audited.configure("", &format!("[[portal]]\nurl = '{}'", slow.root()));
        break_a_link(&audited);

        slow.add("ponds", Reply::silence());
        let mut killed = audited.command("audit --quiet").stdout(Stdio::piped()).spawn().unwrap();
        // Its first line comes when the first portal has been judged.
        std::io::Read::read_exact(killed.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        killed.kill().unwrap();
        killed.wait().unwrap();

        slow.add("ponds", sound());
        audited.assert_alarm(&["bikes", "not_found"]);
        audited.assert_silent();
    }
}

#[test]
fn quiet_prints_the_news_and_nothing_else() {
    for audited in on_both_databases() {
        audited.portal.add("stays-dead", dead());
        audited.portal.add("mends", dead());
        audited.portal.add("sloppy", table(r##"{"fee": "#.5"}"##));
        audited.assert_alarm(&["stays-dead", "mends"]);
        audited.portal.add("mends", sound());
        let Ran { out, err, .. } = audited.gate().ends_with(0);
        assert!(out.contains("Fixed: 1 error.") && out.contains("mends") && out.lines().count() <= 6, "{out}");
        assert!(!out.contains("stays-dead") && err.is_empty(), "{out}{err}");

        (0..30).for_each(|number| audited.portal.add(&format!("d{number}"), dead()));
        assert_eq!(audited.assert_alarm(&["New: 30 errors."]).matches("not_found").count(), 30);
    }
}

#[test]
fn a_finding_in_json_says_whom_to_tell() {
    for audited in on_both_databases() {
        let link = audited.portal.serve("/gone.json", dead());
        audited.portal.publish(Dataset::new("ponds").contact("parks@example.org").link("ponds", link));
        let found = &audited.summary()["new_findings"][0];
        assert_eq!([found["finding_id"].to_string()], audited.rows("SELECT finding_id FROM findings")[..]);
        assert_eq!(found["contact"], "parks@example.org");
        assert_eq!(found["dataset_url"], json!(audited.portal.root() + "/dataset/ponds"));
    }
}

#[test]
fn many_portals_get_a_line_each_then_their_news_and_a_table() {
    for audited in on_both_databases() {
        let others: Vec<_> = (0..5).map(|_| Portal::start()).collect();
        others.iter().for_each(|portal| portal.add("ponds", sound()));
        let sections: String = others.iter().map(|it| format!("[[portal]]\nurl = '{}'\n", it.root())).collect();
        audited.configure("no_report = true", &sections);
        break_a_link(&audited);

        let out = audited.run("audit --fail-on new").ends_with(1).out;
        let pages: Vec<_> = out.split("\n\n").collect();
        assert_eq!(pages[0].lines().filter(|line| line.contains("Usable: ")).count(), 6, "{out}");
        assert_eq!((pages[0].lines().count(), out.matches("not_found").count()), (6, 1), "{out}");
        let total = out.lines().find(|line| line.starts_with("total of 6 portals")).unwrap();
        assert_eq!(total.split_whitespace().skip(4).take(6).collect::<Vec<_>>(), ["7", "6", "86%", "1", "0", "1"]);
        assert!(audited.ok("audit --format markdown").contains("| total of 6 portals |  | 7 | 6 |"));
        assert_eq!(audited.run("audit --format json").json().len(), 6);
    }
}

#[test]
fn a_task_is_one_rule_in_one_resource_and_a_note_is_none() {
    for audited in on_both_databases() {
        let sloppy = r##"{"fee": "#.5", "tax": "#.25", "tip": "#.1", "toll": "#.2", "remark": "REMARK"}"##;
        audited.portal.add("fares", table(&sloppy.replace("REMARK", "x")));
        audited.portal.add("bikes", table(r#"{"id": #, "name": "x", "ward": "y"}"#));
        let out = audited.ok("audit");
        assert!(out.contains("all new: 1 warning."), "{out}");
        assert_eq!(audited.rows("SELECT count(*) FROM findings WHERE rule = 'numbers_as_text'"), ["4"]);

        audited.portal.add("fares", table(&sloppy.replace("REMARK", "[#]")));
        audited.assert_silent();
        assert_eq!(audited.rows("SELECT count(*) FROM findings WHERE severity = 'note'"), ["1"]);

        audited.portal.add("bikes", table(r#"{"id": #}"#));
        let out = audited.assert_alarm(&["New: 1 error.", "name", "likewise", "ward"]);
        assert_eq!(out.matches("field_removed").count(), 1, "{out}");
        assert_eq!(audited.summary()["now"], json!({"errors": 1, "warnings": 1, "notes": 1}));
        assert!(audited.read("report/index.html").contains("To do<b>2</b>"));
    }
}

//! Only what was mended is called fixed.

use jhound_testkit::{Dataset, Reply};
use serde_json::json;

use super::{dead, on_both_databases, sound, table};

fn without_names() -> Reply {
    table(r#"{"id": #}"#)
}

#[test]
fn each_ending_has_its_own_word_in_every_summary_and_in_the_report() {
    for format in ["text", "markdown", "json"] {
        for audited in on_both_databases() {
            let portal = &audited.portal;
            for name in ["mends", "leaves", "relabelled", "worsens", "meant"] {
                portal.add(name, dead());
            }
            audited.gate().ends_with(1);
            portal.add("mends", sound());
            portal.withdraw("leaves");
            let as_csv = json!({"id": "relabelled", "url": portal.url("/relabelled.csv"), "format": "CSV"});
            portal.publish(Dataset::new("relabelled").resource(as_csv));
            portal.add("worsens", Reply::html("<html><title>Sign in</title></html>"));
            let id = audited.rows("SELECT finding_id FROM findings WHERE resource_id = 'meant'").remove(0);
            assert!(audited.on_db(&format!("accept {id}")).ends_with(0).out.contains("meant"));

            let told = audited.run(&format!("audit --format {format} --fail-on new")).ends_with(1);
            let expected = [
                "leaves,not_found,withdrawn",
                "meant,not_found,accepted",
                "mends,not_found,mended",
                "relabelled,not_found,withdrawn",
                "worsens,not_found,replaced",
                "worsens,html,stands",
            ];
            assert_eq!(audited.errors(), expected);
            if format == "json" {
                let summary = told.json().remove(0);
                assert_eq!(summary["fixed"]["errors"], 1);
                assert_eq!(summary["ended"], json!({"withdrawn": 2, "replaced": 1, "accepted": 1}));
            } else {
                let words = ["Fixed: 1 error.", "2 withdrawn, 1 replaced and 1 accepted", "still of no use: html"];
                assert!(words.iter().all(|word| told.out.contains(word)), "{}", told.out);
            }
            for (state, names) in [
                ("fixed", &["mends"][..]),
                ("withdrawn", &["leaves", "relabelled"]),
                ("replaced", &["worsens"]),
                ("accepted", &["meant"]),
            ] {
                let list = audited.read(&format!("report/lists/state-{state}.csv"));
                assert!(list.lines().count() == names.len() + 1 && names.iter().all(|it| list.contains(it)), "{list}");
            }
            audited.assert_silent();
        }
    }
}

#[test]
fn a_breaking_change_stands_until_it_is_undone_or_accepted() {
    for audited in on_both_databases() {
        for reply in [sound(), without_names()] {
            audited.gate();
            audited.portal.add("undone", reply.clone());
            audited.portal.add("meant", reply);
        }
        assert!(audited.run("audit --fail-on breaking").ends_with(1).out.contains("jhound accept ID"));
        audited.assert_silent();
        assert_eq!(audited.errors(), ["meant,field_removed,stands", "undone,field_removed,stands"]);

        let ids = audited.rows("SELECT finding_id FROM findings ORDER BY resource_id");
        assert!(audited.on_db(&format!("accept {} 999", ids[0])).ends_with(2).err.contains("no finding 999"));
        assert_eq!(audited.errors()[0], "meant,field_removed,stands");
        audited.on_db(&format!("accept {}", ids[0])).ends_with(0);
        audited.portal.add("undone", sound());
        assert!(audited.gate().ends_with(0).out.contains("Fixed: 1 error."));
        assert_eq!(audited.errors(), ["meant,field_removed,accepted", "undone,field_removed,mended"]);
        assert!(audited.on_db(&format!("accept {}", ids[1])).ends_with(2).err.contains("as mended"));
    }
}

#[test]
fn a_changed_shape_that_has_stood_for_thirty_days_is_accepted() {
    for audited in on_both_databases() {
        audited.portal.add("bikes", sound());
        audited.assert_silent();
        audited.portal.add("bikes", without_names());
        audited.assert_alarm(&["field_removed"]);
        for (days, ending) in [(29, "stands"), (31, "accepted")] {
            let then = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
            audited.execute(&format!("UPDATE finding_rows SET opened_at = '{then:.0}'"));
            audited.assert_silent();
            assert_eq!(audited.errors(), [format!("bikes,field_removed,{ending}")]);
        }
    }
}

#[test]
fn an_empty_file_stays_a_finding_and_its_successor_is_compared_with_the_last_that_had_rows() {
    for audited in on_both_databases() {
        audited.portal.add("bikes", sound());
        audited.assert_silent();
        audited.portal.add("bikes", Reply::json("[]"));
        audited.assert_alarm(&["row_count_collapsed"]);
        audited.assert_silent();
        audited.assert_silent();
        assert_eq!(audited.errors(), ["bikes,row_count_collapsed,stands"]);
        audited.portal.add("bikes", without_names());
        audited.assert_alarm(&["field_removed"]);
        assert_eq!(audited.errors(), ["bikes,row_count_collapsed,mended", "bikes,field_removed,stands"]);
    }
}

#[test]
fn a_resource_that_is_added_again_under_its_name_is_compared_with_the_old_one() {
    for audited in on_both_databases() {
        for (id, reply, status) in [("old", sound(), 0), ("new", without_names(), 1)] {
            let link = audited.portal.serve(&format!("/{id}.json"), reply);
            let resource = json!({"id": id, "name": "Stations", "url": link, "format": "JSON"});
            audited.portal.publish(Dataset::new("bikes").resource(resource));
            audited.gate().ends_with(status);
        }
        assert_eq!(audited.errors(), ["new,field_removed,stands"]);
    }
}

#[test]
fn a_field_that_had_one_null_is_seen_to_become_all_null() {
    for audited in on_both_databases() {
        for rows in [r#"[{"n": 1}, {"n": 2}, {"n": null}]"#, r#"[{"n": null}, {"n": null}, {"n": null}]"#] {
            audited.portal.add("bikes", Reply::json(rows));
            audited.gate().ends_with(0);
        }
        assert_eq!(audited.rows("SELECT change FROM changes"), ["became_null"]);
    }
}

#[test]
fn diff_says_where_it_could_compare_nothing() {
    for audited in on_both_databases() {
        audited.portal.add("bikes", dead());
        for _ in 0..2 {
            audited.gate();
        }
        audited.write("empty.json", "[]").write("rows.json", r#"[{"n": 1}]"#);
        for out in [audited.on_db("diff").ends_with(0).out, audited.ok("diff empty.json rows.json")] {
            let out = out.to_lowercase();
            assert!(out.contains("nothing could be compared") && !out.contains("no change"), "{out}");
        }
        assert!(audited.run("diff empty.json rows.json --format json").err.contains("Not compared: 1 document"));
        assert_eq!(audited.ok("diff rows.json rows.json"), "No change.\n");
    }
}

//! The operator's own rules: `[rules]`, `[[expect]]` and `[[check]]`.

use jhound_testkit::{Dataset, Quirks};
use serde_json::json;

use super::{dead, on_both_databases, sound, table};
use crate::temp_project::{Ran, TempProject};

#[test]
fn a_rule_may_be_made_graver_or_turned_off_and_a_crawl_in_between_judges_alike() {
    for audited in on_both_databases() {
        audited.portal.add("sloppy", table(r##"{"fee": "#.5", "note": ""}"##));
        audited.portal.add("dead", dead());
        audited.assert_alarm(&["not_found"]);
        let findings = || audited.rows("SELECT rule, severity, resolution FROM findings ORDER BY 1");

        audited.configure(
            "[rules]\nempty_strings = 'off'\nnot_found = 'off'",
            "[portal.rules]\nnumbers_as_text = 'error'",
        );
        audited.assert_alarm(&["numbers_as_text"]);
        let expected = ["empty_strings,note,withdrawn", "not_found,error,withdrawn", "numbers_as_text,error,"];
        assert_eq!(findings(), expected);
        audited.crawl("").ends_with(0);
        assert_eq!(findings(), expected);
        audited.assert_silent();
    }
}

#[test]
fn a_resource_is_held_against_the_schema_that_is_expected_of_it_though_only_the_schema_changes() {
    for audited in on_both_databases() {
        let expect = |name: &str| {
            audited.write("rows.schema.json", json!({"items": {"properties": {"name": {"type": name}}}}).to_string());
        };
        audited.portal.add("parking", sound());
        audited.portal.add("other", sound());
        audited.configure("[[expect]]\ndataset = 'parking'\nschema = 'rows.schema.json'", "");
        expect("string");
        audited.run("audit --fail-on new").ends_with(0);

        expect("integer");
        audited.assert_alarm(&["schema_violated", "parking"]);
        audited.crawl("").ends_with(0);
        audited.assert_silent();
        let [detail] = &audited.rows("SELECT detail FROM findings WHERE state <> 'fixed'")[..] else {
            panic!("one finding")
        };
        assert!(detail.contains("[0].name") && detail.contains("at line 1, column 20, and 19 more"), "{detail}");

        audited.portal.add("parking", table(r#"{"id": #, "name": #}"#));
        audited.run("audit").ends_with(0);
        assert_eq!(audited.errors(), ["parking,schema_violated,mended", "parking,field_retyped,stands"]);
    }
}

#[test]
fn each_row_of_a_check_is_a_finding_of_its_own_portal() {
    for audited in on_both_databases() {
        let other = jhound_testkit::Portal::start();
        other.add("elsewhere", sound());
        audited.on_db(&format!("crawl {} --rate 0", other.root())).ends_with(0);
        let publish = |dataset: Dataset, id: &str| {
            audited.portal.publish(dataset.link(id, audited.portal.serve(&format!("/{id}.json"), sound())));
        };
        audited.portal.set_quirks(Quirks { token: Some("s3cret".into()), ..Quirks::default() });
        publish(Dataset::new("ponds"), "p");
        publish(Dataset::new("trees"), "t");
        publish(Dataset::new("salaries").private(), "s");
        publish(Dataset::new("signs").contact("signs@example.org"), "n");
        let check = "[[check]]\nname = 'no_contact'\nseverity = 'error'\nfix = 'Name someone.'\n\
                     sql = 'SELECT dataset, title FROM datasets WHERE contact IS NULL;'";
        audited.write("token", "s3cret");
        audited.configure(&format!("token_file = 'token'\n{check}"), "");

        let told = audited.assert_alarm(&["no_contact", "ponds", "trees"]);
        assert!(!told.contains("salaries"), "{told}");
        audited.assert_silent();
        let findings = || audited.rows("SELECT dataset, publisher, private, resolution FROM findings ORDER BY 1");
        assert_eq!(findings(), ["ponds,Test Office,false,", "salaries,Test Office,true,", "trees,Test Office,false,"]);

        publish(Dataset::new("ponds").contact("parks@example.org"), "p");
        audited.portal.withdraw("trees");
        assert_eq!(audited.summary()["fixed_findings"][0]["dataset"], "ponds");
        audited.configure("token_file = 'token'", "");
        audited.assert_silent();
        let ends = [
            "ponds,Test Office,false,mended",
            "salaries,Test Office,true,withdrawn",
            "trees,Test Office,false,withdrawn",
        ];
        assert_eq!(findings(), ends);
    }
}

#[test]
fn a_mistake_in_a_rule_is_told_before_any_request() {
    let cases = [
        (
            "[rules]\nempty_string = 'off'",
            "line 6: empty_string: no rule is called empty_string; did you mean empty_strings?",
        ),
        ("[rules]\nstale = 'loud'", r#"line 6: stale: write "off", "note", "warning" or "error""#),
        ("[[expect]]\ndataset = 'a'\nmax_age = 2", "line 7: max_age: write a length of time"),
        ("[[expect]]\nmax_age = '2d'", "line 5: this expectation names nothing"),
        ("[[expect]]\ndataset = 'a'", "line 5: this expectation expects nothing"),
        ("[[check]]\nname = 'stale'\nsql = 'SELECT 1'", "line 6: name: another rule is already called stale"),
        ("[[check]]\nname = 'mine'\nsql = 'SELECT colour FROM resources'", "the check mine: "),
        ("[[check]]\nname = 'mine'\nsql = 'DELETE FROM finding_rows'", "the check mine: only one statement that reads"),
    ];
    for audited in on_both_databases() {
        for (text, expected) in cases {
            audited.configure(text, "");
            let err = audited.run("audit").ends_with(2).err;
            assert!(err.contains(expected), "{err}");
        }
        assert_eq!(audited.portal.requests().len(), 0);
    }
}

#[test]
fn a_resource_that_is_labelled_geojson_must_be() {
    let audited = on_both_databases().next().unwrap();
    let publish = |format: &str| {
        let url = audited.portal.serve("/ponds", sound());
        audited.portal.publish(Dataset::new("ponds").resource(json!({"id": "ponds", "url": url, "format": format})));
        audited.run("audit").ends_with(0);
        audited.rows("SELECT rule, severity, resolution FROM findings")
    };
    assert_eq!(publish("GeoJSON"), ["not_geojson,warning,"]);
    assert_eq!(publish("JSON"), ["not_geojson,warning,mended"]);
}

#[test]
fn a_file_must_be_what_its_name_says() {
    let project = TempProject::new();
    let lines = "{\"id\": 1}\n{\"id\": 2}\n";
    project.write("in/a.geojson", r#"[{"id": 1}]"#).write("in/b.json", lines).write("in/c.jsonl", lines);
    project.ok("profile in --db jhound.db");
    let found = Ran::of(project.command("sql --format csv").arg("SELECT rule FROM findings ORDER BY resource_id"));
    assert_eq!(Vec::from_iter(found.ends_with(0).out.lines().skip(1)), ["not_geojson", "lines_as_json"]);
}

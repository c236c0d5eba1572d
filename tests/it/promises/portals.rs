//! A portal's own failure is a finding, in every form of the summary and in the report.

use jhound_testkit::Quirks;

use super::{Audited, dead, on_both_databases, sound};

/// Audits a dozen resources, of which one is dead.
fn begin(audited: &Audited) {
    (1..12).for_each(|number| audited.portal.add(&format!("d{number}"), sound()));
    audited.portal.add("gone", dead());
    audited.assert_alarm(&["not_found"]);
}

/// The failure is news once and shows for as long as it stands, and nothing else is taken to have ended.
#[track_caller]
fn assert_told(audited: &Audited, rule: &str, status: i32) {
    let out = audited.gate().ends_with(status).out;
    assert!(out.contains(rule) && out.contains("New: 1 error."), "{out}");
    assert_eq!(audited.gate().out, "");
    for format in ["text", "markdown"] {
        let out = audited.run(&format!("audit --format {format}")).out;
        assert!(out.contains(rule) && out.contains("Fixed: none."), "{out}");
    }
    let found = &audited.summary()["portal_findings"][0];
    assert_eq!([&found["category"], &found["rule"]], ["portal", rule]);
    assert!(audited.read("report/index.html").contains(rule));
    assert_eq!(audited.errors(), ["gone,not_found,stands".into(), format!("portal,{rule},stands")]);

    audited.portal.set_quirks(Quirks::default());
    if status == 3 {
        audited.portal.come_up();
    }
    assert!(audited.gate().ends_with(0).out.contains("Fixed: 1 error."));
    assert!(!audited.read("report/index.html").contains("role=\"alert\""));
}

#[test]
fn a_portal_that_is_down() {
    for audited in on_both_databases() {
        begin(&audited);
        audited.portal.go_down();
        assert_told(&audited, "portal_down", 3);
    }
}

#[test]
fn a_listing_that_is_cut_short() {
    for audited in on_both_databases() {
        begin(&audited);
        let first_page_only = Quirks {
            rows_max: Some(5),
            ignores_start: true,
            ignores_ranges: true,
            names_down: true,
            ..Quirks::default()
        };
        audited.portal.set_quirks(first_page_only);
        assert_told(&audited, "listing_incomplete", 1);
    }
}

#[test]
fn a_search_that_is_empty() {
    for audited in on_both_databases() {
        begin(&audited);
        audited.portal.set_quirks(Quirks { indexed: Some(0), names_down: true, ..Quirks::default() });
        assert_told(&audited, "catalogue_shrank", 1);
    }
}

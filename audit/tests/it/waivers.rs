//! Which findings a waiver covers.

use jhound_audit::{State, Subject, Waivable, Waiver, waive};
use jhound_model::FindingId;

fn subject(dataset: &str, rule: &str) -> Subject {
    let named = |text: &str| (text != "*").then(|| text.to_owned());
    Subject { dataset: named(dataset), rule: named(rule), ..Subject::default() }
}

#[test]
fn a_waiver_covers_what_matches_all_that_it_names_until_its_last_day_ends() {
    let now = "2030-06-01T23:00:00Z".parse().unwrap();
    let cases = [
        // What the waiver names, its last day, the finding's state and whether it was waived: covered, lapsed.
        (("ponds", "html"), "2030-06-01", State::Open, false, [1, 0]),
        (("ponds", "*"), "2030-06-01", State::New, false, [1, 0]),
        (("ponds", "xml"), "2030-06-01", State::Open, false, [0, 0]),
        (("trees", "*"), "2030-06-01", State::Open, true, [0, 1]),
        (("ponds", "*"), "2030-05-31", State::Open, true, [0, 1]),
        (("ponds", "*"), "2030-06-01", State::Fixed, false, [0, 0]),
        (("ponds", "*"), "2030-06-01", State::Fixed, true, [1, 0]),
    ];
    for case @ ((dataset, rule), until, state, was_waived, expected) in cases {
        let waivers = [Waiver { subject: subject(dataset, rule), reason: "why".into(), until: until.parse().unwrap() }];
        let waiver = was_waived.then(|| "why".into());
        let finding = Waivable { id: FindingId(1), state, waiver, subject: subject("ponds", "html") };
        let waiving = waive(&waivers, &[finding], now);
        let covered = waiving.covered.iter().map(|(_, ids)| ids.len()).sum();
        assert_eq!([covered, waiving.lapsed.len()], expected, "{case:?}");
    }
}

#[test]
fn a_publisher_is_named_by_its_title_or_its_name_and_a_waiver_that_matches_nothing_is_given_back() {
    let of = |publisher: &str| Subject { publisher: Some(publisher.into()), ..Subject::default() };
    let publisher_name = Some("parks-dept".into());
    let findings = [Waivable {
        id: FindingId(1),
        state: State::Open,
        waiver: None,
        subject: Subject { publisher_name, ..of("Parks") },
    }];
    let waivers = ["Parks", "PARKS", "parks-dept", "praks"].map(|name| Waiver {
        subject: of(name),
        reason: "why".into(),
        until: "9000-01-01".parse().unwrap(),
    });
    let unmatched = waive(&waivers, &findings, jiff::Timestamp::UNIX_EPOCH).unmatched;
    assert_eq!(Vec::from_iter(unmatched.iter().map(|it| it.subject.to_string())), [r#"publisher = "praks""#]);
}

//! What becomes a finding, and when it ends.

use crate::portal::{by_run, holds};

#[track_caller]
fn tells(cases: &[(&str, &str)]) {
    holds(cases, |portal| by_run(portal.told.iter().map(|(findings, _)| findings)));
}

#[test]
fn a_broken_resource_is_an_error_once_and_again_if_it_returns() {
    tells(&[
        ("not_found; not_found; good; good", "+a not_found error; .; -a not_found mended; ."),
        ("not_found; good; not_found", "+a not_found error; -a not_found mended; +a not_found error"),
        ("not_found; html", "+a not_found error; +a html error, -a not_found replaced"),
        ("guessed=not_found; guessed=csv", "+guessed not_found error; -guessed not_found withdrawn"),
        ("not_found; timeout; not_found", "+a not_found error; .; ."),
    ]);
}

#[test]
fn a_doubt_is_an_error_in_its_third_run() {
    tells(&[
        ("timeout; timeout; timeout; dns; good", ".; .; +a timeout error; .; -a dns mended"),
        ("timeout; timeout; timeout; html", ".; .; +a timeout error; +a html error, -a timeout replaced"),
        ("timeout; timeout; good; timeout; forbidden", ".; .; .; .; ."),
    ]);
}

#[test]
fn our_own_limits_and_guesses_blame_nobody() {
    tells(&[
        ("robots; too_large; private_address; crashed", ".; .; .; ."),
        ("guessed=html; guessed=csv; guessed=not_found", ".; .; +guessed not_found error"),
    ]);
}

#[test]
fn quality_is_judged_only_where_the_document_is_read() {
    tells(&[
        ("sloppy; timeout; sloppy", "+a numbers_as_text warning; .; ."),
        ("sloppy; mended", "+a numbers_as_text warning; +a field_retyped error, -a numbers_as_text mended"),
        ("sloppy; none", "+a numbers_as_text warning; +a row_count_collapsed error"),
        ("sloppy; not_found", "+a numbers_as_text warning; +a not_found error"),
    ]);
}

#[test]
fn a_breaking_change_stands_until_the_old_shape_returns_or_a_month_has_passed() {
    tells(&[
        ("good; later; wider", ".; .; ."),
        ("good; timeout; retyped", ".; .; +a field_retyped error"),
        ("good; nameless; nameless; html", ".; +a field_removed error; .; +a html error"),
        ("good; renamed; later", ".; +a field_removed error; -a field_removed mended"),
        ("good; retyped; good", ".; +a field_retyped error; -a field_retyped mended"),
        ("good; wrapped; later", ".; +a rows_moved error; -a rows_moved mended"),
        ("good; renamed; month renamed", ".; +a field_removed error; -a field_removed accepted"),
        ("good; retyped; month timeout", ".; +a field_retyped error; ."),
        (
            "good; retyped; month retyped; good",
            ".; +a field_retyped error; -a field_retyped accepted; +a field_retyped error",
        ),
    ]);
}

#[test]
fn a_breaking_change_is_not_mended_by_another() {
    tells(&[
        ("good; retyped; nulled", ".; +a field_retyped error; ."),
        ("good; nameless; keyless", ".; +a field_removed error; +a field_removed error, -a field_removed replaced"),
        (
            "good; renamed; renamed_too; renamed",
            ".; +a field_removed error; +a field_removed error; -a field_removed mended",
        ),
        (
            "good; nameless; retyped; later",
            ".; +a field_removed error; +a field_retyped error, -a field_removed replaced; -a field_retyped mended",
        ),
        (
            "good; wrapped_nameless; nameless",
            ".; +a field_removed error, +a rows_moved error; \
             +a field_removed error, -a field_removed replaced, -a rows_moved mended",
        ),
    ]);
}

#[test]
fn an_empty_file_is_a_finding_while_it_is_empty_and_hides_no_change() {
    let emptied = ".; +a row_count_collapsed error";
    tells(&[
        ("good; none; none; none_again; month none", &format!("{emptied}; .; .; .")),
        ("good; none; good", &format!("{emptied}; -a row_count_collapsed mended")),
        (
            "good; none; none_again; nameless",
            &format!("{emptied}; .; +a field_removed error, -a row_count_collapsed mended"),
        ),
        ("good; nameless; none", ".; +a field_removed error; +a row_count_collapsed error"),
        ("none; good", "+a no_rows warning; -a no_rows mended"),
    ]);
}

#[test]
fn a_run_with_other_options_leaves_shapes_to_the_next_audit() {
    tells(&[
        ("audit good; rows nameless; audit nameless", ".; .; +a field_removed error"),
        ("audit good; rows nameless; rows nameless; rows nameless", ".; .; .; ."),
        ("audit sloppy; rows good", "+a numbers_as_text warning; ."),
        ("audit good; rows not_found", ".; +a not_found error"),
        ("good; rows nameless; nameless", ".; .; +a field_removed error"),
        ("good; rows good; rows nameless", ".; .; +a field_removed error"),
        ("good; audit rows nameless", ".; +a field_removed error"),
    ]);
}

#[test]
fn a_portal_that_fails_is_a_finding_and_ends_no_other() {
    let dead = "+a not_found error";
    tells(&[
        (
            "not_found; down; down; not_found",
            &format!("{dead}; +portal portal_down error; .; -portal portal_down mended"),
        ),
        ("not_found; incomplete b=good; incomplete b=good", &format!("{dead}; +portal listing_incomplete error; .")),
        ("incomplete good; trial good; good", "+portal listing_incomplete error; .; -portal listing_incomplete mended"),
        ("token incomplete good; good", "+portal listing_incomplete error; ."),
        ("trial incomplete good; good", "+portal listing_incomplete error; -portal listing_incomplete withdrawn"),
        ("not_found; doubted; doubted", &format!("{dead}; +portal catalogue_shrank error; .")),
        ("doubted; good", "+portal catalogue_shrank error; -portal catalogue_shrank mended"),
        ("not_found; confirmed", &format!("{dead}; +portal catalogue_shrank error, -a not_found withdrawn")),
        (
            "doubted; confirmed; small; good",
            "+portal catalogue_shrank error; +portal catalogue_shrank error; .; -portal catalogue_shrank mended",
        ),
        ("confirmed; month small", "+portal catalogue_shrank error; -portal catalogue_shrank accepted"),
    ]);
}

#[test]
fn a_catalogue_has_shrunk_if_it_is_empty_or_has_lost_over_a_fifth_of_ten_or_more() {
    for (before, now, expected) in
        [(1, 0, true), (0, 0, false), (9, 1, false), (10, 8, false), (10, 7, true), (10, 30, false)]
    {
        assert_eq!(jhound_audit::rules::has_shrunk(before, now), expected, "from {before} to {now}");
    }
}

#[test]
fn a_host_that_is_down_is_one_finding() {
    let down = "a@h=connect b@h=connect";
    tells(&[
        (&[down; 4].join(";"), "+h host_down warning; .; +h host_down error; ."),
        (&format!("{down}; a@h=good b@h=timeout"), "+h host_down warning; -h host_down mended"),
        (&format!("{down}; a@h=robots b@h=robots"), "+h host_down warning; ."),
        (&format!("{down}; trial c=good; c=good"), "+h host_down warning; .; -h host_down withdrawn"),
        (&format!("{down}; a@h=not_found"), "+h host_down warning; +a not_found error, -h host_down replaced"),
        ("a@h=timeout b@h=server_error", "."),
        ("a@h=timeout b@h=server_error c@h=timeout", "+h host_down warning"),
        ("a@h=connect b@h=connect c@h=good", "."),
        ("a@h=host_down b@h=good", "+h host_down warning"),
    ]);
}

#[test]
fn only_a_run_that_should_have_met_a_resource_ends_its_findings() {
    tells(&[
        ("not_found; trial b=good; b=good", "+a not_found error; .; -a not_found withdrawn"),
        ("token secret=html; good; token good", "+secret html error; .; -secret html withdrawn"),
    ]);
}

#[test]
fn members_of_a_zip_have_their_own_findings() {
    tells(&[
        ("may:sloppy; june:sloppy", "+a numbers_as_text warning; ."),
        ("x:html+y:good; timeout; x:good+y:good", "+a html error; .; -a html mended"),
        ("x:html+y:good+z:good; y:good+z:good", "+a html error; -a html withdrawn"),
    ]);
}

#[test]
fn what_only_a_later_analyzer_finds_is_no_alarm_until_the_bytes_change() {
    tells(&[
        ("good; reread error_body; reread error_body; error_body", ".; +a error_body warning; .; +a error_body error"),
        ("binary; reread malformed", "+a binary error; ."),
    ]);
}

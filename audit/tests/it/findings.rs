//! What becomes a finding, and when it ends.

use crate::portal::{by_run, holds};

#[track_caller]
fn tells(cases: &[(&str, &str)]) {
    holds(cases, |portal| by_run(portal.told.iter().map(|(findings, _)| findings)));
}

#[test]
fn a_broken_resource_is_an_error_once_and_again_if_it_returns() {
    tells(&[
        ("not_found; not_found; good; good", "+a not_found error; .; -a not_found; ."),
        ("not_found; good; not_found", "+a not_found error; -a not_found; +a not_found error"),
        ("not_found; html", "+a not_found error; +a html error, -a not_found"),
        ("not_found; timeout; not_found", "+a not_found error; .; ."),
    ]);
}

#[test]
fn a_doubt_is_an_error_in_its_third_run() {
    tells(&[
        ("timeout; timeout; timeout; dns; good", ".; .; +a timeout error; .; -a dns"),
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
        ("sloppy; not_found", "+a numbers_as_text warning; +a not_found error"),
    ]);
}

#[test]
fn a_breaking_change_is_an_error() {
    tells(&[
        ("good; later; wider", ".; .; ."),
        ("good; nameless; nameless", ".; +a field_removed error; -a field_removed"),
        ("good; timeout; retyped", ".; .; +a field_retyped error"),
    ]);
}

#[test]
fn a_host_that_is_down_is_one_finding() {
    let down = "a@h=connect b@h=connect";
    tells(&[
        (&[down; 4].join(";"), "+h host_down warning; .; +h host_down error; ."),
        (&format!("{down}; a@h=good b@h=timeout"), "+h host_down warning; -h host_down"),
        (&format!("{down}; a@h=robots b@h=robots"), "+h host_down warning; ."),
        (&format!("{down}; trial c=good; c=good"), "+h host_down warning; .; -h host_down"),
        ("a@h=timeout b@h=server_error", "."),
        ("a@h=timeout b@h=server_error c@h=timeout", "+h host_down warning"),
        ("a@h=connect b@h=connect c@h=good", "."),
        ("a@h=host_down b@h=good", "+h host_down warning"),
    ]);
}

#[test]
fn only_a_run_that_should_have_met_a_resource_ends_its_findings() {
    tells(&[
        ("not_found; trial b=good; incomplete b=good; b=good", "+a not_found error; .; .; -a not_found"),
        ("token secret=html; good; token good", "+secret html error; .; -secret html"),
    ]);
}

#[test]
fn members_of_a_zip_have_their_own_findings() {
    tells(&[
        ("may:sloppy; june:sloppy", "+a numbers_as_text warning; ."),
        ("x:html+y:good; timeout; x:good+y:good", "+a html error; .; -a html"),
        ("x:html+y:good+z:good; y:good+z:good", "+a html error; -a html"),
    ]);
}

#[test]
fn what_only_a_later_analyzer_finds_is_no_alarm_until_the_bytes_change() {
    tells(&[
        ("good; reread error_body; reread error_body; error_body", ".; +a error_body warning; .; +a error_body error"),
        ("binary; reread malformed", "+a binary error; ."),
    ]);
}

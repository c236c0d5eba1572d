//! An error message that a server sends as a success: a small value with no data beside a failing code, status or
//! message. RFC 9457's problems, OGC's exceptions and JSON:API's errors are all of this kind.

use std::ops::RangeInclusive;

use jhound_model::Cause;

use super::{
    Format,
    envelope::{self, FAULTS},
};
use crate::{
    Layout,
    Type::{Array, Boolean, Object, String as Text},
    key_words::{is_among, words_of},
    outline::Cursor,
};

pub(super) struct ErrorBody;

const HTTP_FAILURES: RangeInclusive<f64> = 400.0..=599.0;
/// What a status or an `error` holds in an answer that went well.
const ALL_WELL: &[&str] = &["", "0", "200", "false", "no", "none", "null", "ok", "success", "no error"];
const STATUSES: &[&str] = &["cod", "code", "result", "state", "status", "statuscode"];
/// The keys of the words that a person should read, the best first.
const MESSAGES: &[&str] = &[
    "message",
    "errormessage",
    "msg",
    "errmsg",
    "text",
    "detail",
    "description",
    "title",
    "value",
    "reason",
    "error",
    "type",
    "status",
];
/// What a status or a message says of a request that failed.
const FAILING_WORDS: &[&str] = &[
    "denied",
    "error",
    "exceeded",
    "exception",
    "expired",
    "fail",
    "failed",
    "failure",
    "forbidden",
    "invalid",
    "unauthenticated",
    "unauthorised",
    "unauthorized",
    "unavailable",
];
const FAILING_PAIRS: &[[&str; 2]] = &[
    ["bad", "gateway"],
    ["bad", "request"],
    ["is", "required"],
    ["key", "missing"],
    ["missing", "authentication"],
    ["missing", "parameter"],
    ["no", "such"],
    ["not", "allowed"],
    ["not", "authenticated"],
    ["not", "authorized"],
    ["not", "exist"],
    ["not", "found"],
    ["not", "provided"],
    ["not", "valid"],
    ["query", "limit"],
    ["rate", "limit"],
    ["timed", "out"],
    ["too", "many"],
];
/// An error may be wrapped in so many objects, as in `response.header.status`.
const MOST_WRAPPERS: u16 = 2;

impl Format for ErrorBody {
    fn title(&self, _: Layout) -> &'static str {
        "A server's error message"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        let outline = root.outline();
        let unknown_members = if outline.tree.record_count() == 1 { unknown_members(root) } else { None };
        // The one item of an array may be the one row of a log, so it must have nothing else that a row would.
        let most_unknown = usize::from(outline.is_one_object);
        unknown_members.is_some_and(|unknown| unknown <= most_unknown)
            && tells_of_failure(root, unknown_members == Some(0))
    }

    fn is_one_object(&self) -> bool {
        false
    }

    fn is_system_column(&self, _: &str) -> bool {
        true
    }

    fn stand_in_cause(&self) -> Option<Cause> {
        Some(Cause::ErrorBody)
    }

    fn message(&self, root: Cursor<'_>) -> Option<String> {
        let preference = |at: Cursor<'_>| {
            let key = root.outline().tree.line(at.id).find_map(|node| node.key())?;
            let word = words_of(key).pop()?;
            let rank = MESSAGES.iter().position(|known| is_among(&word, &[known]))?;
            Some((rank, at.first_text().filter(|text| !text.is_empty())?))
        };
        root.descendants().filter_map(preference).min_by_key(|(rank, _)| *rank).map(|(_, text)| text)
    }
}

/// Those of an object, or of the one object that it only wraps.
fn unknown_members(object: Cursor<'_>) -> Option<usize> {
    let mut filled = object.children().filter(|&member| !envelope::is_blank(member));
    match (filled.next(), filled.next()) {
        (Some(only), None) if is_wrapper(only) && !names_fault(only) => unknown_members(only),
        _ => envelope::unknown_members(object),
    }
}

fn is_wrapper(member: Cursor<'_>) -> bool {
    member.key().is_some() && member.seen(Object).any() && member.info.depth <= MOST_WRAPPERS
}

fn names_fault(member: Cursor<'_>) -> bool {
    words_of(member.key().unwrap_or_default()).iter().any(|word| is_among(word, FAULTS))
}

/// Any record may have a message with `failed` in it, so words alone count only where nothing else is there.
fn tells_of_failure(object: Cursor<'_>, is_bare_envelope: bool) -> bool {
    let last_word = |member: Cursor<'_>| words_of(member.key().unwrap_or_default()).pop().unwrap_or_default();
    let is_failing = |member: Cursor<'_>| {
        let word = last_word(member);
        let is_status = STATUSES.contains(&word.as_str());
        if names_fault(member) && (is_among(&word, FAULTS) || is_status || MESSAGES.contains(&word.as_str())) {
            holds_fault(member)
        } else if word == "success" || word == "ok" {
            member.seen(Boolean).any() && member.counts.trues == 0
        } else if is_wrapper(member) && is_about_outcome(&word) {
            tells_of_failure(member, is_bare_envelope)
        } else if is_status {
            let has_words = || {
                object.children().any(|other| MESSAGES.contains(&last_word(other).as_str()) && other.id != member.id)
            };
            is_failing_status(member) && (is_bare_envelope || has_words())
        } else {
            let is_message = ["message", "msg", "detail"].contains(&word.as_str());
            is_message && is_bare_envelope && !tells_of_success(object) && has_failing_text(member)
        }
    };
    object.children().any(is_failing)
}

fn is_about_outcome(word: &str) -> bool {
    ["header", "meta", "problem", "report", "response", "result", "status"].contains(&word)
}

/// Whether a member that is named for a fault holds one.
fn holds_fault(member: Cursor<'_>) -> bool {
    // A plain `error` with a number in it may be the error of a measurement.
    let is_code = !matches!(member.key(), Some("error" | "errors"));
    let is_failing = |number: f64| if is_code { number != 0.0 && number != 200.0 } else { is_http_failure(number) };
    let is_filled = || member.descendants().any(|at| !at.has_children() && !is_all_well(at));
    member.counts.trues > 0
        || member.first_number().is_some_and(is_failing)
        || (member.seen(Text).any() && !is_all_well(member))
        || ((member.seen(Object).any() || member.seen(Array).any()) && is_filled())
}

fn is_all_well(value: Cursor<'_>) -> bool {
    envelope::is_blank(value)
        || value.first_number() == Some(0.0)
        || value.first_text().is_some_and(|text| ALL_WELL.contains(&text.to_lowercase().as_str()))
}

fn tells_of_success(object: Cursor<'_>) -> bool {
    object.is_true("success")
        || object.get("status").is_some_and(|status| !envelope::is_blank(status) && is_all_well(status))
}

fn is_failing_status(status: Cursor<'_>) -> bool {
    let code = status.first_number().or_else(|| status.first_text()?.parse().ok());
    code.is_some_and(is_http_failure) || (!status.has_children() && has_failing_text(status))
}

fn is_http_failure(code: f64) -> bool {
    code.fract() == 0.0 && HTTP_FAILURES.contains(&code)
}

fn has_failing_text(at: Cursor<'_>) -> bool {
    let is_failing = |text: String| {
        let words = words_of(&text);
        let is_denied = words.first().is_some_and(|first| first == "no") && words.len() == 2;
        let has_word = words.iter().any(|word| FAILING_WORDS.contains(&word.as_str()));
        (has_word && !is_denied) || words.windows(2).any(|pair| FAILING_PAIRS.iter().any(|known| pair == known))
    };
    at.descendants().filter_map(Cursor::first_text).any(is_failing)
}

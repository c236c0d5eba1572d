//! What servers say about a request, as opposed to the data that it asked for.

use crate::{Type, key_words::words_of, outline::Cursor};

const ABOUT_FAULTS: &[&str] = &[
    "err",
    "errcode",
    "errmsg",
    "errno",
    "error",
    "errorcode",
    "errormessage",
    "detail",
    "message",
    "trace",
    "traceback",
    "stack",
    "stacktrace",
    "exception",
];
const ABOUT_REQUESTS: &[&str] = &[
    "code",
    "status",
    "statuscode",
    "success",
    "msg",
    "descr",
    "description",
    "help",
    "reason",
    "type",
    "title",
    "path",
    "url",
    "link",
    "request",
    "requestid",
    "method",
    "version",
    "time",
    "timestamp",
    "created",
    "creation",
    "modified",
    "updated",
    "update",
    "progress",
    "count",
    "generated",
    "generating",
    "job",
    "jobid",
    "retry",
    "doc",
    "documentation",
];

/// The most values in an envelope. It leaves enough for a stack trace that is a list of lines.
const MOST_VALUES: u64 = 200;
/// The most members that are not about the fault itself.
const MOST_MEMBERS: usize = 10;
/// The most values in one of those, such as `"request": {"method": …, "path": …}`.
const MOST_VALUES_IN_MEMBER: u64 = 5;
/// No list of words is complete, so one member may be called anything. Two are more likely the fields of a record.
const MOST_UNKNOWN_MEMBERS: usize = 1;

/// Whether an object holds what servers say about a request, and at most one small thing besides.
pub(super) fn is_all_of(object: Cursor<'_>) -> bool {
    if object.info.is_map || object.weight() > MOST_VALUES {
        return false;
    }
    let members: Vec<_> = object.children().filter(|&at| !is_about_fault(at) && !is_blank(at)).collect();
    members.len() <= MOST_MEMBERS
        && members.iter().filter(|&&at| !is_about_request(at)).count() <= MOST_UNKNOWN_MEMBERS
        && members.iter().all(|at| at.weight() <= MOST_VALUES_IN_MEMBER && at.item().is_none())
}

/// It is the last word that says what a thing is: `error_rates` are rates.
fn is_about_fault(member: Cursor<'_>) -> bool {
    words_of(member.key().unwrap_or_default()).last().is_some_and(|word| is_among(word, ABOUT_FAULTS))
}

fn is_about_request(member: Cursor<'_>) -> bool {
    let words = words_of(member.key().unwrap_or_default());
    words.iter().any(|word| is_among(word, ABOUT_REQUESTS) || is_among(word, ABOUT_FAULTS))
}

/// In the singular or the plural.
fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|singular| list.contains(&singular))
}

fn is_blank(member: Cursor<'_>) -> bool {
    !member.has_children() && !member.seen(Type::String).any() && !member.seen(Type::Number).any()
}

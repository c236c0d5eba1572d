//! What servers say about a request, as opposed to the data that it asked for.

use crate::{
    Type,
    key_words::{is_among, words_of},
    outline::Cursor,
};

/// Words for a fault itself.
pub(super) const FAULTS: &[&str] =
    &["err", "errcode", "errmsg", "errno", "error", "errorcode", "errormessage", "exception", "fault"];
/// Words for what is said of a fault, which may be long.
const ABOUT_FAULTS: &[&str] = &["detail", "message", "stack", "stacktrace", "trace", "traceback"];
/// Words that are said of an answer with rows in it.
const ABOUT_ANSWERS: &[&str] = &[
    "count", "cursor", "limit", "more", "next", "offset", "ok", "page", "prev", "previous", "status", "success",
    "took", "total",
];
/// Words that are said of any request. A record may have them too.
const ABOUT_REQUESTS: &[&str] = &[
    "api",
    "cod",
    "code",
    "correlation",
    "created",
    "creation",
    "descr",
    "description",
    "doc",
    "documentation",
    "generated",
    "generating",
    "help",
    "hint",
    "info",
    "instance",
    "job",
    "jobid",
    "jsonrpc",
    "link",
    "method",
    "modified",
    "msg",
    "path",
    "progress",
    "reason",
    "request",
    "requestid",
    "result",
    "retry",
    "statuscode",
    "time",
    "timestamp",
    "title",
    "type",
    "update",
    "updated",
    "url",
    "version",
];

/// The most values in an envelope. It leaves enough for a stack trace that is a list of lines.
const MOST_VALUES: u64 = 200;
/// The most members that are not about the fault itself.
const MOST_MEMBERS: usize = 10;
/// The most values in one of those, such as `"request": {"method": …, "path": …}`.
const MOST_VALUES_IN_MEMBER: u64 = 5;

/// How many members of an object say nothing of a request. None if it is too large to be only an envelope.
pub(super) fn unknown_members(object: Cursor<'_>) -> Option<usize> {
    if object.info.is_map || object.weight() > MOST_VALUES {
        return None;
    }
    let members: Vec<_> = object.children().filter(|&at| !is_about_fault(at) && !is_blank(at)).collect();
    let are_small = members.iter().all(|at| at.weight() <= MOST_VALUES_IN_MEMBER && at.item().is_none());
    (are_small && members.len() <= MOST_MEMBERS).then(|| members.iter().filter(|&&at| !is_about_request(at)).count())
}

/// Whether an object holds what servers say about a request, and at most one small thing besides. No list of words is
/// complete, so one member may be called anything. Two are more likely the fields of a record.
pub(super) fn is_all_of(object: Cursor<'_>) -> bool {
    unknown_members(object).is_some_and(|unknown| unknown <= 1)
}

/// It is the last word that says what a thing is: `error_rates` are rates.
fn is_about_fault(member: Cursor<'_>) -> bool {
    let words = words_of(member.key().unwrap_or_default());
    words.last().is_some_and(|word| is_among(word, FAULTS) || is_among(word, ABOUT_FAULTS))
}

pub(super) fn is_about_request(member: Cursor<'_>) -> bool {
    has_word(member, &[ABOUT_ANSWERS, ABOUT_REQUESTS, ABOUT_FAULTS, FAULTS])
}

pub(super) fn is_about_answer(member: Cursor<'_>) -> bool {
    has_word(member, &[ABOUT_ANSWERS]) || member.key() == Some("type")
}

fn has_word(member: Cursor<'_>, lists: &[&[&str]]) -> bool {
    words_of(member.key().unwrap_or_default()).iter().any(|word| lists.iter().any(|list| is_among(word, list)))
}

/// Null, a boolean, or a container with nothing in it.
pub(super) fn is_blank(member: Cursor<'_>) -> bool {
    !member.has_children() && !member.seen(Type::String).any() && !member.seen(Type::Number).any()
}

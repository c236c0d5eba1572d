//! What a document is, by what its root has.

use super::outline::{At, Outline};
use crate::{
    Geojson, Kind,
    Type::{self, Array, Boolean, Object},
    key_words::words_of,
    tally::NodeId,
};

pub(super) fn of(outline: &Outline<'_>) -> Kind {
    let root = outline.root();
    let tests: [(Kind, &dyn Fn() -> bool); 11] = [
        (Kind::ErrorBody, &|| reports_error(root) && is_only_an_envelope(root)),
        (Kind::Pending, &|| reports_pending(root) && is_only_an_envelope(root)),
        (Kind::Geojson, &|| outline.geojson() == Geojson::Root),
        (Kind::Topojson, &|| root.text("type").is_some_and(|name| name == "Topology")),
        (Kind::Esri, &|| root.has("features[].attributes", Object) || is_empty_feature_set(root)),
        (Kind::Socrata, &|| root.has("meta.view.columns", Array) && root.has("data", Array)),
        (Kind::CkanDatastore, &|| datastore(root).is_some()),
        (Kind::Jsonstat, &|| is_cube(root) || (root.has_children() && root.children().all(is_cube))),
        (Kind::Sdmx, &|| is_sdmx(root) || root.get("data").is_some_and(is_sdmx)),
        (Kind::Dcat, &|| root.has("dataset", Array) && (root.get("conformsTo").is_some() || is_catalog(root))),
        (Kind::Jsonld, &|| root.get("@context").is_some()),
    ];
    let named = tests.into_iter().filter(|_| outline.is_one_object).find(|(_, fits)| fits());
    named.map_or_else(|| if is_flat(outline) { Kind::Table } else { Kind::Other }, |(kind, _)| kind)
}

fn is_flat(outline: &Outline<'_>) -> bool {
    let has_containers = |id| outline.tree[id].count(Object) + outline.tree[id].count(Array) > 0;
    let is_filled = outline.tree.nodes.len() > 1 && !outline.tree[NodeId::ROOT].place.is_map;
    is_filled && !outline.tree.ids().skip(1).any(has_containers)
}

fn is_empty_feature_set(root: At<'_>) -> bool {
    root.has("features", Array) && root.get("features[]").is_none() && root.get("objectIdFieldName").is_some()
}

/// The object that has `fields` and `records`.
pub(super) fn datastore(root: At<'_>) -> Option<At<'_>> {
    [Some(root), root.get("result")]
        .into_iter()
        .flatten()
        .find(|at| at.has("fields", Array) && at.has("records", Array))
}

fn is_cube(at: At<'_>) -> bool {
    at.has("dimension", Object) && at.get("value").is_some()
}

fn is_sdmx(at: At<'_>) -> bool {
    at.get("dataSets").is_some() && (at.get("structure").is_some() || at.get("structures").is_some())
}

fn is_catalog(root: At<'_>) -> bool {
    ["@type", "type"].iter().filter_map(|key| root.text(key)).any(|name| name == "dcat:Catalog")
}

fn reports_error(root: At<'_>) -> bool {
    let is_error_text = |text: String| !["", "false", "none", "null", "no", "ok", "0"].contains(&&*text.to_lowercase());
    root.is_true("error")
        || root.text("error").is_some_and(is_error_text)
        || root.get("error").is_some_and(|error| error.seen(Object).any() && error.has_children())
        || (root.has("success", Boolean) && !root.is_true("success"))
}

fn reports_pending(root: At<'_>) -> bool {
    const WORDS: &[&str] = &[
        "pending",
        "processing",
        "inprogress",
        "queued",
        "running",
        "generating",
        "preparing",
        "exporting",
        "paging",
        "submitted",
        "accepted",
        "started",
    ];
    let status = words_of(&root.text("status").unwrap_or_default());
    status.first().is_some_and(|word| WORDS.contains(&word.as_str())) || status.concat() == "inprogress"
}

/// Whether the root holds what servers say about a request, and at most one small thing besides.
fn is_only_an_envelope(root: At<'_>) -> bool {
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
    let is_among = |word: &String, list: &[&str]| {
        list.contains(&word.strip_suffix('s').unwrap_or(word)) || list.contains(&word.as_str())
    };
    let words = |at: &At<'_>| words_of(at.key().unwrap_or_default());
    // It is the last word that says what a thing is: `error_rates` are rates.
    let is_a_fault = |at: &At<'_>| words(at).last().is_some_and(|word| is_among(word, ABOUT_FAULTS));
    let is_about_request =
        |at: &At<'_>| words(at).iter().any(|word| is_among(word, ABOUT_REQUESTS) || is_among(word, ABOUT_FAULTS));
    let is_blank = |at: &At<'_>| !at.has_children() && !at.seen(Type::String).any() && !at.seen(Type::Number).any();
    let rest: Vec<_> = root.children().filter(|at| !is_a_fault(at) && !is_blank(at)).collect();
    let strangers = rest.iter().filter(|at| !is_about_request(at)).count();
    let is_small = |at: &At<'_>| at.weight() <= 5 && at.item().is_none();
    !root.place.is_map && root.weight() <= 200 && strangers <= 1 && rest.len() <= 10 && rest.iter().all(is_small)
}

/// What an error body or a pending status says.
pub(super) fn message(outline: &Outline<'_>, kind: Kind) -> Option<String> {
    let paths: &[&str] = match kind {
        Kind::ErrorBody => {
            &["error.message", "message", "error.description", "error_description", "error", "error.__type"]
        }
        Kind::Pending => &["message", "status"],
        _ => &[],
    };
    paths.iter().filter(|_| outline.shows_values).find_map(|path| outline.root().text(path))
}

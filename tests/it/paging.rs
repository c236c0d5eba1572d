//! An address that answers in pages gives all of its rows, or a clear failure.

use std::ops::Range;

use jhound_testkit::{Dataset, Portal, Reply, Request, Server};
use serde_json::{Value, json};

use crate::temp_project::{Ran, TempProject};

const TOTAL: usize = 25;
const PAGE: usize = 10;

fn number(request: &Request, name: &str) -> Option<usize> {
    request.parameter(name)?.parse().ok()
}

/// The ids of the page that starts where a parameter says.
fn ids(request: &Request, offset: &str) -> Range<usize> {
    let start = number(request, offset).unwrap_or(0).min(TOTAL);
    start..TOTAL.min(start + PAGE)
}

fn rows(ids: Range<usize>) -> Value {
    ids.map(|id| json!({"id": id, "town": format!("T{id}")})).collect()
}

fn features(ids: Range<usize>) -> Value {
    ids.map(|id| json!({"type": "Feature", "id": id, "geometry": null, "properties": {"town": "T"}})).collect()
}

/// The query of the page after these ids, if there is one.
fn onward(ids: &Range<usize>) -> Option<String> {
    (ids.end < TOTAL).then(|| format!("?offset={}", ids.end))
}

fn serve(server: &Server, path: &str, answer: impl Fn(&Request) -> Value + Send + Sync + 'static) -> String {
    server.serve_with(path, move |request| Reply::json(answer(request).to_string()))
}

/// Pages by `offset`, in the envelope that `wrap` makes of the rows and the next link.
fn linked(server: &Server, path: &str, wrap: fn(Value, Option<String>) -> Value) -> String {
    serve(server, path, move |request| wrap(rows(ids(request, "offset")), onward(&ids(request, "offset"))))
}

fn by_header(server: &Server, path: &str) -> String {
    server.serve_with(path, |request| {
        let ids = ids(request, "offset");
        let links = onward(&ids).map_or(String::new(), |next| format!(", <{next}>; rel=\"next\""));
        Reply::json(rows(ids).to_string()).header("Link", format!("</>; rel=\"first\"{links}"))
    })
}

fn soda(server: &Server, total: usize) -> String {
    serve(server, "/resource/abcd-1234.json", move |request| {
        if request.parameter("$select").is_some() {
            return json!([{"count_1": total.to_string()}]);
        }
        let start = number(request, "$offset").unwrap_or(0);
        let mut page = rows(start..total.min(start + number(request, "$limit").unwrap_or(1000).min(1500)));
        if request.parameter("$order").as_deref() != Some(":id") {
            page[0] = json!({"id": total - 1, "town": "in no fixed order"});
        }
        page
    })
}

fn ask(project: &TempProject, db: &str, sql: &str) -> Vec<String> {
    let out = Ran::of(project.command(&format!("sql --format csv --db {db}")).arg(sql)).ends_with(0).out;
    out.lines().skip(1).map(String::from).collect()
}

#[track_caller]
fn loads(url: &str, expected: Range<usize>) {
    let project = TempProject::new();
    project.ok(&format!("load {url} --table t --into t.db"));
    let expected: Vec<_> = expected.map(|id| id.to_string()).collect();
    assert_eq!(ask(&project, "t.db", "SELECT id FROM t"), expected, "{url}");
}

#[track_caller]
fn fails(arguments: &str, words: &str) {
    let project = TempProject::new();
    let err = project.run(&format!("load {arguments} --table t --into t.db --force")).ends_with(1).err;
    assert!(err.contains(words), "{err}");
    assert!(!project.path("t.db").exists());
}

#[test]
fn links_are_followed_in_every_dialect() {
    let server = Server::start();
    let dialects: [fn(Value, Option<String>) -> Value; 8] = [
        |rows, next| json!({"count": TOTAL, "next": next, "results": rows}),
        |rows, next| json!({"value": rows, "@odata.nextLink": next}),
        |rows, next| json!({"d": {"results": rows, "__next": next}}),
        |rows, next| json!({"data": rows, "links": {"next": next.map(|href| json!({"href": href}))}}),
        |rows, next| json!({"_embedded": {"stops": rows}, "_links": {"next": next.map(|href| json!([{"href": href}]))}}),
        |rows, next| json!({"hydra:member": rows, "hydra:totalItems": TOTAL, "hydra:view": {"hydra:next": next}}),
        |rows, next| json!({"rows": rows, "next": next.as_ref().map(|_| "10"), "next_url": next}),
        |rows, next| json!({"count": rows.as_array().unwrap().len(), "items": rows, "paging": {"next": next}}),
    ];
    for (index, wrap) in dialects.into_iter().enumerate() {
        loads(&linked(&server, &format!("/{index}"), wrap), 0..TOTAL);
    }
    loads(&by_header(&server, "/header"), 0..TOTAL);
    let lines = server.serve_with("/lines", |request| {
        let ids = ids(request, "offset");
        let link = onward(&ids).map_or(String::new(), |next| format!("<{next}>; rel=next"));
        Reply::json(ids.map(|id| format!("{{\"id\": {id}}}\n")).collect::<String>()).header("Link", link)
    });
    loads(&lines, 0..TOTAL);
}

#[test]
fn the_joined_document_is_what_one_page_with_all_rows_would_be() {
    let server = Server::start();
    let url = serve(&server, "/items", |request| {
        let ids = ids(request, "offset");
        // A link on every page that has rows, and one to a web page beside it.
        let next = [("text/html", "/web".into()), ("application/geo+json", format!("?offset={}", ids.end))];
        let links: Vec<_> = next
            .iter()
            .filter(|_| !ids.is_empty())
            .map(|(kind, href)| json!({"rel": "next", "type": kind, "href": href}))
            .collect();
        let included = json!([{"a": "all"}, {"a": ids.start.min(20)}]);
        json!({"type": "FeatureCollection", "bbox": [ids.start, 0, ids.end, 1], "numberReturned": ids.len(), "features": features(ids), "included": included, "links": links})
    });
    let project = TempProject::new();
    project.write("same", r#"[{"operation": "default", "spec": {}}]"#);
    let whole = &project.run(&format!("transform same {url}")).ends_with(0).json()[0];
    let included = json!([{"a": "all"}, {"a": 0}, {"a": 10}, {"a": 20}]);
    assert_eq!(
        *whole,
        json!({"type": "FeatureCollection", "bbox": [0, 0, TOTAL, 1], "numberReturned": TOTAL, "features": features(0..TOTAL), "included": included, "links": []})
    );
}

#[test]
fn offsets_are_raised_where_there_is_no_link_to_trust() {
    let server = Server::start();
    let ckan = serve(&server, "/api/3/action/datastore_search", |request| {
        assert!(request.parameter("offset").is_none() || request.parameter("sort").as_deref() == Some("_id"));
        let fields = json!([{"id": "id", "type": "int"}, {"id": "town", "type": "text"}]);
        let records = rows(ids(request, "offset"));
        json!({"success": true, "result": {"fields": fields, "records": records, "total": TOTAL, "_links": {"next": "/elsewhere"}}})
    });
    loads(&format!("{ckan}?resource_id=a"), 0..TOTAL);

    let wfs = serve(
        &server,
        "/wfs",
        |request| json!({"type": "FeatureCollection", "features": features(ids(request, "startIndex")), "numberMatched": TOTAL}),
    );
    loads(&format!("{wfs}?service=WFS&REQUEST=GetFeature"), 0..TOTAL);

    let bank = serve(&server, "/v2/country", |request| {
        let page = number(request, "page").unwrap_or(1);
        json!([{"page": page, "pages": "3", "per_page": "10", "total": TOTAL}, rows((page - 1) * PAGE..TOTAL.min(page * PAGE))])
    });
    loads(&bank, 0..TOTAL);
    loads(&format!("{bank}?page=2"), PAGE..TOTAL);

    let dataset = "/api/explore/v2.1/catalog/datasets/trees";
    let records =
        serve(&server, &format!("{dataset}/records"), |_| json!({"total_count": TOTAL, "results": rows(0..PAGE)}));
    serve(&server, &format!("{dataset}/exports/json"), |request| rows(0..number(request, "limit").unwrap_or(TOTAL)));
    loads(&records, 0..TOTAL);
    loads(&format!("{records}?limit=15"), 0..15);

    loads(&soda(&server, 2200), 0..2200);
    loads(&soda(&server, 1000), 0..1000);
}

/// Pages by number, from `first`, in the envelope that `wrap` makes of the rows and the page's place from 1.
fn numbered(server: &Server, path: &str, first: usize, wrap: fn(Value, usize) -> Value) -> String {
    serve(server, path, move |request| {
        let index = number(request, "page").unwrap_or(first) - first;
        wrap(rows(TOTAL.min(index * PAGE)..TOTAL.min((index + 1) * PAGE)), index + 1)
    })
}

#[test]
fn numbered_pages_are_counted_through() {
    let server = Server::start();
    let counted = numbered(&server, "/a", 1, |rows, page| json!({"page": page, "total_pages": 3, "data": rows}));
    loads(&counted, 0..TOTAL);
    loads(&format!("{counted}?page=2"), PAGE..TOTAL);
    let flagged = numbered(&server, "/b", 1, |rows, page| json!({"data": rows, "has_more": page < 3}));
    loads(&format!("{flagged}?page=1"), 0..TOTAL);
    let from_zero = |rows, page| json!({"data": rows, "meta": {"pagination": {"page": page - 1, "total": TOTAL}}});
    loads(&numbered(&server, "/c", 0, from_zero), 0..TOTAL);

    let off_by_one = numbered(&server, "/d", 0, |rows, page| json!({"page": page, "has_more": page < 3, "data": rows}));
    fails(&off_by_one, "asked for page 2, and sent page 3");
    fails(&flagged, "--first-page");
    let gap = |rows, page| json!({"page": page, "total_pages": 3, "data": if page == 2 { json!([]) } else { rows }});
    fails(&numbered(&server, "/e", 1, gap), "page 2 of 3 has no rows");
    let cut_short = |rows, page| json!({"page": page, "total_pages": 1, "timed_out": true, "data": rows});
    fails(&numbered(&server, "/f", 1, cut_short), "no way to its other pages");
}

#[test]
fn a_check_or_a_diff_of_a_first_page_says_that_it_is_one() {
    let (server, project) = (Server::start(), TempProject::new());
    let url = linked(&server, "/a", |rows, next| json!({"results": rows, "next": next}));
    let out = project.run(&format!("check {url}")).ends_with(0).out;
    assert!(out.contains("capped_page") && out.contains("--all-pages"), "{out}");
    assert!(project.run(&format!("diff {url} {url}")).ends_with(0).err.contains("capped_page"));
    assert!(!project.run(&format!("check {url} --all-pages")).ends_with(0).out.contains("capped_page"));
}

#[test]
fn an_arcgis_layer_is_paged_by_offsets_or_by_ids() {
    for takes_offsets in [true, false] {
        let server = Server::start();
        let layer = "/rest/services/trees/MapServer/0";
        serve(
            &server,
            layer,
            move |_| json!({"fields": [{"name": "fid", "type": "esriFieldTypeOID"}], "maxRecordCount": PAGE, "supportsPagination": takes_offsets}),
        );
        let query = serve(&server, &format!("{layer}/query"), move |request| {
            let filter = request.parameter("where").unwrap();
            let bounds: Vec<usize> = filter.split(' ').filter_map(|word| word.parse().ok()).collect();
            let ids = match bounds[..] {
                _ if request.parameter("returnCountOnly").is_some() => return json!({"count": TOTAL}),
                _ if request.parameter("returnIdsOnly").is_some() => {
                    return json!({"objectIdFieldName": "fid", "objectIds": Vec::from_iter((0..TOTAL).rev())});
                }
                [first, last] if filter.starts_with("(1=1) AND fid") => first..last + 1,
                _ if takes_offsets && request.parameter("orderByFields").as_deref() == Some("fid") => {
                    ids(request, "resultOffset")
                }
                _ => 5..5 + PAGE,
            };
            json!({"type": "FeatureCollection", "properties": {"exceededTransferLimit": ids.end < TOTAL}, "features": features(ids)})
        });
        loads(&format!("{query}?where=1%3D1&f=geojson"), 0..TOTAL);
    }
}

#[test]
fn the_user_can_bound_the_rows() {
    let server = Server::start();
    let url = linked(&server, "/x", |rows, next| json!({"total_count": TOTAL, "next": next, "results": rows}));
    loads(&format!("{url}?limit=13"), 0..13);
    loads(&format!("{url}?limit=10"), 0..10);
    loads(&format!("{url}?offset=5"), 5..TOTAL);
    loads(&format!("{url}?offset=20"), 20..TOTAL);
    loads(&format!("{url} --first-page"), 0..PAGE);
    fails(&format!("{url}?offset=0 {url}?offset=10"), "--first-page");

    server.forget_requests();
    let project = TempProject::new();
    project.write("page.json", json!({"results": rows(0..PAGE), "next": url}).to_string());
    assert!(project.run("load page.json --into t.db").ends_with(1).err.contains("--first-page"));
    project.ok("load page.json --into t.db --first-page");
    assert!(server.requests().is_empty());
}

#[test]
fn pages_that_make_no_whole_load_nothing() {
    let (server, elsewhere) = (Server::start(), Server::start());
    let looping =
        linked(&server, "/loop", |rows, next| json!({"results": rows, "next": next.unwrap_or("?offset=10".into())}));
    fails(&looping, "page 3 leads back");
    let deaf =
        serve(&server, "/deaf", |request| json!({"results": rows(0..PAGE), "next": onward(&ids(request, "offset"))}));
    fails(&deaf, "page 2 has the rows of an earlier one");
    fails(
        &linked(&server, "/short", |rows, next| json!({"results": rows, "next": next, "total_count": 30})),
        "hold 25 rows",
    );
    let moving = linked(
        &server,
        "/moving",
        |rows, next| json!({"total_count": 25 + rows[0]["id"].as_u64().unwrap(), "results": rows, "next": next}),
    );
    fails(&moving, "total went from 25 to 35");
    fails(
        &serve(&server, "/cursor", |_| json!({"items": rows(0..PAGE), "nextPageToken": "abc"})),
        "no way to its other pages",
    );

    let first = |next: &str| Reply::json(json!({"results": rows(0..PAGE), "next": next}).to_string());
    for (second, words) in [
        (Reply::status(404), "HTTP 404"),
        (Reply::json(r#"{"error": "quota"}"#), "it has no rows"),
        (Reply::json("[1,"), ""),
    ] {
        fails(&server.serve_in_turn("/second", [first("?page=2"), second]), &format!("page 2 failed: {words}"));
    }
    fails(&server.serve("/private", first(&elsewhere.url("/x"))), "private network");
    assert!(elsewhere.requests().is_empty());

    let endless = serve(&server, "/endless", |request| {
        let page = number(request, "page").unwrap_or(0);
        json!({"results": rows(page * PAGE..(page + 1) * PAGE), "next": format!("?page={}", page + 1)})
    });
    fails(&format!("{endless} --max-size 1KB"), "--max-size");
    fails(&format!("{endless} --max-time 2"), "--max-time");
}

#[test]
fn a_header_goes_to_its_own_site_and_is_never_shown() {
    const KEY: &str = "k3y-0f-the-user";
    let (server, other) = (Server::start(), Server::start());
    let url = server.serve_with("/x", |request| match request.header("X-Key") {
        Some(KEY) => Reply::json(
            json!({"echo": KEY, "results": rows(ids(request, "offset")), "next": onward(&ids(request, "offset"))})
                .to_string(),
        ),
        _ => Reply::status(401),
    });
    let project = TempProject::new();
    let run = |arguments: &str| {
        Ran::of(project.command(arguments).env("JHOUND_HEADER", format!("X-Key: {KEY}\nAccept: */*")))
    };
    let ran = run(&format!("profile {url} --all-pages --db p.db --format json -v")).ends_with(0);
    assert_eq!(ran.json()[0]["row_count"], TOTAL);
    assert_eq!(ask(&project, "p.db", "SELECT pages FROM resources"), ["3"]);
    let stored = project.all_text_of("p.db");
    assert!(![ran.out, ran.err, stored, run("load --help").out].iter().any(|text| text.contains(KEY)));
    project.ok(&format!("schema {url} --header X-Key:{KEY}"));

    assert!(run(&format!("diff {url} {}", other.url("/x"))).ends_with(2).err.contains("one site"));
    assert!(run(&format!("check {url} --against {}", other.url("/x"))).ends_with(2).err.contains("one site"));
    assert!(other.requests().is_empty());
    run(&format!("check {url} --all-pages --against {url}")).ends_with(0);
    assert!(!project.run(&format!("profile {url} --header {KEY}")).ends_with(2).err.contains(KEY));
}

#[test]
fn a_crawl_reports_a_first_page_or_takes_them_all() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let cursor = serve(&portal, "/cursor", |_| json!({"items": rows(0..PAGE), "has_more": true}));
    let body = linked(&portal, "/body", |rows, next| json!({"results": rows, "next": next}));
    let links = Dataset::new("d").link("header", by_header(&portal, "/header")).link("soda", soda(&portal, 1200));
    portal.publish(links.link("body", format!("{body}?limit=10")).link("cursor", cursor));
    // The very bytes of the header's first page.
    portal.add("whole", Reply::json(rows(0..PAGE).to_string()));
    let crawl = format!("crawl {} --rate 0 --keep kept", portal.root());
    let capped = "SELECT resource_id FROM findings WHERE rule = 'capped_page' AND state <> 'fixed' ORDER BY 1";
    for _ in 0..2 {
        project.ok(&crawl);
        assert_eq!(ask(&project, "jhound.db", capped), ["body", "cursor", "header", "soda"]);
    }

    let found = "SELECT resource_id, cause, pages, row_count, http_status FROM resources LEFT JOIN documents USING (document_id) ORDER BY 1";
    for status in [200, 304] {
        project.ok(&format!("{crawl} --all-pages --fail-on breaking"));
        let whole = format!("whole,,1,10,{status}");
        let expected = ["body,,3,25,200", "cursor,incomplete,,,200", "header,,3,25,200", "soda,,1,1200,200", &whole];
        assert_eq!(ask(&project, "jhound.db", found), expected);
    }
    assert!(!ask(&project, "jhound.db", capped).iter().any(|id| id != "cursor"));
    let kept = ask(&project, "jhound.db", "SELECT file FROM resources WHERE resource_id = 'body'").remove(0);
    project.ok(&format!("load {kept} --table t --into t.db"));
    assert_eq!(ask(&project, "t.db", "SELECT count(*) FROM t"), ["25"]);
}

#[test]
fn a_feed_that_grows_past_one_page_has_not_changed_its_shape() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let one_page = json!({"count": 5, "next": null, "previous": null, "results": rows(0..5)});
    portal.publish(Dataset::new("d").link("feed", portal.serve("/feed", Reply::json(one_page.to_string()))));
    let crawl = format!("crawl {} --rate 0 --all-pages", portal.root());
    project.ok(&crawl);
    linked(&portal, "/feed", |rows, next| {
        let previous = (rows[0]["id"] != 0).then_some("?offset=0");
        json!({"count": TOTAL, "next": next, "previous": previous, "results": rows})
    });
    project.ok(&crawl);
    assert_eq!(ask(&project, "jhound.db", "SELECT pages FROM checks ORDER BY run_id"), ["1", "3"]);
    assert_eq!(ask(&project, "jhound.db", "SELECT change, path FROM changes"), [""; 0]);
}

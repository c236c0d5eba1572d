//! Catalogues other than CKAN's: mocks of their protocols, and answers that were recorded. No link is ever fetched.

use std::fs;

use jhound_crawler::{Coverage, Error, Portal, Selection};
use jhound_model::Resource;
use jhound_testkit::{Reply, Server, shared_data};
use serde_json::{Value, json};

use crate::{client, list, list_with, quick};

const HUB_FEED: &str = "/api/feed/dcat-us/1.1.json";
const ODS: &str = "/api/explore/v2.1/catalog";

fn reply(value: Value) -> Reply {
    Reply::json(value.to_string())
}

async fn found(address: &str) -> (&'static str, String) {
    let portal = Portal::find(&client(address, quick()), None).await.unwrap();
    (portal.platform(), portal.root().into())
}

fn ids(resources: &[Resource]) -> Vec<&str> {
    resources.iter().map(|resource| resource.id.as_str()).collect()
}

fn entry(id: &str, url: &str) -> Value {
    json!({"identifier": id, "title": id, "distribution": [{"downloadURL": url, "mediaType": "application/json"}]})
}

#[tokio::test]
async fn a_feed_is_found_at_the_site_under_it_or_at_its_own_address() {
    let server = Server::start();
    server.otherwise(|_| Reply::html("<html>Any page</html>"));
    for path in ["/data.json", "/jkan/data.json", "/exports/all.json"] {
        server.serve(path, reply(json!({"dataset": []})));
    }
    for (pasted, root) in
        [("", ""), ("/about", ""), ("/data.json", ""), ("/jkan/", "/jkan"), ("/exports/all.json", "/exports/all.json")]
    {
        assert_eq!(found(&server.url(pasted)).await, ("dcat", server.url(root)), "{pasted}");
    }
    for rdf in ["<?xml version='1.0'?><rdf:RDF>", "@prefix dcat: <x> .", r#"{"@context": {}, "@graph": []}"#] {
        let url = server.serve("/catalog.rdf", Reply::json(rdf));
        assert!(matches!(Portal::find(&client(&url, quick()), None).await, Err(Error::Rdf(_))), "{rdf}");
    }
}

#[tokio::test]
async fn a_feed_is_read_however_loosely_it_is_written() {
    let server = Server::start();
    let renamed = json!({"identifier": "a", "title": "Another", "distribution": {"accessURL": "/datastore/dump/b", "format": "JSON"}});
    let nameless = json!({"title": 2024, "distribution": [null, {"downloadURL": "c.json", "format": "API"}]});
    let nested = json!([{"dataset": [entry("a", "http://x/a"), entry("d", "http://x/d")]}]);
    let text = json!({"dataset": [entry("a", "http://x/a"), 7, renamed, nameless], "catalog": nested}).to_string();
    let latin1: Vec<u8> =
        text.replace("Another", "Anoth~r").bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect();
    server.serve("/data.json", Reply::json(latin1));
    let (resources, coverage) = list(&server.url("/data.json")).await;
    let urls: Vec<_> = resources.iter().map(|resource| resource.url.as_str()).collect();
    assert_eq!(urls, ["http://x/a", &server.url("/datastore/dump/b?format=json"), "c.json", "http://x/d"]);
    assert_eq!((coverage.datasets, coverage.shortfall), (4, None));

    server.serve("/data.json", Reply::json(&text[..text.find("2024").unwrap()]));
    let (cut, coverage) = list(&server.url("/data.json")).await;
    assert_eq!((cut.len(), &cut[0].id), (2, &resources[0].id));
    assert!(coverage.shortfall.unwrap().detail.contains("cannot be read to its end"));
}

#[tokio::test]
async fn a_part_of_a_feed_can_be_chosen() {
    let server = Server::start();
    let tagged = json!({"identifier": "http://x/id/c", "keyword": ["Old Trees"], "publisher": {"name": "Parks"},
        "distribution": [{"downloadURL": "c", "format": "json"}]});
    server.serve("/data.json", reply(json!({"dataset": [entry("ponds", "a"), entry("trees", "b"), tagged]})));
    let client = client(&server.url("/data.json"), quick());
    let chosen = async |selection| {
        let (resources, _) = list_with(&client, &selection).await?;
        Ok::<_, Error>(resources.into_iter().map(|resource| resource.url).collect::<String>())
    };
    let all = Selection::default;
    assert_eq!(chosen(Selection { query: Some("TREES".into()), ..all() }).await.unwrap(), "bc");
    assert_eq!(chosen(Selection { publishers: vec!["parks".into()], ..all() }).await.unwrap(), "c");
    assert_eq!(chosen(Selection { datasets: vec!["c".into(), "ponds".into()], ..all() }).await.unwrap(), "ac");
    assert_eq!(chosen(Selection { limit: Some(1), ..all() }).await.unwrap(), "a");
    assert!(
        chosen(Selection { datasets: vec!["nope".into()], ..all() }).await.unwrap_err().to_string().contains("nope")
    );
}

/// A Socrata with so many datasets, of which the first is another portal's.
async fn socrata(count: usize, can_scroll: bool) -> (Vec<Resource>, Coverage) {
    let server = Server::start();
    server.serve_with("/api/catalog/v1", move |request| {
        let number = |name| request.parameter(name).and_then(|text| text.parse::<usize>().ok());
        let after = number("scroll_id").filter(|_| can_scroll).map(|last| last + 1);
        let (start, limit) = (after.or(number("offset")).unwrap_or(0), number("limit").unwrap());
        if after.is_none() && start + limit > 10_000 {
            return Reply::status(400);
        }
        let result = |n| {
            let domain = if n == 0 { "other.example".into() } else { request.parameter("domains").unwrap() };
            json!({"resource": {"id": format!("{n:05}"), "type": "dataset"}, "metadata": {"domain": domain}})
        };
        let results: Vec<_> = (start..count).take(limit).map(result).collect();
        reply(json!({"resultSetSize": count.min(10_000), "results": results}))
    });
    assert_eq!(found(&server.url("/Parks/Trees/abcd-1234")).await, ("socrata", server.url("")));
    let listed = list(&server.url("")).await;
    assert_eq!(listed.0[0].url, server.url("/api/views/00001/rows.json?accessType=DOWNLOAD"));
    listed
}

#[tokio::test]
async fn socrata_is_listed_past_ten_thousand_or_is_known_to_be_short() {
    for (count, can_scroll, listed, is_short) in
        [(10_300, true, 10_299, false), (700, false, 699, false), (10_300, false, 9_999, true)]
    {
        let (resources, coverage) = socrata(count, can_scroll).await;
        assert_eq!((resources.len(), coverage.shortfall.is_some()), (listed, is_short), "{count} {can_scroll}");
    }
}

#[tokio::test]
async fn udata_is_listed_page_by_page_and_held_to_its_total() {
    for (total, failing_page, listed, is_short) in [(3, 0, 3, false), (4, 0, 3, true), (3, 2, 1, true)] {
        let server = Server::start();
        server.serve_with("/api/1/datasets/", move |request| {
            let page: u32 = request.parameter("page").map_or(1, |page| page.parse().unwrap());
            let resources =
                json!([{"id": format!("r{page}"), "format": "geojson", "url": "x"}, {"id": "t", "format": "csv"}]);
            let data = json!([{"id": page, "slug": "s", "resources": resources}]);
            let answer = json!({"data": data, "total": total, "next_page": (page < 3).then_some("http://inner/")});
            if page == failing_page { Reply::html("<html>") } else { reply(answer) }
        });
        assert_eq!(found(&server.url("/fr/datasets/s/")).await, ("udata", server.url("")));
        let (resources, coverage) = list(&server.url("")).await;
        assert_eq!((ids(&resources), coverage.shortfall.is_some()), (["r1", "r2", "r3"][..listed].to_vec(), is_short));
    }
}

#[tokio::test]
async fn opendatasoft_gives_an_export_for_each_dataset_with_records() {
    let server = Server::start();
    let entries = json!([{"dataset_id": "a b", "has_records": true}, {"dataset_id": "none", "has_records": false},
        {"dataset_id": "closed", "has_records": true, "data_visible": false}]);
    server.serve(&format!("{ODS}/exports/json"), reply(entries));
    for (count, is_short) in [(3, false), (4, true)] {
        server.serve(&format!("{ODS}/datasets"), reply(json!({"total_count": count, "results": []})));
        assert_eq!(found(&server.url("/explore/dataset/a/")).await, ("opendatasoft", server.url("")));
        let (resources, coverage) = list(&server.url("")).await;
        assert_eq!((resources.len(), coverage.shortfall.is_some()), (1, is_short));
        assert_eq!(resources[0].url, server.url(&format!("{ODS}/datasets/a%20b/exports/json")));
    }
}

#[tokio::test]
async fn a_hubs_layer_keeps_its_id_when_its_addresses_change() {
    for (path, page, service) in [(HUB_FEED, "datasets/1_0", "https"), ("/data.json", "maps/city::trees", "http")] {
        let server = Server::start();
        let page = format!("https://hub.example/{page}");
        let service = format!("{service}://gis.example/rest/services/Trees/FeatureServer/0");
        let links = json!([
            {"title": "ArcGIS Hub Dataset", "format": "Web Page", "accessURL": page},
            {"format": "ArcGIS GeoServices REST API", "mediaType": "application/json", "accessURL": service},
            {"format": "GeoJSON", "accessURL": format!("{page}.geojson")},
        ]);
        server
            .serve(path, reply(json!({"dataset": [{"identifier": page, "landingPage": page, "distribution": links}]})));
        assert_eq!(found(&server.url("")).await, ("arcgis", server.url("")));
        assert_eq!(ids(&list(&server.url("")).await.0), ["gis.example/rest/services/Trees/FeatureServer/0"]);
    }
}

#[tokio::test]
async fn every_recorded_catalogue_lists_its_files() {
    const OWN: &str = r#""127.0.0.1""#;
    let Some(folder) = shared_data("catalogues") else { return };
    let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let listed = async |path: &str, name: &str, platform| {
        let server = Server::start();
        let body = match platform {
            "udata" => format!(r#"{{"total": 1, "data": [{}]}}"#, text(name)),
            _ => text(name).replace(r#""data.cityofchicago.org""#, OWN).replace(r#""data.cityofnewyork.us""#, OWN),
        };
        server.serve(path, Reply::json(&body));
        if platform == "opendatasoft" {
            server.serve(&format!("{ODS}/datasets"), Reply::json(&body));
        }
        assert_eq!(found(&server.url("")).await.0, platform, "{name}");
        list(&server.url("")).await
    };
    let export = format!("{ODS}/exports/json");
    let mut big_stone = Vec::new();
    for (path, name, platform, datasets, resources) in [
        ("/data.json", "dcat-us/usda.json", "dcat", 3, 0),
        ("/data.json", "dcat-us/usmart-dumfries.json", "dcat", 31, 42),
        ("/data.json", "dcat-us/v3-nested-catalog.SYNTHETIC.json", "dcat", 3, 0),
        ("/data.json", "socrata/data-json-macoupin.json", "dcat", 33, 33),
        ("/api/catalog/v1", "socrata/discovery-one-domain.json", "socrata", 10, 10),
        // The other eight are stories, or datasets of other domains.
        ("/api/catalog/v1", "socrata/discovery-clamped.json", "socrata", 2, 2),
        ("/data.json", "arcgis-hub/dcat-us-bigstone-2021-12.json", "arcgis", 15, 13),
        (HUB_FEED, "arcgis-hub/dcat-us-bigstone-2022-04.json", "arcgis", 15, 13),
        (HUB_FEED, "arcgis-hub/dcat-us-evian.json", "arcgis", 8, 5),
        (&export, "opendatasoft/v2.0-catalog.json", "opendatasoft", 6, 6),
        (&export, "opendatasoft/v2.1-catalog-sbb.TRIMMED.json", "opendatasoft", 12, 11),
        ("/api/1/datasets/", "udata/v1-dataset.json", "udata", 1, 0),
    ] {
        let (found, coverage) = listed(path, name, platform).await;
        assert_eq!((coverage.datasets, found.len()), (datasets, resources), "{name}");
        assert!(!name.contains("clamped") || coverage.shortfall.is_some());
        if name.contains("bigstone") {
            big_stone.push(found.into_iter().map(|resource| resource.id).collect::<std::collections::BTreeSet<_>>());
        }
    }
    assert_eq!((big_stone[0].len(), &big_stone[0]), (13, &big_stone[1]));
}

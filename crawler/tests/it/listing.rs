use std::time::Duration;

use jhound_crawler::{Selection, Settings};
use jhound_model::Resource;
use jhound_testkit::{Dataset, Portal, Quirks, Reply, Server};
use serde_json::json;

use crate::{client, list, list_with, quick};

/// Thirty datasets, in pages of seven.
fn portal(quirks: Quirks) -> Portal {
    let portal = Portal::start();
    for n in 0..30 {
        let publisher = if n % 3 == 0 { "City Parks" } else { "Water" };
        portal.publish(Dataset::new(&format!("d{n:02}")).publisher(publisher).link(&format!("r{n:02}"), "x"));
    }
    portal.set_quirks(Quirks { rows_max: Some(7), ..quirks });
    portal
}

fn ids(resources: &[Resource]) -> Vec<&str> {
    resources.iter().map(|resource| resource.id.as_str()).collect()
}

#[tokio::test]
async fn every_kind_of_portal_is_listed_whole() {
    let plain = Quirks::default;
    for quirks in [
        plain(),
        Quirks { deletes_first: true, ..plain() },
        Quirks { ignores_ranges: true, ..plain() },
        Quirks { ignores_ranges: true, ignores_start: true, ..plain() },
        Quirks { search_down: true, ..plain() },
        Quirks { dkan: true, ..plain() },
    ] {
        let portal = portal(quirks.clone());
        let (resources, coverage) = list(&portal.root()).await;
        assert_eq!(ids(&resources), (0..30).map(|n| format!("r{n:02}")).collect::<Vec<_>>(), "{quirks:?}");
        assert_eq!(coverage.shortfall, None, "{quirks:?}");
    }
}

#[tokio::test]
async fn a_sound_portal_is_asked_for_each_page_once() {
    let portal = portal(Quirks::default());
    list(&portal.root()).await;
    assert_eq!(portal.requests().len(), 1 + 30_usize.div_ceil(7));
}

#[tokio::test]
async fn pages_shrink_until_they_come_in_time() {
    let portal = portal(Quirks { stalls_above: Some(100), ..Quirks::default() });
    let client = client(&portal.root(), Settings { timeout: Duration::from_secs(2), ..quick() });
    assert_eq!(list_with(&client, &Selection::default()).await.unwrap().0.len(), 30);
    assert!(portal.requests_for("/api/3/action/package_show").is_empty());
}

#[tokio::test]
async fn a_listing_that_falls_short_says_so() {
    let portal = portal(Quirks { phantoms: 2, ..Quirks::default() });
    let (resources, coverage) = list(&portal.root()).await;
    assert_eq!(resources.len(), 30);
    assert_eq!(coverage.shortfall.unwrap().detail, "the portal counts 32 datasets, but listed 30");
}

#[tokio::test]
async fn a_dataset_that_cannot_be_shown_makes_a_shortfall() {
    let portal = portal(Quirks { search_down: true, ..Quirks::default() });
    portal.serve_with("/api/3/action/package_show", |request| match request.parameter("id").unwrap() {
        id if id == "d04" => Reply::status(500),
        id => Reply::json(json!({"success": true, "result": {"name": id}}).to_string()),
    });
    let (_, coverage) = list(&portal.root()).await;
    assert_eq!(coverage.datasets, 29);
    assert!(coverage.shortfall.unwrap().detail.contains("d04: HTTP 500"));
}

#[tokio::test]
async fn a_part_can_be_chosen() {
    let portal = portal(Quirks::default());
    let client = client(&portal.root(), quick());
    let chosen = async |selection| list_with(&client, &selection).await.map(|(found, _)| ids(&found).join(" "));
    let all = Selection::default;
    assert_eq!(chosen(Selection { limit: Some(2), ..all() }).await.unwrap(), "r00 r01");
    for publisher in ["city-parks", "CITY PARKS"] {
        let selection = Selection { publishers: vec![publisher.into()], query: Some("d1".into()), ..all() };
        assert_eq!(chosen(selection).await.unwrap(), "r12 r15 r18");
    }
    let datasets = vec!["d03".into(), "id-d03".into(), portal.url("/dataset/d07/resource/x")];
    assert_eq!(chosen(Selection { datasets, ..all() }).await.unwrap(), "r03 r07");
    let error = chosen(Selection { datasets: vec!["nope".into()], ..all() }).await.unwrap_err();
    assert!(error.to_string().contains(r#"the dataset "nope""#), "{error}");

    portal.set_quirks(Quirks { search_down: true, ..Quirks::default() });
    let error = chosen(Selection { query: Some("d1".into()), ..all() }).await.unwrap_err();
    assert!(error.to_string().contains("--query needs it"), "{error}");
}

#[tokio::test]
async fn odd_datasets_do_not_cost_the_page() {
    let deep = "[".repeat(5000) + &"]".repeat(5000);
    let page = format!(
        "\u{feff}{}{deep}{}",
        r#"{"result": {"results": [
            {"id": "a", "title": {"de": "Bäume", "en": "Trees"}, "organization": null, "groups": [{"title": "Topic"}],
             "score": NaN, "huge": 1e999999, "notes": "half \ud83d, NaN, \\ud83d", "maintainer_email": "n/a",
             "author_email": "a@example.org", "extras": "#,
        r#", "resources": [
                {"id": "same", "format": ["JSON"], "size": "42 octets", "url": "https://me:pw@x.example/a", "name": "\ud83c\udf33 \udc00"},
                {"id": "same", "format": "json", "url": null}, 7, null,
                {"format": "", "url": "https://x.example/b.geojson"}]},
            {"id": 5, "name": "b", "resources": {}, "private": "True"},
            {"id": "c", "groups": [{"title": "Roads"}], "private": "Published", "resources": [{"id": "r", "format": "json"}]}
        ], "count": "3"}, "success": true}"#
    );
    let server = Server::start();
    server.serve("/api/3/action/package_search", Reply::json(page));
    let (resources, coverage) = list(&server.url("")).await;
    assert_eq!((coverage.datasets, coverage.shortfall), (3, None));
    let [first, second, guessed, dkan] = &resources[..] else { panic!("{resources:?}") };
    let expected = Resource {
        id: "same".into(),
        name: Some("🌳 \u{fffd}".into()),
        url: "https://x.example/a".into(),
        declared_format: Some("JSON".into()),
        dataset: "a".into(),
        dataset_id: Some("a".into()),
        dataset_title: Some("Trees".into()),
        dataset_url: Some(server.url("/dataset/a")),
        contact: Some("a@example.org".into()),
        link_key: first.link_key.clone(),
        ..Resource::default()
    };
    assert_eq!(*first, expected);
    assert_eq!((&*second.id, &*second.url), ("same", ""));
    assert!(guessed.guessed && guessed.id.starts_with("a/"));
    assert_eq!((dkan.publisher.as_deref(), dkan.visibility.is_private()), (Some("Roads"), false));
}

async fn resources_of(dataset: Dataset) -> (Portal, Vec<Resource>) {
    let portal = Portal::on(Server::start(), "/data");
    portal.publish(dataset);
    let (resources, _) = list(&portal.root()).await;
    (portal, resources)
}

#[tokio::test]
async fn the_address_is_the_one_that_gives_json() {
    let cases = [
        (json!({"url": "/datastore/dump/1"}), "ORIGIN/datastore/dump/1?format=json"),
        (
            json!({"url": "http://a.example/datastore/dump/1?bom=true"}),
            "http://a.example/datastore/dump/1?bom=true&format=json",
        ),
        (
            json!({"url": "http://a.example/datastore/dump/1?format=csv"}),
            "http://a.example/datastore/dump/1?format=csv",
        ),
        (json!({"url": "//a.example/x"}), "http://a.example/x"),
        (json!({"url": "http://a.example/about", "download_url": "http://a.example/x"}), "http://a.example/x"),
        (json!({"url": "http://a.example/x", "download_url": "n/a"}), "http://a.example/x"),
        (json!({"url": "www.example.org/x"}), "www.example.org/x"),
    ];
    for (mut resource, expected) in cases {
        resource["format"] = "JSON".into();
        let (portal, resources) = resources_of(Dataset::new("d").resource(resource)).await;
        assert_eq!(resources[0].url, expected.replace("ORIGIN", &portal.url("")));
    }
}

#[tokio::test]
async fn contacts_are_read_as_the_dcat_extension_gives_them() {
    for (member, value) in [
        (
            "extras",
            json!([{"key": "theme", "value": "a@b"}, {"key": "contact_email", "value": "mailto:parks@example.org"}]),
        ),
        ("contact", json!([{"name": "Desk"}, {"email": "parks@example.org"}])),
    ] {
        let dataset = Dataset::new("d").with("author_email", "author@example.org").with(member, value).link("r", "x");
        assert_eq!(resources_of(dataset).await.1[0].contact.as_deref(), Some("parks@example.org"), "{member}");
    }
}

#[tokio::test]
async fn results_that_only_count_their_resources_are_fetched_whole() {
    let portal = portal(Quirks { hollow_results: true, ..Quirks::default() });
    portal.publish(Dataset::new("empty"));
    let (resources, coverage) = list(&portal.root()).await;
    assert_eq!((resources.len(), coverage.datasets, coverage.shortfall), (30, 31, None));
    assert_eq!(portal.requests_for("/api/3/action/package_show").len(), 30);
}

#[tokio::test]
async fn long_texts_are_clipped_and_long_ids_stay_apart() {
    let long = "é".repeat(100_000);
    let resource =
        |last| json!({"id": format!("{long}{last}"), "name": long, "format": format!("json{long}"), "url": "x"});
    let dataset = Dataset::new(&long).publisher(&long).contact(&format!("a@{long}"));
    let (_, resources) = resources_of(dataset.resource(resource(1)).resource(resource(2))).await;
    assert_ne!(resources[0].id, resources[1].id);
    assert_eq!(resources[0].dataset_title, Some("é".repeat(300) + "…"));
    assert!(serde_json::to_string(&resources[0]).unwrap().len() < 8000);
}

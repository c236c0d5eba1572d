//! Answers recorded from real portals, in `$JHOUND_SHARED/data/ckan-responses`. Their links are never fetched.

use std::fs;

use jhound_crawler::Selection;
use jhound_testkit::{Portal, Reply};
use serde_json::{Value, json};

use crate::{client, list_with, quick};

#[tokio::test]
async fn every_recorded_page_is_understood() {
    let Some(folder) = jhound_testkit::shared_data("ckan-responses") else { return };
    let portal = Portal::start();
    let client = client(&portal.root(), quick());
    let mut found_in_all = 0;
    for path in folder.read_dir().unwrap().map(|file| file.unwrap().path()) {
        let (name, mut text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
        if name.ends_with("_result.json") {
            text = format!(r#"{{"success": true, "result": {text}}}"#);
        }
        let page: Value = serde_json::from_str(&text).unwrap();
        let is_search = page["result"]["results"].is_array();
        let datasets = if is_search { page["result"]["results"].clone() } else { json!([page["result"]]) };

        let end = Reply::json(r#"{"success": true, "result": {"count": 0, "results": []}}"#);
        let first = if is_search { Reply::json(&text) } else { end.clone() };
        portal.serve_in_turn("/api/3/action/package_search", [end.clone(), first, end]);
        let results = datasets.as_array().unwrap().clone();
        portal.serve_with("/api/3/action/package_show", move |request| {
            let result = results.iter().find(|dataset| is_search && dataset["id"] == request.parameter("id").unwrap());
            Reply::json(result.map_or_else(|| text.clone(), |result| json!({"result": result}).to_string()))
        });
        let selection =
            Selection { datasets: Vec::from_iter((!is_search).then(|| "x".into())), ..Selection::default() };
        let listed = list_with(&client, &selection).await;
        if page["success"] == false {
            assert!(listed.unwrap_err().to_string().contains(page["error"]["message"].as_str().unwrap()), "{name}");
            continue;
        }

        let (resources, coverage) = listed.unwrap();
        let datasets = datasets.as_array().unwrap();
        let expected: Vec<_> = (datasets.iter().filter_map(|dataset| dataset["resources"].as_array()).flatten())
            .filter(|resource| resource["format"].to_string().to_lowercase().contains("json"))
            .map(|resource| (resource["id"].as_str().unwrap(), address(resource)))
            .collect();
        let declared = resources.iter().filter(|resource| !resource.guessed);
        assert_eq!(declared.map(|resource| (&*resource.id, &*resource.url)).collect::<Vec<_>>(), expected, "{name}");
        assert_eq!(coverage.datasets, datasets.len() as u64, "{name}");
        assert!(
            resources.iter().all(|resource| resource.dataset_title.is_some() && resource.publisher.is_some()),
            "{name}"
        );
        found_in_all += resources.len();
    }
    assert!(found_in_all > 0);
}

fn address(resource: &Value) -> &str {
    let file =
        resource["download_url"].as_str().filter(|url| url.starts_with("http") && resource["url_type"] != "upload");
    file.or(resource["url"].as_str()).unwrap().trim()
}

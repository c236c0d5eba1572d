//! `jhound families`, and the view of that name.

use jhound_testkit::Postgres;
use serde_json::{Value, json};

use crate::temp_project::{Ran, TempProject};

fn row(keys: &str) -> Value {
    keys.split(' ').map(|key| (key, 1)).collect()
}

fn geojson(keys: &str) -> String {
    let geometry = json!({"type": "Point", "coordinates": [1, 2]});
    let feature = json!({"type": "Feature", "id": 1, "geometry": geometry, "properties": row(keys)});
    json!({"type": "FeatureCollection", "features": [feature, feature]}).to_string()
}

fn project() -> TempProject {
    let (project, trees) = (TempProject::new(), row("id species height planted ward"));
    project.write("in/plain.json", json!([trees, trees]).to_string());
    project.write("in/same.json", json!([trees, trees]).to_string());
    project
        .write("in/wrapped.json", json!({"meta": {"page": 1}, "data": {"items": [trees, trees, trees]}}).to_string());
    project.write("in/more.jsonl", format!("{}\n", row("ward planted height species id girth")).repeat(2));
    project.write("in/mapped.geojson", geojson("id species height planted"));
    project.write("in/schools.geojson", geojson("school")).write("in/bins.geojson", geojson("litres"));
    project.write("in/numbers.json", "[1, 2]").write("in/words.json", "[\"a\", \"b\"]");
    project
}

fn members(family: &Value) -> Vec<&str> {
    let members = family["members"].as_array().unwrap();
    members.iter().map(|member| member["url"].as_str().unwrap().rsplit('/').next().unwrap()).collect()
}

#[test]
fn documents_are_grouped_by_their_rows_whatever_wraps_them() {
    let postgres = Postgres::shared().map(Postgres::database);
    let mut ids = Vec::new();
    for db in ["jhound.db"].into_iter().chain(postgres.as_deref()) {
        let project = project();
        project.ok(&format!("profile in --db {db}"));
        let [trees] = &project.run(&format!("families --format json --db {db}")).json()[..] else {
            panic!("one family")
        };
        assert_eq!(members(trees), ["mapped.geojson", "more.jsonl", "plain.json", "same.json", "wrapped.json"]);
        assert_eq!(trees["common_fields"], json!(["height", "id", "planted", "species"]));
        assert_eq!(trees["members"][0]["lacking_fields"], json!(["ward"]));
        assert_eq!(trees["members"][1]["extra_fields"], json!(["girth"]));
        assert_eq!(trees["members"][3]["duplicate_of"], trees["members"][2]["url"]);
        ids.push(trees["family_id"].clone());

        let sql = "SELECT count(*) AS documents, count(DISTINCT family_id) AS families FROM families";
        let view = Ran::of(project.command(&format!("sql --format json --db {db}")).arg(sql)).json();
        assert_eq!(view, [json!({"documents": 8, "families": 5})]);
    }
    assert!(ids.iter().all(|id| *id == ids[0]));
}

#[test]
fn an_id_outlives_the_documents_that_founded_it() {
    let project = project();
    project.ok("profile in --db jhound.db");
    let id = project.run("families --format json").json()[0]["family_id"].as_str().unwrap().to_owned();
    std::fs::remove_dir_all(project.path("in")).unwrap();
    for name in ["a", "b", "c"] {
        project.write(
            &format!("in/{name}.json"),
            json!([row(&format!("id species height planted ward {name}"))]).to_string(),
        );
    }
    project.ok("profile in --db jhound.db");
    assert_eq!(
        members(&project.run(&format!("families {id} --format json")).json()[0]),
        ["a.json", "b.json", "c.json"]
    );
    assert!(project.run("families f0000000").ends_with(2).err.contains("there is no family"));
}

#[test]
fn the_terminal_says_why_and_what_to_type_next() {
    let project = project();
    project.ok("profile in --db jhound.db");
    let out = project.ok("families");
    let said = ["5 documents (1 duplicate), 9 rows", "height, id, planted and species", "adds girth", "lacks ward"];
    assert!(said.iter().all(|text| out.contains(text)) && out.contains("4 other documents with no kin"), "{out}");
    assert!(out.contains("jhound load --family f"), "{out}");
    assert_eq!(project.ok("families --all --format csv").lines().count(), 10);
}

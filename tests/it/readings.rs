//! One reading of rows, in every command and over inputs that are taken together.

use serde_json::{Value, json};

use crate::temp_project::{Ran, TempProject};

const CUBE: &str = r#"{"label": "Rain", "id": ["town"], "size": [2], "value": [3, 4],
    "dimension": {"town": {"category": {"index": ["e", "r"], "label": {"e": "Ely", "r": "Rye"}}}}}"#;
const SOCRATA: &str = r#"{"meta": {"view": {"columns": [{"name": "Site"}, {"name": "Web", "subColumnTypes": ["url"]}]}},
    "data": [["a", ["u"]], ["b", ["v"]]]}"#;

/// The rows of a query on `data.db`, as lines of CSV.
fn ask(project: &TempProject, sql: &str) -> Vec<String> {
    let answer = Ran::of(project.command("sql --db data.db --format csv").arg(sql)).ends_with(0);
    answer.out.lines().skip(1).map(String::from).collect()
}

fn each(project: &TempProject, arguments: &str) -> Vec<Value> {
    project.write("same", r#"{"*": "&"}"#);
    project.run(&format!("transform same --operation shift --each {arguments}")).ends_with(0).json()
}

#[test]
fn a_name_that_profile_shows_works_in_every_command() {
    for (text, column, values) in [
        (CUBE, "town_label", ["Ely", "Rye"]),
        (SOCRATA, "Site", ["a", "b"]),
        (r#"{"Day": ["Mon", "Tue"], "mm": [1, 2]}"#, "Day", ["Mon", "Tue"]),
        (r#"[["Day", "mm"], ["Mon", "1"], ["Tue", "2"]]"#, "Day", ["Mon", "Tue"]),
        (r#"[{"page": 1}, [{"Day": "Mon", "mm": 1}, {"Day": "Tue", "mm": 2}]]"#, "Day", ["Mon", "Tue"]),
    ] {
        let project = TempProject::new();
        project.write("t.json", text);
        assert!(project.ok("profile t.json").contains(&format!("  {column} ")), "{text}");
        assert_eq!(each(&project, "t.json").iter().map(|row| &row[column]).collect::<Vec<_>>(), values);

        project.write("t.toml", project.ok("schema t.json --as mapping"));
        for flags in ["", "--mapping t.toml --mode replace"] {
            project.ok(&format!("load t.json --into data.db {flags}"));
            assert_eq!(ask(&project, &format!("SELECT {column} FROM t")), values, "{text} {flags}");
        }
    }
}

#[test]
fn a_mapping_takes_the_paths_that_profile_shows() {
    let days = r#"[{"on": {"$day": "Mon"}, "mm": 1}, {"on": {"$day": "Tue"}, "mm": 2}]"#;
    for (text, rows) in [
        (days.to_owned(), "[]"),
        (format!(r#"[{{"page": 1}}, {days}]"#), "[1][]"),
        (format!(r#"{{"$all": {{"a.b": {days}}}}}"#), r#"$all["a.b"][]"#),
    ] {
        let project = TempProject::new();
        let profile = &project.write("t.json", &text).run("profile t.json --format json").json()[0];
        assert_eq!(profile["rows_path"].as_str().unwrap_or("[]"), rows);
        project.write("t.toml", format!("[[table]]\nname = 't'\nrows = '{rows}'\ncolumns = {{ day = 'on.$day' }}"));
        project.ok("load t.json --mapping t.toml --into data.db");
        assert_eq!(ask(&project, "SELECT day FROM t"), ["Mon", "Tue"], "{text}");
    }
}

#[test]
fn the_old_version_settles_what_the_new_one_leaves_open() {
    let project = TempProject::new();
    project.write("old/t.json", r#"{"export": {"row": [{"id": 2, "town": "Rye"}, {"id": 3, "town": "Wem"}]}}"#);
    project.write("new/t.json", r#"{"export": {"row": {"id": 1, "town": "Ely"}}}"#);
    for command in ["diff old/t.json new/t.json", "diff old new", "check new/t.json --against old/t.json"] {
        assert_eq!(project.ok(&format!("{command} --format json")), "", "{command}");
    }
}

#[test]
fn a_cube_is_one_table_beside_its_description() {
    let project = TempProject::new();
    project.write("t.json", CUBE).ok("load t.json --into data.db");
    assert_eq!(ask(&project, "SELECT table_name FROM _jhound_tables"), ["t", "t__document"]);
    assert_eq!(ask(&project, "SELECT label, dimension ->> '$.town.category.label.e' FROM t__document"), ["Rain,Ely"]);
    let schema: Value = serde_json::from_str(&project.ok("schema t.json")).unwrap();
    assert_eq!(schema["properties"]["value"]["items"]["type"], "integer", "a JSON Schema is of the file as it is");
}

#[test]
fn what_was_written_for_the_plain_json_still_works() {
    let project = TempProject::new();
    project.write("s.json", SOCRATA).write("c.json", CUBE);
    project.write("m.toml", "[[table]]\nname = 'm'\nrows = '$.data[*]'\ncolumns = { site = '$[0]' }");
    project.ok("load s.json --mapping m.toml --into data.db");
    assert_eq!(ask(&project, "SELECT site FROM m"), ["a", "b"]);
    assert_eq!(each(&project, "s.json --as-written")[0]["0"], "a");

    // A table that holds the plain JSON goes on doing so.
    project.write("l.json", r#"{"a": [1, 2], "b": [3, 4]}"#);
    for name in ["c", "l"] {
        let first = project.ok(&format!("load {name}.json --into data.db --as-written"));
        assert_eq!(project.ok(&format!("load {name}.json --into data.db --mode append")), first);
    }
}

#[test]
fn inputs_that_are_taken_together_get_one_reading() {
    let project = TempProject::new();
    project.write("xml/1.json", r#"{"export": {"row": {"id": 1, "town": "Ely"}}}"#);
    project.write("xml/2.json", r#"{"export": {"row": [{"id": 2, "town": "Rye"}, {"id": 3, "town": "Wem"}]}}"#);
    project.write("sheet/1.json", r#"[["id", "town"]]"#);
    project.write("sheet/2.json", r#"[["id", "town"], ["one", "Ely"]]"#);
    project.write("sheet/3.json", r#"[["town", "id"], ["Rye", "2"], ["Wem", "3"]]"#);
    for folder in ["xml", "sheet"] {
        project.ok(&format!("load {folder} --into data.db"));
        assert_eq!(ask(&project, &format!("SELECT town FROM {folder}")), ["Ely", "Rye", "Wem"]);
        assert_eq!(each(&project, folder).iter().map(|row| &row["town"]).collect::<Vec<_>>(), ["Ely", "Rye", "Wem"]);
    }
}

#[test]
fn a_stored_table_settles_what_a_new_file_leaves_open() {
    for target in ["data.db", "out --format csv"] {
        for (first, later, rows) in [
            (r#"{"a": {"row": [{"n": 1}, {"n": 2}]}}"#, r#"{"a": {"row": {"n": 3}}}"#, "1"),
            (r#"[["town", "n"], ["Ely", "1"]]"#, r#"[["town", "n"]]"#, "0"),
            (r#"{"docks": [{"n": 1}, {"n": 2}], "notes": []}"#, r#"{"docks": [], "notes": [{"t": 1}, {"t": 2}]}"#, "0"),
        ] {
            let project = TempProject::new();
            project.write("t.json", first).ok(&format!("load t.json --into {target}"));
            let receipt = project.write("t.json", later).ok(&format!("load t.json --into {target} --mode append"));
            assert!(receipt.lines().any(|line| line.split_whitespace().eq(["t", rows])), "{later}: {receipt}");
        }
    }
}

#[test]
fn a_stored_table_says_which_objects_are_maps() {
    let stock = |row: u32| (0..5).map(|n| (format!("SKU-{}", 1000 + 7 * row + n), json!(n))).collect::<Value>();
    let many: Value = (0..40).map(|row| json!({"id": row, "stock": stock(row)})).collect();
    let few = json!([{"id": 100, "stock": {"SKU-1001": 1}}, {"id": 101, "stock": {"SKU-1001": 3}}]);
    let (as_map, as_columns) = (TempProject::new(), TempProject::new());
    for (project, days) in [(&as_map, [&many, &few]), (&as_columns, [&few, &many])] {
        for day in days {
            project.write("t.json", day.to_string()).ok("load t.json --into data.db --mode append");
        }
    }
    assert_eq!(ask(&as_map, "SELECT count(*) FROM t__stock WHERE _key = 'SKU-1001'"), ["3"]);
    assert_eq!(ask(&as_columns, "SELECT count(stock__SKU_1001) FROM t"), ["3"]);
    assert_eq!(ask(&as_columns, "SELECT table_name FROM _jhound_tables"), ["t"]);
}

#[test]
fn a_map_can_be_named() {
    let project = TempProject::new();
    project.write("t.json", r#"[{"n": 1, "votes": {"yes": 3, "no": 1}}, {"n": 2, "votes": {"yes": 2}}]"#);
    project.ok("load t.json --into data.db --map votes");
    assert_eq!(ask(&project, "SELECT _key, value FROM t__votes"), ["yes,3", "no,1", "yes,2"]);
    assert_eq!(
        project.run("profile t.json --map votes --format json").ends_with(0).json()[0]["map_paths"],
        json!(["votes"])
    );
}

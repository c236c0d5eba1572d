use jhound_tables::{Error, Mapping, Mode, Plan, Receipt};

use crate::{
    inferred::{PEOPLE, socrata},
    support::{Database, assert_fails, databases, tables, texts},
};

fn load(database: &Database, document: &str, mapping: &str, mode: &Mode) -> Result<Receipt, Error> {
    database.target.load(Plan::mapped(texts(&[document]), &mapping.parse()?, &database.options)?, mode)
}

fn select(document: &str, table: &str) -> Vec<String> {
    let mut database = Database::sqlite();
    load(&database, document, &format!("[[table]]\nname = 't'\n{table}"), &Mode::Refresh).unwrap();
    database.rows("SELECT * FROM t")
}

#[test]
fn people_and_pets_come_from_json_and_from_lines() {
    let mapping = "[[table]]\nname = 'people'\ndrop = ['pets']\n\
                   [[table]]\nname = 'people__pets'\nrows = '$.pets[*]'\nmembers = { person_id = '$.id' }";
    let people: Vec<serde_json::Value> = serde_json::from_str(PEOPLE).unwrap();
    let lines: String = people.iter().map(|person| format!("{person}\n")).collect();
    for mut database in databases() {
        for document in [PEOPLE, &lines] {
            load(&database, document, mapping, &Mode::Replace).unwrap();
            assert_eq!(database.columns("people"), ["id", "name"]);
            assert_eq!(database.rows("SELECT * FROM people"), ["1|Ada", "2|Ben", "3|Cy"]);
            assert_eq!(database.columns("people__pets"), ["id", "name", "pet__type", "pet__breed", "person_id"]);
            assert_eq!(
                database.rows("SELECT * FROM people__pets"),
                ["1|Rex|dog|Collie|1", "2|Tom|cat|Manx|1", "3|Pip|dog|Pug|3"]
            );
        }
    }
}

#[test]
fn columns_are_kept_and_renamed() {
    let mut database = Database::sqlite();
    let mapping = "[[table]]\nname = 't'\nrows = '$.pets[*]'\nkeep = ['name', 'pet__type']\nrename = { pet__type = 'Kind of pet' }";
    load(&database, PEOPLE, mapping, &Mode::Refresh).unwrap();
    assert_eq!(database.columns("t"), ["name", "Kind of pet"]);
}

#[test]
fn any_jsonpath_selects() {
    for (table, expected) in [
        ("rows = '$.pets[?@.pet.type == \"dog\"]'\nadd = ['_index']\nkeep = ['name']", &["0|Rex", "0|Pip"][..]),
        ("rows = '$.pets[?@.id > $.id]'\nadd = ['_index']\nkeep = ['name']", &["1|Tom"]),
        ("rows = '$.pets[?match(@.name, \"T.*\")].pet'", &["cat|Manx"]),
        ("rows = '$..breed'\nadd = ['_key']", &["breed|Collie", "breed|Manx", "breed|Pug"]),
        ("rows = '$.pets[::-1]'\nkeep = ['id']", &["2", "1", "3"]),
        ("columns = { last = '$.pets[-1].name', all = \"$['pets'][*].id\" }", &["Tom|[1,2]", "∅|[]", "Pip|[3]"]),
    ] {
        assert_eq!(select(PEOPLE, table), expected, "{table}");
    }
}

#[test]
fn selected_values_stay_exact() {
    let document = r#"{"rows":[{"n":123456789012345678901,"s":"\ud83c","k":1,"k":2}]}"#;
    for rows in ["$.rows[*]", "$.rows[?@.k]"] {
        let row = select(document, &format!("rows = '{rows}'\ncolumns = {{ n = '$.n', s = '$.s', k = '$.k' }}"));
        assert_eq!(row, [r#"123456789012345678901|␛d83c|1|{"k[#2]":2}"#]);
    }
}

#[test]
fn members_come_from_the_parent_row_wherever_they_stand() {
    let orders = r#"{"orders":[{"lines":[{"q":1},{"q":2}],"no":"A"},{"no":"B","lines":[{"q":3}]}]}"#;
    let mapping = "[[table]]\nname = 'orders'\nrows = '$.orders[*]'\nadd = ['_id']\nkeep = ['no']\n\
                   [[table]]\nname = 'lines'\nparent = 'orders'\nrows = '$.lines[*]'\nadd = ['_parent_id']\nmembers = { no = '$.no' }";
    let mut database = Database::sqlite();
    load(&database, orders, mapping, &Mode::Refresh).unwrap();
    load(&database, orders, mapping, &Mode::Append).unwrap();
    assert_eq!(database.rows("SELECT * FROM lines"), ["1|1|A", "1|2|A", "2|3|B", "3|1|A", "3|2|A", "4|3|B"]);
}

#[test]
fn a_printed_mapping_makes_the_tables_of_its_plan() {
    let pages = "{\"page\":1,\"odd key\":[{\"a\":1},{\"a\":2}]}\n{\"page\":2,\"odd key\":[{\"a\":3,\"tags\":[\"x\"]}]}";
    let topology = r#"{"type":"Topology","objects":{"wards":{"type":"GeometryCollection","geometries":[{"type":"Polygon","arcs":[[0]]}]}},"arcs":[[[0,1]]]}"#;
    for document in [PEOPLE, pages, topology, "[1,2]", &socrata(&["town", "at"], r#"[["Ely",{"x":[1]}],["Rye",null]]"#)]
    {
        let (mut inferred, mut mapped) = (Database::sqlite(), Database::sqlite());
        let mapping =
            Plan::inferred(texts(&[document]), &"t".parse().unwrap(), &inferred.options).unwrap().mapping().unwrap();
        let (expected, receipt) =
            (inferred.load(&[document]), load(&mapped, document, &mapping, &Mode::Refresh).unwrap());
        assert_eq!((receipt.values_written, receipt.tables.len()), (expected.values_written, expected.tables.len()));
        for (table, _) in tables(&expected) {
            assert_eq!(mapped.columns(table), inferred.columns(table), "{mapping}");
            let all = format!("SELECT * FROM {table}");
            assert_eq!(mapped.rows(&all), inferred.rows(&all), "{mapping}");
        }
    }
}

#[test]
fn a_value_that_does_not_fit_is_told_with_the_line_of_its_row() {
    let later = ["{\"pets\": [{\"age\": 2}]}", "{\"pets\": [\n{\"age\": 3},\n{\"age\": \"old\"}]}"];
    for rows in ["$.pets[*]", "$.pets[?@.age]"] {
        let mut database = Database::sqlite();
        database.options.types = vec!["age=integer".parse().unwrap()];
        let mapping = format!("[[table]]\nname = 't'\nrows = '{rows}'").parse().unwrap();
        let plan = Plan::mapped(texts(&later), &mapping, &database.options).unwrap();
        assert_fails(database.target.load(plan, &Mode::Refresh), r#"2.json: line 3: "old" does not fit t.age"#);
    }
}

#[test]
fn mistakes_are_named() {
    for (table, words) in [
        ("row = '$'", "line 3: unknown field `row`"),
        ("rows = '$.pets[*'", "table t: $.pets[* is no JSONPath"),
        ("rows = '.pets[]'", "table t: .pets[] is no JSONPath"),
        ("parent = 'x'", "no table x stands above it"),
        ("add = ['_parent_id']", "needs a parent"),
        ("keep = ['nme']", "no nme in these inputs; their first fields are id, name, pets"),
        ("members = { ID = '$.id' }", "two columns named ID"),
        ("rows = '$.cats[*]'", "check what $.cats[*] selects"),
    ] {
        assert_fails(
            load(&Database::sqlite(), PEOPLE, &format!("[[table]]\nname = 't'\n{table}"), &Mode::Refresh),
            words,
        );
    }
    assert_fails("[[table]]\nname = '../t'".parse::<Mapping>(), "no slash");
}

//! Every value is found again, at its own place and with its own type, using only what the docs promise.

use std::{collections::HashMap, fs, sync::LazyLock};

use jhound_analyzer::{Input, Layout, Options, ReadOptions};
use jhound_tables::{BadLines, Mode, Plan, StandIns, json_schema};
use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use regex::Regex;

use crate::{
    json::{Json, Route, Units},
    support::{Database, databases},
};

/// Undoes the spelling of NUL and lone surrogates.
fn unspell(text: &str) -> Units {
    let mut parts = text.split('␛');
    let first = parts.next().unwrap().encode_utf16();
    first
        .chain(parts.flat_map(|part| {
            [u16::from_str_radix(&part[..4], 16).unwrap()].into_iter().chain(part[4..].encode_utf16())
        }))
        .collect()
}

/// Follows a path from `route`. `[]` and `*` take the steps of `wild`.
fn follow(mut route: Route, path: &str, mut wild: impl FnMut(bool) -> Result<Units, usize>) -> Route {
    static STEP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)\[("(?:[^"\\]|\\.)*")\]|\[#\d+\]|\[\]|[^.\[]+"#).unwrap());
    for step in STEP.captures_iter(path) {
        match (&step[0], step.get(1).map(|key| Json::parse(key.as_str()))) {
            (_, Some(Json::String(key))) => route.push(Ok(key)),
            ("[]" | "*", _) => route.push(wild(&step[0] == "*")),
            (repeat, _) if repeat.starts_with("[#") => {}
            (key, _) => route.push(Ok(key.encode_utf16().collect())),
        }
    }
    route
}

/// The leaves of the one document in a database.
pub fn leaves_in(database: &mut Database) -> Vec<(Route, String)> {
    let mut tables = database.query("SELECT table_name, parent_table, path FROM _jhound_tables");
    let (mut routes, mut leaves) = (HashMap::<(String, String), Route>::new(), Vec::new());
    let mut done = vec![None];
    while let Some(next) = tables.iter().position(|table| done.contains(&table[1])) {
        let [Some(table), parent, Some(path)] = <[_; 3]>::try_from(tables.remove(next)).unwrap() else { panic!() };
        let catalog =
            format!("SELECT column_name, role, type, path_in_row FROM _jhound_columns WHERE table_name = '{table}'");
        let columns: Vec<Vec<String>> = database
            .query(&catalog)
            .into_iter()
            .map(|row| row.into_iter().map(Option::unwrap_or_default).collect())
            .collect();
        let names: Vec<_> = columns.iter().map(|column| format!("\"{}\"", column[0])).collect();
        let rows = database.query(&format!("SELECT {} FROM \"{table}\" ORDER BY _id", names.join(",")));
        for (number, row) in rows.iter().enumerate() {
            let cell = |role: &str, path: &str| row[columns.iter().position(|c| c[1] == role && c[3] == path)?].clone();
            let start = match &parent {
                Some(parent) => routes[&(parent.clone(), cell("parent_id", "").unwrap())].clone(),
                None => vec![Err(if path.is_empty() { number } else { 0 })],
            };
            let route = follow(start, &path, |is_key| match is_key {
                true => Ok(unspell(&cell("key", "").unwrap())),
                false => Err(cell("index", "").map_or(number, |index| index.parse().unwrap())),
            });
            for (column, text) in columns.iter().zip(row).filter_map(|(column, text)| Some((column, text.as_ref()?))) {
                let at = |path| follow(route.clone(), path, |_| unreachable!());
                let value = match (&*column[1], &*column[2]) {
                    ("extra", _) => {
                        let Json::Object(members) = Json::parse(text) else { panic!("{text}") };
                        for (label, value) in members {
                            let route = follow(route.clone(), &String::from_utf16(&label).unwrap(), |_| unreachable!());
                            value.leaves(&route, &mut leaves);
                        }
                        continue;
                    }
                    ("value", "text") => Json::String(unspell(text)),
                    ("value", "boolean") => Json::Boolean(text == "1"),
                    ("value", "json" | "loose_json") => Json::parse(text),
                    ("value", _) => Json::Number(cell("digits", &column[3]).unwrap_or(text.clone())),
                    _ => continue,
                };
                value.leaves(&at(&column[3]), &mut leaves);
            }
            routes.insert((table.clone(), cell("id", "").unwrap()), route);
        }
        done.push(Some(table));
    }
    comparable(leaves)
}

/// In order, and without the index of a first item, since an object among lists is read as a list of one.
pub fn comparable(mut leaves: Vec<(Route, String)>) -> Vec<(Route, String)> {
    for (route, _) in &mut leaves {
        let inside = route.split_off(1);
        route.extend(inside.into_iter().filter(|step| *step != Err(0)));
    }
    leaves.sort();
    leaves
}

/// Checks one document, and says whether it could be read at all.
fn check(name: &str, bytes: &[u8], profile: &Options, databases: &mut [Database]) -> bool {
    let input = || Input::bytes(name, bytes);
    let document = input().open(&ReadOptions::default()).next().unwrap().result.unwrap();
    let Ok(values) = Json::read(&document) else { return false };
    let context = format!("{name}: {}", String::from_utf8_lossy(&bytes[..bytes.len().min(2000)]));

    let schema = json_schema(vec![input()], profile, BadLines::Skip, jhound_tables::Openness::Closed).unwrap();
    let validator = jsonschema::draft202012::new(&schema).unwrap();
    for value in values.iter().map(Json::to_value) {
        validator.validate(&value).unwrap_or_else(|error| panic!("{error} under {schema}, for {context}"));
    }

    // Rows that a format spreads out are loaded as they are gathered.
    let reading = document.inspect(profile, &Default::default()).unwrap().reading;
    let rewritten = reading.map(|reading| reading.rewrite(&document).unwrap());
    let document = rewritten.unwrap_or(document);
    let Ok(values) = Json::read(&document) else { panic!("the rows are no JSON, for {context}") };
    let records = match (&values[..], document.layout().unwrap()) {
        ([Json::Array(items)], Layout::Document) => items,
        _ => &values,
    };
    let mut expected = Vec::new();
    records.iter().enumerate().for_each(|(number, record)| record.leaves(&vec![Err(number)], &mut expected));
    let expected = comparable(expected);
    for database in databases {
        database.options.profile = profile.clone();
        database.options.stand_ins = StandIns::Accept;
        database.options.bad_lines = BadLines::Skip;
        let receipt = database.try_load(vec![input()], &Mode::Replace).unwrap_or_else(|e| panic!("{e}, for {context}"));
        assert_eq!([receipt.values_read, receipt.values_written], [expected.len() as u64; 2], "{context}");
        let found = leaves_in(database);
        let difference = found.iter().zip(&expected).find(|(found, expected)| found != expected);
        assert!(found == expected, "{difference:?} differ, for {context}");
    }
    true
}

#[test]
fn shared_files_validate_and_load_whole() {
    let (mut databases, mut readable) = (databases(), 0);
    for folder in ["open-data", "edge-cases"] {
        let Some(folder) = jhound_testkit::shared_data(folder) else { return };
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (name, bytes) = (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap());
            readable += usize::from(check(&name, &bytes, &Options::default(), &mut databases));
        }
    }
    assert!(readable >= 80, "only {readable} files could be read");
}

const KEYS: &[&str] = &[
    "a",
    "A",
    "b",
    "a__b",
    "a.b",
    "a_b",
    "a b",
    "",
    " ",
    "*",
    "[]",
    "value",
    "type",
    "coordinates",
    "document",
    "items",
    "_id",
    "_ID",
    "_id_",
    "_extra",
    "_source",
    "xmin",
    "select",
    "'",
    r#"\""#,
    r"\\",
    r"\u0000",
    r"\ud800",
    r"\udc00",
    "\u{fffd}",
    "␛0000",
    r"\u0061",
    "ß",
    "SS",
    "é",
    "$",
    "=1+1",
    "../x",
    r"\n",
    "наименование_муниципального_образования_полное",
    "наименование_муниципального_образования_краткое",
];
const SCALARS: &[&[&str]] = &[
    &["0", "-0", "7", "-9007199254740992"],
    &["1", "9007199254740993", "-9223372036854775808"],
    &["2", "18446744073709551616", "-123456789012345678901234567890"],
    &["3", "1.5", "2.5E7", "-0.0", "47.610604515043654", "5e-324", "NaN", "-Infinity"],
    &["0.25", "0.10000000000000001"],
    &["4", "0.12345678901234567890123", "1e400", "1e-99999"],
    &["true", "false", "null"],
    &[
        r#""""#,
        r#""1""#,
        r#""\\.""#,
        r#""a,\"b\"\r\n""#,
        r#""\u0000""#,
        r#""\ud83c""#,
        r#""␛0000""#,
        r#""🌳\ud83c\udf33""#,
        "null",
    ],
    &["1", r#""1""#, "true", "null", "[]", "{}"],
];

/// Values that are alike, as the records of real data are, so that more than JSON columns come of them.
fn alike(depth: u32) -> BoxedStrategy<Vec<String>> {
    const VARIANTS: usize = 6;
    let scalars =
        select(SCALARS).prop_flat_map(|kind| prop::collection::vec(select(kind).prop_map(String::from), VARIANTS));
    if depth == 0 {
        return scalars.boxed();
    }
    let masks = || prop::collection::vec(any::<u8>(), VARIANTS);
    let chosen = |mask: u8, parts: Vec<String>| {
        parts
            .into_iter()
            .enumerate()
            .filter(|(i, _)| mask >> i & 1 == 1)
            .map(|(_, part)| part)
            .collect::<Vec<_>>()
            .join(",")
    };
    let members = prop::collection::vec((select(KEYS), alike(depth - 1)), 1..7);
    let objects = (members, masks()).prop_map(move |(members, masks)| {
        let object = |i: usize| members.iter().map(|(key, values)| format!("\"{key}\":{}", values[i])).collect();
        masks.iter().enumerate().map(|(i, mask)| format!("{{{}}}", chosen(mask | mask >> 1, object(i)))).collect()
    });
    let arrays = (alike(depth - 1), masks()).prop_map(move |(items, masks)| {
        masks.iter().map(|&mask| format!("[{}]", chosen(mask, items.clone()))).collect()
    });
    let maps = alike(0).prop_map(|values| {
        let entry = |n: usize| format!("\"2020-01-{:02}\":{}", n % 28 + 1, values[n % VARIANTS]);
        (0..VARIANTS).map(|i| format!("{{{}}}", (i * 4..i * 9).map(entry).collect::<Vec<_>>().join(","))).collect()
    });
    let mixed = (alike(depth - 1), alike(depth - 1)).prop_map(|(some, others)| [&some[..3], &others[3..]].concat());
    prop_oneof![3 => scalars, 5 => objects, 2 => arrays, 1 => maps, 1 => mixed].boxed()
}

/// The same documents on every run.
fn documents(count: usize) -> impl Iterator<Item = String> {
    let (mut runner, records) = (TestRunner::deterministic(), alike(3));
    (0..count).map(move |number| {
        let records = records.new_tree(&mut runner).unwrap().current();
        match number % 4 {
            0 => records.join("\n"),
            1 => format!(r#"{{"about":{},"data":[{}]}}"#, records[0], records.join(",")),
            2 => format!("[{}]", records.join(",")),
            _ => records[5].clone(),
        }
    })
}

fn cases(usual: usize) -> usize {
    std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

#[test]
fn generated_documents_validate_and_load_whole() {
    let mut databases = databases();
    for (number, document) in documents(cases(150)).enumerate() {
        let profile = match number % 5 {
            0 => Options { max_paths: 4, ..Options::default() },
            1 => Options { max_depth: 2, ..Options::default() },
            _ => Options::default(),
        };
        assert!(check("generated.json", document.as_bytes(), &profile, &mut databases), "{document}");
    }
}

#[test]
fn unlike_documents_share_one_schema_and_one_load() {
    let (documents, database) = (documents(cases(150)).collect::<Vec<_>>(), Database::sqlite());
    for (number, some) in documents.chunks(3).enumerate() {
        let mut options = database.options.clone();
        options.stand_ins = StandIns::Accept;
        options.profile.max_paths = [5, 10_000][number % 2];
        let inputs = || some.iter().map(|text| Input::bytes("generated.json", text.as_str())).collect::<Vec<_>>();
        let schema =
            json_schema(inputs(), &options.profile, jhound_tables::BadLines::Refuse, jhound_tables::Openness::Closed)
                .unwrap();
        let validator = jsonschema::draft202012::new(&schema).unwrap();
        for value in some.iter().flat_map(|text| text.lines()).map(|line| Json::parse(line).to_value()) {
            validator.validate(&value).unwrap_or_else(|error| panic!("{error} under {schema}, for {some:?}"));
        }
        let plan = Plan::inferred(inputs(), &"t".parse().unwrap(), &options).unwrap();
        let receipt =
            database.target.load(plan, &Mode::Replace).unwrap_or_else(|error| panic!("{error}, for {some:?}"));
        assert_eq!(receipt.values_read, receipt.values_written);
    }
}

use crate::{Input, Options, Profile, diff};

fn profile(text: &str, options: &Options) -> Profile {
    Input::bytes("test", text.replace('\'', "\"")).profile(options).remove(0).result.unwrap()
}

/// Each change as its name and path, with `!` before a breaking one.
#[track_caller]
fn check_with(options: &Options, old: &str, new: &str, expected: &[&str]) {
    let changes = diff(&profile(old, options), &profile(new, options)).changes;
    let shown = changes.iter().map(|change| {
        let (mark, path) = (if change.breaking { "!" } else { "" }, change.path.as_deref().unwrap_or_default());
        format!("{mark}{} {path}", change.change).trim_end().to_owned()
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected, "{changes:#?}");
}

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    check_with(&Options::default(), old, new, expected);
}

fn many(range: std::ops::Range<u32>, item: impl Fn(u32) -> String) -> String {
    range.map(item).collect::<Vec<_>>().join(",")
}

fn rows(count: u32) -> String {
    many(0..count, |n| format!("{{'id':{n},'name':'x'}}"))
}

#[test]
fn values_order_and_layout_are_no_change() {
    check("[{'a':1,'b':'x'}]", "[\n  {'b': 'y', 'a': 2},\n  {'a': 3, 'b': 'z'}\n]", &[]);
    check("[{'a':1},{'a':2}]", "{'a':1}\n{'a':2}\n", &[]);
    check("[{'a':1},{'a':2}]", "[{'a':1},{'a':null}]", &[]);
    check("[{'a':null}]", "[{'a':{'b':1}}]", &[]);
    check("[{'a':1.5}]", "[{'a':1}]", &[]);
    check("[{'id':1,'tags':[{'k':1}]}]", "[{'id':1,'tags':[]}]", &[]);
    check("[]", "[{'a':1}]", &[]);
    check("{'ok':true,'data':[]}", &format!("{{'ok':true,'data':[{}]}}", rows(20)), &[]);
}

#[test]
fn fields_come_go_and_change_type() {
    check("[{'a':1,'b':{'c':1,'d':2}}]", "[{'a':1}]", &["!field_removed b"]);
    check("[{'a':1}]", "[{'a':1,'b':{'c':1}}]", &["field_added b"]);
    check("[{'a':1}]", "[{'a':'1'}]", &["!field_retyped a"]);
    check("[{'a':1},{'a':2}]", "[{'a':1},{'a':'n/a'}]", &["!field_retyped a"]);
    check("[{'a':1},{'a':'n/a'}]", "[{'a':1},{'a':2}]", &["types_narrowed a"]);
    check("[{'z':1,'a':{'b':1}}]", "[{'z':1,'a':[{'b':1}]}]", &["!field_retyped a"]);
    check("[{'a':1,'b':1},{'a':2,'b':1}]", "[{'a':1,'b':1},{'b':1}]", &["!became_optional a"]);
    check("[{'a':1,'b':1},{'b':1}]", "[{'a':1,'b':1},{'a':2,'b':1}]", &["became_required a"]);
    check("[{'a':1}]", "[{'a':1.5}]", &["integers_became_decimals a"]);
    check("[{'a':1}]", "[{'a':null}]", &["became_null a"]);
    check("[1,2]", "['1','2']", &["!field_retyped value"]);
    check("{'a.b':1,'a':{'b':1}}", "{'a':{'b':1}}", &[r#"!field_removed ["a.b"]"#]);
    check("[{'a':1,'a':1,'b':1},{'b':1}]", "[{'b':1}]", &["field_removed a"]);
}

#[test]
fn rare_fields_are_harmless() {
    let with = |rare: &str| format!("[{},{{'id':0,'name':'x'{rare}}}]", rows(30));
    check(&with(",'note':1"), &with(""), &["field_removed note"]);
    check(&with(""), &with(",'note':1"), &["field_added note"]);
    check(&with(",'at':{'x':1,'y':1}"), &with(",'at':{'x':1}"), &["field_removed at.y"]);
}

#[test]
fn rows_move_and_collapse() {
    let (some, wrapped) = (rows(20), |key: &str, rows: &str| format!("{{'v':1,'{key}':[{rows}]}}"));
    check(&format!("[{some}]"), &wrapped("data", &some), &["!rows_moved data[]"]);
    check(&wrapped("data", &some), &format!("[{some}]"), &["!rows_moved"]);
    let renamed = some.replace("name", "title");
    let expected = ["!rows_moved items[]", "!field_removed items[].name", "field_added items[].title"];
    check(&wrapped("data", &some), &wrapped("items", &renamed), &expected);

    check(&wrapped("data", &some), &wrapped("data", &rows(10)), &[]);
    check(&wrapped("data", &some), &wrapped("data", &rows(9)), &["!row_count_collapsed data[]"]);
    check(&wrapped("data", &some), &wrapped("data", ""), &["!row_count_collapsed data[]"]);
    check(&wrapped("data", &some), &wrapped("data", &rows(1)), &["!row_count_collapsed data[]"]);
    check(&format!("[{some}]"), "[]", &["!row_count_collapsed"]);
    check(&format!("[{}]", rows(6)), &format!("[{}]", rows(1)), &[]);
}

#[test]
fn another_collection_may_outgrow_the_rows() {
    let both = |a, b| format!("{{'a':[{}],'b':[{}]}}", rows(a), rows(b));
    check(&both(20, 15), &both(20, 40), &[]);
}

#[test]
fn the_keys_of_a_map_are_no_change_however_few() {
    let map = |ids, key: &str| format!("{{'meters':{{{}}}}}", many(ids, |n| format!("'m{n:05}':{{'{key}':{n}}}")));
    check(&map(0..300, "kwh"), &map(900..1250, "kwh"), &[]);
    check(&map(0..2, "kwh"), &map(900..1250, "kwh"), &[]);
    check(&map(0..300, "kwh"), &map(900..902, "kwh"), &["!row_count_collapsed meters.*"]);
    check(&map(0..300, "kwh"), &map(0..300, "wh"), &["!field_removed meters.*.kwh", "field_added meters.*.wh"]);
}

#[test]
fn geometries_are_compared_by_type() {
    let features = |geometries: &[&str]| {
        let features =
            geometries.iter().map(|geometry| format!("{{'type':'Feature','properties':{{}},'geometry':{geometry}}}"));
        format!("{{'type':'FeatureCollection','features':[{}]}}", features.collect::<Vec<_>>().join(","))
    };
    let (point, line) = ("{'type':'Point','coordinates':[1,2]}", "{'type':'LineString','coordinates':[[1.5,2],[3,4]]}");
    check(&features(&[point]), &features(&[point, line]), &["geometry_changed"]);
    check(&features(&[point]), &features(&[line]), &["!geometry_changed"]);
    check(&features(&[point, line]), &features(&[line, line]), &[]);
}

#[test]
fn positional_columns_are_compared_by_name() {
    let export = |names: &[&str], row: &str| {
        let columns: Vec<_> = names.iter().map(|name| format!("{{'fieldName':'{name}','name':'{name}'}}")).collect();
        format!("{{'meta':{{'view':{{'columns':[{}]}}}},'data':[{row},{row}]}}", columns.join(","))
    };
    check(&export(&["id", "town"], "[1,'x']"), &export(&["town"], "['x']"), &["!field_removed data[].id"]);
    check(
        &export(&["id", "town"], "[1,'x']"),
        &export(&["id", "town"], "['x',1]"),
        &["!field_retyped data[].id", "!field_retyped data[].town"],
    );
}

#[test]
fn a_path_that_was_left_out_is_not_gone() {
    let options = Options { max_paths: 2, ..Options::default() };
    check_with(&options, "{'a':1,'b':1,'c':1}", "{'c':1,'a':1,'b':1}", &[]);
}

#[test]
fn the_name_of_a_column_is_not_a_path() {
    let both = "{'fields':[{'id':'pop.2020'},{'id':'pop.2021'},{'id':'c'}],'records':[[1,2,{'k':1}],[3,4,{'k':2}],[5,6,{'k':3}],[7,8,{'k':4}]]}";
    let one = "{'fields':[{'id':'pop.2020'},{'id':'c'}],'records':[[1,{'k':1}],[3,{'k':2}],[5,{'k':3}],[7,{'k':4}]]}";
    check(both, both, &[]);
    check(both, one, &[r#"!field_removed records[]["pop.2021"]"#]);
}

#[test]
fn a_property_named_coordinates_is_compared() {
    let feature = |key| {
        let point = "'geometry':{'type':'Point','coordinates':[1,2]}";
        format!(
            "{{'type':'FeatureCollection','features':[{{'type':'Feature',{point},'properties':{{'coordinates':{{'{key}':1}}}}}}]}}"
        )
    };
    let at = "features[].properties.coordinates";
    check(&feature("lat"), &feature("x"), &[&format!("!field_removed {at}.lat"), &format!("field_added {at}.x")]);
}

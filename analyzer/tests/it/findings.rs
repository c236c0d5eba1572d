//! Findings are about what the publisher can mend, in words that the publisher can read.

use jhound_analyzer::{Kind, Options, Profile, Rule, Severity, formats::publisher_fields};

use crate::profile_with;

fn profile(text: &str) -> Profile {
    crate::profile(text.replace('\'', "\""))
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let found = profile(text).findings;
    let rules: Vec<_> =
        found.iter().map(|it| format!("{} {}", it.rule, it.path.as_deref().unwrap_or_default())).collect();
    assert_eq!(rules, expected, "{text}");
}

#[test]
fn a_finding_is_a_sentence_with_the_field_an_example_and_the_line() {
    let text =
        "{\"rows\":[\n{\"beds\":3,\"fee\":\"1.5\"},\n{\"beds\":4,\"fee\":\"20\"},\n{\"beds\":\"many\",\"fee\":null}]}";
    let details = |options| Vec::from_iter(profile_with(text, options).findings.into_iter().map(|it| it.detail));
    let with_values = Options::default();
    assert_eq!(
        details(&with_values),
        [
            r#"The field "beds" mostly holds numbers, but 1 of its 3 values is text: "many" on line 4."#,
            r#"The field "fee" has 2 numbers written as text, such as "1.5" on line 2."#,
        ]
    );
    let mut without = Options::default();
    without.read.values = false;
    assert_eq!(details(&without)[1], r#"The field "fee" has 2 numbers written as text, first on line 2."#);
}

#[test]
fn what_the_platform_wrote_is_no_finding() {
    check("{'meta':{'notes':[{'n':'1'},{'n':'22'}]},'warnings':[],'data':[{'a':1}]}", &[]);
    check("{'fields':[{'d':''},{'d':1}],'features':[{'attributes':{'unit':'12','Shape_Area':''}}]}", &[]);
    check("{'fields':[{'id':'n','type':'numeric'}],'records':[{'_id':'','n':'1.5'}]}", &[]);
    check("{'meta':{'view':{'columns':[{'name':'meta'},{'name':'n'}]}},'data':[['{}','1'],['{}','22']]}", &[]);
    check("[{'day':'2020-01-31T00:00:00.000','cases':'1'},{'day':'2020-02-01T00:00:00.000','cases':'22'}]", &[]);
    check("[{'page':1,'pages':1,'per_page':'50'},[{'decimal':'0'},{'decimal':'1'}]]", &[]);
    check("{'id':1,'notes':[1,2,'a'],'sizes':[1,2,'a']}", &["mixed_types sizes[]"]);
    let declared =
        "{'schema':{'fields':[{'name':'a','type':'string'},{'name':'b','type':'number'}]},'data':[{'a':'1','b':'1'}]}";
    check(declared, &["numbers_as_text data[].b"]);
}

#[test]
fn what_breaks_other_programs_is_a_finding_wherever_it_stands() {
    check("{'meta':{'n':1,'n':NaN},'data':[{'OBJECTID':1}]}", &["duplicate_keys meta.n", "non_finite meta.n"]);
    check("{'data':[{'a':1}],'stops':[{'n':1},{'n':'few'}]}", &["mixed_types stops[].n"]);
    check("[{'class':'low'},{'class':'high'},{'class':NaN}]", &["non_finite class"]);
}

#[test]
fn a_mixture_of_types_that_leaves_no_doubt_is_only_a_note() {
    let severity = |key: &str, usual: &str, times: usize, odd: &str| {
        let rows: Vec<_> =
            [vec![usual; times], vec![odd]].concat().iter().map(|it| format!("{{'{key}':{it}}}")).collect();
        let found = profile(&format!("[{}]", rows.join(","))).findings;
        found.iter().find(|it| it.rule == Rule::MixedTypes).unwrap().severity
    };
    assert_eq!(severity("zip_code", "'0425'", 99, "8001"), Severity::Note);
    assert_eq!(severity("zip_code", "'0425'", 9, "8001"), Severity::Warning);
    assert_eq!(severity("street", "'Quay'", 99, "8001"), Severity::Warning);
    assert_eq!(severity("lines", "['a','b']", 99, "'a'"), Severity::Note);
    assert_eq!(severity("lines", "[1,2]", 99, "'none'"), Severity::Warning);
    assert_eq!(severity("fiscal_year", "'2018/19'", 10, "2020"), Severity::Note);
    assert_eq!(severity("fiscal_year", "2020", 10, "'n/a'"), Severity::Warning);
    assert_eq!(severity("notes", "['a']", 2, "{'en':'a'}"), Severity::Note);
    assert_eq!(severity("lines", "['a']", 2, "{'en':'a'}"), Severity::Warning);
}

#[test]
fn a_key_that_a_map_repeats_with_the_same_value_is_only_a_note() {
    let severity = |last: &str| {
        let years: Vec<_> = (1990..2020).map(|year| format!("'{year}':[{year}]")).collect();
        let found = profile(&format!("{{{},'1999':{last}}}", years.join(","))).findings;
        found.iter().find(|it| it.rule == Rule::DuplicateKeys).unwrap().severity
    };
    assert_eq!([severity("[1999]"), severity("[0]")], [Severity::Note, Severity::Warning]);
}

#[test]
fn codes_are_no_numbers_and_no_placeholders() {
    check("[{'pruid':'1','tract':'12.01','version':[{'value':'1.1'}]}]", &[]);
    check("[{'area':'2091000010'},{'area':'2091000020'}]", &[]);
    check("[{'area':'2091'},{'area':'209100'}]", &["numbers_as_text area"]);
    check("[{'airport':'NAN'},{'airport':'AKL'}]", &[]);
    check("[{'airport':'NaN'},{'airport':'AKL'}]", &["null_placeholders airport"]);
}

#[test]
fn a_crs_is_a_finding_unless_it_is_the_usual_one() {
    let with =
        |name: &str| format!("{{'type':'Point','coordinates':[1,2],'crs':{{'properties':{{'name':'{name}'}}}}}}");
    for usual in ["urn:ogc:def:crs:OGC:1.3:CRS84", "EPSG:4326", "http://www.opengis.net/def/crs/EPSG/0/4326"] {
        check(&with(usual), &[]);
    }
    check(&with("EPSG:3857"), &["geojson_legacy_crs crs"]);
}

#[test]
fn coordinates_are_never_missing_and_their_axes_stay_apart() {
    let ring = "[[10,50],[11,50],[11,51],[10,50]]";
    let feature = |kind, coordinates| {
        format!("{{'type':'Feature','properties':{{}},'geometry':{{'type':'{kind}','coordinates':{coordinates}}}}}")
    };
    let features = [feature("Polygon", format!("[{ring}]")), feature("MultiPolygon", format!("[[{ring}]]"))];
    let found = profile(&format!("{{'type':'FeatureCollection','features':[{}]}}", features.join(",")));
    assert!(found.fields.iter().all(|field| field.missing.is_empty()));
    let numbers = found.field("geometry.coordinates[][][][]").unwrap().numbers.clone().unwrap();
    assert_eq!(numbers.axes.unwrap().map(|axis| axis.map(|end| end.to_f64())), [[10.0, 11.0], [50.0, 51.0]]);
    assert_eq!((numbers.min, numbers.spread), (None, None));
}

#[test]
fn a_bad_shape_is_told_by_the_number_of_its_feature() {
    let feature = |line| {
        format!("{{'type':'Feature','properties':{{}},'geometry':{{'type':'LineString','coordinates':{line}}}}}")
    };
    let features = ["[[1,2],[3,4]]", "[[1,2]]", "[[1,2],[3,4]]"].map(feature).join(",");
    let found = profile(&format!("{{'type':'FeatureCollection','features':[{features}]}}")).findings;
    assert!(found[0].detail.ends_with("the two points that it needs: feature 2 on line 1."), "{}", found[0].detail);
}

#[test]
fn a_platforms_columns_are_not_the_publishers() {
    let names = ["properties.OBJECTID", "properties.SHAPE_Area", "properties.Shape__Length", "properties.NAME"];
    assert_eq!(publisher_fields(Kind::Geojson, &names), ["NAME"]);
    assert_eq!(publisher_fields(Kind::Table, &["GlobalID", ":@computed_region_a", "shape"]), ["shape"]);
}

//! GeoJSON's figures and breaches.

use jhound_analyzer::{Geojson, Profile, Rule, Severity};

use crate::{finding, profile};

fn collection(geometries: &[&str]) -> Profile {
    let feature = |index: usize| {
        format!(r#"{{"geometry":{},"properties":{{"coordinates":[999,999]}},"type":"Feature"}}"#, geometries[index])
    };
    profile(format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, crate::joined(geometries.len(), feature)))
}

#[test]
fn figures() {
    let found = collection(&[
        r#"{"type":"Point","coordinates":[10,50,8848]}"#,
        r#"{"coordinates":[[[0,0],[-3.5,0],[1,51.25],[0,0]]],"type":"Polygon"}"#,
        r#"{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[NaN,-2]}]}"#,
        r#"{"type":"LineString","coordinates":[]}"#,
        "null",
    ]);
    let geo = found.geo.as_ref().unwrap();
    assert_eq!((found.geojson, found.tree_level, geo.features), (Geojson::Root, 3, 5));
    assert_eq!((geo.null_geometries, geo.empty_geometries, geo.positions_out_of_range), (1, 1, 0));
    assert_eq!((geo.bbox, geo.geometry_types["Point"]), (Some([-3.5, -2.0, 10.0, 51.25]), 2));
    assert!(
        !found.findings.iter().any(|finding| finding.severity == Severity::Error || finding.rule == Rule::MixedTypes)
    );
}

#[test]
fn projected_coordinates_and_a_legacy_crs() {
    let found = profile(
        r#"{"type":"MultiPoint","crs":{"properties":{"name":"EPSG:2056"}},"coordinates":[[2600000,1200000],[180.0,90.00],[7,91],[-180.01,0]]}"#,
    );
    assert_eq!(finding(&found, Rule::GeojsonOutOfRange).count, 3);
    assert!(found.breaks(Rule::GeojsonLegacyCrs));
    assert_eq!(found.geo.unwrap().crs.as_deref(), Some("EPSG:2056"));
}

#[test]
fn where_geojson_is() {
    assert_eq!(profile(r#"[{"at":{"type":"Point","coordinates":[1,2]}}]"#).geojson, Geojson::Embedded);
    assert_eq!(profile(r#"[{"type":"Point","coordinates":[1,2]}]"#).geojson, Geojson::Embedded);
    let plain = profile(r#"[{"type":"Point","name":"x"},{"type":"shop","coordinates":[1,2]}]"#);
    assert_eq!((plain.geojson, plain.geo, plain.findings), (Geojson::None, None, vec![]));
}

#[test]
fn breaches() {
    for (geometry, rule) in [
        (r#"{"type":"point","coordinates":[1,2]}"#, Rule::GeojsonType),
        (r#"{"type":"Feature","geometry":null,"properties":{}}"#, Rule::GeojsonType),
        (r#"{"type":"Point"}"#, Rule::GeojsonMember),
        (r#"{"type":"Point","coordinates":"1,2"}"#, Rule::GeojsonMember),
        ("7", Rule::GeojsonMember),
        (r#"{"type":"Point","coordinates":[1]}"#, Rule::GeojsonCoordinates),
        (r#"{"type":"Point","coordinates":[1,null]}"#, Rule::GeojsonCoordinates),
        (r#"{"type":"Polygon","coordinates":[[1,2],[3,4]]}"#, Rule::GeojsonCoordinates),
        (r#"{"type":"Polygon","coordinates":[[[1,2],[3,4],[1,2]]]}"#, Rule::GeojsonCoordinates),
        (r#"{"type":"LineString","coordinates":[[1,2],[],[3,4]]}"#, Rule::GeojsonCoordinates),
        (r#"{"type":"Point","coordinates":[1,2],"bbox":[1,2,3,4,5]}"#, Rule::GeojsonBbox),
    ] {
        let found = collection(&[r#"{"type":"LineString","coordinates":[[1,2],[3,4]]}"#, geometry]);
        assert_eq!(found.findings[0].rule, rule, "{geometry}");
        assert_eq!(found.findings[0].count, 1, "{geometry}");
    }
    assert!(profile(r#"{"type":"Collection","features":[]}"#).breaks(Rule::GeojsonType));
    assert!(profile(r#"{"type":"Feature","geometry":null}"#).breaks(Rule::GeojsonMember));
}

/// The folder's name is the verdict.
#[test]
fn outside_cases() {
    let Some(cases) = jhound_testkit::shared_data("geojson-cases") else { return };
    for (folder, is_broken) in [("valid", false), ("problematic_structure", false), ("invalid_structure", true)] {
        for file in cases.join(folder).read_dir().unwrap() {
            let path = file.unwrap().path();
            let found = profile(std::fs::read(&path).unwrap());
            assert_eq!(found.findings.iter().any(|finding| finding.severity == Severity::Error), is_broken, "{path:?}");
        }
    }
}

/// Each byte of a position whose shape is known, replaced by each byte that could pass for it.
#[test]
fn a_position_is_never_taken_for_one_of_like_shape() {
    for position in ["[-12.50,3.25]", "[ 10.5, -0.25, 100 ]"] {
        for (at, byte) in (0..position.len()).flat_map(|at| b"019-.,[] e/:\n".map(|byte| (at, byte))) {
            let mut odd = position.as_bytes().to_vec();
            odd[at] = byte;
            let text = format!("[[{}{},{position}]]", format!("{position},").repeat(4), String::from_utf8_lossy(&odd));
            let expected = serde_json::from_str::<serde_json::Value>(&text).ok().map(|value| numbers_in(&value));
            let found = crate::read("ring.json", text.as_str(), &Default::default()).ok();
            assert_eq!(found.map(|profile| profile.counts.number_count), expected, "{text}");
        }
    }
}

fn numbers_in(value: &serde_json::Value) -> u64 {
    value.as_array().map_or(1, |items| items.iter().map(numbers_in).sum())
}

#[test]
fn half_a_million_coordinates_keep_their_bounds_and_their_count() {
    let ring = crate::joined(250_000, |n| format!("[{}.{:03},-{}.{:03}]", n / 5000, n % 1000, n % 83, n % 997));
    let found = collection(&[&format!(r#"{{"type":"LineString","coordinates":[{ring}]}}"#)]);
    let field = found.field("geometry.coordinates[][]").unwrap();
    let (numbers, distinct) = (field.numbers.as_ref().unwrap(), field.distinct.unwrap().count as f64);

    let [x, y] = numbers.axes.as_deref().unwrap();
    assert_eq!([y[0].as_str(), x[1].as_str()], ["-82.996", "49.999"]);
    assert!((distinct / (50_000.0 + 83.0 * 997.0) - 1.0).abs() < 0.07, "{distinct}");
}

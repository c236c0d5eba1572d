//! Where a document's positions lie.

use jhound_analyzer::Options;

use crate::{joined, profile, profile_with};

/// To four places. It checks too that there are none without values, and the same however the text is cut up.
#[track_caller]
fn bounds(text: &str) -> Option<[f64; 4]> {
    let found = profile(text).bounds;
    let mut options = Options::default();
    options.read.tuning.window = 64;
    options.read.tuning.piece = 64;
    assert_eq!(profile_with(text, &options).bounds, found);
    options.read.values = false;
    assert_eq!(profile_with(text, &options).bounds, None);
    found.map(|edges| edges.map(|edge| (edge * 1e4).round() / 1e4))
}

#[test]
fn every_way_to_write_two_positions_gives_the_same_box() {
    for text in [
        r#"{"type":"LineString","coordinates":[[-3,50,900],[4,52,-7]]}"#,
        r#"[{"at":{"type":"Point","coordinates":[-3,52]}},{"at":{"type":"Point","coordinates":[4,50]}}]"#,
        r#"{"features":[{"attributes":{},"geometry":{"x":-3,"y":50}},{"attributes":{},"geometry":{"x":4,"y":52}}]}"#,
        r#"{"features":[{"attributes":{},"geometry":{"rings":[[[-3,50],[4,50],[4,52],[-3,50]]]}}]}"#,
        r#"{"type":"Topology","objects":{},"arcs":[[[-3,50],[4,52]]]}"#,
        r#"{"type":"Topology","objects":{},"bbox":[-3,50,4,52],"arcs":[]}"#,
        r#"{"type":"Topology","arcs":[[[0,0],[4,1],[4,1]],[[2,2],[1,-1]]],"transform":{"scale":[0.5,0.5],"translate":[-3,50]},
            "objects":{"a":{"type":"Point","properties":{"coordinates":[99,99]},"coordinates":[14,4],"arcs":[70,80]}}}"#,
        r#"[{"lat":50,"lon":4},{"lat":52,"lon":-3},{"lat":null,"lon":null}]"#,
        r#"[{"Latitude":"50,0","Longitude":" 4"},{"Latitude":"52.0","Longitude":-3},{"Latitude":"","Longitude":"NaN"}]"#,
        r#"{"meta":{"lat":0,"lon":0},"data":[{"startLat":50,"startLng":-3,"end":{"lat":52,"lng":4}}]}"#,
        r#"[{"X_COORD":-3,"Y_COORD":50},{"X_COORD":4,"Y_COORD":52}]"#,
        r#"[{"x_coord":7e5,"y_coord":2e5,"lat":50,"long":4},{"lat":52,"long":-3}]"#,
        r#"[["name","stop_lat","stop_lon"],["a","50","4"],["b",52,-3]]"#,
        r#"{"columns":["lat","lon"],"data":[["50","4"],["52","-3"]]}"#,
    ] {
        assert_eq!(bounds(text), Some([-3.0, 50.0, 4.0, 52.0]), "{text}");
    }
}

#[test]
fn quoted_coordinates_give_the_same_box_as_plain_ones() {
    let mut rng = fastrand::Rng::with_seed(23);
    for (centre, spread) in [(0.0, 40.0), (9.9, 0.3), (-47.123, 0.00001)] {
        let mut number = || format!("{:.*}", rng.usize(..9), centre + spread * (rng.f64() - 0.5));
        let quoted = format!("[{}]", joined(300, |_| format!(r#"{{"lon":'{}',"lat":'{}'}}"#, number(), number())));
        assert_eq!(
            profile(quoted.replace('\'', "\"")).bounds.unwrap(),
            profile(quoted.replace('\'', "")).bounds.unwrap()
        );
    }
}

#[test]
fn columns_that_only_sound_like_coordinates_give_no_box() {
    for row in
        [r#""x":1,"y":2"#, r#""flat":1,"gallon":2"#, r#""lat":1"#, r#""a_lat":1,"b_lon":2"#, r#""lat":"n","lon":"e""#]
    {
        assert_eq!(bounds(&format!("[{{{row}}}]")), None, "{row}");
    }
}

#[test]
fn a_box_crosses_the_180th_meridian_where_that_is_the_smaller() {
    let table = |longitudes: &[f64]| {
        bounds(&format!("[{}]", joined(longitudes.len(), |n| format!(r#"{{"lon":{},"lat":5}}"#, longitudes[n]))))
    };
    assert_eq!(table(&[177.0, 179.5, -178.0, -179.0]), Some([177.0, 5.0, -178.0, 5.0]));
    assert_eq!(table(&[60.0, 170.0, -170.0, -70.0]), Some([60.0, 5.0, -70.0, 5.0]));
    assert_eq!(table(&[-120.0, -1.0, 2.0, 140.0]), Some([-120.0, 5.0, 140.0, 5.0]));
    assert_eq!(table(&[-170.0, 170.0, 4000.0]), Some([-170.0, 5.0, 4000.0, 5.0]));

    let lines = |lines: &str| bounds(&format!(r#"{{"type":"MultiLineString","coordinates":[{lines}]}}"#));
    assert_eq!(lines("[[177,-18],[180,-17]],[[-180,-17],[-178,-16]]"), Some([177.0, -18.0, -178.0, -16.0]));
    assert_eq!(lines("[[-180,-90],[180,90]]"), Some([-180.0, -90.0, 180.0, 90.0]));
    assert_eq!(lines("[[-170,0],[-60,0],[60,0],[170,1]]"), Some([-170.0, 0.0, 170.0, 1.0]));
}

#[test]
fn only_web_mercator_is_turned_into_degrees() {
    let point = |code| {
        let feature = r#"{"attributes":{},"geometry":{"x":1113194.9079,"y":6446275.841}}"#;
        bounds(&format!(r#"{{"spatialReference":{{"wkid":{code}}},"features":[{feature}]}}"#))
    };
    assert_eq!(point(102_100), Some([10.0, 50.0, 10.0, 50.0]));
    assert_eq!(point(25_832), Some([1_113_194.907_9, 6_446_275.841, 1_113_194.907_9, 6_446_275.841]));
}

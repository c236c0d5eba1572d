//! Tidy tables, and their geometries in each target.

use std::{fs::File, path::Path};

use jhound_tables::{Dialect, FileFormat, Mode, Note, Style, Target};
use parquet::{
    file::reader::{FileReader, SerializedFileReader},
    record::RowAccessor,
};
use serde_json::{Value, json};

use crate::support::{self, Database, assert_fails, databases, options, tables, texts};

fn tidy() -> Database {
    let mut database = Database::sqlite();
    database.options.style = Style::Tidy;
    database
}

fn collection(geometries: impl IntoIterator<Item = Value>) -> Value {
    let feature = |(id, geometry)| json!({"type": "Feature", "properties": {"id": id}, "geometry": geometry});
    json!({"type": "FeatureCollection", "features": geometries.into_iter().enumerate().map(feature).collect::<Value>()})
}

fn in_mercator(mut collection: Value) -> String {
    collection["crs"] = json!({"type": "name", "properties": {"name": "EPSG:3857"}});
    collection.to_string()
}

fn point(coordinates: &[f64]) -> Value {
    json!({"type": "Point", "coordinates": coordinates})
}

/// What GeoParquet's metadata says of the geometries of the table `t`.
fn geometry_column(folder: &Path) -> Value {
    let file = SerializedFileReader::new(File::open(folder.join("t.parquet")).unwrap()).unwrap();
    let metadata = &file.metadata().file_metadata().key_value_metadata().unwrap()[0];
    let mut geo: Value = serde_json::from_str(metadata.value.as_ref().unwrap()).unwrap();
    geo["columns"]["geometry"].take()
}

#[test]
fn features_and_their_flat_kin_share_plain_columns() {
    let features = r#"{"type":"FeatureCollection","name":"parks","features":[
        {"type":"Feature","id":7,"properties":{"id":1,"ParkName":"A","type":"lawn","Order":2,"2020 visits":[5]},
         "geometry":{"type":"Point","coordinates":[1,2,3]}},
        {"type":"Feature","properties":[],"geometry":null}]}"#;
    let mut database = tidy();
    let receipt = database.load(&[features, r#"[{"id":2,"ParkName":"B"},{"id":3,"type":"wood"}]"#]);
    assert_eq!(tables(&receipt), [("t", 4), ("t__2020_visits", 1)]);
    assert_eq!(receipt.notes, [Note::LeftOut { count: 2 }, Note::ConstantType { count: 2 }]);
    assert_eq!(
        database.columns("t"),
        ["_id", "_source", "feature_id", "id", "park_name", "type", "order_", "geometry"]
    );
    let rows = database.rows("SELECT feature_id, id, park_name, type, geometry FROM t");
    assert_eq!(rows, ["7|1|A|lawn|POINT(1 2 3)", "∅|∅|∅|∅|∅", "∅|2|B|∅|∅", "∅|3|∅|wood|∅"]);

    database.options.style = Style::Full;
    database.try_load(texts(&[features]), &Mode::Append).unwrap();
    assert_eq!(database.rows("SELECT count(geometry), count(park_name) FROM t"), ["2|3"]);
    database.load(&[features]);
    database.options.style = Style::Tidy;
    assert_fails(database.try_load(texts(&[features]), &Mode::Append), "without --tidy");
}

#[test]
fn arcgis_gives_its_dates_and_sorts_its_rings_by_winding() {
    let square = |from: i32, to: i32| json!([[from, from], [from, to], [to, to], [to, from], [from, from]]);
    let hole = json!([[1, 1], [2, 1], [2, 2], [1, 1]]);
    let set = json!({"spatialReference": {"wkid": 4326},
        "fields": [{"name": "BUILT", "type": "esriFieldTypeDate"}, {"name": "AREA", "type": "esriFieldTypeDouble"}],
        "features": [
            {"attributes": {"BUILT": 86_400_000, "AREA": 3}, "geometry": {"rings": [hole, square(8, 9), square(0, 5)]}},
            {"attributes": {"BUILT": null, "AREA": 4}, "geometry": {"paths": [[[0, 0], [1, 1]]]}}]});
    let mut database = tidy();
    database.load(&[&set.to_string()]);
    assert_eq!(
        database.rows("SELECT built, area, geometry FROM t"),
        [
            "1970-01-02T00:00:00Z|3.0|MULTIPOLYGON(((8 8,8 9,9 9,9 8,8 8)),((0 0,0 5,5 5,5 0,0 0),(1 1,2 1,2 2,1 1)))",
            "∅|4.0|LINESTRING(0 0,1 1)"
        ]
    );
}

#[test]
fn socrata_and_ckan_give_the_types_of_their_columns() {
    let socrata = r#"{"meta":{"view":{"tags":["a"],"columns":[
        {"name":"Fee","fieldName":"fee","dataTypeName":"money"},{"name":"Paid On","fieldName":"on","dataTypeName":"calendar_date"}]}},
        "data":[["1.50","2024-01-02T03:04:05"],["1.5",null],["n/a",null]]}"#;
    let mut database = tidy();
    assert_eq!(tables(&database.load(&[socrata])), [("t", 3)]);
    let rows = database.rows("SELECT fee, paid_on, _extra FROM t");
    assert_eq!(rows, ["1.5|2024-01-02T03:04:05|∅", "1.5|∅|∅", r#"∅|∅|{"Fee":"n/a"}"#]);
    database.load(&[
        r#"{"fields":[{"id":"N","type":"int4"},{"id":"zip","type":"text"}],"records":[{"N":"4","zip":"12"}]}"#,
    ]);
    assert_eq!(database.rows("SELECT typeof(n), typeof(zip) FROM t"), ["integer|text"]);
}

#[test]
fn a_topology_is_stitched_from_its_arcs() {
    let topology = r#"{"type":"Topology","objects":{
        "land":{"type":"GeometryCollection","geometries":[{"arcs":[[0,-2]],"properties":{"n":1},"type":"Polygon"},{"type":null}]},
        "towns":{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,1],"properties":{"n":2}}]}},
        "arcs":[[[0,0],[1,0],[0,1]],[[0,0],[1,1]]],"transform":{"scale":[2,3],"translate":[10,20]}}"#;
    let mut database = tidy();
    database.load(&[topology]);
    let rows = database.rows("SELECT _key, n, geometry FROM t");
    assert_eq!(rows, ["land|1|POLYGON((10 20,12 20,12 23,10 20))", "land|∅|∅", "towns|2|POINT(12 23)"]);
}

#[test]
fn what_a_geometry_column_cannot_hold_is_in_extra() {
    let open_ring = json!({"type": "Polygon", "coordinates": [[[0, 0], [1, 1]]]});
    let measured = point(&[1.0, 2.0, 3.0, 4.0]);
    let mut database = tidy();
    let notes = database.load(&[&collection([open_ring.clone(), measured.clone()]).to_string()]).notes;
    let column = || "t.geometry".to_owned();
    assert_eq!(
        notes[..2],
        [Note::Unconverted { column: column(), count: 1 }, Note::PartlyConverted { column: column(), count: 1 }]
    );
    let expected =
        [format!("∅|{}", json!({"geometry": open_ring})), format!("POINT(1 2 3)|{}", json!({"geometry": measured}))];
    assert_eq!(database.rows("SELECT geometry, _extra FROM t"), expected);

    database.load(&[&collection([json!({"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1]]]})]).to_string()]);
    assert_eq!(database.rows("SELECT geometry, _extra NOT NULL FROM t"), ["POLYGON((0 0,1 0,1 1,0 0))|1"]);
}

#[test]
fn a_geopackage_has_a_true_index_after_each_kind_of_load() {
    let mut database = Database::sqlite();
    database.target = Target::GeoPackage(database.path("test.db"));
    database.options = options(Dialect::GeoPackage);
    let points = |count| in_mercator(collection((0..count).map(|n| point(&[f64::from(n) + 0.1, f64::from(n % 50)]))));
    let loads = [
        (Mode::Refresh, 3000, 3000),
        (Mode::Refresh, 60, 60),
        (Mode::Append, 5, 65),
        (Mode::Upsert("id".into()), 9, 60),
    ];
    for (mode, count, total) in loads {
        database.try_load(database.files(&[("a.json", &points(count))]), &mode).unwrap();
        assert_eq!(database.rows("SELECT rtreecheck('rtree_t_geometry')"), ["ok"]);
        let found =
            "SELECT count(*) FROM t, rtree_t_geometry r WHERE r.id = _id AND minx <= t.id + 0.1 AND maxx >= t.id + 0.1";
        assert_eq!(database.rows(found), [total.to_string()]);
        let layers = "SELECT table_name, data_type, srs_id FROM gpkg_contents WHERE data_type <> 'jhound_catalog'";
        assert_eq!(database.rows(layers), ["t|features|3857"]);
    }
    assert_eq!(database.rows("SELECT count(*) FROM gpkg_extensions WHERE extension_name = 'jhound_catalog'"), ["3"]);
    assert_eq!(database.rows("SELECT DISTINCT hex(substr(geometry, 1, 8)) FROM t"), ["47500003110F0000"]);
    assert_eq!(
        database.rows("SELECT substr(definition_12_063, 1, 7) FROM gpkg_spatial_ref_sys WHERE srs_id = 3857"),
        ["PROJCRS"]
    );
}

#[test]
fn geoparquet_has_wkb_and_its_system_after_an_append() {
    let folder = tempfile::tempdir().unwrap();
    let target = Target::Folder(folder.path().into(), FileFormat::Parquet);
    let mut options = options(Dialect::Parquet);
    options.style = Style::Tidy;
    for _ in 0..2 {
        support::load(&target, texts(&[&in_mercator(collection([point(&[1.0, 2.0])]))]), &Mode::Append, &options)
            .unwrap();
    }
    let file = SerializedFileReader::new(File::open(folder.path().join("t.parquet")).unwrap()).unwrap();
    assert_eq!(geometry_column(folder.path())["crs"]["id"]["code"], 3857);
    let wkb = [&[1, 1, 0, 0, 0][..], &1_f64.to_le_bytes(), &2_f64.to_le_bytes()].concat();
    let geometries: Vec<_> = file.into_iter().map(|row| row.unwrap().get_bytes(3).unwrap().data().to_vec()).collect();
    assert_eq!(geometries, [wkb.clone(), wkb]);
}

#[test]
fn a_first_day_without_features_makes_a_layer_and_leaves_its_system_open() {
    let folder = tempfile::tempdir().unwrap();
    let target = Target::Folder(folder.path().into(), FileFormat::Parquet);
    let mut options = options(Dialect::Parquet);
    options.style = Style::Tidy;
    let system_after = |text: &str| {
        let receipt = support::load(&target, texts(&[text]), &Mode::Append, &options).unwrap();
        assert!(!receipt.notes.iter().any(|note| matches!(note, Note::UndefinedCrs { .. })), "{receipt:?}");
        geometry_column(folder.path())["crs"]["id"]["code"].as_u64()
    };
    assert_eq!(system_after(&collection([]).to_string()), None);
    assert_eq!(system_after(&in_mercator(collection([point(&[1.0, 2.0])]))), Some(3857));
    assert_eq!(system_after(&collection([]).to_string()), Some(3857));
}

#[test]
fn postgres_gets_geometries_once_it_has_postgis() {
    let Some(mut database) = databases().into_iter().find(Database::is_postgres) else { return };
    database.options.style = Style::Tidy;
    let features = in_mercator(collection([point(&[1.0, 2.0]), point(&[1.0, 2.0, 3.0]), point(&[])]));
    let load =
        |database: &Database| database.try_load(database.files(&[("a.json", &features)]), &Mode::Refresh).unwrap();
    assert!(load(&database).notes.contains(&Note::NoPostgis { table: "t".into() }));
    assert_eq!(database.rows("SELECT geometry FROM t WHERE _id = 1"), ["POINT(1 2)"]);
    if database.rows("SELECT name FROM pg_available_extensions WHERE name = 'postgis'").is_empty() {
        return jhound_testkit::skip_without("PostGIS");
    }
    database.execute("CREATE EXTENSION postgis");
    // The second load finds the rows as the first wrote them.
    load(&database);
    load(&database);
    let rows = database.rows("SELECT ST_AsEWKT(geometry) FROM t ORDER BY _id");
    assert_eq!(rows, ["SRID=3857;POINT(1 2)", "SRID=3857;POINT(1 2 3)", "SRID=3857;POINT EMPTY"]);
}

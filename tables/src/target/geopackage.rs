//! What makes a SQLite file a GeoPackage 1.3: the tables that describe its layers, and their spatial indexes.
//!
//! The triggers of an index call functions that only a GIS has. So an index is removed before its table is changed,
//! and built anew afterwards.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::{
    catalog,
    rtree::{self, Entry},
};
use crate::{
    geo::{Crs, Encoding},
    names::quote,
    table::{Role, Table},
};

pub const APPLICATION_ID: u32 = u32::from_be_bytes(*b"GPKG");
const VERSION: u32 = 10_300;
/// A geometry's header has its flags here, and its extent after that.
const FLAGS_AT: usize = 3;
const EXTENT_AT: usize = 8;
const LITTLE_ENDIAN_FLAG: u8 = 0b0001;
const EXTENT_FLAGS: u8 = 0b1110;
const EMPTY_FLAG: u8 = 0b1_0000;
/// In `gpkg_geometry_columns`: each geometry may have heights or not.
const OPTIONAL: u8 = 2;

const TABLES: &str = r#"
    CREATE TABLE IF NOT EXISTS gpkg_spatial_ref_sys (
        srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    CREATE TABLE IF NOT EXISTS gpkg_contents (
        table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys (srs_id));
    CREATE TABLE IF NOT EXISTS gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents (table_name), column_name TEXT NOT NULL,
        geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
    CREATE TABLE IF NOT EXISTS gpkg_extensions (
        table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL, definition TEXT NOT NULL, scope TEXT NOT NULL,
        UNIQUE (table_name, column_name, extension_name));
    INSERT OR IGNORE INTO gpkg_spatial_ref_sys (srs_name, srs_id, organization, organization_coordsys_id, definition) VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined'),
        ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined'),
        ('WGS 84', 4326, 'EPSG', 4326,
            'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
            || 'UNIT["degree",0.0174532925199433],AXIS["Latitude",NORTH],AXIS["Longitude",EAST],AUTHORITY["EPSG","4326"]]')"#;

/// Definitions in WKT 2 need a column of their own.
const WKT2_EXTENSION: &str = "
    ALTER TABLE gpkg_spatial_ref_sys ADD COLUMN definition_12_063 TEXT NOT NULL DEFAULT 'undefined';
    INSERT INTO gpkg_extensions VALUES ('gpkg_spatial_ref_sys', 'definition_12_063', 'gpkg_crs_wkt',
        'http://www.geopackage.org/spec130/#extension_crs_wkt', 'read-write')";

pub fn prepare(connection: &Connection) -> Result<()> {
    if connection.pragma_query_value(None, "application_id", |row| row.get::<_, u32>(0))? != APPLICATION_ID {
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", VERSION)?;
    }
    connection.execute_batch(TABLES)
}

/// Gives jhound's own tables a type of their own, so that a GIS does not offer them as layers.
pub fn hide_catalog(connection: &Connection) -> Result<()> {
    for table in catalog::NAMES {
        let unlisted = "FROM sqlite_schema WHERE name = ? AND name NOT IN (SELECT table_name FROM gpkg_contents)";
        let describe = format!(
            "INSERT INTO gpkg_extensions SELECT name, NULL, 'jhound_catalog', 'What jhound has loaded', 'write-only' {unlisted}"
        );
        connection.execute(&describe, [table])?;
        let list =
            format!("INSERT INTO gpkg_contents (table_name, data_type) SELECT name, 'jhound_catalog' {unlisted}");
        connection.execute(&list, [table])?;
    }
    Ok(())
}

fn index_name(table: &str, column: &str) -> String {
    format!("rtree_{table}_{column}")
}

pub fn unregister(connection: &Connection, table: &str) -> Result<()> {
    let select = "SELECT column_name FROM gpkg_geometry_columns WHERE table_name = ?";
    if let Some(column) = connection.query_row(select, [table], |row| row.get::<_, String>(0)).optional()? {
        let index = index_name(table, &column);
        let mut select = connection
            .prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? AND instr(name, ?) = 1")?;
        let triggers: Vec<String> = select.query_map([table, &index], |row| row.get(0))?.collect::<Result<_>>()?;
        for trigger in triggers {
            connection.execute(&format!("DROP TRIGGER {}", quote(&trigger)), [])?;
        }
        connection.execute(&format!("DROP TABLE IF EXISTS {}", quote(&index)), [])?;
    }
    connection
        .execute("DELETE FROM gpkg_extensions WHERE table_name = ? AND extension_name = 'gpkg_rtree_index'", [table])?;
    connection.execute("DELETE FROM gpkg_geometry_columns WHERE table_name = ?", [table])?;
    connection.execute("DELETE FROM gpkg_contents WHERE table_name = ?", [table]).map(drop)
}

pub fn register(connection: &Connection, table: &Table) -> Result<()> {
    let name = &table.name;
    connection.execute(
        "INSERT OR IGNORE INTO gpkg_contents (table_name, data_type, identifier) VALUES (?1, 'attributes', ?1)",
        [name],
    )?;
    let Some((geometry, id)) = table.geometries().next().zip(table.column(Role::Id)) else { return Ok(()) };
    let srs_id = table.crs.as_ref().map_or(Ok(Encoding::NO_SRS), |crs| define(connection, crs))?;
    let entries = entries(connection, table, &id.name, &geometry.name)?;
    let extent = rtree::extent(&entries);
    let [west, east, south, north] = extent.map(|side| side.is_finite().then_some(side));
    connection.execute(
        "UPDATE gpkg_contents SET data_type = 'features', srs_id = ?, min_x = ?, max_x = ?, min_y = ?, max_y = ? \
         WHERE table_name = ?",
        params![srs_id, west, east, south, north, name],
    )?;
    let describe = "INSERT INTO gpkg_geometry_columns VALUES (?, ?, 'GEOMETRY', ?, ?, 0)";
    connection.execute(describe, params![name, geometry.name, srs_id, OPTIONAL])?;
    connection.execute(
        "INSERT INTO gpkg_extensions VALUES \
         (?, ?, 'gpkg_rtree_index', 'http://www.geopackage.org/spec130/#extension_rtree', 'write-only')",
        [name, &geometry.name],
    )?;
    let index = index_name(name, &geometry.name);
    rtree::build(connection, &index, entries)?;
    connection.execute_batch(&triggers(&index, name, &id.name, &geometry.name))
}

/// Adds a coordinate system if the file lacks it, and gives its id.
fn define(connection: &Connection, crs: &Crs) -> Result<i32> {
    let Some((authority, code)) = crs.code() else { return Ok(Encoding::NO_SRS) };
    if connection.prepare("SELECT 1 FROM gpkg_spatial_ref_sys WHERE srs_id = ?")?.exists([code])? {
        return Ok(code);
    }
    let has_wkt2 = "SELECT 1 FROM pragma_table_info('gpkg_spatial_ref_sys') WHERE name = 'definition_12_063'";
    if !connection.prepare(has_wkt2)?.exists([])? {
        connection.execute_batch(WKT2_EXTENSION)?;
    }
    connection.execute(
        "INSERT INTO gpkg_spatial_ref_sys \
         (srs_name, srs_id, organization, organization_coordsys_id, definition, definition_12_063) \
         VALUES (?1, ?2, ?3, ?2, 'undefined', ?4)",
        params![crs.0, code, authority, crs.wkt2().unwrap_or("undefined")],
    )?;
    Ok(code)
}

/// The extent of each geometry that is not empty.
fn entries(connection: &Connection, table: &Table, id: &str, geometry: &str) -> Result<Vec<Entry>> {
    let select = format!("SELECT {}, {} FROM {}", quote(id), quote(geometry), quote(&table.name));
    let mut select = connection.prepare(&select)?;
    let mut rows = select.raw_query();
    let mut entries = Vec::new();
    while let Some(row) = rows.next()? {
        if let Some(extent) = row.get_ref(1)?.as_blob().ok().and_then(extent_of) {
            entries.push(Entry::round(row.get(0)?, extent));
        }
    }
    Ok(entries)
}

/// West, east, south and north. A GIS that has edited the table writes no extent for a point.
fn extent_of(blob: &[u8]) -> Option<[f64; 4]> {
    /// In WKB, the byte order and the type come before a point's coordinates.
    const POINT_AT: usize = EXTENT_AT + 5;
    let flags = *blob.get(FLAGS_AT).filter(|flags| *flags & EMPTY_FLAG == 0)?;
    let number = |start: usize, position: usize| {
        let bytes = *blob.get(start + position * size_of::<f64>()..)?.first_chunk()?;
        Some(if flags & LITTLE_ENDIAN_FLAG == 0 { f64::from_be_bytes(bytes) } else { f64::from_le_bytes(bytes) })
    };
    let (start, positions) =
        if flags & EXTENT_FLAGS == 0 { (POINT_AT, [0, 0, 1, 1]) } else { (EXTENT_AT, [0, 1, 2, 3]) };
    let [west, east, south, north] = positions.map(|position| number(start, position));
    Some([west?, east?, south?, north?])
}

/// The triggers that keep an index true when a GIS edits the table.
fn triggers(index: &str, table: &str, id: &str, geometry: &str) -> String {
    let [rtree, table, id, geometry] = [index, table, id, geometry].map(quote);
    let is_full = format!("(NEW.{geometry} NOT NULL AND NOT ST_IsEmpty(NEW.{geometry}))");
    let sides = ["MinX", "MaxX", "MinY", "MaxY"].map(|side| format!("ST_{side}(NEW.{geometry})")).join(", ");
    let add = format!("INSERT OR REPLACE INTO {rtree} VALUES (NEW.{id}, {sides})");
    let remove = format!("DELETE FROM {rtree} WHERE id = OLD.{id}");
    let reshaped = format!("UPDATE OF {geometry} ON {table} WHEN OLD.{id} = NEW.{id}");
    let renumbered = format!("UPDATE ON {table} WHEN OLD.{id} != NEW.{id}");
    let triggers = [
        ("insert", format!("INSERT ON {table} WHEN {is_full} BEGIN {add}")),
        ("update1", format!("{reshaped} AND {is_full} BEGIN {add}")),
        ("update2", format!("{reshaped} AND NOT {is_full} BEGIN {remove}")),
        ("update3", format!("{renumbered} AND {is_full} BEGIN {remove}; {add}")),
        (
            "update4",
            format!("{renumbered} AND NOT {is_full} BEGIN DELETE FROM {rtree} WHERE id IN (OLD.{id}, NEW.{id})"),
        ),
        ("delete", format!("DELETE ON {table} WHEN OLD.{geometry} NOT NULL BEGIN {remove}")),
    ];
    triggers
        .map(|(name, body)| format!("CREATE TRIGGER {} AFTER {body}; END;", quote(&format!("{index}_{name}"))))
        .concat()
}

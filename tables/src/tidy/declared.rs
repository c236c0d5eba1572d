//! The types that ArcGIS, Socrata and CKAN declare for their columns.

use jhound_analyzer::{Document, Kind};
use serde_json::Value;

use crate::{
    Result, header,
    plan::binding::{Authority, Binding},
    survey::Survey,
    table::Type,
    values::cast::Cast,
};

/// Reads a format's description of one column.
type CastOf = fn(&Value) -> Option<Cast>;

/// The key of each column whose type the document declares, and that type. `survey` is of the document as it is written.
pub fn types(document: &Document, survey: &Survey, names: Option<&[String]>) -> Result<Vec<(String, Binding)>> {
    let (paths, name_key, cast_of): (&[&str], _, CastOf) = match survey.profile.kind {
        Kind::Esri => (&["fields"], "name", arcgis),
        Kind::Socrata => (&["meta.view.columns"], "name", socrata),
        Kind::CkanDatastore => (&["fields", "result.fields"], "id", ckan),
        _ => return Ok(Vec::new()),
    };
    let mut columns: Vec<Value> = Vec::new();
    for path in paths {
        columns.extend(header::member::<Vec<Value>>(document, survey, path)?.unwrap_or_default());
    }
    let declared = columns.iter().enumerate().filter_map(|(position, column)| {
        // Rows that are lists have their keys from a reading, which tells equal names apart.
        let key = names.map_or(column[name_key].as_str(), |names| names.get(position).map(String::as_str))?;
        let cast = cast_of(column)?;
        // Only ArcGIS says that a number may have a fraction. Elsewhere the values show it.
        let is_open = cast == Cast::Number && survey.profile.kind != Kind::Esri;
        let kind = if is_open { Type::Integer } else { cast.kind() };
        Some((key.to_owned(), Binding { kind, cast: Some(cast), by: Authority::Format }))
    });
    Ok(declared.collect())
}

fn arcgis(field: &Value) -> Option<Cast> {
    Some(match field["type"].as_str()?.strip_prefix("esriFieldType")? {
        "OID" | "SmallInteger" | "Integer" | "BigInteger" => Cast::Integer,
        "Single" | "Double" => Cast::Number,
        "String" | "GUID" | "GlobalID" => Cast::Text,
        "Date" => Cast::EpochMilliseconds,
        "DateOnly" => Cast::YearFirst,
        "TimestampOffset" => Cast::Instant,
        _ => return None,
    })
}

fn socrata(column: &Value) -> Option<Cast> {
    Some(match column["dataTypeName"].as_str()? {
        "number" | "money" | "percent" | "double" | "stars" => Cast::Number,
        "text" => Cast::Text,
        "checkbox" => Cast::Flag,
        "calendar_date" | "floating_timestamp" => Cast::Timestamp,
        "date" => Cast::EpochSeconds,
        _ if matches!(column["fieldName"].as_str()?, ":created_at" | ":updated_at") => Cast::EpochSeconds,
        _ => return None,
    })
}

fn ckan(field: &Value) -> Option<Cast> {
    Some(match field["type"].as_str()? {
        "int" | "int2" | "int4" | "int8" | "integer" | "bigint" => Cast::Integer,
        "numeric" | "float" | "float4" | "float8" => Cast::Number,
        "text" => Cast::Text,
        "bool" | "boolean" => Cast::Flag,
        "date" => Cast::YearFirst,
        "timestamp" => Cast::Timestamp,
        "timestamptz" => Cast::Instant,
        _ => return None,
    })
}

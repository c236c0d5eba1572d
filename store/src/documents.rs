//! Profiles as rows. Each is stored once, however many resources and runs have its content.
//!
//! The paths of a document, which are most of what its fields take, are stored once for all documents that have the same.

use std::collections::{BTreeMap, HashMap};

use jhound_analyzer::{Counts, Decimal, Field, Options, Path, Profile, Step, VERSION};
use jhound_model::{DocumentId, fingerprint};

use crate::{
    ContentKey, Result,
    db::{Packed, Param, Session, params, to_json},
};

const DOCUMENTS: (&str, &str, &str) = (
    "document_rows",
    "document_id",
    "fingerprint, hash, analyzer_version, shaping, bytes, layout, encoding, kind, rows_path, row_count, record_count, \
     malformed_lines, deviations, tree_level, bulk_level, duplicate_keys, required_fields, optional_fields, \
     required_properties, optional_properties, geojson, field_count, max_paths_met, max_depth_met, \
     value_count, object_count, array_count, string_count, number_count, boolean_count, null_count, \
     numeric_strings, boolean_strings, empty_strings, west, south, east, north, shape_key",
);

const FIELDS: &str = "field_rows (document_id, position, positional, present, absent, \
     present_rows, absent_rows, required, mixed, integers, decimals, min, max, distinct_count, earliest, latest, \
     value_count, object_count, array_count, string_count, number_count, boolean_count, null_count, \
     numeric_strings, boolean_strings, empty_strings)";

/// A profile, made ready for the one writer by one of the many threads that profile.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub fingerprint: String,
    /// Without the `shape_key`, which is not known yet.
    row: Vec<Param<'static>>,
    /// The path, name and last key of each field.
    paths: Vec<(String, Option<String>, Option<String>)>,
    /// The fingerprint of those.
    shape: String,
    /// Without the `document_id`, which is not known yet.
    fields: Vec<Vec<Param<'static>>>,
    levels: Vec<u64>,
    findings: Packed,
    profile: Packed,
}

/// Stands for what decides which paths a profile has. Joined pages lack the links of a first page.
pub(crate) fn shaping(content: &ContentKey, options: &Options) -> String {
    let pages = if content.is_all_pages() { " all pages" } else { "" };
    fingerprint(&(options.maps, &options.rows))[..8].to_owned() + pages
}

impl Prepared {
    /// `member` is the document's place in a zip.
    pub(crate) fn new(content: &ContentKey, member: Option<usize>, options: &Options, profile: &Profile) -> Self {
        let of_member = |whole: &String| match member {
            Some(index) => blake3::hash(format!("{whole}/{index}").as_bytes()).to_string(),
            None => whole.clone(),
        };
        let deviations = profile.deviations.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let row = params![
            of_member(&content.fingerprint),
            of_member(&content.hash),
            VERSION,
            shaping(content, options),
            profile.bytes,
            Param::name(profile.layout),
            profile.encoding.clone(),
            Param::name(profile.kind),
            profile.rows_path.clone().map(String::from),
            profile.row_count,
            profile.record_count,
            profile.malformed_lines,
            Some(deviations).filter(|list| !list.is_empty()),
            profile.tree_level,
            profile.bulk_level,
            profile.duplicate_keys,
            profile.required_fields,
            profile.optional_fields,
            profile.required_properties,
            profile.optional_properties,
            Param::name(profile.geojson),
            profile.fields.len(),
            profile.max_paths_met,
            profile.max_depth_met,
        ];
        let edges = [0, 1, 2, 3].map(|edge| profile.bounds.map(|bounds| bounds[edge]).into());
        let fields = profile.fields.iter().chain(&profile.columns).enumerate();
        let path_row = |(at, field): (usize, &Field)| {
            let last_key =
                if at < profile.fields.len() { last_key(field.path.steps()) } else { last_key_of_name(field.label()) };
            (field.path.to_string(), field.name.clone(), last_key)
        };
        let paths = fields.clone().map(path_row).collect();
        Self {
            shape: fingerprint(&paths),
            paths,
            fingerprint: of_member(&content.fingerprint),
            row: row.into_iter().chain(count_cells(&profile.counts)).chain(edges).collect(),
            fields: fields.map(|(at, field)| field_row(at, at >= profile.fields.len(), field)).collect(),
            levels: profile.values_by_level.clone(),
            findings: Packed::new(to_json(&profile.findings)),
            profile: Packed::new(profile.to_json()),
        }
    }

    /// About how much memory it takes.
    pub(crate) fn weight(&self) -> usize {
        let cells = self.row.len() + self.fields.iter().map(Vec::len).sum::<usize>();
        // A name and a last key are no longer than their path.
        let paths = self.paths.iter().map(|(path, ..)| 3 * (path.len() + size_of::<String>())).sum::<usize>();
        cells * size_of::<Param>() + paths + self.findings.len() + self.profile.len()
    }
}

fn field_row(position: usize, positional: bool, field: &Field) -> Vec<Param<'static>> {
    let numbers = field.numbers.as_ref();
    let strings = field.strings.as_ref();
    let finite = |extreme: Option<&Decimal>| extreme.map(Decimal::to_f64).filter(|number| number.is_finite());
    let row = params![
        position,
        positional,
        field.present,
        field.absent,
        field.present_rows,
        field.absent_rows,
        field.required,
        field.mixed,
        numbers.map_or(0, |numbers| numbers.integers),
        numbers.map_or(0, |numbers| numbers.decimals),
        finite(numbers.and_then(|numbers| numbers.min.as_ref())),
        finite(numbers.and_then(|numbers| numbers.max.as_ref())),
        field.distinct.map(|distinct| distinct.count),
        strings.and_then(|strings| strings.earliest.as_deref()).map(String::from),
        strings.and_then(|strings| strings.latest.as_deref()).map(String::from),
    ];
    row.into_iter().chain(count_cells(&field.counts)).collect()
}

fn last_key(steps: &[Step]) -> Option<String> {
    steps.last()?.key().map(str::to_owned)
}

/// A column's name is the publisher's text, followed by the path inside the column.
fn last_key_of_name(name: &str) -> Option<String> {
    last_key(&name.parse::<Path>().ok()?.0)
}

fn count_cells(counts: &Counts) -> [Param<'static>; 10] {
    params![
        counts.value_count,
        counts.object_count,
        counts.array_count,
        counts.string_count,
        counts.number_count,
        counts.boolean_count,
        counts.null_count,
        counts.numeric_strings,
        counts.boolean_strings,
        counts.empty_strings,
    ]
}

/// Stores those documents that are new, and gives the id of each by its fingerprint.
pub(crate) async fn store<'a>(tx: &mut Session, documents: &[&'a Prepared]) -> Result<HashMap<String, DocumentId>> {
    let distinct: BTreeMap<_, _> = documents.iter().map(|&document| (&*document.fingerprint, document)).collect();
    let shapes = store_shapes(tx, documents).await?;
    let row = |document: &'a Prepared| -> Vec<_> {
        document.row.iter().map(Param::borrowed).chain([shapes[&document.shape].into()]).collect()
    };
    let ids = tx.intern(DOCUMENTS, distinct.iter().map(|(&print, document)| (print, row(document))).collect()).await?;

    let (mut profiles, mut fields, mut levels) = (Vec::new(), Vec::new(), Vec::new());
    for (&print, document) in &distinct {
        let id = ids[print].id;
        if ids[print].is_new {
            profiles.push(params![id, &document.findings, &document.profile]);
            levels.extend(document.levels.iter().enumerate().map(|(level, &count)| params![id, level, count]));
            for row in &document.fields {
                fields.push(std::iter::once(id.into()).chain(row.iter().map(Param::borrowed)).collect::<Vec<_>>());
            }
        }
    }
    tx.insert("profile_rows (document_id, findings, profile)", &profiles, "").await?;
    tx.insert("level_rows (document_id, level, value_count)", &levels, "").await?;
    tx.insert(FIELDS, &fields, "").await?;
    Ok(ids.into_iter().map(|(print, interned)| (print, DocumentId(interned.id))).collect())
}

/// Stores those lists of paths that are new, and gives the key of each by its fingerprint.
async fn store_shapes(tx: &mut Session, documents: &[&Prepared]) -> Result<HashMap<String, i64>> {
    let distinct: BTreeMap<_, _> = documents.iter().map(|document| (&*document.shape, &document.paths)).collect();
    let rows = distinct.keys().map(|&shape| (shape, params![shape])).collect();
    let keys = tx.intern(("shape_rows", "shape_key", "fingerprint"), rows).await?;
    let mut rows = Vec::new();
    for (&shape, paths) in distinct.iter().filter(|&(&shape, _)| keys[shape].is_new) {
        let numbered = paths.iter().enumerate();
        rows.extend(numbered.map(|(at, (path, name, last_key))| params![keys[shape].id, at, path, name, last_key]));
    }
    tx.insert("path_rows (shape_key, position, path, name, last_key)", &rows, "").await?;
    Ok(keys.into_iter().map(|(shape, interned)| (shape, interned.id)).collect())
}

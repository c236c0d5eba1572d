//! All the inputs as one: the shape of their rows, and of what lies round the rows.

use std::{cmp::Reverse, collections::HashSet, mem};

use indexmap::IndexMap;
use jhound_analyzer::{Deviation, Field, Input, Layout, Step};

use super::{Note, PlanOptions};
use crate::{
    Result,
    shape::{self, Shape},
    sources::Sources,
    survey::Survey,
};

/// The steps from a record to its rows, or none where the records are the rows.
type RowsPath = Option<Vec<Step>>;

pub struct Corpus {
    pub sources: Sources,
    /// One for each source.
    pub documents: Vec<Surveyed>,
    pub rows: Shape,
    /// The records that hold rows, with the rows cut out.
    pub outside: Option<Shape>,
    /// Where they were cut out.
    pub rows_paths: Vec<Vec<Step>>,
    pub non_finite: bool,
    pub notes: Vec<Note>,
}

/// What the second pass must know of one document.
pub struct Surveyed {
    pub layout: Layout,
    pub records: u64,
    pub values: u64,
    /// Its records hold the rows, and are not the rows.
    pub wraps_rows: bool,
    /// The column names of rows that are arrays.
    pub positions: Vec<String>,
}

impl Surveyed {
    pub fn of(survey: &Survey) -> Self {
        let layout = survey.scan_layout();
        let records = survey.profile.record_count;
        Self { layout, records, values: survey.values(), wraps_rows: false, positions: vec![] }
    }
}

/// The documents that have their rows in one place.
#[derive(Default)]
struct Group {
    record: Shape,
    rows: u64,
    documents: Vec<usize>,
}

impl Corpus {
    pub fn survey(inputs: Vec<Input>, options: &PlanOptions) -> Result<Self> {
        let mut groups = IndexMap::<RowsPath, Group>::new();
        let mut documents = Vec::new();
        let mut non_finite = false;
        let mut notes = Vec::new();
        let survey = |document: &_| Survey::of(document, &options.profile);
        let sources = Sources::open(inputs, &options.profile.read, survey, |source, mut survey| {
            notes.extend(options.admit(source, &survey)?);
            non_finite |= survey.profile.deviations.contains(&Deviation::NonFinite);
            let path = survey.rows().filter(|path| survey.record.reaches(path));
            let positions = path.as_ref().map_or_else(Vec::new, |path| name_positions(&mut survey, path));
            let group = groups.entry(path).or_default();
            group.documents.push(documents.len());
            group.rows += survey.profile.row_count;
            documents.push(Surveyed { positions, ..Surveyed::of(&survey) });
            group.record.merge(survey.record);
            Ok(())
        })?;

        let mut bare = Shape::default();
        let mut outside = None::<Shape>;
        let mut rows_paths = Vec::new();
        for (path, group) in agree(groups) {
            let Some(path) = path else {
                bare.merge(group.record);
                continue;
            };
            group.documents.iter().for_each(|&document| documents[document].wraps_rows = true);
            outside.get_or_insert_default().merge(group.record);
            rows_paths.push(path);
        }
        rows_paths.sort_by_key(Vec::len);
        let inner = outside.as_mut().map_or_else(Shape::default, |outside| cut_out(outside, &mut rows_paths));
        // The first input's columns come first.
        let (mut rows, others) = if documents[0].wraps_rows { (inner, bare) } else { (bare, inner) };
        rows.merge(others);
        Ok(Self { sources, documents, rows, outside, rows_paths, non_finite, notes })
    }
}

/// Takes the rows out of the records. A path inside the rows of an earlier one is forgotten.
fn cut_out(record: &mut Shape, paths: &mut Vec<Vec<Step>>) -> Shape {
    let mut rows = Shape::default();
    for path in mem::take(paths) {
        if !paths.iter().any(|outer| path.starts_with(outer)) {
            rows.merge(mem::take(path.iter().fold(&mut *record, Shape::step)));
            paths.push(path);
        }
    }
    rows
}

/// Documents of one make can differ in which collection is the largest. Each follows the group with the most rows
/// where it can, so that one table never holds two sorts of thing.
fn agree(mut groups: IndexMap<RowsPath, Group>) -> Vec<(RowsPath, Group)> {
    groups.sort_by_cached_key(|path, group| (Reverse(group.rows), path.as_deref().map(shape::path)));
    let mut agreed = Vec::<(RowsPath, Group)>::new();
    for (path, group) in groups {
        let leader = agreed.iter_mut().find(|(lead, leader)| match (lead, &path) {
            (Some(lead), _) => group.record.reaches(lead),
            (None, Some(own)) => leader.record.reaches(own),
            (None, None) => true,
        });
        match leader {
            Some((_, leader)) => {
                leader.record.merge(group.record);
                leader.documents.extend(group.documents);
            }
            None => agreed.push((path, group)),
        }
    }
    agreed
}

/// Makes rows that are arrays look like objects with their columns' names, since the next file may order its columns
/// differently. Gives the name at each position.
fn name_positions(survey: &mut Survey, rows: &[Step]) -> Vec<String> {
    let profile = &survey.profile;
    let mut names = Vec::new();
    let mut taken = HashSet::new();
    for column in &profile.columns {
        if from_the_row(column) == [Step::Index(names.len() as u32)] {
            let mut name = column.name.clone().unwrap_or_default();
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", names.len());
            }
            names.push(name);
        }
    }
    if names.is_empty() {
        return names;
    }
    let mut by_position = Shape::of(profile, profile.columns.iter().map(|column| (from_the_row(column), column)));
    let keys = names.iter().cloned().zip(mem::take(&mut by_position.keys).into_values()).collect();
    let row = rows.iter().fold(&mut survey.record, Shape::step);
    let open = mem::take(&mut row.longest_array) > names.len() as u64;
    let named = Shape { objects: mem::take(&mut row.arrays), keys, open, ..Shape::default() };
    row.items = None;
    row.merge(named);
    names
}

/// The steps of a positional column from its position on.
fn from_the_row(column: &Field) -> &[Step] {
    let steps = column.path.steps();
    &steps[steps.iter().take_while(|step| !matches!(step, Step::Index(_))).count()..]
}

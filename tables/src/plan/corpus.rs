//! All the inputs as one: the shape of their rows, and of what lies round the rows.

use std::{cmp::Reverse, collections::HashMap, mem};

use indexmap::IndexMap;
use jhound_analyzer::{Deviation, Document, Input, Kind, Layout, Poll, Precedent, Reading, Step};

use super::{MixedCrs, Note, PlanOptions, StandIns, Style, binding::Binding, pages::Pages};
use crate::{
    Error, Result,
    geo::Crs,
    shape::{self, Shape},
    sources::{KEPT_OPEN, Source, Sources},
    survey::{Rewriting, Survey},
    tidy::{
        declared,
        envelope::{Envelope, GEOMETRY},
    },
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
    /// What lies round the rows is there to describe them.
    pub is_described: bool,
    pub non_finite: bool,
    pub crs: Option<Crs>,
    pub style: Style,
    /// Some document is known to have geometries.
    pub is_geographic: bool,
    /// The type that a format declares for each key of the rows.
    pub declared: HashMap<String, Binding>,
    pub notes: Vec<Note>,
}

/// What the second pass must know of one document.
pub struct Surveyed {
    pub layout: Layout,
    pub kind: Kind,
    /// What a tidy plan takes off its rows.
    pub envelope: Option<Envelope>,
    pub records: u64,
    pub values: u64,
    /// Its records hold the rows, and are not the rows.
    pub wraps_rows: bool,
    /// The place of the record that holds the rows, in a document such as `[meta, rows]`.
    pub rows_record: Option<u32>,
    reading: Option<Reading>,
    /// What the reading made, of the first few documents. The others are rewritten for each pass.
    rewritten: Option<Document>,
    /// Which rows it voted for.
    vote: usize,
    notes: Vec<Note>,
}

impl Surveyed {
    pub fn of(survey: &Survey) -> Self {
        Self {
            layout: survey.scan_layout(),
            kind: survey.profile.kind,
            envelope: None,
            records: survey.profile.record_count,
            values: survey.values(),
            wraps_rows: false,
            rows_record: survey.profile.rows_path.as_ref().and_then(|path| path.record()),
            reading: None,
            rewritten: None,
            vote: 0,
            notes: Vec::new(),
        }
    }

    /// Gives `read` the text that was surveyed: the document, or its rewriting.
    pub fn read(&self, document: &Document, read: impl FnOnce(&Document) -> Result<()>) -> Result<()> {
        match (&self.rewritten, &self.reading) {
            // An empty file cannot be scanned.
            _ if self.records == 0 && document.is_meant_as_lines() => Ok(()),
            (Some(rewritten), _) => read(rewritten),
            (None, Some(reading)) => read(&reading.rewrite(document)?),
            (None, None) => read(document),
        }
    }

    /// The line of the document from which an offset in the surveyed text comes.
    pub fn line_of(&self, document: &Document, offset: u64) -> Result<Option<u64>> {
        let offsets = match &self.reading {
            Some(reading) => reading.origins(document, &[offset])?,
            None => vec![offset],
        };
        Ok(document.locate(&offsets)?.first().map(|place| place.line))
    }
}

/// The documents that have their rows in one place.
#[derive(Default)]
struct Group {
    record: Shape,
    rows: u64,
    documents: Vec<usize>,
}

/// The documents so far, with the shapes of those that voted alike merged.
#[derive(Default)]
struct Gathering {
    documents: Vec<Surveyed>,
    groups: IndexMap<(usize, RowsPath), Group>,
    poll: Poll,
    style: Style,
    is_geographic: bool,
    declared: HashMap<String, Binding>,
    /// The first table or input with geometries, and their coordinate system.
    crs: Option<(String, Crs)>,
    pages: Pages,
    non_finite: bool,
}

impl Gathering {
    /// Takes a document for the first time, or again in place of what was taken before.
    fn add(&mut self, position: usize, source: &Source, mut survey: Survey, options: &PlanOptions) -> Result<()> {
        let mut surveyed = Surveyed { notes: options.admit(source, &survey)?, ..Surveyed::of(&survey) };
        surveyed.vote = self.poll.add(&survey.profile, survey.rewriting.as_ref().map(|it| &it.reading));
        if let Some(page) = survey.original().page {
            self.pages.add(&source.name, page);
        }
        if let Some(new) = &survey.crs {
            let (other, first) = self.crs.get_or_insert_with(|| (source.name.clone(), new.clone()));
            if first != new && options.mixed_crs == MixedCrs::Refuse {
                return Err(Error::MixedCrs { new: new.to_string(), other: other.clone(), first: first.to_string() });
            }
        }
        self.non_finite |= survey.profile.deviations.contains(&Deviation::NonFinite);
        let path = survey.rows().filter(|path| survey.record.reaches(path));
        if self.style == Style::Tidy {
            let awaits_features = survey.profile.row_count == 0 && is_layer(&survey);
            let row = path.iter().flatten().fold(&mut survey.record, Shape::step);
            if awaits_features {
                row.keys.entry(GEOMETRY.into()).or_default().is_spatial = true;
            }
            surveyed.envelope = Envelope::remove(row, &survey.profile);
            self.is_geographic |= survey.crs.is_some() || survey.profile.kind == Kind::Esri || awaits_features;
            for (key, binding) in survey.declared {
                self.declared.entry(key).or_insert(binding);
            }
        }
        let group = self.groups.entry((surveyed.vote, path)).or_default();
        group.documents.push(position);
        group.rows += survey.profile.row_count;
        group.record.merge(survey.record);
        if let Some(rewriting) = survey.rewriting {
            let Rewriting { reading, document, .. } = *rewriting;
            surveyed.reading = Some(reading);
            surveyed.rewritten = (position < KEPT_OPEN).then_some(document);
        }
        match self.documents.get_mut(position) {
            Some(earlier) => *earlier = surveyed,
            None => self.documents.push(surveyed),
        }
        Ok(())
    }
}

impl Corpus {
    /// `choose` is given each document's survey, and may take that of the document as it is written instead.
    pub fn survey(
        inputs: Vec<Input>,
        options: &PlanOptions,
        style: Style,
        choose: impl Fn(Survey) -> Survey + Sync,
    ) -> Result<Self> {
        let survey = |document: &Document, precedent: &Precedent| {
            let mut survey = choose(Survey::of_rows(document, &options.profile, precedent, &options.stored)?);
            if style == Style::Tidy {
                let names = survey.rewriting.as_ref().map(|rewriting| rewriting.reading.columns());
                survey.declared = declared::types(document, survey.original(), names)?;
            }
            Ok(survey)
        };
        let crs = options.stored.crs.clone().map(|(table, crs)| (format!("the table {table}"), crs));
        let mut all = Gathering { crs, style, ..Gathering::default() };
        let sources = Sources::open(
            inputs,
            &options.profile.read,
            |document| survey(document, &options.stored.precedent),
            |source, survey| all.add(all.documents.len(), source, survey, options),
        )?;
        if options.stand_ins == StandIns::Refuse {
            all.pages.refuse_incomplete()?;
        }
        // Documents that are taken together get one reading, as far as each has a place for it.
        if let Some((winner, precedent)) = mem::take(&mut all.poll).finish() {
            all.groups.retain(|(vote, _), _| *vote == winner);
            sources.each(|position, source, document| match all.documents[position].vote == winner {
                true => Ok(()),
                false => all.add(position, source, survey(document, &precedent)?, options),
            })?;
        }
        let Gathering { mut documents, groups, non_finite, crs, is_geographic, declared, .. } = all;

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
        options.stored.rows.impose_maps(&mut rows);
        outside.iter_mut().for_each(|outside| options.stored.outside.impose_maps(outside));
        let crs = crs.map(|(_, crs)| crs);
        let is_described =
            documents.iter().any(|document| document.reading.as_ref().is_some_and(Reading::is_described));
        let notes = documents.iter_mut().flat_map(|document| mem::take(&mut document.notes)).collect();
        Ok(Self {
            sources,
            documents,
            rows,
            outside,
            rows_paths,
            is_described,
            non_finite,
            crs,
            style,
            is_geographic,
            declared,
            notes,
        })
    }
}

/// Whether a document's rows have geometries, which is known even on a day when there are none.
fn is_layer(survey: &Survey) -> bool {
    match survey.profile.kind {
        Kind::Geojson | Kind::Topojson => true,
        Kind::Esri => survey.record.keys.contains_key("geometryType"),
        _ => false,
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
fn agree(mut groups: IndexMap<(usize, RowsPath), Group>) -> Vec<(RowsPath, Group)> {
    groups.sort_by_cached_key(|(_, path), group| (Reverse(group.rows), path.as_deref().map(shape::path)));
    let mut agreed = Vec::<(RowsPath, Group)>::new();
    for ((_, path), group) in groups {
        let leader = agreed.iter_mut().find(|(lead, leader)| match (lead, &path) {
            (lead, own) if lead == own => true,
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

//! From counts to a [`Profile`]: what the document is, where its rows are, and what is wrong with it.
//!
//! [`Document::profile`] has the document counted, asks [`formats`](crate::formats) for its kind and its rows, and has
//! it counted again if the rows are not where the first pass took them to be. The rest only reads the tree: a *listing*
//! makes a field of each path, and the rules add *draft* findings. Places are offsets until the very end, when one pass
//! over the text finds the lines of those that are reported.

mod columns;
mod fields;
mod findings;
mod levels;
mod named_rows;
mod names;
mod repeats;
mod rows;
mod summary;

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;

use self::{
    columns::ColumnFigures,
    levels::Levels,
    rows::{Choice, Chooser, FoundRows},
};
pub(crate) use self::{
    fields::Listing,
    findings::{Claim, DraftFindings, subject},
};
use crate::{
    Deviation, Document, Error, Input, Kind, Layout, Options, Outcome, Precedent, Precedents, Profile, Reading, Rule,
    TopLevel,
    formats::{Authorship, bounds::Positions, geojson, paging},
    outline::Outline,
    reading::Arrangement,
    scan::LayoutEvidence,
    tally::{Limit, Plan, RowPlan, Tally, tally},
};

impl Input {
    /// Profiles each document of this input. A large one is shared out over the current rayon pool.
    pub fn profile(self, options: &Options) -> Vec<Outcome<Profile>> {
        self.profiles(options).collect()
    }

    /// The same, one document at a time, so that a zip of any number of them needs the memory of one.
    pub fn profiles(self, options: &Options) -> impl Iterator<Item = Outcome<Profile>> {
        self.profiles_after(options, Precedents::new())
    }

    /// The same for a new version of an input.
    pub fn profiles_after(
        self,
        options: &Options,
        mut precedents: Precedents,
    ) -> impl Iterator<Item = Outcome<Profile>> {
        let name = self.name().to_owned();
        let mut documents = Some(self.open(&options.read));
        std::iter::from_fn(move || match caught(|| documents.as_mut()?.next()) {
            Ok(next) => next.map(|Outcome { source, member, result }| {
                let precedent = precedents.remove(&member).unwrap_or_default();
                let result = result.and_then(|document| caught(|| document.profile_after(options, &precedent))?);
                Outcome { source, member, result }
            }),
            Err(bug) => {
                documents = None;
                Some(Outcome { source: name.clone(), member: None, result: Err(bug) })
            }
        })
    }
}

fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Panic(message.unwrap_or("no message").into())
    })
}

impl Serialize for Outcome<Profile> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Line<'a> {
            source: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            member: Option<&'a str>,
            #[serde(flatten)]
            profile: Option<&'a Profile>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<&'a Error>,
        }
        let profile = self.result.as_ref().ok();
        let error = self.result.as_ref().err();
        Line { source: &self.source, member: self.member.as_deref(), profile, error }.serialize(serializer)
    }
}

/// What a caller must know of a document in order to go through its rows.
pub struct Inspection {
    /// Of the document as it is written. Where there is a `reading`, it has no columns and says nothing of the rows.
    pub profile: Profile,
    /// How the records stand in it.
    pub top_level: TopLevel,
    /// How to gather the rows, if they are not simply the values at the profile's path.
    pub reading: Option<Reading>,
}

/// Whether the rows of a reading are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    WithColumns,
    AsWritten,
}

impl Document {
    /// Profiles the document. It was opened with its own [`ReadOptions`](crate::ReadOptions), and those hold.
    pub fn profile(&self, options: &Options) -> Result<Profile, Error> {
        self.profile_after(options, &Precedent::default())
    }

    /// The same, where a precedent settles what the document leaves open.
    pub fn profile_after(&self, options: &Options, precedent: &Precedent) -> Result<Profile, Error> {
        Ok(self.examine(options, precedent, Extent::WithColumns)?.profile)
    }

    /// Profiles the document as it is written, and finds how its rows are to be read.
    pub fn inspect(&self, options: &Options, precedent: &Precedent) -> Result<Inspection, Error> {
        self.examine(options, precedent, Extent::AsWritten)
    }

    fn examine(&self, options: &Options, precedent: &Precedent, extent: Extent) -> Result<Inspection, Error> {
        let shows_values = self.shows_values(options);
        let (layout, first) = self.settle_layout(|layout| {
            let tally = tally(self, layout, Plan::new(options, self).after(precedent))?;
            let evidence = LayoutEvidence {
                has_record: tally.tree.record_count() > 0,
                first_bad_line: tally.bad_lines.first.first().copied(),
            };
            Ok(((layout, tally), evidence))
        })?;
        let outline = Outline::new(self, layout, &first.tree, shows_values);
        let kind = Kind::of(&outline);
        // A reading takes the text for sound.
        let allows_reading = !options.as_written && first.bad_lines.count == 0;
        let (path, reading) = match (Chooser { outline: &outline, kind, precedent, allows_reading }).choose(options)? {
            Choice::Plain(path) => (path, None),
            Choice::Read(reading) => (reading.rows.clone(), Some(reading)),
        };
        let is_scattered = reading.as_ref().is_some_and(|reading| reading.arrangement != Arrangement::InPlace);
        let rows = FoundRows::at(&outline, Some(path).filter(|path| !path.0.is_empty()), options.rows.as_ref());
        let authorship = Authorship::of(outline.root(), kind);
        let columns = match &reading {
            Some(reading) if extent == Extent::WithColumns => {
                Some(columns::count(&outline, &first, reading, &authorship, options)?)
            }
            _ => None,
        };
        let counted = if rows.were_counted || is_scattered {
            first
        } else {
            let plan = first.plan.again(rows.path.clone().map_or(RowPlan::Records, RowPlan::At));
            tally(self, layout, plan).map_err(|error| self.explain(error))?
        };
        let top_level = TopLevel {
            is_array: layout == Layout::Document && self.first_byte()? == Some(b'['),
            bare_records: counted.tree.bare_record_count,
            has_value_key: counted.tree.has_value_key(),
        };
        let explainer =
            Explainer { document: self, options, layout, kind, authorship, shows_values, reading: reading.as_ref() };
        Ok(Inspection { profile: explainer.explain(counted, &rows, columns)?, top_level, reading })
    }
}

struct Explainer<'a> {
    document: &'a Document,
    options: &'a Options,
    layout: Layout,
    kind: Kind,
    authorship: Authorship,
    shows_values: bool,
    reading: Option<&'a Reading>,
}

impl Explainer<'_> {
    fn explain(&self, mut tally: Tally, rows: &FoundRows, columns: Option<ColumnFigures>) -> Result<Profile, Error> {
        let document = self.document;
        let record_count = tally.tree.record_count();
        let levels = Levels::of(&tally.tree, self.options);
        tally.finish();
        let outline = Outline::new(document, self.layout, &tally.tree, self.shows_values);
        let (listing, mut fields) = Listing::describe(&outline, &tally, rows, self.options, None)?;
        let mut drafts = DraftFindings::default();
        let field_count = fields.len();
        if let Some(reading) = self.reading.filter(|reading| reading.arrangement != Arrangement::InPlace) {
            columns::set_apart(&mut fields, reading);
        }
        drafts
            .check_fields(&listing, &fields, &self.authorship, |field| self.reading.is_none() || field.name.is_none());
        let in_columns = match &columns {
            Some(figures) => figures.positions,
            None => Positions::of_columns(listing.inside_rows(&fields), &tally.plan),
        };
        let (row_count, stretches) = match columns {
            Some(figures) => {
                drafts.append(figures.drafts);
                fields.extend(figures.columns);
                (figures.row_count, figures.stretches)
            }
            None => (listing.row_count, listing.stretches()),
        };
        let (geo, in_geometries) = geojson::describe(&listing, self.kind, &mut drafts).unzip();
        let bounds = match self.shows_values {
            true => {
                let in_format = self.kind.format().positions(outline.root())?;
                [in_format, in_geometries, Some(in_columns)].into_iter().flatten().find_map(Positions::bounds)
            }
            false => None,
        };
        // Rows that are gathered from elsewhere cannot be counted at their path.
        let countable = rows.path.as_ref().filter(|_| self.reading.is_none() || !rows.nodes(&outline).is_empty());
        let partial = countable.and_then(|path| paging::partial(outline.root(), self.kind, path));
        let partial = paging::given(document.completeness, partial, row_count);
        let total_rows = partial.as_ref().and_then(|partial| partial.total);
        if let Some(partial) = partial {
            drafts.add_unplaced(Rule::CappedPage, None, partial.reason);
        }
        if self.kind.stand_in_cause().is_none() {
            drafts.check_rows(&outline, row_count);
        }
        drafts.check_document(&tally, &listing);

        let bad_lines = &tally.bad_lines;
        let odd_ones = fields.iter().filter_map(|field| Some(field.first_odd?.place.offset));
        let offsets: Vec<u64> =
            bad_lines.first.iter().map(|line| line.start).chain(odd_ones).chain(drafts.offsets()).collect();
        let mut places = document.locate(&offsets)?.into_iter();
        let malformed_line_numbers = places.by_ref().take(bad_lines.first.len()).map(|place| place.line).collect();
        fields
            .iter_mut()
            .flat_map(|field| &mut field.first_odd)
            .zip(&mut places)
            .for_each(|(odd, place)| odd.place = place);
        let findings = drafts.into_findings(places);
        let (required_fields, optional_fields) = listing.required_and_optional();
        Ok(Profile {
            bytes: document.size()?,
            layout: self.layout,
            encoding: document.encoding().into(),
            kind: self.kind,
            message: self.kind.format().message(outline.root()).filter(|_| self.shows_values),
            rows_path: rows.path.clone().map(|path| named_rows::written(&outline, path)),
            row_count,
            total_rows,
            record_count,
            malformed_lines: bad_lines.count,
            malformed_line_numbers,
            deviations: deviations(document, &tally),
            tree_level: levels.values.len() as u32 - 1,
            bulk_level: levels.bulk(),
            values_by_level: levels.values,
            counts: levels.counts,
            duplicate_keys: tally.tree.nodes.iter().map(|node| node.counts.repeats.count).sum(),
            duplicate_keys_is_lower_bound: tally.forgot_keys(),
            required_fields,
            optional_fields,
            required_properties: levels.required_properties,
            optional_properties: levels.optional_properties,
            geojson: outline.geojson(),
            geo,
            bounds,
            map_paths: listing.map_paths(),
            max_paths_met: listing.met(Limit::Paths),
            max_depth_met: listing.met(Limit::Depth),
            paths_left_out: listing.left_out(),
            stretches,
            findings,
            columns: fields.split_off(field_count),
            fields,
        })
    }
}

fn deviations(document: &Document, tally: &Tally) -> Vec<Deviation> {
    let values = || tally.tree.nodes.iter();
    let non_finite = values().any(|node| node.numbers().is_some_and(|numbers| numbers.non_finite.any()));
    let lone_surrogate = values().any(|node| node.strings().is_some_and(|strings| strings.with_lone_surrogate.any()));
    let met = [
        (Deviation::Bom, document.has_bom),
        (Deviation::Utf16, document.is_utf16()),
        (Deviation::NonFinite, non_finite),
        (Deviation::LoneSurrogate, lone_surrogate || tally.keys_with_lone_surrogate.any()),
    ];
    met.into_iter().filter_map(|(deviation, is_met)| is_met.then_some(deviation)).collect()
}

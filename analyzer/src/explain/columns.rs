//! The columns of rows that have a [`Reading`]: a field for each, and what is wrong with it.

use super::{DraftFindings, fields::Listing, rows::FoundRows};
use crate::{
    BARE_RECORD, Document, Error, Field, FieldPath, Layout, Options, Path, Reading, Step,
    formats::{Authorship, bounds::Positions},
    outline::Outline,
    reading::{Arrangement, Form, unnamed_column},
    tally::{Plan, RowPlan, Tally, looks_like_data, tally},
};

/// Their places are offsets in the document that was profiled.
pub(super) struct ColumnFigures {
    pub(super) columns: Vec<Field>,
    pub(super) row_count: u64,
    pub(super) stretches: Vec<u64>,
    pub(super) drafts: DraftFindings,
    pub(super) positions: Positions,
}

/// Counts the rows by position: where they lie if they can be, and otherwise in a document of their own.
pub(super) fn count(
    whole: &Outline<'_>,
    first: &Tally,
    reading: &Reading,
    authorship: &Authorship,
    options: &Options,
) -> Result<ColumnFigures, Error> {
    let document = whole.document;
    let counter = Counter { reading, authorship, options, shows_values: whole.shows_values };
    if reading.arrangement == Arrangement::InPlace {
        let plan = first.plan.again(RowPlan::At(reading.rows.clone())).by_position(reading.columns());
        return counter.count(document, whole.layout, plan, reading.rows.clone());
    }
    let rows = reading.write_out(document, Form::Arrays)?;
    // All rows are the items of the one record.
    let path = Path(vec![Step::Key(BARE_RECORD.into()), Step::Item]);
    let plan =
        Plan::new(&Options { rows: Some(path.clone()), ..options.clone() }, &rows).by_position(reading.columns());
    let mut figures = counter.count(&rows, Layout::Sequence, plan, path)?;

    let odd_ones = figures.columns.iter_mut().filter_map(|column| Some(&mut column.first_odd.as_mut()?.place.offset));
    let mut offsets: Vec<&mut u64> = odd_ones.chain(figures.drafts.offsets_mut()).collect();
    let written: Vec<u64> = offsets.iter().map(|offset| **offset).collect();
    for (offset, origin) in offsets.iter_mut().zip(reading.origins_in(document, Form::Arrays, &written)?) {
        **offset = origin;
    }
    Ok(figures)
}

struct Counter<'a> {
    reading: &'a Reading,
    authorship: &'a Authorship,
    options: &'a Options,
    shows_values: bool,
}

impl Counter<'_> {
    fn count(&self, document: &Document, layout: Layout, plan: Plan, rows: Path) -> Result<ColumnFigures, Error> {
        let mut tally = tally(document, layout, plan).map_err(|error| document.explain(error))?;
        tally.finish();
        let outline = Outline::new(document, layout, &tally.tree, self.shows_values);
        let depth = rows.0.len();
        let rows = FoundRows { path: Some(rows), were_counted: true };
        let names = self.names();
        let (listing, mut columns) = Listing::describe(&outline, &tally, &rows, self.options, Some(&names))?;
        for column in &mut columns {
            column.path = self.path_of(&column.path.steps()[depth..]);
        }
        let mut drafts = DraftFindings::default();
        drafts.check_fields(&listing, &columns, self.authorship, |column| !self.is_coded(column));
        let positions = Positions::of_columns(listing.inside_rows(&columns), &tally.plan);
        if listing.row_count == 0 {
            columns = names.into_iter().zip(0..).map(|(name, position)| self.empty_column(name, position)).collect();
        }
        Ok(ColumnFigures { columns, row_count: listing.row_count, stretches: listing.stretches(), drafts, positions })
    }

    fn names(&self) -> Vec<String> {
        let shown = |(position, name): (usize, &String)| match self.shows_values || !looks_like_data(name) {
            true => name.clone(),
            false => unnamed_column(position),
        };
        self.reading.columns().iter().enumerate().map(shown).collect()
    }

    /// The path of what lies at some steps from a row. Rows that are the records are written `[]`.
    fn path_of(&self, inside: &[Step]) -> FieldPath {
        let rows = if self.reading.rows.0.is_empty() { &[Step::Item][..] } else { &self.reading.rows.0 };
        Path([rows, inside].concat()).into()
    }

    /// Whether the format wrote a column, so that its spelling is not the publisher's to mend.
    fn is_coded(&self, column: &Field) -> bool {
        let is_coded = |position: u32| self.reading.columns.coded.binary_search(&(position as usize)).is_ok();
        column.path.steps().iter().any(|step| matches!(*step, Step::Index(position) if is_coded(position)))
    }

    fn empty_column(&self, name: String, position: u32) -> Field {
        let path = self.path_of(&[Step::Index(position)]);
        Field { path, name: Some(name), present_rows: Some(0), absent_rows: Some(0), ..Field::default() }
    }
}

/// Marks the fields that the rows are made from as inside the rows, and the others as round them. Only columns have
/// figures by row.
pub(super) fn set_apart(fields: &mut [Field], reading: &Reading) {
    for field in fields {
        let steps = field.path.steps();
        let lies_under =
            |outer: &Path| outer.0.len() <= steps.len() && outer.0.iter().zip(steps).all(|(a, b)| a.takes(b));
        field.name = reading.covers.iter().any(lies_under).then(|| field.path.to_string());
        field.present_rows = None;
        field.absent_rows = None;
        field.missing.clear();
    }
}

//! The first pass over one document: its profile, and the shape of its records.

use jhound_analyzer::{
    BARE_RECORD, Cause, Document, Field, Input, Inspection, Kind, Layout, Options, Path, Precedent, Profile, Reading,
    Rule, Step, TopLevel,
};

use crate::{
    Error, Result,
    geo::Crs,
    plan::binding::Binding,
    plan::{Page, StoredLayout},
    shape::Shape,
};

pub struct Survey {
    /// Of the text that later passes read: the document, or its rewriting.
    pub profile: Profile,
    pub record: Shape,
    /// The records are the items of one top-level array.
    pub listed: bool,
    pub rewriting: Option<Box<Rewriting>>,
    /// The coordinate system of its geometries.
    pub crs: Option<Crs>,
    /// The columns whose types the format declares, where a tidy plan wants them.
    pub declared: Vec<(String, Binding)>,
    /// What it is of a larger answer, if it says.
    pub page: Option<Page>,
}

/// A document with an object for each of its rows.
pub struct Rewriting {
    pub reading: Reading,
    pub document: Document,
    /// The survey of the document as it is written.
    pub original: Survey,
}

/// JSON Lines without a line is an empty day, and no fault.
fn inspect(document: &Document, options: &Options, precedent: &Precedent) -> Result<Inspection> {
    match document.inspect(options, precedent) {
        Err(error) if error.cause() == Cause::Empty && document.is_meant_as_lines() => {
            let defaults = Options::default();
            let no_rows = Input::bytes("no rows", "[]").open(&defaults.read).next().ok_or(error)?.result?;
            let mut inspection = no_rows.inspect(&defaults, precedent)?;
            inspection.top_level.is_array = false;
            Ok(inspection)
        }
        inspected => Ok(inspected?),
    }
}

impl Survey {
    /// Of the document as it is written.
    pub fn of(document: &Document, options: &Options) -> Result<Self> {
        let options = Options { sample: 0, as_written: true, ..options.clone() };
        let Inspection { profile, top_level, .. } = inspect(document, &options, &Precedent::default())?;
        Ok(Self::from(profile, top_level))
    }

    /// Of the document with its rows as its format means them, and as `precedent` and `stored` have them.
    pub fn of_rows(
        document: &Document,
        options: &Options,
        precedent: &Precedent,
        stored: &StoredLayout,
    ) -> Result<Self> {
        let options = Options { sample: 0, ..options.clone() };
        let Inspection { profile, top_level, reading } = inspect(document, &options, precedent)?;
        let original = Self { page: Page::of(document, &profile)?, ..Self::from(profile, top_level) };
        let Some(reading) = reading else {
            let survey = original.with_keys_listed(document, &options, |map| stored.has_flattened(map))?;
            return Ok(Self { crs: Crs::of(document, &survey)?, ..survey });
        };
        let document = reading.rewrite(document)?;
        let options = Options { rows: Some(reading.rows().clone()), ..options };
        // Columns may be called anything, such as years, and are still no entries of a map.
        let is_no_map = |map: &[Step]| map.is_empty() || stored.has_flattened(map);
        let survey = Self::of(&document, &options)?.with_keys_listed(&document, &options, is_no_map)?;
        Ok(Self { rewriting: Some(Box::new(Rewriting { reading, document, original })), ..survey })
    }

    /// Surveys again if an object in the rows was taken for a map that is known to be none.
    fn with_keys_listed(
        self,
        document: &Document,
        options: &Options,
        is_no_map: impl Fn(&[Step]) -> bool,
    ) -> Result<Self> {
        let rows = self.profile.rows_path.as_ref().map_or(&[][..], |path| path.steps());
        let maps = self.profile.map_paths.iter().map(|map| map.steps());
        let (wrong, right): (Vec<_>, Vec<_>) = maps.partition(|map| map.strip_prefix(rows).is_some_and(&is_no_map));
        if wrong.is_empty() {
            return Ok(self);
        }
        let maps_at = right.into_iter().map(|map| Path(map.to_vec())).collect();
        Self::of(document, &Options { maps: false, maps_at, rows: Some(Path(rows.to_vec())), ..options.clone() })
    }

    /// The survey of the document as it is written.
    pub fn original(&self) -> &Self {
        self.rewriting.as_ref().map_or(self, |rewriting| &rewriting.original)
    }

    fn from(profile: Profile, top_level: TopLevel) -> Self {
        let shape_of = |is_wanted: &dyn Fn(&Field) -> bool| {
            let fields = profile.fields.iter().filter(|field| is_wanted(field));
            Shape::of(&profile, fields.map(|field| (field.path.steps(), field)))
        };
        let is_bare = |field: &Field| field.path.steps().first().and_then(Step::key) == Some(BARE_RECORD);
        // Among records that are maps, `value` can only be a bare record, and must not be taken for an entry.
        let are_maps = profile.fields.iter().any(|field| field.path.steps() == [Step::Entry]);
        let mut record = shape_of(&|field| !(are_maps && is_bare(field)));
        record.objects = profile.record_count.saturating_sub(top_level.bare_records);

        // A profile reads the same for `[{"value": 1}]` and `[1]`. A schema may not.
        if top_level.bare_records > 0 {
            match record.keys.get_mut(BARE_RECORD) {
                Some(member) if top_level.has_value_key => member.required = false,
                _ => drop(record.keys.shift_remove(BARE_RECORD)),
            }
            let bare = shape_of(&is_bare).keys.swap_remove(BARE_RECORD);
            let bare = bare.unwrap_or(Shape { unknown: true, ..Shape::default() });
            record.merge(Shape { objects: 0, keys: Default::default(), entries: None, ..bare });
        }
        Self {
            profile,
            record,
            listed: top_level.is_array,
            rewriting: None,
            crs: None,
            declared: Vec::new(),
            page: None,
        }
    }

    /// The steps from a record to the rows, or none where the records are the rows.
    pub fn rows(&self) -> Option<Vec<Step>> {
        let mut steps = self.profile.rows_path.as_ref()?.steps().to_vec();
        if self.record.arrays > 0 && steps.starts_with(&[Step::Key(BARE_RECORD.into()), Step::Item]) {
            steps.remove(0);
        }
        Some(steps)
    }

    /// The quickest way to read it again. Lines are checked before they are read, which good lines can do without.
    pub fn scan_layout(&self) -> Layout {
        match self.profile.layout {
            Layout::Lines if self.profile.malformed_lines == 0 => Layout::Sequence,
            layout => layout,
        }
    }

    /// Strings, numbers and booleans.
    pub fn values(&self) -> u64 {
        let counts = &self.profile.counts;
        counts.string_count + counts.number_count + counts.boolean_count
    }

    pub fn refuse_malformed_lines(&self) -> Result<()> {
        let first = self.profile.malformed_line_numbers.first();
        first.map_or(Ok(()), |&first| Err(Error::MalformedLines { count: self.profile.malformed_lines, first }))
    }

    /// Refuses what a server sent in place of the data.
    pub fn refuse_stand_ins(&self) -> Result<()> {
        let says = self.profile.message.as_ref().map_or(String::new(), |message| format!(" ({message})"));
        let partial = self.profile.findings.iter().find(|finding| finding.rule == Rule::CappedPage);
        Err(Error::NotTheData(match (self.profile.kind, partial) {
            (Kind::ErrorBody, _) => format!("a server's error message{says}, not data"),
            (Kind::Pending, _) => format!("a note that an export is not ready{says}, not data"),
            // One that states its total is weighed together with the other inputs.
            (_, Some(finding)) if self.page.is_none() => {
                let reason = finding.detail.trim_end_matches('.').replacen("The document", "it", 1);
                return Err(Error::OnlyPart(reason));
            }
            _ => return Ok(()),
        }))
    }
}

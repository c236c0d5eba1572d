//! The first pass over one document: its profile, and the shape of its records.

use jhound_analyzer::{BARE_RECORD, Document, Field, Kind, Layout, Options, Profile, Rule, Step};

use crate::{Error, Result, shape::Shape};

pub struct Survey {
    pub profile: Profile,
    pub record: Shape,
    /// The records are the items of one top-level array.
    pub listed: bool,
}

impl Survey {
    pub fn of(document: &Document, options: &Options) -> Result<Self> {
        let (profile, top_level) = document.profile_and_top_level(&Options { sample: 0, ..options.clone() })?;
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
        Ok(Self { profile, record, listed: top_level.is_array })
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
        Err(Error::NotTheData(match self.profile.kind {
            Kind::ErrorBody => format!("a server's error message{says}, not data"),
            Kind::Pending => format!("a note that an export is not ready{says}, not data"),
            _ if self.profile.breaks(Rule::CappedPage) => "only the first page of its data".into(),
            _ => return Ok(()),
        }))
    }
}

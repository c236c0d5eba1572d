//! The first pass over one document: its profile, and the shape of its records.

use jhound_analyzer::{
    Document, Kind, Layout, Options, Profile, Rule, Step,
    scan::{Text, Visitor},
};

use crate::{
    Error, Result,
    shape::{self, Shape},
    values::{Scalar, visit_scalars},
};

/// The path that a profile gives to a record that is not an object.
const BARE_RECORD: &str = "value";

pub struct Survey {
    pub profile: Profile,
    pub record: Shape,
    /// The records are the items of one top-level array.
    pub listed: bool,
}

impl Survey {
    pub fn of(document: &Document, options: &Options) -> Result<Self> {
        let profile = document.profile(&Options { sample: 0, ..options.clone() })?;
        // Among records that are maps, `value` can only be a bare record, and must not be taken for an entry.
        let are_maps = profile.fields.iter().any(|field| field.path == "*");
        let fields: Vec<_> = profile.fields.iter().map(|field| (shape::steps(&field.path), field)).collect();
        let is_bare =
            |(steps, _): &(Vec<Step>, _)| matches!(steps.first(), Some(Step::Key(key)) if &**key == BARE_RECORD);
        let bare =
            Shape::of(&profile, fields.iter().filter(|field| is_bare(field)).cloned()).keys.swap_remove(BARE_RECORD);
        let mut record = Shape::of(&profile, fields.into_iter().filter(|field| !(are_maps && is_bare(field))));

        // A profile reads the same for `{"value": 1}`, `[{"value": 1}]` and `[1]`. A schema may not.
        let only_objects =
            !are_maps && profile.fields.iter().any(|field| field.absent == 0 && !field.path.starts_with(BARE_RECORD));
        let in_doubt = !only_objects && (bare.is_some() || profile.max_paths_met);
        let mut outline = Outline { in_doubt, may_be_listed: profile.layout == Layout::Document, ..Outline::default() };
        if let Err(Halt::Failed(error)) = document.scan(profile.layout, &mut outline) {
            return Err(error.into());
        }
        record.objects = profile.record_count.saturating_sub(outline.bare_records);
        if outline.bare_records > 0 {
            let mut bare = bare.unwrap_or(Shape { unknown: true, ..Shape::default() });
            match record.keys.get_mut(BARE_RECORD) {
                Some(member) if outline.has_key => member.required = false,
                _ => drop(record.keys.shift_remove(BARE_RECORD)),
            }
            (bare.objects, bare.keys, bare.entries) = (0, Default::default(), None);
            record.merge(bare);
        }
        Ok(Self { profile, record, listed: outline.listed })
    }

    /// The steps from a record to the rows, or none where the records are the rows.
    pub fn rows(&self) -> Option<Vec<Step>> {
        let mut steps = shape::steps(self.profile.rows_path.as_deref()?);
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

/// Looks at the top of a document: at its first token only, unless the records are `in_doubt`.
#[derive(Default)]
struct Outline {
    in_doubt: bool,
    may_be_listed: bool,
    listed: bool,
    bare_records: u64,
    has_key: bool,
    depth: usize,
    scratch: String,
}

enum Halt {
    SeenEnough,
    Failed(jhound_analyzer::Error),
}

impl From<jhound_analyzer::Error> for Halt {
    fn from(error: jhound_analyzer::Error) -> Self {
        Self::Failed(error)
    }
}

impl Outline {
    fn record_depth(&self) -> usize {
        self.listed.into()
    }

    fn value(&mut self, bare: bool) -> Result<(), Halt> {
        self.bare_records += u64::from(bare && self.depth == self.record_depth());
        if self.in_doubt { Ok(()) } else { Err(Halt::SeenEnough) }
    }

    fn scalar(&mut self, _: Scalar<'_>) -> Result<(), Halt> {
        self.value(true)
    }
}

impl Visitor for Outline {
    type Error = Halt;

    fn begin_object(&mut self, _: u64) -> Result<(), Halt> {
        self.value(false).map(|()| self.depth += 1)
    }

    fn begin_array(&mut self, _: u64) -> Result<(), Halt> {
        self.listed |= self.may_be_listed && self.depth == 0;
        self.value(true).map(|()| self.depth += 1)
    }

    fn end_object(&mut self, _: u64) -> Result<(), Halt> {
        self.depth -= 1;
        Ok(())
    }

    fn end_array(&mut self, end: u64) -> Result<(), Halt> {
        self.end_object(end)
    }

    fn key(&mut self, key: Text<'_>) -> Result<(), Halt> {
        self.has_key |= self.depth == self.record_depth() + 1 && key.decode(&mut self.scratch) == BARE_RECORD;
        Ok(())
    }

    visit_scalars!();
}

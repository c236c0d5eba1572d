//! A pass between the two, for what a profile cannot tell: whether a double holds every long number of a field, and
//! whether a cast takes every string. It is left out where no field raises either question.

use jhound_analyzer::scan::{Form, Text};

use super::{
    Feed,
    tree::{Field, Place, Tree},
};
use crate::{
    Result,
    rows::{Router, Sink},
    table::Role,
    values::{
        Scalar,
        cast::Cast,
        number::{self, Precision, SAFE_DIGITS},
    },
};

/// What the values of one field showed.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    pub precision: Precision,
    /// The casts that every string so far allows, empty strings aside.
    casts: Vec<Cast>,
    weighs_numbers: bool,
    /// A numeric string has a point.
    pub has_fraction: bool,
    pub empty_strings: u64,
}

impl Verdict {
    fn before(field: &Field, cast: bool) -> Self {
        let scalars = field.scalars;
        if field.nested || field.place == Place::Dropped {
            return Self::default();
        }
        let fits = |cast: &Cast| match cast {
            Cast::Number => !scalars.booleans,
            Cast::Boolean => !scalars.numbers(),
            _ => scalars.types() == 1,
        };
        let castable = cast && scalars.strings && field.role == Role::Value;
        let casts: Vec<_> = Cast::ALL.into_iter().filter(|cast| castable && fits(cast)).collect();
        // A point takes one character, so this many hold no more than the safe digits.
        let long = scalars.decimals && scalars.longest_number > SAFE_DIGITS as u64 + 1;
        let in_doubt = long || scalars.exponents || scalars.past_64_bits;
        Self { weighs_numbers: in_doubt && (scalars.types() == 1 || !casts.is_empty()), casts, ..Self::default() }
    }

    /// The one way to read every string. Dates that read both day first and month first have none.
    pub fn cast(&self) -> Option<Cast> {
        match self.casts[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn is_ambiguous_date(&self) -> bool {
        self.casts == [Cast::DayFirst, Cast::MonthFirst]
    }

    fn string(&mut self, text: &str) {
        if text.is_empty() {
            return self.empty_strings += 1;
        }
        self.casts.retain(|cast| cast.reads(text));
        if self.casts == [Cast::Number] {
            self.has_fraction |= text.contains('.');
            self.precision = self.precision.max(number::precision(text));
        }
    }
}

/// One verdict for each field.
pub fn run(tree: &Tree, feeds: &[Feed], cast: bool) -> Result<Vec<Verdict>> {
    let verdicts = tree.fields.iter().map(|field| Verdict::before(field, cast)).collect();
    let mut trial = Trial { verdicts, scratch: String::new() };
    if trial.verdicts.iter().any(|verdict| verdict.weighs_numbers || !verdict.casts.is_empty()) {
        for feed in feeds {
            feed.sources.each(|position, _, document| {
                Router::route(tree, feed.entrances, &feed.documents[position], document, &mut trial)
            })?;
        }
    }
    Ok(trial.verdicts)
}

struct Trial {
    verdicts: Vec<Verdict>,
    scratch: String,
}

impl Sink for Trial {
    const TAKES_JSON: bool = false;

    fn begin_row(&mut self, _: usize, _: u64, _: Option<Text<'_>>) {}

    #[inline]
    fn scalar(&mut self, field: usize, value: Scalar<'_>) -> bool {
        let verdict = &mut self.verdicts[field];
        match value {
            Scalar::Number(number) if verdict.weighs_numbers && number.form() != Form::NonFinite => {
                verdict.precision = verdict.precision.max(number::precision(number.raw()));
            }
            Scalar::String(text) if !verdict.casts.is_empty() => verdict.string(text.decode(&mut self.scratch)),
            _ => {}
        }
        true
    }

    fn json(&mut self, _: usize, _: &str, _: u64) -> bool {
        true
    }

    fn extra(&mut self, _: &str, _: bool, _: &str, _: u64) -> Result<()> {
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        Ok(())
    }
}

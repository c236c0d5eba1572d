//! What a profile cannot tell of a field: whether a double holds every long number, and a cast every string.

use jhound_analyzer::{Step, names_a_code, scan::Form, walk::Scalar};

use super::{
    PlanOptions,
    binding::{Authority, Binding},
    tree::{Destination, Draft, Field},
    twins::Notation,
};
use crate::{
    table::{Role, Type},
    values::{
        cast::Cast,
        number::{self, Precision, SAFE_DIGITS},
    },
};

/// Enough of a string that a message about it lets the user find it.
const QUOTED_CHARS: usize = 40;

/// What the values of one field showed.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub precision: Precision,
    /// The casts that every string so far allows, empty strings aside.
    pub casts: Vec<Cast>,
    /// Each other cast that was tried, and the start of the first string that it could not read.
    pub refusals: Vec<(Cast, String)>,
    weighs_numbers: bool,
    has_strings: bool,
    /// The type is given, so a string that it cannot take is a misfit and rules out no cast.
    binding: Option<Binding>,
    /// A numeric string has a point or an exponent.
    pub has_fraction: bool,
    pub empty_strings: u64,
    /// The name of the field says that its digits are a label.
    is_named_as_code: bool,
    /// None until a string has spelled a number.
    notation: Option<Notation>,
    /// Two strings that spell one number.
    pub twins: Option<[String; 2]>,
}

impl Evidence {
    pub fn before(field: &Field, table: &Draft, options: &PlanOptions) -> Self {
        let scalars = field.scalars;
        // A point takes one character, so this many hold no more than the safe digits.
        let long = scalars.decimals && scalars.longest_number > SAFE_DIGITS as u64 + 1;
        let in_doubt = long || scalars.exponents || scalars.past_64_bits;
        if let Some(binding) = field.binding.filter(|binding| !binding.kind.is_json()) {
            return Self {
                weighs_numbers: in_doubt && binding.kind.is_number(),
                has_fraction: binding.kind == Type::Real && binding.by != Authority::Stored,
                casts: binding.casts(options),
                binding: Some(binding),
                has_strings: scalars.strings,
                ..Self::default()
            };
        }
        if field.nested || field.destination == Destination::Dropped {
            return Self::default();
        }
        let fits = |cast: &Cast| match cast {
            Cast::Number => !scalars.booleans,
            Cast::Boolean => !scalars.numbers(),
            _ => scalars.types() == 1,
        };
        let castable = options.cast && scalars.strings && field.role == Role::Value;
        let casts: Vec<_> = Cast::ALL.into_iter().filter(|cast| castable && fits(cast)).collect();
        Self {
            weighs_numbers: in_doubt && (scalars.types() == 1 || !casts.is_empty()),
            has_strings: scalars.strings,
            is_named_as_code: castable && is_named_as_code(field, table),
            casts,
            ..Self::default()
        }
    }

    /// The one way to read every string. Dates that read both day first and month first have none.
    pub fn cast(&self) -> Option<Cast> {
        match self.casts[..] {
            [_] if self.holds_codes() => None,
            [only] => Some(only),
            // No string has shown a date.
            [Cast::YearFirst, ..] if self.binding.is_some() => Some(Cast::YearFirst),
            _ => None,
        }
    }

    /// Whether the strings all spell numbers, and are codes all the same.
    pub fn holds_codes(&self) -> bool {
        self.is_named_as_code && self.casts == [Cast::Number] && self.notation.is_some()
    }

    /// Whether it takes a search to tell if two strings spell one number.
    pub fn may_have_twins(&self) -> bool {
        let is_asked_for = self.binding.is_some_and(|binding| binding.by != Authority::Stored);
        self.casts == [Cast::Number] && self.notation.is_some_and(Notation::allows_twins) && !is_asked_for
    }

    pub fn refuse_twins(&mut self, twins: [String; 2]) {
        self.casts.clear();
        self.twins = Some(twins);
    }

    /// Whether only the values can settle it.
    pub fn is_open(&self) -> bool {
        self.weighs_numbers || (self.has_strings && !matches!(self.casts[..], [] | [Cast::Text]))
    }

    #[inline]
    pub fn weigh(&mut self, value: Scalar<'_>, scratch: &mut String) {
        match value {
            Scalar::Number(number) if self.weighs_numbers && number.form() != Form::NonFinite => {
                self.precision = self.precision.max(number::precision(number.raw()));
            }
            Scalar::String(text) if !matches!(self.casts[..], [] | [Cast::Text]) => self.string(text.decode(scratch)),
            _ => {}
        }
    }

    fn string(&mut self, text: &str) {
        if text.is_empty() {
            return self.empty_strings += 1;
        }
        if self.binding.is_some() && !self.casts.iter().any(|cast| cast.reads(text)) {
            return;
        }
        let refused = self.casts.extract_if(.., |cast| !cast.reads(text));
        self.refusals.extend(refused.map(|cast| (cast, text.chars().take(QUOTED_CHARS).collect())));
        if self.casts == [Cast::Number] {
            self.has_fraction |= text.contains(['.', 'e', 'E']);
            self.notation.get_or_insert_default().add(text);
            self.precision = self.precision.max(number::precision(text));
        }
    }
}

/// Goes by the field's key, or for the items of a list by the list's. A mapping's name and path count too.
fn is_named_as_code(field: &Field, table: &Draft) -> bool {
    let key = table.steps.iter().chain(&field.steps).rev().find_map(Step::key);
    // The values of a map are not what the map is named after.
    let is_entry = field.steps.is_empty() && table.steps.last() == Some(&Step::Entry);
    let mapped = field.mapped.iter().flat_map(|mapped| [mapped.name.as_str(), &mapped.path]);
    key.filter(|_| !is_entry).into_iter().chain(mapped).any(names_a_code)
}

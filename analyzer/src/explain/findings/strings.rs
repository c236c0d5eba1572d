//! The rules about what the strings of a field spell.

use super::{Claim, DraftFindings, subject};
use crate::{
    Field, Rule, Step,
    explain::summary::placeholders,
    formats::Authorship,
    names_a_code,
    outline::Cursor,
    values::{Seen, Spelling, StringTally},
    words::plural,
};

/// A spelling is a field's rule if so many tenths of its strings have it. A few names or addresses that happen to spell
/// a number say nothing of their field.
const TENTHS_FOR_A_RULE: u64 = 9;
/// Whole numbers that all have one width of so many digits or more are codes or years. Amounts vary in width.
const WIDTH_OF_A_CODE: u64 = 4;
/// More spellings of dates than this would not be read.
const SPELLINGS_SHOWN: usize = 4;

impl DraftFindings {
    pub(super) fn check_strings(&mut self, at: Cursor<'_>, field: &Field, authorship: &Authorship) {
        let Some(strings) = at.node().strings() else { return };
        let path = Some(&field.path);
        let has = |seen: Seen, noun: &str, what: &str| {
            format!("{} has {} {what}", subject(at, field.label()), plural(seen.count, noun))
        };
        let empty = strings.spelled(Spelling::Empty);
        self.add(Rule::EmptyStrings, path, empty, || has(empty, "value", "of empty text"));
        let mut add = |rule, seen: Seen, noun: &str, what: &str| {
            self.add(rule, path, seen, || Claim::with_example(has(seen, noun, what), at, seen));
        };
        let stand_ins = placeholders(&at, strings);
        add(Rule::NullPlaceholders, stand_ins, "placeholder", "for a missing value");

        let filled = field.counts.string_count - empty.count - stand_ins.count;
        let is_the_rule = |count: u64| count > 0 && count * 10 >= filled * TENTHS_FOR_A_RULE;
        let numbers = strings.spelled(Spelling::Number);
        let formats = [Spelling::DecimalComma, Spelling::GroupedDigits, Spelling::AmbiguousComma];
        let formatted: Seen = formats.into_iter().map(|spelling| strings.spelled(spelling)).sum();
        if is_the_rule(numbers.count + formatted.count) && !holds_codes(at, field, strings) {
            let has_commas = strings.spelled(Spelling::DecimalComma).any();
            let how =
                if has_commas { "written as text with a decimal comma" } else { "written as text with separators" };
            add(Rule::FormattedNumbers, formatted, "number", how);
            if authorship.chose_quotes(field) {
                add(Rule::NumbersAsText, numbers, "number", "written as text");
            }
        }
        let booleans = strings.spelled(Spelling::Boolean);
        if is_the_rule(booleans.count) && authorship.chose_quotes(field) {
            add(Rule::BooleansAsText, booleans, "value", "with true or false written as text");
        }
        let embedded = strings.spelled(Spelling::EmbeddedJson);
        if is_the_rule(embedded.count) && authorship.chose_quotes(field) {
            add(Rule::EmbeddedJson, embedded, "value", "with JSON written inside text");
        }
        if is_the_rule(strings.dates.count()) {
            self.check_dates(at, field, strings);
        }
    }

    fn check_dates(&mut self, at: Cursor<'_>, field: &Field, strings: &StringTally) {
        let spellings = field.strings.as_ref().map_or(&[][..], |figures| &figures.dates);
        if matches!(spellings, [only] if !only.ambiguous) {
            return;
        }
        let dates = strings.dates.spellings();
        let path = Some(&field.path);
        let subject = || subject(at, field.label());
        let ambiguous: Seen = dates.iter().filter(|(date, _)| date.ambiguous).map(|(_, seen)| *seen).sum();
        self.add(Rule::AmbiguousDates, path, ambiguous, || {
            let text = format!(
                "{} has {} that could have the day or the month first",
                subject(),
                plural(ambiguous.count, "date")
            );
            Claim::with_example(text, at, ambiguous)
        });
        // Many writers leave out a fraction of a second that is zero.
        let differs = |spelling: &str| spelling.replace(".s", "") != dates[0].0.spelling.replace(".s", "");
        let others: Vec<_> = dates.iter().filter(|(date, _)| differs(&date.spelling)).collect();
        let odd: Seen = others.iter().map(|(_, seen)| *seen).sum();
        self.add(Rule::MixedDateSpellings, path, odd, || {
            let others: Vec<_> = others.iter().take(SPELLINGS_SHOWN).map(|(date, _)| date.spelling.as_str()).collect();
            let usual = &dates[0].0.spelling;
            let text = format!(
                "{} mostly writes its dates as {usual}, but {} as {}",
                subject(),
                plural(odd.count, "date"),
                others.join(" or ")
            );
            Claim::with_example(text, at, odd)
        });
    }
}

/// Whether a field's digits are labels, going by its name or by how they are written.
fn holds_codes(at: Cursor<'_>, field: &Field, strings: &StringTally) -> bool {
    // In `version[].value` it is the key before that says what the value is.
    let mut keys = field.path.steps().iter().rev().filter_map(Step::key);
    let is_named_so =
        names_a_code(field.label()) || (keys.next() == Some("value") && keys.next().is_some_and(names_a_code));
    let lengths = strings.lengths.0;
    let has_one_width = lengths.min == lengths.max && lengths.min >= WIDTH_OF_A_CODE;
    let is_whole = || at.first_text().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
    strings.spelled(Spelling::Code).any() || is_named_so || (has_one_width && is_whole())
}

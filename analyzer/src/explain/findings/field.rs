//! The rules about one field, other than those about what its strings spell.

use foldhash::{HashMap, HashMapExt};

use super::{Claim, DraftFindings, document::is_encoded_twice, drafts::shortened, repeated_keys, subject};
use crate::{
    Field, Rule, Step, Type,
    explain::Listing,
    formats::{Authorship, is_description},
    key_words::{is_among, words_of},
    names_a_code,
    outline::Cursor,
    tally::{MOST_LABELS, Member},
    values::Seen,
    words::{count, plural},
};

/// The most columns in a table of each database.
const POSTGRES_COLUMNS: u64 = 1600;
const SQLITE_COLUMNS: u64 = 2000;
/// The bytes of a name that PostgreSQL keeps.
const POSTGRES_NAME: usize = 63;
/// A type is rare in a field if at most one value in so many has it.
const RARE: u64 = 100;
/// It is common if at least so many values have it, and one in so many.
const COMMON: u64 = 10;

impl DraftFindings {
    pub(crate) fn check_fields(
        &mut self,
        listing: &Listing<'_>,
        fields: &[Field],
        authorship: &Authorship,
        is_checked: impl Fn(&Field) -> bool,
    ) {
        if is_encoded_twice(listing.outline) {
            return;
        }
        let mut chosen = Vec::with_capacity(fields.len());
        for (id, field) in listing.ids().zip(fields).filter(|(_, field)| is_checked(field)) {
            let at = listing.outline.at(id);
            self.check_hazards(at, Some(field));
            if authorship.is_publishers(at, field) {
                chosen.push((at, field));
            }
        }
        for &(at, field) in &chosen {
            self.check_types(at, field);
            if let Some(key) = at.key().filter(|key| key.len() > POSTGRES_NAME) {
                self.add(Rule::LongKeys, Some(&field.path), at.all_values(), || {
                    format!("{} has a name of {}", subject(at, field.label()), plural(key.len() as u64, "byte"))
                });
            }
            // One value outside any collection, such as a version, is no pattern that a publisher need mend.
            if at.value_count() > 1 || at.info.repeats {
                self.check_strings(at, field, authorship);
                self.check_emptiness(at, field, listing);
            }
        }
        self.check_letter_case(&chosen);
        self.check_width(&chosen);
    }

    /// What makes other programs refuse a value or change it. There is no field for a path that is not listed.
    pub(super) fn check_hazards(&mut self, at: Cursor<'_>, field: Option<&Field>) {
        let path = field.map(|field| &field.path);
        let subject = || field.map_or_else(|| "The document".into(), |field| subject(at, field.label()));
        let repeats = at.counts.repeats;
        self.add(Rule::DuplicateKeys, path, repeats, || {
            if field.is_some() && at.key().is_some() {
                let times = plural(repeats.count, "time");
                return format!("{} is given again in an object that already has it, {times}", subject()).into();
            }
            let text = format!("{} has {} of a key in the same object", subject(), plural(repeats.count, "repeat"));
            Claim::with_example(text, at, repeats).slight_if(field.is_some() && repeated_keys::lose_nothing(at))
        });
        let mut holds = |rule, seen: Seen, noun: &str, what: &str| {
            let text = || format!("{} has {} {what}", subject(), plural(seen.count, noun));
            self.add(rule, path, seen, || Claim::with_example(text(), at, seen));
        };
        if let Some(numbers) = at.numbers() {
            holds(
                Rule::NonFinite,
                numbers.non_finite,
                "value",
                "written as NaN or Infinity, which JSON does not allow",
            );
            let too_long = if numbers.past_64_bits > 0 {
                "too long even for 64 bits"
            } else {
                "too long for most programs to read exactly"
            };
            holds(Rule::UnsafeIntegers, numbers.past_53_bits, "whole number", too_long);
        }
        if let Some(strings) = at.strings() {
            holds(Rule::NulCharacters, strings.with_nul, "value", "with the invisible character NUL");
            holds(Rule::LoneSurrogate, strings.with_lone_surrogate, "value", "with half a character");
        }
    }

    fn check_types(&mut self, at: Cursor<'_>, field: &Field) {
        let Some(main) = field.first_odd.and_then(|_| at.main_type()) else { return };
        // `NaN` among texts stands for a missing value, and has a finding of its own.
        let is_only_nan =
            |kind| kind == Type::Number && at.numbers().is_some_and(|it| it.non_finite.count == at.count(kind));
        let odd_types: Vec<Type> = at.types().filter(|&kind| kind != main && !is_only_nan(kind)).collect();
        let odd: Seen = odd_types.iter().map(|&kind| at.seen(kind)).sum();
        // Geometries of several types nest to several depths, and tuples mix types, by design.
        if at.info.in_coordinates || at.is_tuple_or_arcs() || are_labels(at, main, &odd_types, odd.count) {
            return;
        }
        self.add(Rule::MixedTypes, Some(&field.path), odd, || {
            let number = if odd.count == 1 { Number::One } else { Number::Many };
            let others: Vec<_> = odd_types.iter().map(|&kind| in_words(kind, number)).collect();
            let text = format!(
                "{} mostly holds {}, but {} {}",
                subject(at, field.label()),
                in_words(main, Number::Many),
                share(odd.count, at.value_count()),
                others.join(" or "),
            );
            Claim::with_example(text, at, odd).slight_if(is_slight_mixture(at, main, &odd_types, odd.count))
        });
    }

    fn check_emptiness(&mut self, at: Cursor<'_>, field: &Field, listing: &Listing<'_>) {
        let containers: Seen = [at.seen(Type::Array), at.seen(Type::Object)].into_iter().sum();
        // GeoJSON demands its `properties`, with or without anything in them.
        let may_be_left_out = at.info.member != Member::PROPERTIES;
        if may_be_left_out && containers.count + at.count(Type::Null) == at.value_count() && listing.is_childless(at.id)
        {
            let what = if at.seen(Type::Array).any() { "list" } else { "object" };
            self.add(Rule::AlwaysEmpty, Some(&field.path), containers, || {
                format!(
                    "{} holds nothing but {}",
                    subject(at, field.label()),
                    plural(containers.count, &format!("empty {what}"))
                )
            });
        }
    }

    fn check_letter_case(&mut self, fields: &[(Cursor<'_>, &Field)]) {
        let keys = fields.iter().filter_map(|&(at, field)| Some((at, at.node().key()?, field)));
        // This saves 2% on small files, and is one of the small savings that `docs/speed.md` adds up.
        if keys.clone().all(|(_, key, _)| key.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())) {
            return;
        }
        let mut first_spellings = HashMap::with_capacity(fields.len());
        for (at, key, field) in keys {
            let first = *first_spellings.entry((at.info.parent, key.to_lowercase())).or_insert(key);
            if first != key {
                self.add(Rule::KeysDifferByCase, Some(&field.path), at.all_values(), || {
                    format!(
                        "The field \"{}\" is also written with other capitals, as \"{}\"",
                        shortened(first),
                        shortened(key)
                    )
                });
            }
        }
    }

    fn check_width(&mut self, fields: &[(Cursor<'_>, &Field)]) {
        let is_column = |(at, field): &&(Cursor<'_>, &Field)| {
            field.name.is_some() && !at.info.repeats_in_row && field.counts.object_count < field.counts.value_count
        };
        let columns = fields.iter().filter(is_column).count() as u64;
        if columns > POSTGRES_COLUMNS {
            let mut text = format!(
                "The rows have {}, but a table may have {} columns in PostgreSQL",
                plural(columns, "field"),
                count(POSTGRES_COLUMNS)
            );
            if columns > SQLITE_COLUMNS {
                text += &format!(" and {} in SQLite", count(SQLITE_COLUMNS));
            }
            self.add_unplaced(Rule::TooManyColumns, None, text);
        }
    }
}

/// Whether a mixture of types leaves no doubt about what the data says.
fn is_slight_mixture(at: Cursor<'_>, main: Type, odd_types: &[Type], odd_count: u64) -> bool {
    let is_rare = odd_count * RARE <= at.value_count();
    match (main, odd_types) {
        // Statistics have 2018 beside "2018/19" and "2016 to 2018". A few texts are more likely gaps.
        (Type::Number, [Type::String]) | (Type::String, [Type::Number]) if at.key().is_some_and(names_a_period) => {
            let texts = at.count(Type::String);
            texts >= COMMON && texts * COMMON >= at.value_count()
        }
        (Type::String, [Type::Number]) => is_rare && at.key().is_some_and(names_a_code),
        (Type::Array, [Type::Object]) | (Type::Object, [Type::Array]) => is_description(at),
        // One value where a list of one was meant.
        (Type::Array, &[single]) => is_rare && at.item().is_some_and(|item| item.seen(single).any()),
        _ => false,
    }
}

fn names_a_period(key: &str) -> bool {
    words_of(key).last().is_some_and(|word| is_among(word, &["period", "season", "year"]))
}

/// Whether the odd values among a map's entries are a few texts or numbers beside its containers.
fn are_labels(at: Cursor<'_>, main: Type, odd_types: &[Type], odd_count: u64) -> bool {
    let is_container = |kind: &Type| matches!(kind, Type::Object | Type::Array);
    let maps = || at.outline().at(at.info.parent).count(Type::Object);
    at.info.step == Step::Entry
        && is_container(&main)
        && !odd_types.iter().any(is_container)
        && odd_count <= MOST_LABELS as u64 * maps()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Number {
    One,
    Many,
}

fn in_words(kind: Type, number: Number) -> &'static str {
    let (one, many) = match kind {
        Type::Object => ("an object", "objects"),
        Type::Array => ("a list", "lists"),
        Type::String => ("text", "text"),
        Type::Number => ("a number", "numbers"),
        Type::Boolean => ("true or false", "true or false"),
        Type::Null => ("null", "null"),
    };
    if number == Number::One { one } else { many }
}

/// `1 of its 12 values is`.
fn share(part: u64, whole: u64) -> String {
    format!("{} of its {} values {}", count(part), count(whole), if part == 1 { "is" } else { "are" })
}

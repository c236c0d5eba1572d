//! The rules that a document's counts can break.

use foldhash::{HashMap, HashMapExt};

use super::{fields::Listing, summary::placeholders};
use crate::{
    Document, Field, FieldPath, Finding, Place, Rule, Step, StringFigures, Type, names_a_code,
    tally::{Limit, Member, Node, NodeId, Tally},
    values::{Seen, Spelling, StringTally},
    words::{self, plural},
};

/// The most columns in a table of each database.
const POSTGRES_COLUMNS: usize = 1600;
const SQLITE_COLUMNS: usize = 2000;
/// The bytes of a name that PostgreSQL keeps.
const POSTGRES_NAME: usize = 63;
/// A spelling is a field's rule if so many tenths of its strings have it. A few names or addresses that happen to spell
/// a number say nothing of their field.
const TENTHS_FOR_A_RULE: u64 = 9;
/// The findings of one path are added together, so an earlier one for the same rule is among the last few.
const FINDINGS_LOOKED_BACK: usize = 8;
/// More spellings of dates than this would not be read.
const SPELLINGS_SHOWN: usize = 4;

/// Findings whose places are still offsets.
#[derive(Default)]
pub(crate) struct DraftFindings(Vec<(Finding, Option<u64>)>);

impl DraftFindings {
    pub(crate) fn add(&mut self, rule: Rule, path: Option<&FieldPath>, seen: Seen, detail: impl FnOnce() -> String) {
        if seen.any() {
            self.push(rule, path, seen.count, seen.first(), detail());
        }
    }

    pub(crate) fn add_unplaced(&mut self, rule: Rule, path: Option<&FieldPath>, count: u64, detail: String) {
        self.push(rule, path, count, None, detail);
    }

    /// A rule and a path make one finding, however many ways there are to break it.
    fn push(&mut self, rule: Rule, path: Option<&FieldPath>, count: u64, offset: Option<u64>, detail: String) {
        match self
            .0
            .iter_mut()
            .rev()
            .take(FINDINGS_LOOKED_BACK)
            .find(|(known, _)| known.rule == rule && known.path.as_ref() == path)
        {
            Some((known, first)) => {
                known.count += count;
                known.detail.extend(["; ", &detail]);
                *first = first.iter().copied().chain(offset).min();
            }
            None => {
                let severity = rule.severity();
                let path = path.cloned();
                let fix = rule.fix().into();
                self.0.push((Finding { rule, severity, path, count, first: None, detail, fix }, offset));
            }
        }
    }

    pub(super) fn append(&mut self, mut others: Self) {
        self.0.append(&mut others.0);
    }

    pub(super) fn offsets_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.0.iter_mut().filter_map(|(_, offset)| offset.as_mut())
    }

    pub(super) fn offsets(&self) -> impl Iterator<Item = u64> {
        self.0.iter().filter_map(|(_, offset)| *offset)
    }

    /// `places` are those of [`Self::offsets`].
    pub(super) fn into_findings(self, mut places: impl Iterator<Item = Place>) -> Vec<Finding> {
        let placed = |(finding, offset): (Finding, Option<u64>)| Finding {
            first: offset.and_then(|_| places.next()),
            ..finding
        };
        let mut findings: Vec<_> = self.0.into_iter().map(placed).collect();
        findings.sort_by_key(|finding| finding.rule);
        findings
    }

    pub(super) fn check_document(&mut self, document: &Document, tally: &Tally, listing: &Listing<'_>) {
        if let Some(first) = tally.bad_lines.first.first() {
            let skipped = Seen::times(tally.bad_lines.count, first.offset);
            self.add(Rule::MalformedLines, None, skipped, || {
                format!("{} skipped; in the first, {}", plural(skipped.count, "line"), first.mistake)
            });
        }
        self.add(Rule::Utf16, None, Seen::times(document.is_utf16().into(), 0), || {
            format!("the text is {}", document.encoding())
        });
        self.add(Rule::Bom, None, Seen::times(document.has_bom.into(), 0), || {
            "a byte-order mark comes before the text".into()
        });
        let in_keys = |seen: Seen, what: &'static str| move || format!("{what} in {}", plural(seen.count, "key"));
        self.add(Rule::NulCharacters, None, tally.keys_with_nul, in_keys(tally.keys_with_nul, "NUL"));
        self.add(
            Rule::LoneSurrogate,
            None,
            tally.keys_with_lone_surrogate,
            in_keys(tally.keys_with_lone_surrogate, "a lone surrogate"),
        );
        for node in listing.unlisted() {
            self.check_hazards(None, node);
        }
        for (limit, flag) in [(Limit::Paths, "--max-paths"), (Limit::Depth, "--max-depth")] {
            if listing.met(limit) {
                self.add_unplaced(
                    Rule::PathsLeftOut,
                    None,
                    1,
                    if limit == Limit::Paths && listing.met_limit_on_bytes() {
                        "paths under very long keys are counted but not listed".into()
                    } else {
                        format!("paths past {flag} are counted but not listed")
                    },
                );
            }
        }
    }

    pub(super) fn check_fields(
        &mut self,
        listing: &Listing<'_>,
        fields: &[Field],
        is_checked: impl Fn(&Field) -> bool,
    ) {
        let tree = listing.outline.tree;
        let fields = || listing.ids().zip(fields).filter(|(_, field)| is_checked(field));
        for (id, field) in fields() {
            let node = &tree[id];
            let path = Some(&field.path);
            // Geometries of several types nest to several depths, and tuples mix types, by design.
            let is_mixed_by_design = node.info.in_coordinates || listing.outline.at(id).is_tuple_or_arcs();
            if let Some(odd) = field.first_odd.filter(|_| !is_mixed_by_design) {
                let others =
                    node.value_count() - node.count(Type::Null) - node.main_type().map_or(0, |main| node.count(main));
                self.add(Rule::MixedTypes, path, Seen::times(others, odd.place.offset), || field.counts.mix());
            }
            self.check_hazards(path, node);
            if let Some(strings) = node.strings() {
                self.check_strings(field, node, strings);
            }
            if let Some(key) = node.key().filter(|key| key.len() > POSTGRES_NAME) {
                self.add(Rule::LongKeys, path, node.all_values(), || format!("the key has {} bytes", key.len()));
            }
            let containers: Seen = [node.seen(Type::Array), node.seen(Type::Object)].into_iter().sum();
            // GeoJSON demands its `properties`, with or without anything in them.
            let may_be_left_out = node.info.member != Member::PROPERTIES;
            if may_be_left_out
                && containers.count + node.count(Type::Null) == node.value_count()
                && listing.is_childless(id)
            {
                let what = if node.seen(Type::Array).any() { "array" } else { "object" };
                self.add(Rule::AlwaysEmpty, path, containers, || {
                    format!("{}, always empty", plural(containers.count, what))
                });
            }
        }
        self.check_letter_case(listing, fields());
        let is_column = |(id, field): &(NodeId, &Field)| {
            field.name.is_some()
                && !tree[*id].info.repeats_in_row
                && field.counts.object_count < field.counts.value_count
        };
        let limits = match fields().filter(is_column).count() {
            ..=POSTGRES_COLUMNS => return,
            columns @ ..=SQLITE_COLUMNS => {
                format!("{} pass the 1,600 columns of PostgreSQL", plural(columns as u64, "field"))
            }
            columns => format!(
                "{} pass the 1,600 columns of PostgreSQL and the 2,000 of SQLite",
                plural(columns as u64, "field")
            ),
        };
        self.add_unplaced(Rule::TooManyColumns, None, 1, limits);
    }

    /// What makes other parsers refuse a value or change it.
    fn check_hazards(&mut self, path: Option<&FieldPath>, node: &Node) {
        let repeats = node.counts.repeats;
        let which = if node.info.step == Step::Entry || path.is_none() { "a key" } else { "the key" };
        self.add(Rule::DuplicateKeys, path, repeats, || {
            format!("{which} stands again in its object {}", plural(repeats.count, "time"))
        });
        if let Some(numbers) = node.numbers() {
            self.add(Rule::NonFinite, path, numbers.non_finite, || {
                plural(numbers.non_finite.count, "non-finite number")
            });
            self.add(Rule::UnsafeIntegers, path, numbers.past_53_bits, || {
                match (plural(numbers.past_53_bits.count, "integer"), numbers.past_64_bits) {
                    (all, 0) => format!("{all} past 2^53"),
                    (all, wider) => format!("{all} past 2^53, {wider} of them past 64 bits"),
                }
            });
        }
        if let Some(strings) = node.strings() {
            let nul = strings.with_nul;
            let lone = strings.with_lone_surrogate;
            self.add(Rule::NulCharacters, path, nul, || format!("NUL in {}", plural(nul.count, "string")));
            self.add(Rule::LoneSurrogate, path, lone, || {
                format!("a lone surrogate in {}", plural(lone.count, "string"))
            });
        }
    }

    fn check_strings(&mut self, field: &Field, node: &Node, strings: &StringTally) {
        let path = Some(&field.path);
        let all = field.counts.string_count;
        let empty = strings.spelled(Spelling::Empty);
        let stand_ins = placeholders(node, strings);
        // One value outside the rows, such as a version, is no pattern that a publisher need mend.
        if node.value_count() == 1 && !node.info.repeats {
            return;
        }
        let of_all = |seen: Seen, what: &'static str| {
            move || match (seen.count, all) {
                (1, 1) => ["one string is ", what].concat(),
                (count, all) if count == all => ["all ", &plural(all, "string"), " are ", what].concat(),
                (count, all) => {
                    let verb = if count == 1 { " is " } else { " are " };
                    [&words::count(count), " of ", &plural(all, "string"), verb, what].concat()
                }
            }
        };
        self.add(Rule::EmptyStrings, path, empty, of_all(empty, "empty"));
        self.add(Rule::NullPlaceholders, path, stand_ins, of_all(stand_ins, "N/A or the like"));

        let is_the_rule = |count: u64| count * 10 >= (all - empty.count - stand_ins.count) * TENTHS_FOR_A_RULE;
        let numbers = strings.spelled(Spelling::Number);
        let formatted: Seen = [Spelling::DecimalComma, Spelling::GroupedDigits, Spelling::AmbiguousComma]
            .map(|s| strings.spelled(s))
            .into_iter()
            .sum();
        let holds_codes = || strings.spelled(Spelling::Code).any() || names_a_code(field.label());
        if is_the_rule(numbers.count + formatted.count) && !holds_codes() {
            let has_commas = strings.spelled(Spelling::DecimalComma).any();
            let what =
                if has_commas { "numeric with a decimal comma" } else { "numeric with grouped digits or a comma" };
            self.add(Rule::FormattedNumbers, path, formatted, of_all(formatted, what));
            self.add(Rule::NumbersAsText, path, numbers, of_all(numbers, "numeric"));
        }
        for (rule, spelling, what) in [
            (Rule::BooleansAsText, Spelling::Boolean, "true or false"),
            (Rule::EmbeddedJson, Spelling::EmbeddedJson, "JSON"),
        ] {
            let seen = strings.spelled(spelling);
            if is_the_rule(seen.count) {
                self.add(rule, path, seen, of_all(seen, what));
            }
        }

        let is_plain =
            |figures: &StringFigures| figures.dates.len() < 2 && figures.dates.iter().all(|date| !date.ambiguous);
        if is_the_rule(strings.dates.count()) && !field.strings.as_ref().is_some_and(is_plain) {
            let dates = strings.dates.spellings();
            for (date, seen) in dates.iter().filter(|(date, _)| date.ambiguous) {
                self.add(Rule::AmbiguousDates, path, *seen, || {
                    format!("{} does not settle the order of day and month", date.spelling)
                });
            }
            // Many writers leave out a fraction of a second that is zero.
            let differs = |spelling: &str| spelling.replace(".s", "") != dates[0].0.spelling.replace(".s", "");
            let odd = dates.iter().skip(1).filter(|(date, _)| differs(&date.spelling)).map(|(_, seen)| *seen).sum();
            let spellings = || {
                dates
                    .iter()
                    .take(SPELLINGS_SHOWN)
                    .map(|(date, _)| date.spelling.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            self.add(Rule::MixedDateSpellings, path, odd, spellings);
        }
    }

    fn check_letter_case<'f>(
        &mut self,
        listing: &Listing<'_>,
        fields: impl Iterator<Item = (NodeId, &'f Field)> + Clone,
    ) {
        let tree = listing.outline.tree;
        let keys = fields.filter_map(|(id, field)| Some((&tree[id], tree[id].key()?, field)));
        // This saves 2% on small files, and is one of the small savings that `docs/speed.md` adds up.
        if keys.clone().all(|(_, key, _)| key.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())) {
            return;
        }
        let mut first_spellings = HashMap::with_capacity(tree.listed());
        for (node, key, field) in keys {
            let first = *first_spellings.entry((node.info.parent, key.to_lowercase())).or_insert(key);
            if first != key {
                self.add(Rule::KeysDifferByCase, Some(&field.path), node.all_values(), || format!("{key} and {first}"));
            }
        }
    }
}

//! Findings whose places are still offsets, and how they become sentences.

use std::fmt::Write;

use indexmap::{IndexMap, map::Entry};

use crate::{FieldPath, Finding, Place, Rule, Severity, Step, outline::Cursor, values::Seen};

/// Characters of a name or an example that fit in a sentence.
const LONGEST_QUOTE: usize = 60;
/// Further along a line than this, a reader needs the column too.
const LONG_LINE: u64 = 200;
/// A rule may be broken in several ways at one path. So many of them are told.
const MOST_SENTENCES: usize = 4;

/// What is wrong, as a sentence that has not been given its example, its line and its full stop.
pub(crate) struct Claim {
    text: String,
    example: Option<String>,
    /// It is only worth a note, whatever the severity of its rule.
    is_slight: bool,
}

impl From<String> for Claim {
    fn from(text: String) -> Self {
        Self::pointing_to(text, None)
    }
}

impl Claim {
    /// With an example that says where to look, and quotes no value.
    pub(crate) fn pointing_to(text: String, example: Option<String>) -> Self {
        Self { text, example, is_slight: false }
    }

    pub(crate) fn slight_if(self, is_slight: bool) -> Self {
        Self { is_slight, ..self }
    }

    /// With the first of some values at a path as its example, if values may be shown.
    pub(crate) fn with_example(text: String, at: Cursor<'_>, seen: Seen) -> Self {
        let document = at.outline().document;
        let example = || {
            let offset = seen.first().filter(|_| at.outline().shows_values)?;
            match document.text.slice(offset, 2).ok()?[..] {
                [b'"', ..] => Some(format!("\"{}\"", document.scalar_at(offset, LONGEST_QUOTE).ok()?)),
                [b'0'..=b'9', ..] | [b'-', b'0'..=b'9'] => Some(document.scalar_at(offset, LONGEST_QUOTE).ok()?.into()),
                _ => None,
            }
        };
        Self::pointing_to(text, example())
    }
}

/// The start of a sentence about a field that has this name.
pub(crate) fn subject(at: Cursor<'_>, name: &str) -> String {
    let is_row = at.info.is_row || at.outline().tree.bare_records == Some(at.id);
    match at.info.step {
        _ if is_row || at.info.depth == 0 => "The data".into(),
        Step::Item if at.info.depth > 1 => {
            format!("The list \"{}\"", shortened(name.strip_suffix("[]").unwrap_or(name)))
        }
        _ => format!("The field \"{}\"", shortened(name)),
    }
}

/// The end of a long path says more than its start.
pub(super) fn shortened(name: &str) -> String {
    match name.char_indices().nth_back(LONGEST_QUOTE) {
        Some((cut, _)) => format!("…{}", &name[cut..]),
        None => name.into(),
    }
}

struct Draft {
    rule: Rule,
    path: Option<FieldPath>,
    count: u64,
    offset: Option<u64>,
    claim: Claim,
}

impl Draft {
    fn sentence(self, place: Option<Place>) -> String {
        let Claim { mut text, example, .. } = self.claim;
        match (example, place) {
            (Some(example), _) if self.count == 1 => text.extend([": ", &example]),
            (Some(example), _) => text.extend([", such as ", &example]),
            (None, Some(_)) if self.count > 1 => text += ", first",
            (None, Some(_)) => text += ",",
            (None, None) => {}
        }
        // Writing to a string cannot fail.
        let _ = match place {
            Some(place) if place.column > LONG_LINE => write!(text, " on {place}."),
            Some(place) => write!(text, " on line {}.", place.line),
            None => write!(text, "."),
        };
        text
    }
}

#[derive(Default)]
pub(crate) struct DraftFindings(Vec<Draft>);

impl DraftFindings {
    pub(crate) fn add<C: Into<Claim>>(
        &mut self,
        rule: Rule,
        path: Option<&FieldPath>,
        seen: Seen,
        claim: impl FnOnce() -> C,
    ) {
        if seen.any() {
            self.0.push(Draft {
                rule,
                path: path.cloned(),
                count: seen.count,
                offset: seen.first(),
                claim: claim().into(),
            });
        }
    }

    pub(crate) fn add_unplaced(&mut self, rule: Rule, path: Option<&FieldPath>, claim: String) {
        self.0.push(Draft { rule, path: path.cloned(), count: 1, offset: None, claim: claim.into() });
    }

    pub(crate) fn append(&mut self, mut others: Self) {
        self.0.append(&mut others.0);
    }

    pub(crate) fn offsets(&self) -> impl Iterator<Item = u64> {
        self.0.iter().filter_map(|draft| draft.offset)
    }

    pub(crate) fn offsets_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.0.iter_mut().filter_map(|draft| draft.offset.as_mut())
    }

    /// `places` are those of [`Self::offsets`]. A rule and a path make one finding, however many ways there are to break it.
    pub(crate) fn into_findings(self, mut places: impl Iterator<Item = Place>) -> Vec<Finding> {
        let mut findings = IndexMap::<_, (Finding, usize), foldhash::fast::FixedState>::default();
        for mut draft in self.0 {
            let Draft { rule, count, .. } = draft;
            let severity = if draft.claim.is_slight { Severity::Note } else { rule.severity() };
            let first = draft.offset.and_then(|_| places.next());
            let entry = findings.entry((rule, draft.path.take()));
            let detail = draft.sentence(first);
            match entry {
                Entry::Vacant(free) => {
                    free.insert((
                        Finding { rule, severity, path: None, count, first, detail, fix: rule.fix().into() },
                        1,
                    ));
                }
                Entry::Occupied(known) => {
                    let (finding, sentences) = known.into_mut();
                    finding.count += count;
                    finding.first = finding.first.into_iter().chain(first).min_by_key(|place| place.offset);
                    *sentences += 1;
                    if *sentences <= MOST_SENTENCES {
                        finding.detail.extend([" ", &detail]);
                    }
                }
            }
        }
        let mut findings: Vec<_> = findings.into_iter().map(|((_, path), (it, _))| Finding { path, ..it }).collect();
        findings.sort_by_key(|finding| finding.rule);
        findings
    }
}

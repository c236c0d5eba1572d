//! Which collection holds the rows, in JSON of no known format.
//!
//! The answer must not change with the day's data, so it goes by how the document is built and by what its keys are
//! called, and not by how many rows there are:
//!
//! 1. A top-level array, or a text of many values, is the rows. So is an object with an id of its own.
//! 2. Otherwise the candidates are the arrays and maps that keys alone lead to. One with a usual name for rows comes
//!    first, then any other, and last one whose name says that it describes the data.
//! 3. Only among candidates that are equal so far does size count, and only where it is overwhelming.

use std::collections::BTreeSet;

use super::envelope;
use crate::{
    Path, Step,
    Type::{Array, Object},
    key_words::{is_among, words_of},
    outline::Cursor,
};

/// Names that mean the rows of a table, even beside an id: no record calls its parts so.
const TABLES: &[&str] = &["data", "feature", "record", "row"];
/// Names that servers give to the rows of an answer, and records to their parts.
const LISTS: &[&str] = &[
    "content",
    "doc",
    "element",
    "entries",
    "hit",
    "item",
    "list",
    "member",
    "object",
    "observation",
    "response",
    "result",
    "value",
];
/// Names of what describes the data, or the request for it.
const DESCRIPTIONS: &[&str] = &[
    "aggregation",
    "attribution",
    "bbox",
    "column",
    "context",
    "dimension",
    "error",
    "facet",
    "field",
    "filter",
    "footnote",
    "header",
    "included",
    "keyword",
    "legend",
    "licence",
    "license",
    "link",
    "message",
    "meta",
    "metadata",
    "note",
    "pagination",
    "param",
    "parameter",
    "query",
    "request",
    "schema",
    "source",
    "tag",
    "warning",
];
/// An id of one of these is the answer's, and makes no row of it.
const NOT_THINGS: &[&str] = &[
    "correlation",
    "dataset",
    "execution",
    "feed",
    "job",
    "next",
    "query",
    "req",
    "request",
    "resource",
    "response",
    "scroll",
    "search",
    "session",
    "source",
    "table",
    "trace",
    "transaction",
];

/// `[meta, rows]` has two records, and some servers add a third with links.
const MOST_RECORDS_ROUND_ROWS: u64 = 3;
/// Only a collection with so many times the values of its rivals together outweighs one that has more fields.
const OVERWHELMING: u64 = 4;
/// A collection of so many is a table in its own right, and no short list in a record.
const MANY_ROWS: u64 = 20;

/// None where the records are the rows.
pub(super) fn rows(root: Cursor<'_>) -> Option<Path> {
    let outline = root.outline();
    if let Some(bare) = outline.tree.bare_records {
        return in_bare_record(outline.at(bare));
    }
    // A file of JSON Lines has rows on its lines, however few it has.
    let is_one_answer = if outline.is_one_object { !outline.document.named_as_lines } else { is_wrapped_answer(root) };
    if !is_one_answer {
        return None;
    }
    let mut search = Search::default();
    search.enter(root, Rank::Unnamed);
    search.choose()
}

/// Whether a path lies in what describes the data, such as `meta` or `links`.
pub(crate) fn is_description(at: Cursor<'_>) -> bool {
    at.outline().tree.line(at.id).filter_map(|node| node.key()).any(|key| ends_in(key, DESCRIPTIONS))
}

/// `[meta, rows]`: one array of containers, among a few records that are no arrays.
fn in_bare_record(bare: Cursor<'_>) -> Option<Path> {
    let records = bare.outline().tree.record_count();
    let has_metadata = bare.outline().root().seen(Object).any();
    let holds_rows = match bare.item() {
        Some(item) => item.seen(Object).any() || (has_metadata && item.seen(Array).any()),
        None => has_metadata,
    };
    (records <= MOST_RECORDS_ROUND_ROWS && bare.count(Array) == 1 && holds_rows).then(|| bare.items())
}

/// `[{"count": 2, "results": […]}]`: an array round one answer, which has nothing that a row would have.
fn is_wrapped_answer(root: Cursor<'_>) -> bool {
    let is_for_rows = |member: Cursor<'_>| member.key().is_some_and(|key| ends_in(key, TABLES) || key == "results");
    root.outline().tree.record_count() == 1
        && root.children().any(is_for_rows)
        && root.children().all(|member| is_for_rows(member) || envelope::is_about_answer(member))
}

/// How likely a collection is to hold the rows, going by its name and those above it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Description,
    Unnamed,
    /// It lies in an object with a usual name, as `data.stations` does.
    InUsual,
    Usual,
}

impl Rank {
    fn of_member(self, key: &str) -> Self {
        if self == Self::Description || ends_in(key, DESCRIPTIONS) {
            Self::Description
        } else if is_called(key, TABLES) || is_called(key, LISTS) {
            Self::Usual
        } else {
            self.min(Self::InUsual)
        }
    }
}

struct Candidate<'a> {
    rank: Rank,
    /// The array, or the entries of the map.
    at: Cursor<'a>,
    /// None where it is empty.
    row: Option<Cursor<'a>>,
}

impl<'a> Candidate<'a> {
    fn of_array(array: Cursor<'a>, rank: Rank) -> Self {
        Self { rank, at: array, row: array.item() }
    }

    /// A map of lists of objects groups its rows by its keys.
    fn of_map(entries: Cursor<'a>, rank: Rank) -> Self {
        let groups_rows = entries.seen(Array).any()
            && !entries.seen(Object).any()
            && entries.item().is_none_or(|item| item.main_type() == Some(Object));
        if groups_rows { Self::of_array(entries, rank) } else { Self { rank, at: entries, row: Some(entries) } }
    }

    fn path(&self) -> Path {
        if self.row.is_some_and(|row| row.id == self.at.id) { self.at.path() } else { self.at.items() }
    }

    fn row_count(&self) -> u64 {
        self.row.map_or(0, |row| row.value_count())
    }

    fn weight(&self) -> u64 {
        self.row.map_or(0, Cursor::weight)
    }

    fn holds_only_scalars(&self) -> bool {
        self.row.is_some_and(|row| !row.seen(Object).any() && !row.seen(Array).any())
    }

    fn keys(&self) -> BTreeSet<&'a str> {
        self.row.iter().flat_map(|row| row.children()).filter_map(|field| field.node().key()).collect()
    }
}

#[derive(Default)]
struct Search<'a> {
    candidates: Vec<Candidate<'a>>,
    /// Values beside the collections that say nothing of the request, and so may be the fields of a record.
    other_fields: usize,
    /// Some object has an id and collections of its own.
    has_whole_row: bool,
}

impl<'a> Search<'a> {
    fn enter(&mut self, object: Cursor<'a>, rank: Rank) {
        let own_id = OwnId::of(object);
        for member in object.children() {
            let Some(key) = member.node().key() else {
                if member.info.step == Step::Entry {
                    self.candidates.push(Candidate::of_map(member, rank));
                }
                continue;
            };
            let rank = rank.of_member(key);
            if !member.seen(Array).any() && !member.seen(Object).any() {
                self.other_fields += usize::from(rank != Rank::Description && !envelope::is_about_request(member));
            } else if own_id.is_some_and(|id| id.owns(key)) {
                self.has_whole_row |= member.seen(Array).any() && rank != Rank::Description;
            } else if member.seen(Array).any() {
                self.candidates.push(Candidate::of_array(member, rank));
            } else {
                self.enter(member, rank);
            }
        }
    }

    fn choose(mut self) -> Option<Path> {
        let all = std::mem::take(&mut self.candidates);
        let mut plausible: Vec<_> = all.into_iter().filter(|candidate| self.is_plausible(candidate)).collect();
        // Any list of objects is likelier than a list of numbers, but a list of numbers than a description.
        let standing = |it: &Candidate<'_>| (it.rank != Rank::Description, !it.holds_only_scalars(), it.rank);
        let best = plausible.iter().map(standing).max()?;
        plausible.retain(|candidate| standing(candidate) == best);
        match &plausible[..] {
            [only] => Some(only.path()),
            equals => united(equals).or_else(|| likeliest(equals).map(Candidate::path)),
        }
    }

    /// A record may well have a list of tags or of numbers. They are rows only where little else is there.
    fn is_plausible(&self, candidate: &Candidate<'_>) -> bool {
        let is_overwhelming = candidate.row_count() >= MANY_ROWS && candidate.weight() > self.other_fields as u64;
        match candidate.rank {
            Rank::Usual => true,
            _ if is_overwhelming && !candidate.holds_only_scalars() => true,
            Rank::Description => self.other_fields == 0 && !self.has_whole_row,
            _ if candidate.holds_only_scalars() => self.other_fields <= 1 && !self.has_whole_row,
            _ => !self.has_whole_row,
        }
    }
}

/// An id that makes its object a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum OwnId {
    /// `order_id`, as the first member. Further on it is more likely the id of something else.
    OfThing,
    Plain,
}

impl OwnId {
    fn of(object: Cursor<'_>) -> Option<Self> {
        let of_member = |(index, member): (usize, Cursor<'_>)| {
            // JSON-LD and JSON Schema give every document an `@id` or an `$id`.
            let key = member.key().filter(|key| !key.starts_with(['@', '$']) && !member.has_children())?;
            match &words_of(key)[..] {
                [only] if ["id", "guid", "identifier", "ocid", "uuid"].contains(&only.as_str()) => Some(Self::Plain),
                [.., thing, id] if index == 0 && id == "id" && !NOT_THINGS.contains(&thing.as_str()) => {
                    Some(Self::OfThing)
                }
                _ => None,
            }
        };
        let is_remote_call = object.get("jsonrpc").is_some();
        object.children().enumerate().filter_map(of_member).max().filter(|_| !is_remote_call)
    }

    /// Whether the member under a key is a part of the row. `station_id` beside `results` repeats what was asked for.
    fn owns(self, key: &str) -> bool {
        !is_called(key, TABLES) && (self == Self::Plain || !is_called(key, &["result"]))
    }
}

/// One path with a `*` for collections of alike rows, one in each member of an object: `divisions.*.events[]`.
fn united(candidates: &[Candidate<'_>]) -> Option<Path> {
    let [first, second, ..] = candidates else { return None };
    let mut path = first.path();
    let fork = path.0.iter().zip(&second.path().0).position(|(a, b)| a != b)?;
    path.0[fork] = Step::Entry;

    let keys = first.keys();
    let is_alike = |other: &Candidate<'_>| {
        let steps = other.path().0;
        let is_taken = steps.len() == path.0.len() && path.0.iter().zip(&steps).all(|(a, b)| a.takes(b));
        is_taken && (other.row.is_none() || other.keys().intersection(&keys).count() * 2 > keys.len())
    };
    let members_are_objects = path.0.get(fork + 1) != Some(&Step::Item);
    let members = first.row?.outline().matches(&path.0[..=fork]).len();
    (members_are_objects && members == candidates.len() && candidates.iter().all(is_alike)).then_some(path)
}

/// Of equal candidates, the one with most fields, unless another holds nearly all the values.
fn likeliest<'c, 'a>(candidates: &'c [Candidate<'a>]) -> Option<&'c Candidate<'a>> {
    let total: u64 = candidates.iter().map(Candidate::weight).sum();
    let is_overwhelming =
        |it: &&Candidate<'_>| it.row_count() >= MANY_ROWS && it.weight() >= OVERWHELMING * (total - it.weight());
    if let Some(largest) = candidates.iter().find(is_overwhelming) {
        return Some(largest);
    }
    let width = |candidate: &Candidate<'_>| (candidate.keys().len(), candidate.row.is_some());
    let widest = candidates.iter().map(width).max()?;
    let mut widest = candidates.iter().filter(|candidate| width(candidate) == widest);
    widest.next().filter(|first| first.rank == Rank::Usual || widest.next().is_none())
}

/// Whether a key is one of these words, with at most a prefix such as `hydra:`.
fn is_called(key: &str, words: &[&str]) -> bool {
    matches!(&words_of(key.rsplit(':').next().unwrap_or(key))[..], [only] if is_among(only, words))
}

fn ends_in(key: &str, words: &[&str]) -> bool {
    words_of(key).last().is_some_and(|last| is_among(last, words))
}

//! How an answer says that it holds only part of its data.
//!
//! Every server spells it differently, so it is told by kind, from the words of the keys round the rows: a total above
//! the rows, a flag, a count of pages, a way to the next page, or a remark that the query was cut short.

use jhound_model::Completeness;
use serde_json::Value;

use super::Kind;
use crate::{
    Path, Step, Type,
    key_words::{is_among, words_of},
    names_a_code,
    outline::Cursor,
    values::is_date,
    words::{count, plural},
};

/// What rows are called, in `total_results` and `recordCount`.
const ROWS: &[&str] = &[
    "count", "doc", "element", "entries", "feature", "hit", "item", "matches", "object", "record", "result", "row",
    "size",
];
/// Totals whose words fit no pattern, each written as one word.
const TOTALS: &[&str] = &[
    "nbhits",
    "nhits",
    "numbermatched",
    "numberofrecords",
    "numfound",
    "numresults",
    "odatacount",
    "totalcount",
    "totalresults",
];
/// The keys under which an answer says how many pages there are, each written as one word in lower case.
pub const PAGE_COUNT_KEYS: [&str; 6] = ["lastpage", "nbpages", "numpages", "pagecount", "pages", "totalpages"];
/// Keys of objects that are about pages, where a plain `total` cannot be a sum.
const ABOUT_PAGES: &[&str] = &["hits", "info", "meta", "metadata", "page", "pager", "pagination", "paging"];
/// Keys beside which the same holds.
const OF_A_PAGE: &[&str] = &["cursor", "limit", "next", "offset", "page", "previous", "skip", "start"];
/// Keys of what may be added up.
const AMOUNTS: &[&str] = &["amount", "cost", "price", "qty", "quantity", "subtotal", "sum", "total"];
/// Keys of objects whose counts and links are of other things than the rows.
const ABOUT_OTHER_THINGS: &[&str] =
    &["aggregation", "facet", "request", "schema", "shard", "statistic", "stat", "summary"];
/// Flags that are true of a part, each written as one word.
const TRUE_OF_A_PART: &[&str] = &[
    "exceededtransferlimit",
    "hasmore",
    "hasmoreitems",
    "hasmorepages",
    "hasmoreresults",
    "hasnext",
    "hasnextpage",
    "incomplete",
    "incompleteresults",
    "ispartial",
    "more",
    "moreresults",
    "partial",
    "partialresults",
    "timedout",
];
const FALSE_OF_A_PART: &[&str] = &["done", "islast", "islastpage", "last", "lastpage"];
/// What may stand beside `next` in a key that leads on. `next_update` does not.
const WAYS_ON: &[&str] = &[
    "cursor", "href", "hydra", "link", "marker", "odata", "offset", "page", "paging", "record", "result", "start",
    "token", "uri", "url",
];
const CUT_SHORT: &[&str] = &["out of memory", "out of time", "runtime error", "timed out", "truncated"];

/// What shows that a document is only part of its data.
pub(crate) struct Partial {
    /// How it shows, as a sentence without its full stop.
    pub(crate) reason: String,
    /// The rows in all its pages, if it says.
    pub(crate) total: Option<u64>,
}

/// A value that keys alone lead to, with the words of its key.
struct Member<'a> {
    at: Cursor<'a>,
    words: Vec<String>,
}

struct Answer<'a> {
    members: Vec<Member<'a>>,
    root: Cursor<'a>,
    rows: &'a Path,
}

/// What the text says, together with what is known from outside it.
pub(crate) fn given(completeness: Completeness, by_text: Option<Partial>, row_count: u64) -> Option<Partial> {
    let sign = match completeness {
        Completeness::AllWanted { .. } => return None,
        Completeness::LinksOn => "its Link header leads to a next page",
        Completeness::StopsAt(most) if most == row_count => "its server stops at that many without saying so",
        Completeness::StopsAt(_) | Completeness::Unstated => return by_text,
    };
    let reason = format!("The document has {}, and {sign}", plural(row_count, "row"));
    by_text.or(Some(Partial { reason, total: None }))
}

pub(crate) fn partial(root: Cursor<'_>, kind: Kind, rows: &Path) -> Option<Partial> {
    let row_count: u64 = root.outline().matches(&rows.0).iter().map(|at| at.value_count()).sum();
    let mut answer = Answer { members: Vec::new(), root, rows };
    answer.gather(root);

    let by_format = kind.format().total_rows(root).and_then(|at| Some((at, whole_number(at)?)));
    let total = by_format.or_else(|| answer.stated_total());
    let has = format!("The document has {}", plural(row_count, "row"));
    if let Some((at, total)) = total.filter(|&(_, total)| total > row_count) {
        let shown = Some(total).filter(|_| root.outline().shows_values);
        let all = shown.map_or_else(|| "more".into(), count);
        return Some(Partial {
            reason: format!("{has}, but its \"{}\" says that there are {all}", at.path()),
            total: shown,
        });
    }
    // A last page may still link on, so a total that is reached outweighs a link.
    let leads_on = |member: &Member<'_>| (total.is_none() && row_count > 0).then(|| member.leads_on())?;
    let (member, says) = answer.members.iter().find_map(|it| Some((it, it.says_more().or_else(|| leads_on(it))?)))?;
    Some(Partial { reason: format!("{has}, and its \"{}\" {says}", member.at.path()), total: None })
}

impl<'a> Answer<'a> {
    fn gather(&mut self, object: Cursor<'a>) {
        for at in object.children().filter(|at| at.value_count() == 1) {
            let Some(words) = at.key().map(words_of) else { continue };
            if !words.last().is_some_and(|last| is_among(last, ABOUT_OTHER_THINGS)) {
                self.members.push(Member { at, words });
                self.gather(at);
            }
        }
    }

    /// A key that can only mean a count of rows outweighs one that could mean something else.
    fn stated_total(&self) -> Option<(Cursor<'a>, u64)> {
        let numbered = || self.members.iter().filter_map(|member| Some((member, whole_number(member.at)?)));
        let sure = numbered().filter(|(member, _)| self.counts_all_rows(member)).max_by_key(|&(_, total)| total);
        let plain = || numbered().filter(|&(member, total)| self.is_plain_total(member, total)).max_by_key(|it| it.1);
        sure.or_else(plain).map(|(member, total)| (member.at, total))
    }

    fn counts_all_rows(&self, member: &Member<'_>) -> bool {
        let own_name = self.rows.0.iter().rev().find_map(Step::key).and_then(|key| words_of(key).pop());
        let names_rows = |word: &String| is_among(word, ROWS) || own_name.as_ref() == Some(word);
        let is_filler = |word: &&String| ["hydra", "num", "number", "of"].contains(&word.as_str());
        let (totals, nouns): (Vec<_>, Vec<_>) =
            member.words.iter().filter(|word| !is_filler(word)).partition(|word| *word == "total");
        let is_total_of_rows = !totals.is_empty() && !nouns.is_empty() && nouns.into_iter().all(names_rows);
        is_total_of_rows || TOTALS.contains(&member.words.concat().as_str())
    }

    /// `total` or `count`, where that is no sum of something in the rows.
    fn is_plain_total(&self, member: &Member<'_>, total: u64) -> bool {
        let is_plain = match &member.words[..] {
            [only] => ["count", "found", "hits", "total"].contains(&only.as_str()),
            [noun, last] => last == "count" && is_among(noun, ROWS),
            _ => false,
        };
        let parent = self.root.outline().at(member.at.info.parent);
        let has_word =
            |at: Cursor<'_>, list| words_of(at.key().unwrap_or_default()).iter().any(|it| is_among(it, list));
        let is_about_pages = || has_word(parent, ABOUT_PAGES) || parent.children().any(|at| has_word(at, OF_A_PAGE));
        let is_above_rows = || self.rows.0.starts_with(&parent.path().0);
        is_plain && (is_about_pages() || (is_above_rows() && !self.may_add_up_to(total)))
    }

    fn may_add_up_to(&self, total: u64) -> bool {
        let may_be_summed = |field: Cursor<'_>| {
            let key = field.key().unwrap_or_default();
            let range = field.numbers().and_then(|numbers| numbers.range(None)).filter(|_| !names_a_code(key));
            let sums = range.map(|ends| ends.map(|end| end.parse().unwrap_or(0.0) * field.count(Type::Number) as f64));
            sums.is_some_and(|[least, most]| (least..=most).contains(&(total as f64)))
                || words_of(key).iter().any(|word| is_among(word, AMOUNTS))
        };
        self.root.outline().matches(&self.rows.0).into_iter().flat_map(Cursor::descendants).any(may_be_summed)
    }
}

impl Member<'_> {
    /// What it says, if that shows that there is more.
    fn says_more(&self) -> Option<&'static str> {
        let name = self.words.concat();
        let last = self.words.last()?.as_str();
        if self.at.seen(Type::Boolean).any() {
            let is_true = self.at.counts.trues > 0;
            let of_a_part = if is_true { TRUE_OF_A_PART } else { FALSE_OF_A_PART };
            return (of_a_part.contains(&name.as_str()) || (is_true && last == "truncated"))
                .then_some("says that there are more");
        }
        if PAGE_COUNT_KEYS.contains(&name.as_str()) {
            return (whole_number(self.at)? > 1).then_some("says that there are several pages");
        }
        let remark = self.at.first_text().filter(|_| ["message", "remark", "warning"].contains(&last))?.to_lowercase();
        CUT_SHORT.iter().any(|words| remark.contains(words)).then_some("says that the server stopped early")
    }

    fn leads_on(&self) -> Option<&'static str> {
        let is_way_on = |word: &String| word == "next" || word == "continuation" || is_among(word, WAYS_ON);
        let is_next =
            self.words.iter().any(|it| it == "next" || it == "continuation") && self.words.iter().all(is_way_on);
        let is_list_of_links = self.words.last().is_some_and(|last| is_among(last, &["link"]));
        ((is_next && holds_way_on(self.at)) || (is_list_of_links && lists_next(self.at)))
            .then_some("leads to a next page")
    }
}

/// A link, a token or a position. A date is more likely that of the next issue.
fn holds_way_on(at: Cursor<'_>) -> bool {
    let inside = ["href", "url", "uri", "cursor", "after", "offset"].iter().find_map(|key| at.get(key));
    let value = inside.unwrap_or(at);
    value.first_text().is_some_and(|text| !text.is_empty() && text != "0" && !is_date(&text))
        || value.first_number().is_some_and(|position| position > 0.0)
}

/// `[{"rel": "next", "href": …}]`
fn lists_next(links: Cursor<'_>) -> bool {
    let read = || links.outline().document.value_at::<Vec<Value>>(links.seen(Type::Array).first()?);
    let is_next = |link: &Value| link["rel"] == "next" || link["relation"] == "next";
    links.item().is_some_and(|link| link.has_children()) && read().is_some_and(|links| links.iter().any(is_next))
}

/// Written as a number or as text, or under `value` as Elasticsearch has it.
fn whole_number(at: Cursor<'_>) -> Option<u64> {
    let value = at.get("value").unwrap_or(at);
    let number = value.first_number().or_else(|| value.first_text()?.parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

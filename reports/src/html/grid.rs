//! Columns and values, which are written as HTML, as CSV, and as data for the script that searches a list.

use std::borrow::Cow;

use askama::Template;

use super::{brief, render};
use crate::{human, text::web_address};

/// A longer address is shown as text, since no browser is sure to follow it.
const LONGEST_LINK: usize = 4096;

/// A heading, and how the values under it are shown.
#[derive(Clone)]
pub(crate) struct Column<'a> {
    pub title: &'a str,
    style: Style,
    /// The heading in CSV of the notes under the values.
    pub notes: Option<&'static str>,
    /// Whether CSV has the values' addresses too.
    pub has_urls: bool,
    /// A list can be narrowed to one of its values.
    pub is_filter: bool,
    /// Only CSV and the filters have it.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Text,
    Prose,
    Code,
    State,
    Date,
    Labelled,
    Number,
}

impl<'a> Column<'a> {
    pub fn text(title: &'a str) -> Self {
        Self { title, style: Style::Text, notes: None, has_urls: false, is_filter: false, is_hidden: false }
    }

    pub fn prose(title: &'a str) -> Self {
        Self { style: Style::Prose, ..Self::text(title) }
    }

    pub fn code(title: &'a str) -> Self {
        Self { style: Style::Code, ..Self::text(title) }
    }

    /// Words such as `ok` and `error`, to each of which the style sheet gives a colour and a sign.
    pub fn state(title: &'a str) -> Self {
        Self { style: Style::State, ..Self::text(title) }
    }

    pub fn date(title: &'a str) -> Self {
        Self { style: Style::Date, ..Self::text(title) }
    }

    /// Text that keeps its heading on a phone.
    pub fn labelled(title: &'a str) -> Self {
        Self { style: Style::Labelled, ..Self::text(title) }
    }

    pub fn number(title: &'a str) -> Self {
        Self { style: Style::Number, ..Self::text(title) }
    }

    /// Resources, each over its dataset.
    pub fn resources(title: &'a str) -> Self {
        Self { has_urls: true, ..Self::prose(title).with_notes("dataset") }
    }

    pub fn with_notes(self, heading: &'static str) -> Self {
        Self { notes: Some(heading), ..self }
    }

    pub fn filter(self) -> Self {
        Self { is_filter: true, ..self }
    }

    pub fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    pub fn class(&self) -> &'static str {
        match self.style {
            Style::Text | Style::Labelled => "",
            Style::Prose => "wide",
            Style::Code => "code",
            Style::State => "tag",
            Style::Date => "date",
            Style::Number => "n",
        }
    }

    fn is_state(&self) -> bool {
        self.style == Style::State
    }

    /// Whether its values mean nothing without the heading.
    pub fn is_labelled(&self) -> bool {
        matches!(self.style, Style::Number | Style::Date | Style::Labelled)
    }
}

/// What stands in one cell.
#[derive(Default)]
pub(crate) struct Value<'a> {
    pub text: Cow<'a, str>,
    pub note: Cow<'a, str>,
    pub link: Link<'a>,
    /// The address of a resource, which only CSV has room for.
    pub url: &'a str,
    /// What sorting and CSV take in place of the text.
    pub number: Option<u64>,
    /// What sorting alone takes in place of it.
    pub rank: Option<u64>,
    /// What it answers to in a filter, if not to its text.
    pub choices: Vec<Choice<'a>>,
    /// Texts and pages that unfold under the text, for a reader without JavaScript.
    pub links: Vec<(&'a str, String)>,
}

/// One entry of a filter's menu.
pub(crate) struct Choice<'a> {
    /// What stands for it in the page's address.
    pub key: &'a str,
    pub label: Cow<'a, str>,
}

#[derive(Default)]
pub(crate) enum Link<'a> {
    #[default]
    None,
    /// A file of the report, from its folder.
    Page(Cow<'a, str>),
    /// An address from outside, which is followed only if it is http or https.
    Web(&'a str),
}

impl Link<'_> {
    pub fn address(&self, root: &str) -> Option<String> {
        match self {
            Self::None => None,
            Self::Page(page) => Some([root, page].concat()),
            Self::Web(address) => web_address(address).filter(|address| address.len() <= LONGEST_LINK),
        }
    }
}

impl<'a> Value<'a> {
    pub fn count(number: u64) -> Self {
        Self { number: Some(number), ..human::count(number).into() }
    }

    pub fn size(bytes: u64) -> Self {
        Self { number: Some(bytes), ..human::size(bytes).into() }
    }

    /// A percentage, or nothing where there is no whole.
    pub fn share(part: u64, whole: u64) -> Self {
        let millionths = (u128::from(part) * 1_000_000).checked_div(whole.into());
        millionths.map(|rank| Self::from(human::percent(part, whole)).ranked(rank as u64)).unwrap_or_default()
    }

    pub fn ranked(self, rank: u64) -> Self {
        Self { rank: Some(rank), ..self }
    }

    pub fn noted(self, note: impl Into<Cow<'a, str>>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn opening(self, page: impl Into<Cow<'a, str>>) -> Self {
        Self { link: Link::Page(page.into()), ..self }
    }

    pub fn linking(self, address: Option<&'a str>) -> Self {
        Self { link: address.map_or(Link::None, Link::Web), ..self }
    }

    /// Makes it answer to a filter under this key, among any others.
    pub fn chosen_by(mut self, key: &'a str, label: impl Into<Cow<'a, str>>) -> Self {
        self.choices.push(Choice { key, label: label.into() });
        self
    }

    pub fn shown(&self) -> Cow<'_, str> {
        brief(&self.text)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

/// A few rows that are held whole, for a table within a page.
#[derive(Template)]
#[template(path = "table.html")]
pub(crate) struct Grid<'a> {
    columns: Vec<Column<'a>>,
    rows: Vec<Vec<Value<'a>>>,
    /// The way from the page to the report's folder.
    root: &'static str,
    left_out: u64,
    style: &'static str,
}

impl<'a> Grid<'a> {
    pub fn new(columns: impl Into<Vec<Column<'a>>>, rows: impl IntoIterator<Item = impl Into<Vec<Value<'a>>>>) -> Self {
        let rows = rows.into_iter().map(Into::into).collect();
        Self { columns: columns.into(), rows, root: "../", left_out: 0, style: "cards" }
    }

    /// Hides each column in which no row has a value.
    pub fn without_empty_columns(mut self) -> Self {
        for (at, column) in self.columns.iter_mut().enumerate() {
            column.is_hidden |= self.rows.iter().all(|row| row[at].text.is_empty());
        }
        self
    }

    /// Says that it shows only the first of so many rows.
    pub fn first_of(self, all: usize) -> Self {
        Self { left_out: all.saturating_sub(self.rows.len()) as u64, ..self }
    }

    /// For a page from which `root` leads to the report's folder. That is `../` unless this says otherwise.
    pub fn rooted_at(self, root: &'static str) -> Self {
        Self { root, ..self }
    }

    /// Keeps its columns side by side on a phone, where rows otherwise become cards.
    pub fn side_by_side(self) -> Self {
        Self { style: "matrix", ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn html(&self) -> String {
        render(self)
    }
}

//! A table that is written both as HTML and as CSV.

use std::borrow::Cow;

use askama::Template;

use super::{Share, brief, render};
use crate::{csv, human, text::web_address};

/// A longer address is shown as text, since no browser is sure to follow it.
const LONGEST_LINK: usize = 4096;

/// Rows of values under headings.
pub(crate) struct Grid<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Vec<Value<'a>>>,
    /// Many narrow columns, which stay side by side on a phone.
    pub is_matrix: bool,
}

pub(crate) struct Column<'a> {
    pub title: &'a str,
    style: Style,
    /// The heading in CSV of the notes under the values.
    notes: Option<&'static str>,
    /// Whether CSV has the values' addresses too.
    has_urls: bool,
    pub is_filter: bool,
    /// No row has a value in it, so only CSV has it.
    is_empty: bool,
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
        Self { title, style: Style::Text, notes: None, has_urls: false, is_filter: false, is_empty: false }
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

    /// Lets a list be narrowed to one value of this column.
    pub fn filter(self) -> Self {
        Self { is_filter: true, ..self }
    }

    fn class(&self) -> &'static str {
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

    fn is_number(&self) -> bool {
        self.style == Style::Number
    }

    /// Whether its values mean nothing without the heading.
    fn is_labelled(&self) -> bool {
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
    pub share: Option<Share>,
    /// Texts and pages that unfold under the text.
    pub links: Vec<(&'a str, &'a str)>,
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

    /// A percentage with a bar.
    pub fn share(part: u64, whole: u64) -> Self {
        Self { share: Some(Share::of(part, whole)), ..human::percent(part, whole).into() }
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

impl<'a> Grid<'a> {
    pub fn new<const N: usize>(columns: [Column<'a>; N], rows: impl IntoIterator<Item = [Value<'a>; N]>) -> Self {
        let rows: Vec<Vec<Value>> = rows.into_iter().map(Vec::from).collect();
        let marked =
            |(at, column): (usize, _)| Column { is_empty: rows.iter().all(|row| row[at].text.is_empty()), ..column };
        Self { columns: columns.into_iter().enumerate().map(marked).collect(), rows, is_matrix: false }
    }

    /// Each row as HTML, for a page from which `root` leads to the report's folder.
    pub fn html_rows(&self, root: &str) -> impl Iterator<Item = String> {
        #[derive(Template)]
        #[template(path = "row.html")]
        struct Row<'a> {
            columns: &'a [Column<'a>],
            values: &'a [Value<'a>],
            root: &'a str,
        }
        self.rows.iter().map(move |values| render(&Row { columns: &self.columns, values, root }))
    }

    /// A table of some of [`html_rows`](Self::html_rows).
    pub fn table_of(&self, rows: &[String]) -> String {
        self.table_leaving_out(rows, 0)
    }

    pub fn table_leaving_out(&self, rows: &[String], left_out: usize) -> String {
        #[derive(Template)]
        #[template(path = "table.html")]
        struct Table<'a> {
            columns: &'a [Column<'a>],
            rows: &'a [String],
            left_out: u64,
            style: &'a str,
        }
        render(&Table {
            columns: &self.columns,
            rows,
            left_out: left_out as u64,
            style: if self.is_matrix { "matrix" } else { "cards" },
        })
    }

    /// A table of the first rows, which says how many are left out.
    pub fn table(&self, root: &str, most: usize) -> String {
        let rows: Vec<_> = self.html_rows(root).take(most).collect();
        self.table_leaving_out(&rows, self.rows.len() - rows.len())
    }

    pub fn csv(&self) -> String {
        // The last columns may have no title, and hold links that mean nothing in a spreadsheet.
        let columns =
            &self.columns[..self.columns.iter().rposition(|it| !it.title.is_empty()).map_or(0, |last| last + 1)];
        let headings =
            columns.iter().flat_map(|column| [Some(column.title), column.notes, column.has_urls.then_some("url")]);
        let mut out = csv::Lines::default();
        out.push(headings.flatten());
        for row in &self.rows {
            let cells = columns.iter().zip(row).flat_map(|(column, value)| {
                let text = value.number.map_or(Cow::from(&*value.text), |number| number.to_string().into());
                [Some(text), column.notes.map(|_| Cow::from(&*value.note)), column.has_urls.then(|| value.url.into())]
            });
            out.push(cells.flatten());
        }
        out.finish()
    }
}

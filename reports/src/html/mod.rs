//! The parts of which web pages are made. Templates escape all that they are given, but for other templates' output.

mod document;
mod grid;
mod page;

use std::{borrow::Cow, fmt};

use askama::Template;

pub use self::page::profile_page;
pub(crate) use self::{
    document::{Room, document, document_facts},
    grid::{Column, Grid, Link, Value},
    page::ProfilePage,
};
use crate::{human, printable, text::cut_end};

pub(crate) const STYLE_SHEET: &str = include_str!("../../assets/style.css");

/// The pages that every page of a report links to.
const TABS: &[(&str, &str)] = &[
    ("Overview", "index.html"),
    ("Portals", "lists/portals.html"),
    ("Structure", "structure.html"),
    ("Resources", "lists/resources.html"),
    ("Publishers", "lists/publishers.html"),
    ("Findings", "lists/findings.html"),
    ("Changes", "lists/changes.html"),
    ("Fields", "lists/fields.html"),
    ("Families", "lists/families.html"),
];

/// Where a page stands in a report.
#[derive(Clone, Copy)]
pub(crate) struct InSite {
    /// The way from the page to the report's folder.
    pub root: &'static str,
    pub tab: &'static str,
}

/// A whole page. One that is in no site needs no other file.
pub(crate) fn page(title: &str, site: Option<InSite>, body: &impl Template) -> String {
    #[derive(Template)]
    #[template(path = "page.html")]
    struct Page<'a> {
        title: &'a str,
        site: Option<InSite>,
        body: &'a dyn fmt::Display,
    }
    render(&Page { title: &brief(title), site, body })
}

pub(crate) fn render(template: &impl Template) -> String {
    template.render().expect("no template has a step that can fail")
}

/// Outside text with its control characters made visible, and short enough to keep a page small.
pub(crate) fn brief(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 400;
    match printable(&text[..text.floor_char_boundary(LONGEST * 8)]) {
        Cow::Borrowed(text) => cut_end(text, LONGEST),
        Cow::Owned(text) => cut_end(&text, LONGEST).into_owned().into(),
    }
}

/// A length, as a share of its room. Whatever is there at all can be seen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Share(u16);

impl Share {
    pub fn of(part: u64, whole: u64) -> Self {
        Self::from(part as f64 / whole.max(1) as f64)
    }
}

impl From<f64> for Share {
    fn from(share: f64) -> Self {
        /// In thousandths: about a pixel of a short bar.
        const LEAST_VISIBLE: f64 = 8.0;
        Self(if share > 0.0 { (share * 1000.0).round().clamp(LEAST_VISIBLE, 1000.0) as u16 } else { 0 })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}%", self.0 / 10, self.0 % 10)
    }
}

/// A bar chart, with each bar's count and share beside it.
#[derive(Template)]
#[template(path = "bars.html")]
pub(crate) struct Bars {
    bars: Vec<Bar>,
    longest: u64,
    whole: u64,
}

#[derive(Default)]
pub(crate) struct Bar {
    pub label: String,
    /// The stable name of what the label says in words.
    pub code: String,
    pub count: u64,
    /// The name of a JSON type or of a severity gives the bar its colour.
    pub class: &'static str,
    pub page: Option<String>,
}

impl Bars {
    pub fn new(bars: Vec<Bar>, whole: u64) -> Self {
        Self { longest: bars.iter().map(|bar| bar.count).max().unwrap_or(0), bars, whole }
    }

    /// Makes the full width stand for the whole, and not for the longest bar.
    pub fn against_whole(self) -> Self {
        Self { longest: self.whole, ..self }
    }
}

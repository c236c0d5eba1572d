//! A list of any length: its pages, its CSV, and its rows as a script so that search spans the pages.

use std::{borrow::Cow, collections::BTreeSet};

use askama::Template;

use super::{Error, folder::Folder};
use crate::{
    html::{self, Grid, InSite, brief},
    human::count,
};

/// A browser lays out a page of this size at once.
const ROWS_PER_PAGE: usize = 500;
const BYTES_PER_PAGE: usize = 1 << 20;
/// Past this many, a menu or a row of links is no help.
const MOST_CHOICES: usize = 300;
/// The pages on either side of this one that get a link.
const PAGES_NEARBY: usize = 3;

pub struct List<'a> {
    /// The files' name in the report's folder, without an extension.
    pub name: String,
    pub tab: &'static str,
    pub above: &'a str,
    pub title: String,
    pub lead: String,
    /// A heading, and a command or query to copy.
    pub code: Option<(&'a str, String)>,
    /// Labelled rows of words, each perhaps a link to a page.
    pub chips: &'a [(&'a str, Vec<Chip<'a>>)],
    pub grid: Grid<'a>,
    /// Whether search and sorting take in every page, which doubles the room that the list takes.
    pub searched_whole: bool,
}

pub struct Chip<'a> {
    pub text: Cow<'a, str>,
    /// The [`name`](List::name) of the list that it opens.
    pub list: Option<String>,
}

#[derive(Template)]
#[template(path = "list.html")]
struct Page<'a> {
    list: &'a List<'a>,
    table: String,
    status: String,
    has_script: bool,
    /// A column's number and title, and its values.
    filters: &'a [(usize, &'a str, BTreeSet<Cow<'a, str>>)],
    /// The pages nearby: a label, and an address unless it is this page or a gap.
    pages: Vec<(String, Option<String>)>,
}

impl Page<'_> {
    fn search_prompt(&self) -> &'static str {
        if self.has_script || self.pages.len() == 1 { "Search" } else { "Search this page" }
    }
}

impl<'a> List<'a> {
    pub fn new(name: impl Into<String>, tab: &'static str, title: impl Into<String>, grid: Grid<'a>) -> Self {
        let name = name.into();
        let title = title.into();
        let lead = String::new();
        Self { name, tab, above: "", title, lead, code: None, chips: &[], grid, searched_whole: false }
    }

    pub fn write(&self, folder: &Folder) -> Result<(), Error> {
        let rows: Vec<_> = self.grid.html_rows("../").collect();
        let pages = paginate(&rows);
        let has_script = self.searched_whole && pages.len() > 1;
        let filters = if has_script || pages.len() == 1 { self.filters() } else { Vec::new() };
        let mut before = 0;
        for (at, shown) in pages.iter().enumerate() {
            let from = count(before + 1);
            let to = count(before + shown.len() as u64);
            let all = count(rows.len() as u64);
            let status = if pages.len() == 1 { format!("{all} in all") } else { format!("{from} to {to} of {all}") };
            let table = self.grid.table_of(shown);
            let pages = self.nearby(at, pages.len());
            let body = Page { list: self, table, status, has_script, filters: &filters, pages };
            folder
                .write(&self.page(at), &html::page(&self.title, Some(InSite { root: "../", tab: self.tab }), &body))?;
            before += shown.len() as u64;
        }
        if has_script {
            let script = format!("window.jhoundRows = {};\n", serde_json::Value::from(rows));
            folder.write(&format!("{}.js", self.name), &script)?;
        }
        folder.write(&format!("{}.csv", self.name), &self.grid.csv())
    }

    fn page(&self, at: usize) -> String {
        if at == 0 { format!("{}.html", self.name) } else { format!("{}.{}.html", self.name, at + 1) }
    }

    fn nearby(&self, here: usize, all: usize) -> Vec<(String, Option<String>)> {
        let link = |at: usize| ((at + 1).to_string(), (at != here).then(|| self.page(at)));
        let is_near = |at: usize| at == 0 || at + 1 == all || at.abs_diff(here) <= PAGES_NEARBY;
        let mut pages: Vec<_> = (0..all).map(|at| if is_near(at) { link(at) } else { ("…".into(), None) }).collect();
        pages.dedup();
        pages
    }

    fn filters(&self) -> Vec<(usize, &str, BTreeSet<Cow<'_, str>>)> {
        let columns = self.grid.columns.iter().enumerate().filter(|(_, column)| column.is_filter);
        let values = |at: usize| self.grid.rows.iter().map(|row| &*row[at].text).collect::<BTreeSet<_>>();
        let choices = |at| values(at).into_iter().filter(|text| !text.is_empty()).map(brief).collect::<BTreeSet<_>>();
        let filters = columns.map(|(at, column)| (at, column.title, choices(at)));
        filters.filter(|(.., choices)| (2..=MOST_CHOICES).contains(&choices.len())).collect()
    }
}

/// Even no rows make a page.
fn paginate(mut rows: &[String]) -> Vec<&[String]> {
    let mut pages = Vec::new();
    while pages.is_empty() || !rows.is_empty() {
        let mut bytes = 0;
        let fitting = rows.iter().take(ROWS_PER_PAGE).take_while(|row| {
            let fits = bytes < BYTES_PER_PAGE;
            bytes += row.len();
            fits
        });
        let (page, rest) = rows.split_at(fitting.count());
        pages.push(page);
        rows = rest;
    }
    pages
}

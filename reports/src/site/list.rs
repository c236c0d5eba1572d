//! The pages that show a table, or a selection of its rows.

use std::borrow::Cow;

use askama::Template;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value as Json;

use super::{
    Error,
    folder::Folder,
    table::{Table, described, text_of, write_script},
};
use crate::{
    html::{self, Column, Grid, InSite, Value, brief},
    human::count,
};

/// `lists.js` has the same.
const ROWS_PER_PAGE: usize = 100;
/// The pages on either side of this one that get a link.
const PAGES_NEARBY: usize = 3;

pub struct List<'l, 'a> {
    /// The pages' name in the report's folder, without an extension.
    pub name: String,
    pub tab: &'static str,
    pub above: &'l str,
    pub title: String,
    pub lead: String,
    /// A heading, and a command to copy.
    pub code: Option<(&'l str, String)>,
    /// Labelled rows of words, each perhaps a link to a page.
    pub chips: &'l [(&'l str, Vec<Chip<'l>>)],
    pub table: &'l Table<'a>,
    /// Its rows, if not all of the table's.
    pub selection: Option<Selection>,
    pub written: Written,
    /// The script narrows it to the resources with the field that the address names.
    pub is_by_field: bool,
}

pub struct Chip<'a> {
    pub text: Cow<'a, str>,
    /// The [`name`](List::name) of the list that it opens.
    pub list: Option<String>,
}

/// Whether a row of chips would push the list out of sight, and so is folded.
fn is_long(chips: &[Chip]) -> bool {
    const TWO_LINES: usize = 280;
    chips.iter().map(|chip| chip.text.len()).sum::<usize>() > TWO_LINES
}

/// Some rows of a table, in an order of their own.
pub struct Selection {
    pub rows: Vec<usize>,
    /// One more column: its heading, and a count for each row.
    pub counts: Option<(&'static str, Vec<u64>)>,
}

impl From<Vec<usize>> for Selection {
    fn from(rows: Vec<usize>) -> Self {
        Self { rows, counts: None }
    }
}

/// A selection as `lists.js` takes it.
#[derive(Serialize)]
struct Selected<'s> {
    rows: &'s [usize],
    columns: Vec<Json>,
    /// For each row, the cell of its one more column.
    cells: &'s [[u64; 1]],
}

/// How much of a list is there for a reader without JavaScript.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Written {
    /// Every page, and a CSV file.
    Whole,
    /// The first page, and a CSV file.
    FirstPageAndCsv,
    /// The first page. A resource is in dozens of lists, which would otherwise take more room than all else.
    FirstPage,
}

#[derive(Template)]
#[template(path = "list.html")]
struct Page<'p, 'l, 'a> {
    list: &'p List<'l, 'a>,
    page: usize,
    is_empty: bool,
    is_cut: bool,
    table: String,
    status: String,
    selection: Option<String>,
    csv: Option<String>,
    /// The pages nearby: a label, and an address unless it is this page or a gap.
    pages: Vec<(String, Option<String>)>,
}

impl<'l, 'a> List<'l, 'a> {
    pub fn new(name: impl Into<String>, tab: &'static str, title: impl Into<String>, table: &'l Table<'a>) -> Self {
        Self {
            name: name.into(),
            tab,
            above: "",
            title: title.into(),
            lead: String::new(),
            code: None,
            chips: &[],
            table,
            selection: None,
            written: Written::Whole,
            is_by_field: false,
        }
    }

    /// Writes its pages. The table's data is written apart, since many lists may share it.
    pub fn write(&self, folder: &Folder) -> Result<(), Error> {
        if let Some((selection, file)) = self.selection.as_ref().zip(self.selection_file()) {
            let columns = selection.counts.iter().map(|(title, _)| described(&Column::number(title)));
            let counts = selection.counts.as_ref().map_or(&[][..], |(_, counts)| counts);
            let data = Selected { rows: &selection.rows, columns: columns.collect(), cells: counts.as_chunks().0 };
            write_script(folder, &file, &text_of(&data))?;
        }
        if let Some(name) = self.csv_file() {
            self.table.write_csv(&name, (0..self.len()).map(|at| self.place_in_table(at)), folder)?;
        }
        (0..self.pages_written()).into_par_iter().try_for_each(|page| self.write_page(page, folder))
    }

    fn len(&self) -> usize {
        self.selection.as_ref().map_or(self.table.len, |selection| selection.rows.len())
    }

    fn place_in_table(&self, at: usize) -> usize {
        self.selection.as_ref().map_or(at, |selection| selection.rows[at])
    }

    /// Even no rows make a page.
    fn pages_written(&self) -> usize {
        if self.written == Written::Whole { self.len().div_ceil(ROWS_PER_PAGE).max(1) } else { 1 }
    }

    fn selection_file(&self) -> Option<String> {
        self.selection.as_ref().filter(|it| !it.rows.is_empty()).map(|_| self.name.replace('/', "-"))
    }

    fn csv_file(&self) -> Option<String> {
        (self.written != Written::FirstPage).then(|| format!("{}.csv", self.name))
    }

    fn write_page(&self, page: usize, folder: &Folder) -> Result<(), Error> {
        let shown = page * ROWS_PER_PAGE..self.len().min((page + 1) * ROWS_PER_PAGE);
        let all = count(self.len() as u64);
        let status = if shown.len() == self.len() {
            format!("{all} in all")
        } else {
            format!("{} to {} of {all}", count(shown.start as u64 + 1), count(shown.end as u64))
        };
        let counts = self.selection.as_ref().and_then(|selection| selection.counts.as_ref());
        let mut columns = self.table.columns.clone();
        columns.extend(counts.map(|(title, _)| Column::number(title)));
        let rows = shown.map(|at| {
            let mut row = self.table.row(self.place_in_table(at));
            row.extend(counts.map(|(_, counts)| Value::count(counts[at])));
            row
        });
        let body = Page {
            list: self,
            page: page + 1,
            is_empty: self.len() == 0,
            is_cut: self.pages_written() * ROWS_PER_PAGE < self.len(),
            table: Grid::new(columns, rows).html(),
            status,
            selection: self.selection_file(),
            csv: self.csv_file(),
            pages: self.nearby(page),
        };
        folder.write(&self.page(page), &html::page(&self.title, Some(InSite { root: "../", tab: self.tab }), &body))
    }

    fn page(&self, at: usize) -> String {
        if at == 0 { format!("{}.html", self.name) } else { format!("{}.{}.html", self.name, at + 1) }
    }

    fn nearby(&self, here: usize) -> Vec<(String, Option<String>)> {
        let last = self.pages_written() - 1;
        let mut near = vec![0];
        near.extend(here.saturating_sub(PAGES_NEARBY)..=last.min(here + PAGES_NEARBY));
        near.push(last);
        near.dedup();
        let mut pages = Vec::new();
        for (place, &page) in near.iter().enumerate() {
            if place > 0 && page > near[place - 1] + 1 {
                pages.push(("…".into(), None));
            }
            pages.push(((page + 1).to_string(), (page != here).then(|| self.page(page))));
        }
        pages
    }
}

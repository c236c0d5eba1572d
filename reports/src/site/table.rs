//! A table of any length. Its rows are made as they are asked for, and written once: as CSV, and as data for `lists.js`.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Error, folder::Folder};
use crate::{
    csv,
    html::{Column, Link, Value, brief},
};

/// A part of the data is loaded in a moment, and shown before the next.
const BYTES_PER_PART: usize = 1 << 20;

pub struct Table<'a> {
    name: String,
    pub columns: Vec<Column<'a>>,
    pub len: usize,
    row: Box<dyn Fn(usize) -> Vec<Value<'a>> + Sync + 'a>,
}

impl<'a> Table<'a> {
    /// `name` is ours, never a portal's.
    pub fn new<Row: Into<Vec<Value<'a>>>>(
        name: impl Into<String>,
        columns: impl Into<Vec<Column<'a>>>,
        len: usize,
        row: impl Fn(usize) -> Row + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), columns: columns.into(), len, row: Box::new(move |at| row(at).into()) }
    }

    /// The name of its files in `data/`.
    pub fn file(&self) -> &str {
        &self.name
    }

    pub fn row(&self, at: usize) -> Vec<Value<'a>> {
        (self.row)(at)
    }

    /// Writes its rows in parts, and a file that describes its columns. A column that filters holds numbers of choices.
    pub fn write_data(&self, folder: &Folder) -> Result<(), Error> {
        let mut menus: Vec<_> = self.columns.iter().map(|column| column.is_filter.then(Menu::default)).collect();
        let mut parts = 0;
        let mut part = String::new();
        for at in 0..self.len {
            let cells = self.row(at).into_iter().zip(&mut menus);
            let cells = cells.map(|(value, menu)| menu.as_mut().map_or_else(|| packed(&value), |it| it.number(&value)));
            part += &format!("{},\n", Json::from_iter(cells));
            if part.len() >= BYTES_PER_PART || at + 1 == self.len {
                write_script(folder, &format!("{}.{parts}", self.name), &format!("[{}]", std::mem::take(&mut part)))?;
                parts += 1;
            }
        }
        let with_menu = |(column, menu): (&Column, Option<Menu>)| {
            let mut column = described(column);
            if let Some(menu) = menu {
                column["choices"] = menu.choices.into();
            }
            column
        };
        let columns = Json::from_iter(self.columns.iter().zip(menus).map(with_menu));
        write_script(folder, &self.name, &json!({"columns": columns, "length": self.len, "parts": parts}))
    }

    /// Writes some of its rows as CSV.
    pub fn write_csv(&self, name: &str, rows: impl Iterator<Item = usize>, folder: &Folder) -> Result<(), Error> {
        let mut headings = Vec::new();
        for column in &self.columns {
            headings.push(column.title);
            headings.extend(column.notes);
            if column.has_urls {
                headings.push("url");
            }
        }
        let lines = rows.map(|at| {
            let mut cells = Vec::new();
            for (column, value) in self.columns.iter().zip(self.row(at)) {
                cells.push(value.number.map_or(value.text, |number| number.to_string().into()));
                if column.notes.is_some() {
                    cells.push(value.note);
                }
                if column.has_urls {
                    cells.push(value.url.into());
                }
            }
            csv::line(cells)
        });
        folder.write_pieces(name, [csv::line(headings)].into_iter().chain(lines))
    }
}

/// The distinct values of a column that filters: for each its key, its label and its cell.
#[derive(Default)]
struct Menu {
    choices: Vec<Json>,
    numbers: HashMap<String, usize>,
}

impl Menu {
    /// The number of a value's choice, or a list of numbers where it has several.
    fn number(&mut self, value: &Value) -> Json {
        match &value.choices[..] {
            [] => self.add(&value.shown(), &value.shown(), || packed(value)).into(),
            [only] => self.add(only.key, &only.label, || packed(value)).into(),
            several => several.iter().map(|it| self.add(it.key, &it.label, || brief(&it.label).into())).collect(),
        }
    }

    fn add(&mut self, key: &str, label: &str, cell: impl FnOnce() -> Json) -> usize {
        self.numbers.get(key).copied().unwrap_or_else(|| {
            self.numbers.insert(key.into(), self.choices.len());
            self.choices.push(json!([key, brief(label), cell()]));
            self.choices.len() - 1
        })
    }
}

/// A column as `lists.js` takes it.
pub fn described(column: &Column) -> Json {
    json!({
        "title": brief(column.title), "class": column.class(), "isLabelled": column.is_labelled(),
        "isHidden": column.is_hidden, "notes": column.notes, "hasUrls": column.has_urls,
    })
}

/// A value as `lists.js` takes it: a text, a count, or a list of its parts without the last ones that are empty.
pub fn packed(value: &Value) -> Json {
    let is_plain = value.note.is_empty() && matches!(value.link, Link::None) && value.rank.is_none();
    match value.number {
        None if is_plain && value.url.is_empty() => return value.shown().into(),
        Some(number) if is_plain && value.text == crate::human::count(number) => return number.into(),
        _ => {}
    }
    let link = value.link.address("").unwrap_or_default();
    let mut parts: Vec<Json> = vec![
        value.shown().into(),
        brief(&value.note).into(),
        link.into(),
        value.number.into(),
        value.rank.into(),
        value.url.into(),
    ];
    while parts.len() > 1 && parts.pop_if(|last| last.is_null() || last == "").is_some() {}
    parts.into()
}

/// For data with a number for each resource, which as a tree of values would take twenty times the memory.
pub fn text_of(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it has only numbers, texts and lists")
}

/// Data comes as a script, since a page that is opened from disk may fetch nothing else.
pub fn write_script(folder: &Folder, name: &str, json: &dyn std::fmt::Display) -> Result<(), Error> {
    folder.write(&format!("data/{name}.js"), &format!("jhoundLoaded({json});\n"))
}

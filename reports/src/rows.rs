//! The answer to a query, as a table, as CSV or as JSON Lines.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use jhound_model::{Answer, Value};

use crate::{Cell, Column, Table, Terminal, Tone, csv, text};

/// How rows are written.
#[derive(Debug, Clone, Copy)]
pub enum Style {
    /// Columns that line up. The rows are held until the last has come.
    Table(Terminal),
    /// A line of names, and a line for each row.
    Csv,
    /// An object for each row, one a line.
    Json,
}

/// Writes an answer as its pieces come.
#[derive(Debug)]
pub struct Rows<W> {
    out: W,
    style: Style,
    names: Vec<String>,
    held: Vec<Vec<Value>>,
}

impl<W: Write> Rows<W> {
    /// Nothing is written yet.
    pub fn new(out: W, style: Style) -> Self {
        Self { out, style, names: Vec::new(), held: Vec::new() }
    }

    /// Takes the next piece.
    pub fn take(&mut self, answer: Answer) -> io::Result<()> {
        match (answer, self.style) {
            (Answer::Columns(names), Style::Csv) => self.out.write_all(csv::line(names).as_bytes())?,
            (Answer::Columns(names), Style::Json) => {
                self.names = distinct(names).iter().map(|name| quoted(name)).collect()
            }
            (Answer::Columns(names), Style::Table(_)) => self.names = names,
            (Answer::Row(row), Style::Csv) => {
                self.out.write_all(csv::line(row.iter().map(Value::to_string)).as_bytes())?
            }
            (Answer::Row(row), Style::Json) => self.write_object(&row)?,
            (Answer::Row(row), Style::Table(_)) => self.held.push(row),
        }
        Ok(())
    }

    /// Writes what is still held.
    pub fn finish(mut self) -> io::Result<()> {
        if let Style::Table(terminal) = self.style {
            let table = self.table();
            let is_too_wide = |width| {
                let plain = table.text(Terminal { colour: false, ..terminal });
                !self.held.is_empty() && plain.lines().any(|line| text::width(line) > width)
            };
            let shown = if terminal.width.is_some_and(is_too_wide) { self.records() } else { table };
            self.out.write_all(shown.text(terminal).as_bytes())?;
        }
        self.out.flush()
    }

    fn write_object(&mut self, row: &[Value]) -> io::Result<()> {
        for (at, (name, value)) in self.names.iter().zip(row).enumerate() {
            write!(self.out, "{}{name}:", if at == 0 { '{' } else { ',' })?;
            serde_json::to_writer(&mut self.out, value)?;
        }
        self.out.write_all(if row.is_empty() { b"{}\n" } else { b"}\n" })
    }

    fn table(&self) -> Table {
        let column = |(at, name): (usize, &String)| {
            let mut cells = self.held.iter().map(|row| &row[at]);
            match cells.find(|cell| **cell != Value::Null) {
                Some(Value::Int(_) | Value::Float(_)) => Column::number(name),
                Some(Value::Text(text)) if text.contains('/') && !text.contains(' ') => Column::path(name),
                _ => Column::text(name).at_least(20),
            }
        };
        let mut table = Table::new(self.names.iter().enumerate().map(column));
        self.held.iter().for_each(|row| table.row(row.iter().map(Value::to_string)));
        table
    }

    /// A line for each cell, for rows that no terminal is wide enough for.
    fn records(&self) -> Table {
        let mut table = Table::new([Column::whole(""), Column::prose("")]);
        for row in &self.held {
            if !table.is_empty() {
                table.row([""]);
            }
            for (name, value) in self.names.iter().zip(row) {
                table.row([Cell::toned(Tone::Faint, name), value.to_string().into()]);
            }
        }
        table
    }
}

fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}

/// A join may give two columns one name, and a parser would keep only one of them.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |name: String| {
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
        candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
    };
    names.into_iter().map(free).collect()
}

//! A table, fitted to a terminal or written as Markdown.

use std::{borrow::Cow, fmt::Write, iter};

use crate::{
    Terminal, Tone, markdown,
    text::{self, printable},
};

/// The spaces between two columns.
const GAP: usize = 2;

/// Rows under headings. Cells take any text: it is made safe when the table is written.
///
/// ```
/// use jhound_reports::{Column, Table, Terminal};
///
/// let mut table = Table::new([Column::text("city"), Column::number("stations")]);
/// table.row(["東京", "285"]);
/// table.row(["Llanfairpwllgwyngyll", "1"]);
/// let narrow = Terminal { width: Some(24), colour: false };
/// assert_eq!(table.text(narrow), "\
/// city            stations
/// 東京                 285
/// Llanfairpwllg…         1
/// ");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
    indent: usize,
}

/// A heading, and what becomes of the cells under it when room is short.
#[derive(Debug, Clone)]
pub struct Column {
    heading: String,
    fit: Fit,
    least: usize,
    optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    Right,
    CutEnd,
    CutList,
    CutMiddle,
    Wrap,
}

impl Column {
    /// Text whose end may be cut.
    pub fn text(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), fit: Fit::CutEnd, least: 10, optional: false }
    }

    /// Text that is never cut.
    pub fn whole(heading: impl Into<String>) -> Self {
        Self::text(heading).at_least(usize::MAX)
    }

    /// Items with commas between them, of which the last may be left out.
    pub fn list(heading: impl Into<String>) -> Self {
        Self { fit: Fit::CutList, ..Self::text(heading) }
    }

    /// A path or an address, whose middle may be cut.
    pub fn path(heading: impl Into<String>) -> Self {
        Self { fit: Fit::CutMiddle, ..Self::text(heading).at_least(16) }
    }

    /// Sentences, which go on in the next line.
    pub fn prose(heading: impl Into<String>) -> Self {
        Self { fit: Fit::Wrap, ..Self::text(heading).at_least(20) }
    }

    /// Figures: set to the right, and never cut.
    pub fn number(heading: impl Into<String>) -> Self {
        Self { fit: Fit::Right, ..Self::whole(heading) }
    }

    /// Sets how narrow the column may become.
    pub fn at_least(self, least: usize) -> Self {
        Self { least, ..self }
    }

    /// Leaves the column out where it is empty, or where there is no room for it; the last such goes first.
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }
}

/// Text in one tone, or in several.
#[derive(Debug, Clone, Default)]
pub struct Cell(Vec<(Tone, String)>);

impl Cell {
    /// Text in a tone.
    pub fn toned(tone: Tone, text: impl Into<String>) -> Self {
        Self::default().and(tone, text)
    }

    /// Adds more text.
    pub fn and(mut self, tone: Tone, text: impl Into<String>) -> Self {
        self.0.push((tone, text.into()));
        self
    }

    fn plain(&self) -> Cow<'_, str> {
        match &self.0[..] {
            [(_, only)] => printable(only),
            parts => parts.iter().map(|(_, part)| printable(part)).collect::<String>().into(),
        }
    }

    /// Each line with its width. A cell that does not fit keeps only its first tone.
    fn lines(&self, fit: Fit, room: usize, terminal: Terminal) -> Vec<(String, usize)> {
        let plain = self.plain();
        let width = text::width(&plain);
        if width <= room {
            return vec![(self.0.iter().map(|(tone, part)| terminal.paint(*tone, part).to_string()).collect(), width)];
        }
        let painted = |line: &str| (terminal.paint(self.0[0].0, line).to_string(), text::width(line));
        match fit {
            Fit::Wrap => text::wrap(&plain, room).into_iter().map(painted).collect(),
            Fit::CutList => vec![painted(&text::cut_list(&plain, room))],
            Fit::CutMiddle => vec![painted(&text::cut_middle(&plain, room))],
            Fit::CutEnd | Fit::Right => vec![painted(&text::cut_end(&plain, room))],
        }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::toned(Tone::Plain, text)
    }
}

impl Table {
    /// An empty table. If no column has a heading, a terminal shows no line for them.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), ..Self::default() }
    }

    /// Moves the table right, in a terminal.
    pub fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    /// Adds a row. Cells that it lacks are empty.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        let cells = cells.into_iter().map(Into::into).chain(iter::repeat_with(Cell::default));
        self.rows.push(cells.take(self.columns.len()).collect());
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The table for a terminal.
    pub fn text(&self, terminal: Terminal) -> String {
        let shown = self.fit(terminal.width);
        let headings: Vec<_> = self.columns.iter().map(|column| Cell::toned(Tone::Faint, &column.heading)).collect();
        let headings = self.columns.iter().any(|column| !column.heading.is_empty()).then_some(&headings);
        let mut out = String::new();
        for row in headings.into_iter().chain(&self.rows) {
            let cells: Vec<_> =
                shown.iter().map(|&(at, room)| row[at].lines(self.columns[at].fit, room, terminal)).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                // Spaces are held back until text follows, so that no line ends in them.
                let mut owed = self.indent;
                for (lines, &(at, room)) in cells.iter().zip(&shown) {
                    let (text, width) = lines.get(line).map_or(("", 0), |(text, width)| (text, *width));
                    let spare = room.saturating_sub(width);
                    let before = if self.columns[at].fit == Fit::Right { spare } else { 0 };
                    owed += before;
                    if width > 0 {
                        out.extend(iter::repeat_n(" ", owed).chain([text]));
                        owed = 0;
                    }
                    owed += spare - before + GAP;
                }
                out.push('\n');
            }
        }
        out
    }

    /// The table in GitHub's Markdown, with nothing cut.
    pub fn markdown(&self) -> String {
        let shown: Vec<_> = self.fit(None).into_iter().map(|(at, _)| at).collect();
        let mut out = String::new();
        let mut line = |cell: &dyn Fn(usize) -> String| {
            let _ = writeln!(out, "| {} |", shown.iter().map(|&at| cell(at)).collect::<Vec<_>>().join(" | "));
        };
        line(&|at| markdown::escape(&self.columns[at].heading));
        line(&|at| if self.columns[at].fit == Fit::Right { "--:" } else { "---" }.into());
        self.rows.iter().for_each(|row| line(&|at| markdown::escape(&row[at].plain())));
        out
    }

    /// The columns to show, each with its width.
    fn fit(&self, width: Option<usize>) -> Vec<(usize, usize)> {
        let natural = self.columns.iter().enumerate().filter_map(|(at, column)| {
            let widest = self.rows.iter().map(|row| text::width(&row[at].plain())).max().unwrap_or(0);
            (widest > 0 || !column.optional).then(|| (at, widest.max(text::width(&printable(&column.heading)))))
        });
        let mut shown: Vec<_> = natural.collect();
        let Some(width) = width else { return shown };

        // The widest columns give way first: all are held to one cap, the greatest that fits.
        let capped = |&(at, natural): &(usize, usize), cap: usize| natural.min(cap.max(self.columns[at].least));
        let fits = |shown: &[(usize, usize)], cap| {
            self.indent + shown.iter().map(|column| capped(column, cap) + GAP).sum::<usize>() <= width + GAP
        };
        while !fits(&shown, 0)
            && let Some(last) = shown.iter().rposition(|&(at, _)| self.columns[at].optional)
        {
            shown.remove(last);
        }
        let widest = shown.iter().map(|&(_, natural)| natural).max().unwrap_or(0);
        let cap = (0..=widest.min(width)).rev().find(|&cap| fits(&shown, cap)).unwrap_or(0);
        shown.iter().map(|column @ &(at, _)| (at, capped(column, cap))).collect()
    }
}

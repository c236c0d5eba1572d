//! The width and the colours of the terminal.

use std::{
    env,
    fmt::{self, Write},
    io::{self, IsTerminal},
};

use anstyle::{AnsiColor, Style};
use jhound_analyzer::{Severity, Type};
use jhound_model::RunStatus;

use crate::text::{self, printable};

/// Prose that runs wider than this is hard to read.
const PROSE_WIDTH: usize = 120;

/// Where text is going. The default is a pipe: no colour, and nothing is cut or wrapped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Terminal {
    /// The cells in a line, if there is a limit.
    pub width: Option<usize>,
    /// Whether to use colour.
    pub colour: bool,
}

impl Terminal {
    /// Standard output. `COLUMNS` overrides its width, and `NO_COLOR` its colours.
    pub fn stdout() -> Self {
        let columns = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let measured = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|name| name == "dumb");
        let width = columns.filter(|&columns| columns > 0).or_else(measured);
        Self { width, colour: io::stdout().is_terminal() && !refused }
    }

    /// The text made [`printable`], in a tone.
    pub fn paint(self, tone: Tone, text: &str) -> impl fmt::Display {
        let style = if self.colour { tone.style() } else { Style::new() };
        fmt::from_fn(move |f| write!(f, "{style}{}{style:#}", printable(text)))
    }

    /// The text made [`printable`], indented and wrapped, with a line end after it.
    pub fn paragraph(self, indent: usize, tone: Tone, text: &str) -> String {
        let room = self.width.map_or(usize::MAX, |width| width.min(PROSE_WIDTH).saturating_sub(indent));
        let mut out = String::new();
        for line in text::wrap(&printable(text), room) {
            let _ = writeln!(out, "{:indent$}{}", "", self.paint(tone, line));
        }
        out
    }
}

/// What a piece of text means, and so its colour. The words must say the same without it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    /// Ordinary text.
    #[default]
    Plain,
    /// Headings, and the answer.
    Strong,
    /// What may be skipped.
    Faint,
    /// All is well.
    Good,
    /// Take care.
    Warn,
    /// Something is broken.
    Bad,
    /// Commands to type, and charts.
    Accent,
    /// Values of one JSON type.
    Of(Type),
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint | Self::Of(Type::Null) => Style::new().dimmed(),
            Self::Good | Self::Of(Type::String) => AnsiColor::Green.on_default(),
            Self::Warn | Self::Of(Type::Boolean) => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Accent | Self::Of(Type::Array) => AnsiColor::Cyan.on_default(),
            Self::Of(Type::Number) => AnsiColor::Blue.on_default(),
            Self::Of(Type::Object) => AnsiColor::Magenta.on_default(),
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Warn,
            Severity::Note => Self::Faint,
        }
    }
}

impl From<RunStatus> for Tone {
    fn from(status: RunStatus) -> Self {
        match status {
            RunStatus::Running => Self::Accent,
            RunStatus::Complete => Self::Plain,
            RunStatus::Incomplete => Self::Warn,
            RunStatus::Failed => Self::Bad,
        }
    }
}

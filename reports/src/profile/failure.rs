//! Why an input has no profile.

use std::fmt;

use jhound_analyzer::{Error, Place};

use crate::{Terminal, Tone, human::count, markdown::escape};

/// A document that could not be read, or an address that could not be fetched.
#[derive(Debug, Clone)]
pub struct Failure {
    /// The stable code.
    pub cause: &'static str,
    /// The very mistake, in words.
    pub detail: String,
    /// Where it stands.
    pub place: Option<Place>,
    /// The text round that place.
    pub excerpt: Option<String>,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let cause = error.cause().into();
        match error {
            Error::Document(it) => {
                Self { cause, detail: it.detail_and_advice(), place: it.place, excerpt: it.excerpt.clone() }
            }
            other => Self { cause, detail: other.to_string(), place: None, excerpt: None },
        }
    }
}

impl Failure {
    /// The failure in a terminal.
    pub fn text(&self, source: &str, terminal: Terminal) -> String {
        let mut out = format!("{}\n", terminal.paint(Tone::Accent, source));
        out += &terminal.paragraph(0, Tone::Bad, &format!("{}: {}", self.cause, self.detail));
        let place = self.place.map(|place| format!("at {place} (byte {})", count(place.offset)));
        out.extend(place.map(|place| terminal.paragraph(2, Tone::Plain, &place)));
        out.extend(self.excerpt.iter().map(|excerpt| terminal.paragraph(2, Tone::Faint, excerpt)));
        out
    }

    /// The failure in Markdown.
    pub fn markdown(&self, source: &str) -> String {
        format!("# {}\n\n**{}**: {}\n", escape(source), self.cause, escape(&self.to_string()))
    }

    /// The mistake and its place.
    pub(super) fn sentence(&self) -> String {
        self.place.map_or_else(|| self.detail.clone(), |place| format!("{}, at {place}", self.detail))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence())?;
        self.excerpt.iter().try_for_each(|excerpt| write!(f, ": {excerpt}"))
    }
}

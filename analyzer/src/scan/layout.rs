//! How a text holds its records, and scans of whole texts.

use super::{
    BadLine, Mistake, Number, Pause, Position, ScanError, Scanner, Stop, Text, Visitor,
    grammar::{Grammar, Halt, Window},
    visitor::Ignore,
};
use crate::{Document, Error, Failure, Layout, Place, simd::ZEROS};

impl Document {
    /// Validates the text and names its layout, for a caller that needs no profile.
    pub fn layout(&self) -> Result<Layout, Error> {
        let validate = |layout| {
            let mut evidence = LayoutEvidence::default();
            self.scan_whole(layout, &mut evidence)?;
            Ok((layout, evidence))
        };
        self.settle_layout(validate)
    }

    /// Feeds every token to a visitor.
    pub fn scan<V: Visitor>(&self, layout: Layout, visitor: &mut V) -> Result<(), V::Error> {
        self.scan_whole(layout, visitor).map_err(|error| self.explain(error))
    }

    fn scan_whole<V: Visitor>(&self, layout: Layout, visitor: &mut V) -> Result<(), ScanError<V::Error>> {
        let mut scanner = Scanner::new(self, layout, Position::start(self.start));
        if layout != Layout::Lines {
            return scanner.run(Stop::NEVER, visitor).map(drop);
        }
        // A piece at a time, so that the second reading of it finds it in the cache and output starts at once.
        while scanner.run_past_bad_lines(scanner.position().offset + self.options.tuning.piece, visitor)? != Pause::End
        {
        }
        Ok(())
    }

    /// Tries `read` on each layout that the text may have, the likeliest first, so that most texts are read once.
    pub(crate) fn settle_layout<T>(
        &self,
        mut read: impl FnMut(Layout) -> Result<(T, LayoutEvidence), ScanError<Error>>,
    ) -> Result<T, Error> {
        let mut settle = || {
            if self.options.lines {
                let (result, evidence) = read(Layout::Lines)?;
                return match evidence.first_bad_line {
                    Some(line) if !evidence.has_record => Err(ScanError::Mistake(line.mistake, line.offset)),
                    _ => Ok(result),
                };
            }
            match read(Layout::Document) {
                Err(ScanError::Mistake(Mistake::TrailingText | Mistake::RecordSeparator, _)) => {}
                Err(ScanError::Mistake(..)) if self.named_as_lines && self.starts_as_lines() => {}
                whole => return Ok(whole?.0),
            }
            if self.starts_as_lines() {
                let (result, evidence) = read(Layout::Lines)?;
                if evidence.first_bad_line.is_none() || self.scan_whole(Layout::Sequence, &mut Ignore).is_err() {
                    return Ok(result);
                }
            }
            Ok(read(Layout::Sequence)?.0)
        };
        settle().map_err(|error| self.explain(error))
    }

    /// Whether the first two lines are whole values, or the first is and the name promises lines.
    fn starts_as_lines(&self) -> bool {
        let mut scanner = Scanner::new(self, Layout::Lines, Position::start(self.start));
        let mut whole_line = || scanner.run(Stop::between_values(scanner.position().offset + 1), &mut Ignore).is_ok();
        whole_line() && (self.named_as_lines || whole_line())
    }

    pub(crate) fn explain<E: From<Error>>(&self, error: ScanError<E>) -> E {
        let (mistake, offset) = match error {
            ScanError::Mistake(mistake, offset) => (mistake, offset),
            ScanError::Other(error) => return error,
        };
        let mut fault = Failure::new(mistake.cause(), mistake.to_string());
        match mistake {
            Mistake::Empty => return Error::from(fault).into(),
            Mistake::BadEncoding => {
                fault.detail = format!("a byte that is not {}", self.encoding());
                // A byte-order mark outweighs the flag.
                if !self.has_bom {
                    fault = fault.advising_encoding("windows-1252");
                }
            }
            _ if self.named_as_lines && !self.options.lines => fault.detail += " (--lines skips bad lines)",
            _ => {}
        }
        self.failure_at(offset, fault).into()
    }
}

/// What a reading tells of whether its layout was the right one.
#[derive(Default)]
pub(crate) struct LayoutEvidence {
    pub(crate) has_record: bool,
    pub(crate) first_bad_line: Option<BadLine>,
}

impl LayoutEvidence {
    fn saw_value(&mut self) -> Result<(), Error> {
        self.has_record = true;
        Ok(())
    }
}

impl Visitor for LayoutEvidence {
    type Error = Error;
    const TAKES_PARTS: bool = true;

    fn begin_object(&mut self, _: u64) -> Result<(), Error> {
        self.saw_value()
    }

    fn begin_array(&mut self, _: u64) -> Result<(), Error> {
        self.saw_value()
    }

    fn string(&mut self, _: Text<'_>) -> Result<(), Error> {
        self.saw_value()
    }

    fn string_part(&mut self, _: u64, _: Text<'_>, _: bool) -> Result<(), Error> {
        self.saw_value()
    }

    fn number(&mut self, _: Number<'_>) -> Result<(), Error> {
        self.saw_value()
    }

    fn boolean(&mut self, _: bool, _: u64) -> Result<(), Error> {
        self.saw_value()
    }

    fn null(&mut self, _: u64) -> Result<(), Error> {
        self.saw_value()
    }

    fn malformed_line(&mut self, line: BadLine) -> Result<(), Error> {
        self.first_bad_line.get_or_insert(line);
        Ok(())
    }
}

/// Scans whole values that stand back to back in memory. Offsets are into `text`.
pub fn scan_str<V: Visitor>(text: &str, visitor: &mut V) -> Result<(), V::Error> {
    let padded = [text, ZEROS].concat();
    let mut grammar = Grammar::new(Layout::Sequence, Position::start(0));
    let halt = grammar.scan(Window { text: &padded, base: 0, is_last: true }, Stop::NEVER, visitor);
    visitor.window_ends(&padded, 0);
    let (mistake, at) = match halt {
        Halt::Visitor(error) => return Err(error),
        Halt::Mistake(mistake, at) => (mistake, at),
        _ if grammar.position.depth() == 0 && grammar.position.offset == text.len() as u64 => return Ok(()),
        _ => (Mistake::Truncated, text.len()),
    };
    let place = Some(Place::START.after(&text.as_bytes()[..at], None));
    Err(Error::from(Failure { place, ..Failure::new(mistake.cause(), mistake.to_string()) }).into())
}

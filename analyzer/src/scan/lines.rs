//! JSON Lines with bad lines in it.

use memchr::memchr2;

use super::{BadLine, Mistake, Pause, Position, ScanError, Scanner, Stop, Visitor, visitor::Ignore};
use crate::{Cause, Error, Layout};

/// The lines that were skipped.
#[derive(Debug, Clone, Default)]
pub(crate) struct BadLines {
    pub(crate) count: u64,
    /// The first ten.
    pub(crate) first: Vec<BadLine>,
}

impl BadLines {
    const KEPT: usize = 10;

    pub(crate) fn add(&mut self, line: BadLine) {
        self.merge(Self { count: 1, first: vec![line] });
    }

    pub(crate) fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.first.extend(later.first.into_iter().take(Self::KEPT - self.first.len()));
    }
}

impl Scanner<'_> {
    /// Run `run`, but a bad line is reported and none of its tokens is seen.
    ///
    /// A visitor cannot forget tokens, so each piece is validated first. That keeps the cost away from clean input.
    pub(crate) fn run_past_bad_lines<V: Visitor>(
        &mut self,
        until: u64,
        visitor: &mut V,
    ) -> Result<Pause, ScanError<V::Error>> {
        let mut scout = Scanner::new(self.document, Layout::Lines, self.position().clone());
        loop {
            let line = match scout.run(Stop::between_values(until), &mut Ignore) {
                Ok(_) | Err(ScanError::Mistake(Mistake::Empty, _)) => {
                    return self.run(Stop::between_values(until), visitor);
                }
                Err(ScanError::Mistake(mistake, offset))
                    if matches!(mistake.cause(), Cause::Malformed | Cause::Truncated) =>
                {
                    BadLine { start: scout.grammar.value_start, offset, mistake }
                }
                Err(ScanError::Mistake(mistake, offset)) => return Err(ScanError::Mistake(mistake, offset)),
                Err(ScanError::Other(error)) => return Err(error.into()),
            };
            self.jump_to(line_start(self.position().offset));
            if self.position().offset < line.start
                && self.run(Stop::between_values(line.start), visitor)? == Pause::Cancelled
            {
                return Ok(Pause::Cancelled);
            }
            visitor.malformed_line(line).map_err(ScanError::Other)?;
            let next = line_start(scout.line_end(line.offset)?);
            scout.jump_to(next.clone());
            self.jump_to(next);
        }
    }

    /// Finds the end of a bad line. A bad byte in it is still the whole document's fault.
    fn line_end<E: From<Error>>(&self, mut offset: u64) -> Result<u64, ScanError<E>> {
        let mut size = 256;
        loop {
            let bytes = self.document.text.slice(offset, size).map_err(Error::Io)?;
            let end = memchr2(b'\n', b'\r', &bytes).or((bytes.len() < size).then_some(bytes.len()));
            offset += match simdutf8::compat::from_utf8(&bytes[..end.unwrap_or(size)]) {
                Ok(text) => text.len(),
                Err(error) if end.is_none() && error.error_len().is_none() => error.valid_up_to(),
                Err(error) => {
                    return Err(ScanError::Mistake(Mistake::BadEncoding, offset + error.valid_up_to() as u64));
                }
            } as u64;
            if end.is_some() {
                return Ok(offset);
            }
            size = (size * 4).min(1 << 20);
        }
    }
}

fn line_start(offset: u64) -> Position {
    Position::start(offset).sibling(offset)
}

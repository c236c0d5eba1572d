//! Feeds a document to the grammar, a window at a time.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{
    Mistake, Visitor,
    grammar::{After, Grammar, Halt, Position, Stop, Window},
    lexer::string_end,
    whole_escapes,
};
use crate::{Document, Error, Layout, memory, simd::PADDING};

/// A string value of more bytes than this may reach a visitor in parts.
pub(crate) const LONG_STRING: usize = 1 << 20;
/// Bytes read past a stop, which nearly always hold the end of the item that it falls in.
const PAST_THE_STOP: u64 = 8 << 10;
const ALIGNMENT: usize = 64;
/// A token must fit one window, so this is also the limit on a key or a number.
const LARGEST_WINDOW: usize = 256 << 20;
/// After a jump the next is often near, so windows start small again.
const WINDOW_AFTER_JUMP: usize = 512;

/// Why a scan that met no fault returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pause {
    /// The text is over.
    End,
    /// At the item that the [`Stop`] or the visitor asked for.
    Stopped,
    /// Before the bracket that closes the [`Stop`]'s floor.
    AtFloor,
    /// Nobody wants the result any more.
    Cancelled,
}

/// Why a scan cannot go on.
pub(crate) enum ScanError<E> {
    /// A mistake at an offset. It is cheap, as it must be: a wrong guess or a bad line causes one.
    Mistake(Mistake, u64),
    Other(E),
}

impl<E: From<Error>> From<Error> for ScanError<E> {
    fn from(error: Error) -> Self {
        Self::Other(error.into())
    }
}

pub(crate) struct Scanner<'a> {
    pub(super) document: &'a Document,
    pub(super) grammar: Grammar,
    buffer: Vec<u8>,
    window_size: usize,
    cancelled: Option<&'a AtomicBool>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(document: &'a Document, layout: Layout, position: Position) -> Self {
        let window_size = document.options.tuning.window;
        Self { document, grammar: Grammar::new(layout, position), buffer: Vec::new(), window_size, cancelled: None }
    }

    pub(crate) fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.grammar.position
    }

    /// Whether a scan that has just stopped would stop again at once.
    pub(crate) fn is_at(&self, stop: Stop) -> bool {
        let position = self.position();
        position.after == After::Separator && position.offset >= stop.offset && position.depth() <= stop.depth
    }

    pub(crate) fn move_to(&mut self, position: Position) {
        self.grammar = Grammar::new(self.grammar.layout, position);
    }

    pub(super) fn jump_to(&mut self, position: Position) {
        self.move_to(position);
        self.window_size = self.window_size.min(WINDOW_AFTER_JUMP);
    }

    pub(crate) fn run<V: Visitor>(&mut self, stop: Stop, visitor: &mut V) -> Result<Pause, ScanError<V::Error>> {
        let mut is_stuck = false;
        while !self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            let base = self.position().offset;
            // Reading far past the stop would be wasted.
            let wanted = stop
                .offset
                .checked_sub(base)
                .filter(|_| !is_stuck)
                .map_or(u64::MAX, |left| left.saturating_add(PAST_THE_STOP));
            let size = wanted.min(self.window_size as u64) as usize;
            let (halt, len, edge) = with_window(self.document, &mut self.buffer, (base, size), |window, edge| {
                let halt = self.grammar.scan(window, stop, visitor);
                visitor.window_ends(window.text, base);
                (halt, window.len(), edge)
            })?;
            let open_string = match halt {
                Halt::Stopped => return Ok(Pause::Stopped),
                Halt::AtFloor => return Ok(Pause::AtFloor),
                Halt::Mistake(mistake, at) => return Err(ScanError::Mistake(mistake, base + at as u64)),
                Halt::Visitor(error) => return Err(ScanError::Other(error)),
                Halt::RanOut(open_string) => open_string,
            };
            is_stuck = self.position().offset == base;
            match (edge, open_string) {
                (Edge::More, Some(at)) if V::TAKES_PARTS && len - at > LONG_STRING + 1 => {
                    self.long_string(base + at as u64, visitor)?;
                }
                (Edge::More, _) if !is_stuck => {
                    self.window_size =
                        (self.window_size * 4).min(self.document.options.tuning.window * visitor.windows_wanted());
                }
                (Edge::More, _) if self.window_size < LARGEST_WINDOW => {
                    if self.window_size >= LONG_STRING {
                        memory::ask_to_hold(base, self.window_size)?;
                    }
                    self.window_size *= 2;
                }
                (Edge::More, _) => return Err(ScanError::Mistake(Mistake::TooLong, base)),
                _ => return self.finish(edge, base + len as u64),
            }
        }
        Ok(Pause::Cancelled)
    }

    /// Judges a text that ends here.
    fn finish<E: From<Error>>(&self, edge: Edge, end: u64) -> Result<Pause, ScanError<E>> {
        if edge == Edge::BadByte {
            return Err(ScanError::Mistake(Mistake::BadEncoding, end));
        }
        self.document.text.len()?;
        match self.position() {
            position if position.depth() > 0 || position.offset < end => {
                Err(ScanError::Mistake(Mistake::Truncated, end))
            }
            position if position.after == After::Opening => Err(ScanError::Mistake(Mistake::Empty, end)),
            _ => Ok(Pause::End),
        }
    }

    /// Hands over the string value that starts at `offset` in parts.
    fn long_string<V: Visitor>(&mut self, offset: u64, visitor: &mut V) -> Result<(), ScanError<V::Error>> {
        let mut base = offset + 1;
        loop {
            let (part, len, edge) =
                with_window(self.document, &mut self.buffer, (base, LONG_STRING), |window, edge| {
                    let bytes = window.text.as_bytes();
                    let part = match string_end(bytes, 0).map_err(|mistake_at| window.halt(mistake_at)) {
                        Ok((end, _)) => Ok((end, true)),
                        Err(Halt::RanOut(_)) if edge == Edge::More => {
                            let is_last = false;
                            Ok((whole_escapes(&bytes[..window.len()], is_last), is_last))
                        }
                        Err(halt) => Err(halt),
                    };
                    let sent = part.and_then(|(end, is_last)| {
                        let may_be_escaped = true;
                        visitor
                            .string_part(offset, window.text(0, end, may_be_escaped), is_last)
                            .map_err(Halt::Visitor)?;
                        Ok((end, is_last))
                    });
                    (sent, window.len(), edge)
                })?;
            let (end, is_last) = match part {
                Ok(part) => part,
                Err(Halt::Mistake(mistake, at)) => return Err(ScanError::Mistake(mistake, base + at as u64)),
                Err(Halt::Visitor(error)) => return Err(ScanError::Other(error)),
                Err(_) => return self.finish(edge, base + len as u64).map(drop),
            };
            base += end as u64;
            if is_last {
                self.grammar.skip_value(base + 1);
                self.window_size = self.document.options.tuning.window;
                return Ok(());
            }
        }
    }
}

/// What follows a window.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    More,
    End,
    /// A window stops short of a bad byte, so that a mistake before it is the one reported, whatever the window's size.
    BadByte,
}

/// Reads a window and passes it to `scan`.
fn with_window<T>(
    document: &Document,
    buffer: &mut Vec<u8>,
    (base, size): (u64, usize),
    scan: impl FnOnce(Window<'_>, Edge) -> T,
) -> Result<T, Error> {
    if let Some(text) = document.text.padded_text(base).filter(|rest| rest.len() < size + PADDING) {
        return Ok(scan(Window { text, base, is_last: true }, Edge::End));
    }
    // One byte more than is left shows that the text ends.
    let left = document.text.known_len().map_or(u64::MAX, |len| len.saturating_sub(base) + 1);
    let size = (size as u64).min(left) as usize;
    if buffer.len() < size + PADDING + ALIGNMENT {
        // Dropped first, so that two large windows are never held at once.
        *buffer = Vec::new();
        *buffer = vec![0; size + PADDING + ALIGNMENT];
    }
    // The kernel copies faster between addresses that are aligned alike, which saves 4% on long strings.
    let skew = (base as usize).wrapping_sub(buffer.as_ptr().addr()) % ALIGNMENT;
    let buffer = &mut buffer[skew..];
    let read = document.text.read_at(base, &mut buffer[..size])?;
    let mut edge = if read < size { Edge::End } else { Edge::More };
    let mut len = if edge == Edge::End { read } else { whole_characters(&buffer[..read]) };
    loop {
        buffer[len..len + PADDING].fill(0);
        match simdutf8::compat::from_utf8(&buffer[..len + PADDING]) {
            Ok(text) => return Ok(scan(Window { text, base, is_last: edge != Edge::More }, edge)),
            Err(error) => {
                len = error.valid_up_to();
                edge = Edge::BadByte;
            }
        }
    }
}

/// The length without a last character that may be cut in two.
fn whole_characters(bytes: &[u8]) -> usize {
    let mut tail = bytes.iter().rev().take(3).take_while(|byte| !byte.is_ascii());
    let from_end = tail.position(|&byte| byte >= 0xc0);
    bytes.len() - from_end.map_or(0, |index| index + 1)
}

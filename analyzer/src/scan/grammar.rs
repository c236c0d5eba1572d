//! JSON's grammar, over one window of text. There is no recursion: the open containers are a stack of brackets.

use super::{
    Members, Mistake, Number, NumberSpan, Text, Tuples, Visitor,
    lexer::{Stuck, boolean_end, next_byte, not_the_word, number_end, plain_number, skip_space, string_end, word_end},
    runs::{Progress, TupleNumbers, tuples},
};
use crate::{Layout, lanes::PADDING};

/// The most containers that may be open at once.
pub const MAX_NESTING: usize = 1000;

/// Stands for the closing bracket where nothing is open. It is never a byte of UTF-8.
const TOP: u8 = 0xff;

/// A point between tokens from which a scan can go on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    /// The closing bracket of each open container, the outermost first.
    pub(super) closers: Vec<u8>,
    pub(super) after: After,
}

/// What came last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    /// An opening bracket, or the start of the text.
    Opening,
    Value,
    /// A comma, or the space between top-level values.
    Separator,
}

impl Position {
    pub(crate) fn start(offset: u64) -> Self {
        Self { offset, closers: Vec::new(), after: After::Opening }
    }

    /// The start of another item in the same container.
    pub(crate) fn sibling(&self, offset: u64) -> Self {
        Self { offset, closers: self.closers.clone(), after: After::Separator }
    }

    pub(crate) fn depth(&self) -> usize {
        self.closers.len()
    }
}

/// Where a scan pauses.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stop {
    /// Before the first item that starts here or later and is not the first in its container…
    pub(crate) offset: u64,
    /// …and is at most this deep.
    pub(crate) depth: usize,
    /// Also before the bracket that closes the container at this depth. Zero is never.
    pub(crate) floor: usize,
}

impl Stop {
    pub(crate) const NEVER: Self = Self::between_values(u64::MAX);

    pub(crate) const fn between_values(offset: u64) -> Self {
        Self { offset, depth: 0, floor: 0 }
    }
}

/// Why the scan of a window ended. The [`Position`] is then before the token that was not taken.
pub(super) enum Halt<E> {
    Stopped,
    AtFloor,
    /// The window ran out; inside a string value that starts at this index, if there is one.
    RanOut(Option<usize>),
    Mistake(Mistake, usize),
    Visitor(E),
}

/// Text to scan: valid UTF-8 followed by [`PADDING`] zeros.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub(super) text: &'a str,
    pub(super) base: u64,
    pub(super) is_last: bool,
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.text.len() - PADDING
    }

    #[inline(always)]
    pub(super) fn text(self, start: usize, end: usize, escaped: bool) -> Text<'a> {
        Text { window: self.text, base: self.base, start, len: end - start, escaped }
    }

    #[cold]
    pub(super) fn halt<E>(self, (mistake, at): Stuck) -> Halt<E> {
        match self.text[..self.len()].get(at..).and_then(|rest| rest.chars().next()) {
            Some(found) => Halt::Mistake(mistake.given(found), at),
            None => Halt::RanOut(None),
        }
    }
}

/// What a scan remembers from one window to the next.
pub(super) struct Grammar {
    pub(super) layout: Layout,
    pub(super) position: Position,
    /// Where the latest top-level value started.
    pub(super) value_start: u64,
    /// A member that a window cuts is scanned again from its key, which the visitor must not see twice.
    key_already_sent: bool,
    tuple_numbers: Option<Box<TupleNumbers>>,
}

impl Grammar {
    pub(super) fn new(layout: Layout, position: Position) -> Self {
        Self { layout, value_start: position.offset, position, key_already_sent: false, tuple_numbers: None }
    }

    /// Goes on after a value that was scanned by other means.
    pub(super) fn skip_value(&mut self, end: u64) {
        (self.position.offset, self.position.after, self.key_already_sent) = (end, After::Value, false);
    }

    /// Scans a window that starts at the position, until something halts it.
    ///
    /// One function, with its state in locals, so that the state stays in registers and the visitor inlines into it.
    #[inline(never)]
    pub(super) fn scan<V: Visitor>(&mut self, window: Window<'_>, stop: Stop, visitor: &mut V) -> Halt<V::Error> {
        let (bytes, base) = (window.text.as_bytes(), window.base);
        let spans_lines = self.layout != Layout::Lines;
        let stop_index = usize::try_from(stop.offset.saturating_sub(base)).unwrap_or(usize::MAX);
        // A number or a word that reaches this far may go on in the next window.
        let open_end = if window.is_last { usize::MAX } else { window.len() };
        let resent_key = if self.key_already_sent { 0 } else { usize::MAX };
        let mut sent_key = resent_key;
        let mut closer = self.position.closers.last().copied().unwrap_or(TOP);
        let mut after = self.position.after;
        let (mut at, mut item);

        macro_rules! next_byte {
            () => {{
                let byte;
                (at, byte) = next_byte(bytes, at, spans_lines);
                byte
            }};
        }
        macro_rules! limit {
            () => {
                if self.position.depth() <= stop.depth { stop_index } else { usize::MAX }
            };
        }
        macro_rules! lex {
            ($result:expr) => {
                match $result {
                    Ok(found) => found,
                    Err(stuck) => break window.halt(stuck),
                }
            };
        }
        macro_rules! visit {
            ($event:expr) => {
                if let Err(error) = $event {
                    break Halt::Visitor(error);
                }
            };
        }
        macro_rules! bare_end {
            ($end:expr) => {{
                let end = $end;
                if end >= open_end {
                    break Halt::RanOut(None);
                }
                end
            }};
        }
        macro_rules! number {
            ($span:expr, $end:expr, $form:expr) => {{
                at = bare_end!($end);
                visit!(visitor.number(Number { window: window.text, base, span: $span, end: at, form: $form }));
            }};
        }
        macro_rules! open {
            ($closer:expr, $begin:ident) => {{
                if self.position.closers.len() == MAX_NESTING {
                    break Halt::Mistake(Mistake::TooDeep, at);
                }
                visit!(visitor.$begin(base + at as u64));
                closer = $closer;
                self.position.closers.push(closer);
                (at, after) = (at + 1, After::Opening);
                continue;
            }};
        }

        at = 0;
        let halt = loop {
            let mut byte = next_byte!();
            item = at;
            if byte == b',' && after == After::Value && closer != TOP {
                (at, after) = (at + 1, After::Separator);
                byte = next_byte!();
            } else if byte == closer && after != After::Separator {
                if self.position.closers.len() == stop.floor {
                    break Halt::AtFloor;
                }
                at += 1;
                visit!(if closer == b'}' {
                    visitor.end_object(base + at as u64)
                } else {
                    visitor.end_array(base + at as u64)
                });
                self.position.closers.pop();
                (closer, after) = (self.position.closers.last().copied().unwrap_or(TOP), After::Value);
                continue;
            } else if closer == TOP {
                (at, after) = lex!(self.next_top_level_value(window, at, after));
                byte = bytes[at];
            } else if after == After::Value {
                break window.halt((Mistake::MissingComma, at));
            }

            item = at;
            if at >= stop_index && after == After::Separator && limit!() != usize::MAX && at < window.len() {
                break Halt::Stopped;
            }
            if closer == b'}' {
                let mut members = Members::new(bytes, base, at, limit!(), spans_lines);
                if item != resent_key {
                    visitor.members(&mut members);
                }
                if members.member != item {
                    after = After::Separator;
                }
                (item, at) = (members.member, members.at);
                match members.progress {
                    Progress::Value => {
                        after = After::Value;
                        continue;
                    }
                    Progress::Comma => continue,
                    Progress::Key => {}
                    Progress::Nothing if byte == b'}' => break Halt::Mistake(Mistake::TrailingComma, at),
                    Progress::Nothing if byte != b'"' => break window.halt((Mistake::MissingKey, at)),
                    Progress::Nothing => {
                        let (end, escaped) = lex!(string_end(bytes, at + 1));
                        at = end + 1;
                        if next_byte!() != b':' {
                            break window.halt((Mistake::MissingColon, at));
                        }
                        at += 1;
                        if item != resent_key {
                            visit!(visitor.key(window.text(item + 1, end, escaped)));
                        }
                    }
                }
                sent_key = item;
                byte = next_byte!();
            }

            if byte == b'"' {
                let (end, escaped) = match string_end(bytes, at + 1) {
                    Ok(found) => found,
                    Err((_, stuck)) if stuck >= window.len() => break Halt::RanOut(Some(at)),
                    Err(stuck) => break window.halt(stuck),
                };
                visit!(visitor.string(window.text(at + 1, end, escaped)));
                at = end + 1;
            } else if byte == b'{' {
                open!(b'}', begin_object);
            } else if byte == b'[' {
                let may_start_run =
                    closer == b']' && bytes[at + 1] <= b'9' && bytes[at + 1] != b'"' && visitor.takes_tuples();
                match may_start_run.then(|| self.tuples(window, at, limit!(), visitor)).flatten() {
                    Some(end) => at = end,
                    None => open!(b']', begin_array),
                }
            } else if let Some((number, end)) = (byte <= b'9').then(|| plain_number(bytes, at, byte)).flatten() {
                number!(number, end, number.form());
            } else if byte == b'n' {
                let end = bare_end!(lex!(word_end(bytes, at, b"null")));
                visit!(visitor.null(base + at as u64));
                at = end;
            } else if (byte == b't') | (byte == b'f') {
                let word = || if byte == b't' { &b"true"[..] } else { b"false" };
                let end = bare_end!(lex!(boolean_end(bytes, at).ok_or_else(|| not_the_word(bytes, at, word()))));
                visit!(visitor.boolean(byte == b't', base + at as u64));
                at = end;
            } else if matches!(byte, b'-' | b'0'..=b'9' | b'N' | b'I') {
                let ((end, form), number) = (lex!(number_end(bytes, at)), NumberSpan::unusual(at, byte == b'-'));
                number!(number, end, form);
            } else {
                break window.halt((missing_value(byte, closer, after), at));
            }
            after = After::Value;
        };
        (self.position.offset, self.position.after) = (base + item as u64, after);
        self.key_already_sent = sent_key == item;
        halt
    }

    /// Hands the visitor a run of tuples from the opening bracket at `at`, if there is one, and returns its end.
    #[inline(never)]
    fn tuples(&mut self, window: Window<'_>, at: usize, limit: usize, visitor: &mut impl Visitor) -> Option<usize> {
        if self.position.depth() == MAX_NESTING {
            return None;
        }
        let numbers = self.tuple_numbers.get_or_insert_with(|| Box::new([NumberSpan::default(); _]));
        let (bytes, spans_lines) = (window.text.as_bytes(), self.layout != Layout::Lines);
        let ((end, count), width) = match tuples::<2>(bytes, at, limit, spans_lines, numbers) {
            (_, 0) => (tuples::<3>(bytes, at, limit, spans_lines, numbers), 3),
            pairs => (pairs, 2),
        };
        (count > 0).then(|| {
            let (first, last) = (window.base + at as u64, window.base + end as u64 - 1);
            visitor.tuples(Tuples { first, last, count, width, numbers: &numbers[..count * width] });
            end
        })
    }

    /// Checks what stands between top-level values, and finds the next.
    #[inline(never)]
    fn next_top_level_value(
        &mut self,
        window: Window<'_>,
        mut at: usize,
        mut after: After,
    ) -> Result<(usize, After), Stuck> {
        const RECORD_SEPARATOR: u8 = 0x1e;
        let bytes = window.text.as_bytes();
        if after == After::Value {
            let is_apart = match self.layout {
                Layout::Document => false,
                Layout::Lines => matches!(bytes[at], b'\n' | b'\r'),
                Layout::Sequence => at == 0 || !bytes[at - 1].is_ascii_alphanumeric() || bytes[at] == RECORD_SEPARATOR,
            };
            if !is_apart {
                return Err((Mistake::TrailingText, at));
            }
            after = After::Separator;
        }
        at = skip_space(bytes, at, true);
        while bytes[at] == RECORD_SEPARATOR && self.layout == Layout::Sequence {
            at = skip_space(bytes, at + 1, true);
        }
        self.value_start = window.base + at as u64;
        Ok((at, after))
    }
}

#[cold]
fn missing_value(found: u8, closer: u8, after: After) -> Mistake {
    match (found, closer, after) {
        (b']', b']', _) => Mistake::TrailingComma,
        (b'}', b']', After::Opening) => Mistake::WrongBracket,
        (_, TOP, After::Separator) => Mistake::TrailingText,
        _ => Mistake::MissingValue,
    }
}

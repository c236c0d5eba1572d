//! JSON's grammar, over one window of text. There is no recursion: the open containers are a stack of brackets.

use super::{
    Members, Mistake, Number, NumberSpan, Text, Visitor,
    lexer::{boolean_end, next_byte, not_the_word, number_end, string_end, word_end},
    members::Progress,
    mistake::MistakeAt,
    tuples,
};
use crate::{
    Layout,
    simd::{PADDING, block},
};

/// The most containers that may be open at once.
pub const MAX_NESTING: usize = 1000;

/// Stands for the closing bracket where nothing is open. It is never a byte of UTF-8.
const TOP: u8 = 0xff;
const RECORD_SEPARATOR: u8 = 0x1e;
/// Between top-level values a line end is white space in every layout.
const ACROSS_LINES: bool = true;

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
    pub(super) fn halt<E>(self, (mistake, at): MistakeAt) -> Halt<E> {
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
}

impl Grammar {
    pub(super) fn new(layout: Layout, position: Position) -> Self {
        Self { layout, value_start: position.offset, position, key_already_sent: false }
    }

    /// Goes on after a value that was scanned by other means.
    pub(super) fn skip_value(&mut self, end: u64) {
        self.position.offset = end;
        self.position.after = After::Value;
        self.key_already_sent = false;
    }

    /// Scans a window that starts at the position, until something halts it.
    ///
    /// One function, with its state in locals, so that the state stays in registers and the visitor inlines into it.
    /// Each turn of the outer loop takes one item, which is a value and in an object its key, and then what follows it:
    ///
    /// ```text
    ///  ┌─► first byte ── a closing bracket right after the opening one ──────────────────────┐
    ///  │       ▼                                                                             │
    ///  │   key and colon, in an object ── `Visitor::members` took the value too ─────────────┤
    ///  │       ▼                                                                             │
    ///  ├── value: `{` and `[` open a container ── a scalar, or a run of tuples ──────────────┤
    ///  │                                                                                     ▼
    ///  └── a comma, or the gap between top-level values ◄── closing brackets, each ending a container
    /// ```
    ///
    /// `at` is the next byte to read. `item` is where the scan goes on if it halts now, and `after` what came before
    /// that. `closer` is the bracket that closes the innermost container. The macros are steps that may halt.
    #[inline(never)]
    pub(super) fn scan<V: Visitor>(&mut self, window: Window<'_>, stop: Stop, visitor: &mut V) -> Halt<V::Error> {
        let bytes = window.text.as_bytes();
        let base = window.base;
        let spans_lines = self.layout != Layout::Lines;
        let stop_index = usize::try_from(stop.offset.saturating_sub(base)).unwrap_or(usize::MAX);
        // A number or a word that reaches this far may go on in the next window.
        let open_end = if window.is_last { usize::MAX } else { window.len() };
        // The index of a key that the visitor has had already, in the window before and in this one.
        let resent_key = if self.key_already_sent { 0 } else { usize::MAX };
        let mut sent_key = resent_key;
        let mut closers = [TOP; MAX_NESTING.next_power_of_two()];
        let mut depth = self.position.depth();
        closers[1..=depth].copy_from_slice(&self.position.closers);
        let mut closer = closers[depth];
        let mut after = self.position.after;
        let mut at = 0;
        let mut item = 0;

        macro_rules! next_byte {
            () => {{
                let byte;
                (at, byte) = next_byte(bytes, at, spans_lines);
                byte
            }};
        }
        macro_rules! limit {
            () => {
                if depth <= stop.depth { stop_index } else { usize::MAX }
            };
        }

        let halt = 'items: loop {
            macro_rules! halt {
                ($halt:expr) => {
                    break 'items $halt
                };
            }
            macro_rules! lex {
                ($result:expr) => {
                    match $result {
                        Ok(found) => found,
                        Err(mistake_at) => halt!(window.halt(mistake_at)),
                    }
                };
            }
            macro_rules! visit {
                ($event:expr) => {
                    if let Err(error) = $event {
                        halt!(Halt::Visitor(error));
                    }
                };
            }
            macro_rules! bare_end {
                ($end:expr) => {{
                    let end = $end;
                    if end >= open_end {
                        halt!(Halt::RanOut(None));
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
                    if depth >= MAX_NESTING {
                        halt!(Halt::Mistake(Mistake::TooDeep, at));
                    }
                    visit!(visitor.$begin(base + at as u64));
                    depth += 1;
                    closer = $closer;
                    at += 1;
                    after = After::Opening;
                    closers[depth] = closer;
                    continue 'items;
                }};
            }

            // One item, or none in an empty container or where the window starts after one.
            'item: {
                if after == After::Value {
                    break 'item;
                }
                let mut byte = next_byte!();
                if closer == TOP {
                    at = self.top_level_value(window, at);
                    byte = bytes[at];
                }
                item = at;
                if byte == closer && after == After::Opening {
                    break 'item;
                }
                if at >= stop_index && after == After::Separator && depth <= stop.depth && at < window.len() {
                    halt!(Halt::Stopped);
                }

                // The key.
                if closer == b'}' {
                    let mut members = Members::new(bytes, base, at, limit!(), spans_lines);
                    if item != resent_key {
                        visitor.members(&mut members);
                    }
                    if members.member != item {
                        after = After::Separator;
                    }
                    item = members.member;
                    at = members.at;
                    match members.progress {
                        Progress::Value => {
                            after = After::Value;
                            break 'item;
                        }
                        Progress::Comma => continue 'items,
                        Progress::Key => {}
                        Progress::Nothing if byte == b'}' => halt!(Halt::Mistake(Mistake::TrailingComma, at)),
                        Progress::Nothing if byte != b'"' => halt!(window.halt((Mistake::MissingKey, at))),
                        Progress::Nothing => {
                            let (end, escaped) = lex!(string_end(bytes, at + 1));
                            at = end + 1;
                            if next_byte!() != b':' {
                                halt!(window.halt((Mistake::MissingColon, at)));
                            }
                            at += 1;
                            if item != resent_key {
                                visit!(visitor.key(window.text(item + 1, end, escaped)));
                                if visitor.wants_pause() {
                                    sent_key = item;
                                    halt!(Halt::Stopped);
                                }
                            }
                        }
                    }
                    sent_key = item;
                    byte = next_byte!();
                }

                // The value.
                if byte == b'{' {
                    open!(b'}', begin_object);
                } else if byte == b'[' {
                    let may_start_run =
                        closer == b']' && bytes[at + 1] <= b'9' && bytes[at + 1] != b'"' && visitor.takes_tuples();
                    let run = (may_start_run && depth < MAX_NESTING)
                        .then(|| tuples::run((bytes, base), at, limit!(), spans_lines, |run| visitor.tuples(run)));
                    match run.flatten() {
                        Some(end) => at = end,
                        None => open!(b']', begin_array),
                    }
                } else if byte == b'"' {
                    let (end, escaped) = match string_end(bytes, at + 1) {
                        Ok(found) => found,
                        Err((_, mistake_at)) if mistake_at >= window.len() => halt!(Halt::RanOut(Some(at))),
                        Err(mistake_at) => halt!(window.halt(mistake_at)),
                    };
                    visit!(visitor.string(window.text(at + 1, end, escaped)));
                    at = end + 1;
                } else if let Some((number, end)) =
                    (byte <= b'9').then(|| NumberSpan::read(block(bytes, at), at)).flatten()
                {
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
                    let (end, form) = lex!(number_end(bytes, at));
                    let number = NumberSpan::unusual(at, byte == b'-');
                    number!(number, end, form);
                } else {
                    halt!(window.halt((missing_value(byte, closer, after), at)));
                }
                after = After::Value;
            }

            // The brackets that close after it, and what parts it from the next.
            loop {
                if closer == TOP {
                    at = lex!(self.top_level_gap(bytes, at).inspect_err(|mistake_at| item = mistake_at.1));
                    break;
                }
                let byte = next_byte!();
                item = at;
                if byte == b',' {
                    at += 1;
                    break;
                } else if byte != closer {
                    halt!(window.halt((Mistake::MissingComma, at)));
                } else if depth == stop.floor {
                    halt!(Halt::AtFloor);
                }
                at += 1;
                let end = base + at as u64;
                visit!(if closer == b'}' { visitor.end_object(end) } else { visitor.end_array(end) });
                depth -= 1;
                closer = closers[depth % closers.len()];
                after = After::Value;
            }
            after = After::Separator;
        };
        closers[1..=depth].clone_into(&mut self.position.closers);
        self.position.offset = base + item as u64;
        self.position.after = after;
        self.key_already_sent = sent_key == item;
        halt
    }

    /// Checks what follows a top-level value, and returns where the search for the next starts.
    #[inline(always)]
    fn top_level_gap(&self, bytes: &[u8], at: usize) -> Result<usize, MistakeAt> {
        if bytes[at] == b'\n' && self.layout == Layout::Lines {
            return Ok(at + 1);
        }
        let (at, byte) = next_byte(bytes, at, self.layout != Layout::Lines);
        let is_apart = match self.layout {
            Layout::Document => false,
            Layout::Lines => matches!(byte, b'\n' | b'\r'),
            Layout::Sequence => at == 0 || !bytes[at - 1].is_ascii_alphanumeric() || byte == RECORD_SEPARATOR,
        };
        if is_apart { Ok(at) } else { Err((Mistake::TrailingText, at)) }
    }

    /// Finds the next top-level value.
    #[inline(always)]
    fn top_level_value(&mut self, window: Window<'_>, at: usize) -> usize {
        let bytes = window.text.as_bytes();
        let (mut at, mut byte) = next_byte(bytes, at, ACROSS_LINES);
        while byte == RECORD_SEPARATOR && self.layout == Layout::Sequence {
            (at, byte) = next_byte(bytes, at + 1, ACROSS_LINES);
        }
        self.value_start = window.base + at as u64;
        at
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

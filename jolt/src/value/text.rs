//! Text that is referred to where it already stands, and copied only when something new is made of it.

use std::{
    fmt::{self, Write},
    hash::{BuildHasher, Hasher},
    ops::Range,
    sync::LazyLock,
};

use foldhash::fast::RandomState;

use crate::error::Fault;

const LENGTH_BITS: u32 = 30;
/// The most bytes in each of the three homes of text.
pub const MAX_TEXT: usize = (1 << LENGTH_BITS) - 1;

const INPUT: u32 = 0;
const SPEC: u32 = 1;
const MADE: u32 = 2;

/// A stretch of the input, of the spec's constants, or of the text made for this row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    /// The home in the top two bits, which keeps an entry of a container to 24 bytes.
    home_and_len: u32,
}

impl Span {
    #[inline]
    fn new(home: u32, range: Range<usize>) -> Self {
        Self { start: range.start as u32, home_and_len: home << LENGTH_BITS | range.len() as u32 }
    }

    /// Text of the input that has no escape in it, and so needs none in the output.
    #[inline]
    pub fn of_input(range: Range<usize>) -> Self {
        Self::new(INPUT, range)
    }

    pub fn of_spec(range: Range<usize>) -> Self {
        Self::new(SPEC, range)
    }

    #[inline]
    pub fn is_of_input(self) -> bool {
        self.home() == INPUT
    }

    #[inline]
    pub fn len(self) -> usize {
        self.home_and_len as usize & MAX_TEXT
    }

    pub fn slice(self, part: Range<usize>) -> Self {
        Self::new(self.home(), self.start as usize + part.start..self.start as usize + part.end)
    }

    #[inline]
    fn home(self) -> u32 {
        self.home_and_len >> LENGTH_BITS
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

/// A key with its hash, so that most comparisons never touch the text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Key {
    pub span: Span,
    pub hash: u32,
}

impl Key {
    #[inline]
    pub fn new(span: Span, text: &str) -> Self {
        // Seeded at random, so that no input can be made to collide. No order depends on it.
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        let mut hasher = HASHER.build_hasher();
        hasher.write(text.as_bytes());
        Self { span, hash: hasher.finish() as u32 }
    }

    /// The hash for a `HashTable`, which reads both ends of 64 bits.
    #[inline]
    pub fn wide_hash(self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.hash)
    }
}

/// The three homes of text.
pub struct Texts<'a> {
    input: &'a str,
    spec: &'a str,
    made: String,
    /// How the input spelt each string that holds half a character, which a `str` cannot. In the order made.
    spellings: Vec<(Span, Span)>,
}

impl<'a> Texts<'a> {
    pub fn new(input: &'a str, spec: &'a str) -> Self {
        Self { input, spec, made: String::new(), spellings: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.made.clear();
        self.spellings.clear();
    }

    #[inline]
    fn home_of(&self, span: Span) -> &str {
        match span.home() {
            INPUT => self.input,
            SPEC => self.spec,
            _ => &self.made,
        }
    }

    #[inline]
    pub fn get(&self, span: Span) -> &str {
        &self.home_of(span)[span.range()]
    }

    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.home_of(span).as_bytes()[span.range()]
    }

    #[inline]
    pub fn key(&self, span: Span) -> Key {
        Key::new(span, self.get(span))
    }

    #[inline]
    pub fn same(&self, a: Key, b: Key) -> bool {
        a.hash == b.hash && self.bytes(a.span) == self.bytes(b.span)
    }

    /// How much text has been made: the start of whatever is pushed next.
    #[inline]
    pub fn mark(&self) -> usize {
        self.made.len()
    }

    pub fn push_str(&mut self, text: &str) {
        self.made.push_str(text);
    }

    pub fn push(&mut self, span: Span) {
        match span.home() {
            INPUT => self.made.push_str(&self.input[span.range()]),
            SPEC => self.made.push_str(&self.spec[span.range()]),
            _ => self.made.extend_from_within(span.range()),
        }
    }

    /// Everything pushed since a [`mark`](Self::mark).
    pub fn since(&self, mark: usize) -> Result<Span, Fault> {
        if self.made.len() > MAX_TEXT { Err(Fault::ResultTooLarge) } else { Ok(Span::new(MADE, mark..self.made.len())) }
    }

    pub fn make(&mut self, text: impl fmt::Display) -> Result<Span, Fault> {
        let mark = self.mark();
        write!(self.made, "{text}").expect("a String takes any text");
        self.since(mark)
    }

    pub fn keep_spelling(&mut self, decoded: Span, spelling: Span) {
        self.spellings.push((decoded, spelling));
    }

    pub fn spelling(&self, span: Span) -> Option<Span> {
        let at = self.spellings.binary_search_by_key(&span.start, |(decoded, _)| decoded.start).ok()?;
        let (decoded, spelling) = self.spellings[at];
        (decoded == span).then_some(spelling)
    }
}

//! Text that is referred to where it already stands, and copied only when something new is made of it.

use std::{
    fmt::{self, Write},
    hash::{BuildHasher, Hasher},
    ops::Range,
    sync::LazyLock,
};

use foldhash::fast::RandomState;

use crate::error::ApplyError;

const LENGTH_BITS: u32 = 30;
/// The most bytes of text from each [`Origin`].
pub const MAX_TEXT: usize = (1 << LENGTH_BITS) - 1;

#[derive(Clone, Copy)]
enum Origin {
    Input,
    Spec,
    Made,
}

/// A stretch of the input, of the spec's constants, or of the text made for this row.
///
/// From the lowest bit: 30 of length, 30 of start, 2 of origin, and whether it is plain. As one word it travels in a
/// register; as a struct it was stored in pieces and loaded whole, which stalls the processor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span(u64);

impl Span {
    const PLAIN: u64 = 1 << 63;
    const RANGE: u64 = (1 << (2 * LENGTH_BITS)) - 1;

    #[inline]
    fn new(origin: Origin, range: Range<usize>) -> Self {
        Self((origin as u64) << (2 * LENGTH_BITS)).with_range(range)
    }

    #[inline]
    fn with_range(self, Range { start, end }: Range<usize>) -> Self {
        Self(self.0 & !Self::RANGE | (start as u64) << LENGTH_BITS | (end - start) as u64)
    }

    /// Text of the input that is written out just as it stands.
    #[inline]
    pub fn of_input(range: Range<usize>) -> Self {
        Self(Self::new(Origin::Input, range).0 | Self::PLAIN)
    }

    /// For `text`, which stands at `start` among the constants.
    pub fn of_spec(start: usize, text: &str) -> Self {
        let plain = if text.bytes().any(needs_escape) { 0 } else { Self::PLAIN };
        Self(Self::new(Origin::Spec, start..start + text.len()).0 | plain)
    }

    /// Whether it is known to need no escape in JSON.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 & Self::PLAIN != 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0 as usize & MAX_TEXT
    }

    #[inline]
    fn start(self) -> usize {
        (self.0 >> LENGTH_BITS) as usize & MAX_TEXT
    }

    pub fn slice(self, part: Range<usize>) -> Self {
        self.with_range(self.start() + part.start..self.start() + part.end)
    }

    #[inline]
    fn origin(self) -> Origin {
        match self.0 >> (2 * LENGTH_BITS) & 3 {
            0 => Origin::Input,
            1 => Origin::Spec,
            _ => Origin::Made,
        }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start()..self.start() + self.len()
    }
}

#[inline]
fn needs_escape(byte: u8) -> bool {
    matches!(byte, ..0x20 | b'"' | b'\\')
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

/// The text that spans point into: the input, the spec's constants, and what has been made for this row.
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
    fn text_at_origin(&self, span: Span) -> &str {
        match span.origin() {
            Origin::Input => self.input,
            Origin::Spec => self.spec,
            Origin::Made => &self.made,
        }
    }

    #[inline]
    pub fn get(&self, span: Span) -> &str {
        &self.text_at_origin(span)[span.range()]
    }

    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.text_at_origin(span).as_bytes()[span.range()]
    }

    /// Appends the text to `out`.
    #[inline(always)]
    pub fn copy_to(&self, span: Span, out: &mut Vec<u8>) {
        // Most text is short, and a copy of a fixed size needs no call and no branch on the length.
        // A shift takes 3 to 4% longer without this.
        const SHORT: usize = 32;
        match self.text_at_origin(span).as_bytes()[span.start()..].first_chunk::<SHORT>() {
            Some(chunk) if span.len() <= SHORT => {
                let end = out.len() + span.len();
                out.extend_from_slice(chunk);
                out.truncate(end);
            }
            _ => out.extend_from_slice(self.bytes(span)),
        }
    }

    #[inline]
    pub fn key(&self, span: Span) -> Key {
        Key::new(span, self.get(span))
    }

    #[inline(always)]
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
        match span.origin() {
            Origin::Input => self.made.push_str(&self.input[span.range()]),
            Origin::Spec => self.made.push_str(&self.spec[span.range()]),
            Origin::Made => self.made.extend_from_within(span.range()),
        }
    }

    /// Everything pushed since a [`mark`](Self::mark).
    pub fn since(&self, mark: usize) -> Result<Span, ApplyError> {
        if self.made.len() > MAX_TEXT {
            Err(ApplyError::ResultTooLarge)
        } else {
            Ok(Span::new(Origin::Made, mark..self.made.len()))
        }
    }

    pub fn make(&mut self, text: impl fmt::Display) -> Result<Span, ApplyError> {
        let mark = self.mark();
        write!(self.made, "{text}").expect("a String takes any text");
        self.since(mark)
    }

    pub fn keep_spelling(&mut self, decoded: Span, spelling: Span) {
        self.spellings.push((decoded, spelling));
    }

    pub fn spelling(&self, span: Span) -> Option<Span> {
        let at = self.spellings.binary_search_by_key(&span.start(), |(decoded, _)| decoded.start()).ok()?;
        let (decoded, spelling) = self.spellings[at];
        (decoded == span).then_some(spelling)
    }
}

//! A short cut through runs of positions, which are most of the bytes of most GeoJSON.
//!
//! Positions come in few templates, such as `,[-99.999,99.999]`. Each template is read once. After that, a comparison shows
//! that a position has it, and the places of its numbers are known. All else, mistakes too, is left to the grammar.
//!
//! Together this saves 52% on polygons. The templates alone save 42%, against reading each number of a run.

use std::cell::RefCell;

use memchr::memchr2;

use super::{lexer::next_byte, span::NumberSpan};
use crate::simd::{Lookahead, Pattern, block, mask_of, non_digits};

/// A run of arrays of two or three plain numbers that all have one length.
#[derive(Clone, Copy)]
pub struct Tuples<'a> {
    /// The offsets of the first opening bracket, and of the last closing one.
    pub(crate) first: u64,
    pub(crate) last: u64,
    pub(crate) count: usize,
    pub(crate) width: usize,
    pub(crate) numbers: &'a [NumberSpan],
}

const TEMPLATES: usize = 512;
const VECTORS: usize = 3;
/// The most bytes in a template.
const LONGEST: usize = 16 * VECTORS;

/// The numbers of one tuple.
#[derive(Clone, Copy, Default)]
struct Tuple {
    numbers: [NumberSpan; 3],
    width: usize,
}

/// What may stand at each byte from the end of one tuple to the end of the next.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Template {
    pattern: Pattern<VECTORS>,
    /// With places from the start of the template. One that has not been learnt fits only zeros, which start no tuple.
    tuple: Tuple,
}

struct TupleReader {
    /// By a hash of where their digits are. A later one pushes out an earlier.
    templates: [Template; TEMPLATES],
    numbers: [NumberSpan; 512],
}

thread_local! {
    /// Templates hold for every text, and a small document or a piece of a large one would be over before they paid.
    static READER: RefCell<Box<TupleReader>> =
        RefCell::new(Box::new(TupleReader { templates: [Template::default(); _], numbers: [NumberSpan::default(); _] }));
}

/// Gives `take` the run of tuples from the opening bracket at `at`, if there is one, and returns its end.
/// No tuple but the first ends past `limit`.
#[inline(never)]
pub(super) fn run(
    (bytes, base): (&[u8], u64),
    at: usize,
    limit: usize,
    spans_lines: bool,
    take: impl FnOnce(Tuples<'_>),
) -> Option<usize> {
    READER.with_borrow_mut(|reader| {
        let (end, filled, width) = reader.read_run(bytes, at, limit, spans_lines)?;
        let first = base + at as u64;
        let last = base + end as u64 - 1;
        let count = if width == 2 { filled / 2 } else { filled / 3 };
        take(Tuples { first, last, count, width, numbers: &reader.numbers[..filled] });
        Some(end)
    })
}

impl TupleReader {
    /// Returns the end of the last tuple, how many numbers there are in all, and how many in each.
    #[inline(never)]
    fn read_run(&mut self, bytes: &[u8], at: usize, limit: usize, spans_lines: bool) -> Option<(usize, usize, usize)> {
        let Self { templates, numbers } = self;
        let mut closers = closers_at(bytes, at);
        let (mut end, width) = read(templates, (bytes, at), spans_lines, &mut closers, numbers.first_chunk_mut()?)?;
        let mut filled = width;
        while let Some(buffer) = numbers.get_mut(filled..).and_then(<[_]>::first_chunk_mut)
            && let [b',', ..] = block::<{ size_of::<Lookahead>() }>(bytes, end)
            && let Some((next, own)) = read(templates, (bytes, end), spans_lines, &mut closers, buffer)
            && own == width
            && next <= limit
        {
            end = next;
            filled += width;
        }
        Some((end, filled, width))
    }
}

/// Reads one tuple, and returns its end and its width.
///
/// `closers` are those from `at`. The next tuple's are found without this one's end, and so need not wait for it.
#[inline(always)]
fn read(
    templates: &mut [Template; TEMPLATES],
    (bytes, at): (&[u8], usize),
    spans_lines: bool,
    closers: &mut u64,
    buffer: &mut [NumberSpan; 3],
) -> Option<(usize, usize)> {
    let chunk: &Lookahead = block(bytes, at);
    let near = *closers | 1 << (LONGEST - 1);
    // Only the tuple's own bits, up to its closing bracket.
    let outline = non_digits::<2>(chunk) & (near ^ (near - 1));
    let len = near.trailing_zeros() as usize + 1;
    let template = &mut templates[(outline.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TEMPLATES.ilog2())) as usize];
    if template.pattern.starts(chunk) {
        *buffer = template.tuple.numbers.map(|number| number.moved_by(at));
        *closers = *closers >> len | closers_at(chunk, LONGEST) << (LONGEST - len);
        return Some((at + len, template.tuple.width));
    }
    let (len, width) = template.learn(&bytes[at..], spans_lines, buffer)?;
    *buffer = buffer.map(|number| number.moved_by(at));
    *closers = closers_at(bytes, at + len);
    Some((at + len, width))
}

#[inline(always)]
fn closers_at(bytes: &[u8], at: usize) -> u64 {
    mask_of::<VECTORS>(block::<LONGEST>(bytes, at), b']')
}

impl Template {
    /// Reads the tuple that starts a text, or follows the comma that does, and takes its template if that is short enough.
    /// Returns its end and its width.
    #[inline(never)]
    fn learn(&mut self, text: &[u8], spans_lines: bool, buffer: &mut [NumberSpan; 3]) -> Option<(usize, usize)> {
        let (tuple, len) = Tuple::read(text, spans_lines)?;
        *buffer = tuple.numbers;
        // A template with a line end in it would not hold for JSON Lines.
        if len <= LONGEST && memchr2(b'\n', b'\r', &text[..len]).is_none() {
            *self = Self { pattern: Pattern::of(text, len), tuple };
            for number in tuple.numbers[..tuple.width].iter().filter(|number| number.whole_digits() > 1) {
                self.pattern.forbid_zero(number.digits_start());
            }
        }
        Some((len, tuple.width))
    }
}

impl Tuple {
    fn read(text: &[u8], spans_lines: bool) -> Option<(Self, usize)> {
        let (mut at, b'[') = next_byte(text, usize::from(text[0] == b','), spans_lines) else { return None };
        let mut numbers = [NumberSpan::default(); 3];
        for index in 0..numbers.len() {
            let (start, _) = next_byte(text, at + 1, spans_lines);
            let (number, end) = NumberSpan::read(block(text, start), start)?;
            numbers[index] = number.at_index(index as u64);
            match next_byte(text, end, spans_lines) {
                (comma, b',') => at = comma,
                (closer, b']') if index > 0 => return Some((Self { numbers, width: index + 1 }, closer + 1)),
                _ => break,
            }
        }
        None
    }
}

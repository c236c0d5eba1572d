//! The least and the greatest number, exactly, without converting any.

use std::cmp::Ordering;

use crate::lanes::Padded;

/// A word that orders numbers as far as their sign, their count of whole digits and their first seven bytes can.
/// Its lowest bit tells a longer spelling from a shorter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Rank(i64);

impl Rank {
    /// For a number of under 64 bytes with no exponent, from its first eight after any sign.
    /// `sign` is all ones for a negative number.
    #[inline(always)]
    pub(super) fn of(head: u64, whole_digits: u8, sign: i64) -> Self {
        // Digits and the point all start with the bits 001, so of the eighth byte only its being there is left.
        let size = i64::from(whole_digits) << 57 | (head.swap_bytes() >> 5) as i64;
        Self(size ^ sign)
    }

    /// One where the spelling goes on, so that an equal rank decides nothing.
    fn doubt(self) -> i64 {
        (self.0 ^ self.0 >> 63) & 1
    }

    /// A rank for any spelling, erring towards `side` so that it hides no number that passes this one.
    fn erring(spelling: &[u8], side: f64) -> i64 {
        let number: f64 = fast_float2::parse(spelling).unwrap_or(0.0);
        let nudged = number + side * (number.abs() * 1e-9 + 1e-12);
        let mut digits = format!("{:.12}", nudged.abs().min(1e30));
        let whole_digits = digits.find('.').unwrap_or(0) as u8;
        let digits = Padded::in_place(&mut digits);
        match Self::of(digits.words::<1>()[0], whole_digits, -i64::from(nudged < 0.0)).0 {
            _ if nudged.is_nan() || nudged.abs() >= 1e30 => (side * f64::MAX) as i64,
            rank => rank + side as i64,
        }
    }
}

/// The least and the greatest of some ranks.
#[derive(Clone, Copy)]
pub(super) struct Bounds(i64, i64);

impl Bounds {
    pub(super) const EMPTY: Self = Self(i64::MAX, i64::MIN);

    #[inline(always)]
    pub(super) fn widen(&mut self, rank: Rank) {
        *self = Self(self.0.min(rank.0), self.1.max(rank.0));
    }
}

#[derive(Clone)]
pub(crate) struct Extremes {
    pub(crate) min: Vec<u8>,
    pub(crate) max: Vec<u8>,
    min_rank: i64,
    max_rank: i64,
}

impl Default for Extremes {
    fn default() -> Self {
        Self { min: Vec::new(), max: Vec::new(), min_rank: i64::MAX, max_rank: i64::MIN }
    }
}

impl Extremes {
    /// Those of the two ranks at which a new extreme may lie.
    pub(super) fn passed_by(&self, Bounds(least, greatest): Bounds) -> impl Iterator<Item = Rank> + use<> {
        let (low, high) = (least < self.min_rank, greatest > self.max_rank);
        [(low, least), (high && !(low && least == greatest), greatest)]
            .into_iter()
            .filter_map(|(passes, rank)| passes.then_some(Rank(rank)))
    }

    /// For numbers of one rank. They have the same sign and as many whole digits, so their bytes order them.
    pub(super) fn add_tied<'a>(&mut self, mut spellings: impl Iterator<Item = &'a [u8]>, rank: Rank) {
        let Some(first) = spellings.next() else { return };
        let (mut least, mut greatest) = (first, first);
        if rank.doubt() == 1 {
            spellings.for_each(|spelling| (least, greatest) = (least.min(spelling), greatest.max(spelling)));
        }
        if rank.0 < 0 {
            (least, greatest) = (greatest, least);
        }
        if rank.0 < self.min_rank && replace_if(&mut self.min, least, Ordering::Less) {
            self.min_rank = rank.0 + rank.doubt();
        }
        if rank.0 > self.max_rank && replace_if(&mut self.max, greatest, Ordering::Greater) {
            self.max_rank = rank.0 - rank.doubt();
        }
    }

    /// For a number with an exponent, or too many digits for a rank.
    pub(super) fn add_unranked(&mut self, spelling: &[u8]) {
        if replace_if(&mut self.min, spelling, Ordering::Less) {
            self.min_rank = Rank::erring(spelling, 1.0);
        }
        if replace_if(&mut self.max, spelling, Ordering::Greater) {
            self.max_rank = Rank::erring(spelling, -1.0);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        if !other.min.is_empty() && replace_if(&mut self.min, &other.min, Ordering::Less) {
            self.min_rank = other.min_rank;
        }
        if !other.max.is_empty() && replace_if(&mut self.max, &other.max, Ordering::Greater) {
            self.max_rank = other.max_rank;
        }
    }
}

fn replace_if(extreme: &mut Vec<u8>, spelling: &[u8], wanted: Ordering) -> bool {
    let wins = extreme.is_empty() || compare(spelling, extreme) == wanted;
    if wins {
        spelling.clone_into(extreme);
    }
    wins
}

/// Orders JSON numbers by value, and equal ones by spelling, so that the same one wins in any order.
fn compare(a: &[u8], b: &[u8]) -> Ordering {
    match (a, b) {
        ([b'-', a @ ..], [b'-', b @ ..]) => compare(b, a),
        ([b'-', ..], _) => Ordering::Less,
        (_, [b'-', ..]) => Ordering::Greater,
        _ => match (plain_whole_digits(a), plain_whole_digits(b)) {
            (Some(a_whole), Some(b_whole)) => (a_whole, a).cmp(&(b_whole, b)),
            _ => {
                let ((a_power, a_digits), (b_power, b_digits)) = (scientific(a), scientific(b));
                a_power.cmp(&b_power).then_with(|| a_digits.cmp(b_digits)).then_with(|| a.cmp(b))
            }
        },
    }
}

fn plain_whole_digits(number: &[u8]) -> Option<usize> {
    let whole = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    number[whole..].iter().all(|&byte| byte <= b'9').then_some(whole)
}

/// The power of ten of the first significant digit, and the significant digits.
fn scientific(number: &[u8]) -> (i64, impl Iterator<Item = &u8>) {
    let (mantissa, exponent) = number.split_at(number.iter().position(|&byte| byte > b'9').unwrap_or(number.len()));
    let exponent = exponent.get(1..).and_then(|text| fast_float2::parse(text).ok()).unwrap_or(0.0_f64) as i64;
    let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
    let is_significant = |byte: &u8| *byte > b'0';
    let (power, digits) = match (mantissa.iter().position(is_significant), mantissa.iter().rposition(is_significant)) {
        (Some(first), Some(last)) => {
            (exponent.saturating_add(point as i64 - first as i64 + i64::from(first > point)), &mantissa[first..=last])
        }
        _ => (i64::MIN, &[][..]),
    };
    (power, digits.iter().filter(|&&byte| byte != b'.'))
}

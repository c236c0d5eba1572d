//! What a key looks like: data, or the name of a field.

use crate::values::is_date;

/// `2020-01-31T08` has ten digits, and `T` and `Z` are the only letters of a timestamp.
const TIMESTAMP_DIGITS: usize = 10;
const TIMESTAMP_LETTERS: usize = 2;
/// No word of so many letters is made of `a` to `f` alone.
const SHORTEST_HASH: usize = 16;
/// Among small letters, fewer digits are part of a name, as in `pm10`.
const CODE_DIGITS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyClass {
    /// A number, a date, a UUID, a hash, a URL or an address.
    Id,
    /// `E14000530`, `2020Q1`, `NZ`.
    Code,
    /// `total_cases`, `startDate`.
    Identifier,
    /// `New Zealand`, `left-pad`.
    Name,
}

impl KeyClass {
    pub(crate) fn of(key: &str) -> Self {
        let mut digits = 0;
        let mut upper = 0;
        let mut lower = 0;
        for byte in key.bytes() {
            digits += usize::from(byte.is_ascii_digit());
            upper += usize::from(byte.is_ascii_uppercase());
            lower += usize::from(byte.is_ascii_lowercase());
        }
        let is_timestamp = digits >= TIMESTAMP_DIGITS
            && upper <= TIMESTAMP_LETTERS
            && lower == 0
            && key.starts_with(|c: char| c.is_ascii_digit());

        let is_url = digits + upper + lower + "://".len() <= key.len() && key.contains("://");
        if (digits > 0 && upper + lower == 0 && key.is_ascii()) || is_timestamp || is_hash(key) || is_url {
            Self::Id
        } else if (digits >= (upper + lower).max(if lower > 0 { CODE_DIGITS } else { 1 }) && key.is_ascii())
            || (matches!(key.len(), 2 | 3) && upper + digits == key.len())
        {
            Self::Code
        } else if key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$@".contains(&byte))
            && !key.starts_with(char::is_uppercase)
        {
            Self::Identifier
        } else {
            Self::Name
        }
    }

    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Id | Self::Code)
    }
}

/// Whether a key is a UUID, a hash or a whole date. A field may be called `2020` or `1`, but not so.
pub(super) fn is_never_a_name(key: &str) -> bool {
    is_hash(key) || (key.starts_with(|c: char| c.is_ascii_digit()) && key.len() >= "2020-1-1".len() && is_date(key))
}

fn is_hash(key: &str) -> bool {
    key.len() >= SHORTEST_HASH
        && key.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && key.bytes().any(|byte| byte.is_ascii_digit())
}

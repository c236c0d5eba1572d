//! The mistakes that people and programs make in JSON, each by its name.

use crate::Cause;

/// What is wrong at the place where a scan stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Mistake {
    #[error("a trailing comma, which JSON does not allow")]
    TrailingComma,
    #[error("a comma is missing, or a quote before here is not closed or not escaped")]
    MissingComma,
    #[error("a colon is missing after the key")]
    MissingColon,
    #[error("a value is missing")]
    MissingValue,
    #[error("a key in double quotes is missing")]
    MissingKey,
    #[error("the closing bracket does not match the opening one")]
    WrongBracket,
    #[error("a comment, which JSON does not allow")]
    Comment,
    #[error("single quotes, where JSON needs double quotes")]
    SingleQuotes,
    #[error("curly quotes, where JSON needs straight double quotes")]
    CurlyQuotes,
    #[error("a Markdown code fence; keep only what is inside it")]
    CodeFence,
    #[error("an invisible character, such as a no-break space or a second byte-order mark, outside a string")]
    InvisibleCharacter,
    #[error("a word without quotes; only true, false and null, in lower case, may stand so")]
    BareWord,
    #[error("a number with a leading zero; write a code as a string")]
    LeadingZero,
    #[error("a number that JSON does not allow: it needs a digit on each side of a point, and no plus sign")]
    BadNumber,
    #[error("a backslash that starts no escape; write a backslash as two")]
    BadEscape,
    #[error("a string is not closed on its line; add the missing quote, or write the line break as \\n")]
    UnclosedString,
    #[error("a raw control character, such as a tab; in a string it must be escaped")]
    ControlCharacter,
    #[error("more text follows the end of the value")]
    TrailingText,
    #[error("a record separator (RFC 7464) where none may stand")]
    RecordSeparator,
    #[error("the line ends before its value does")]
    UnfinishedLine,
    #[error("the text stops before its value ends")]
    Truncated,
    #[error("there is nothing, or only white space; check what wrote it")]
    Empty,
    #[error("a byte that does not fit the encoding")]
    BadEncoding,
    #[error("nesting passes the limit of 1,000 containers")]
    TooDeep,
    #[error("one key, string or number passes the limit of 256 MiB")]
    TooLong,
}

impl Mistake {
    /// The class of failure that it belongs to.
    pub fn cause(self) -> Cause {
        match self {
            Self::Truncated => Cause::Truncated,
            Self::Empty => Cause::Empty,
            Self::BadEncoding => Cause::BadEncoding,
            Self::TooDeep => Cause::TooDeep,
            Self::TooLong => Cause::TooLarge,
            _ => Cause::Malformed,
        }
    }

    /// Names the mistake better where the character that was found gives it away.
    pub(super) fn given(self, found: char) -> Self {
        match (self, found) {
            (Self::BadEscape | Self::BadNumber | Self::LeadingZero | Self::TooDeep, _) => self,
            (Self::ControlCharacter, '\n' | '\r') => Self::UnclosedString,
            // Only JSON Lines stops at a line end outside a string.
            (_, '\n' | '\r') => Self::UnfinishedLine,
            (Self::MissingValue | Self::TrailingText, '\x1e') => Self::RecordSeparator,
            (_, '\0'..='\x1f') => Self::ControlCharacter,
            (_, '/' | '#') => Self::Comment,
            (_, '\'') => Self::SingleQuotes,
            (_, '“' | '”' | '„' | '‘' | '’') => Self::CurlyQuotes,
            (_, '`') => Self::CodeFence,
            (_, '\u{200b}' | '\u{feff}') => Self::InvisibleCharacter,
            (_, space) if space.is_whitespace() => Self::InvisibleCharacter,
            (Self::MissingComma, '}' | ']') => Self::WrongBracket,
            (Self::MissingValue, '+' | '.') => Self::BadNumber,
            (Self::MissingValue, letter) if letter.is_alphabetic() => Self::BareWord,
            _ => self,
        }
    }
}

/// A mistake and its index. At the end of the window it means only that more text is needed.
pub(crate) type MistakeAt = (Mistake, usize);

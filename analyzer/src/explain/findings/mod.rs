//! The rules that a document's counts can break.
//!
//! A finding is for a publisher who may not program. Its detail is a sentence that names the field, and ends with an
//! example and its line. *Hazards*, which make other programs refuse a value or change it, are reported wherever they
//! stand. How a field is written is reported only where the publisher [chose it](crate::formats::Authorship).

mod document;
mod drafts;
mod field;
mod repeated_keys;
mod strings;

pub(crate) use self::drafts::{Claim, DraftFindings, subject};

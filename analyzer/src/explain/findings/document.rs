//! The rules about a document as a whole.

use super::DraftFindings;
use crate::{
    Layout, Rule,
    explain::Listing,
    outline::Outline,
    tally::{Limit, Tally},
    values::{Seen, Spelling},
    words::plural,
};

impl DraftFindings {
    pub(crate) fn check_document(&mut self, tally: &Tally, listing: &Listing<'_>) {
        let document = listing.outline.document;
        if let Some(first) = tally.bad_lines.first.first() {
            let skipped = Seen::times(tally.bad_lines.count, first.offset);
            self.add(Rule::MalformedLines, None, skipped, || {
                format!("The document has {} that cannot be read ({})", plural(skipped.count, "line"), first.mistake)
            });
        }
        if document.is_utf16() {
            self.add_unplaced(
                Rule::Utf16,
                None,
                format!("The file is saved as {} and not as UTF-8", document.encoding()),
            );
        }
        if document.has_bom {
            self.add_unplaced(Rule::Bom, None, "The file starts with an invisible byte-order mark".into());
        }
        if is_encoded_twice(listing.outline) {
            let claim = "The whole document is JSON inside a string, so programs see one piece of text and no data";
            self.add_unplaced(Rule::EncodedTwice, None, claim.into());
        }
        let in_keys = |seen: Seen, what: &'static str| {
            move || format!("The document has {what} in {}", plural(seen.count, "key"))
        };
        self.add(Rule::NulCharacters, None, tally.keys_with_nul, in_keys(tally.keys_with_nul, "the character NUL"));
        let lone = tally.keys_with_lone_surrogate;
        self.add(Rule::LoneSurrogate, None, lone, in_keys(lone, "half a character"));
        for id in listing.unlisted() {
            self.check_hazards(listing.outline.at(id), None);
        }

        let mut left_out = |which: &str| {
            self.add_unplaced(Rule::PathsLeftOut, None, format!("The paths {which} are counted but not listed"));
        };
        if listing.met(Limit::Paths) {
            left_out(if listing.met_limit_on_bytes() { "under very long keys" } else { "past --max-paths" });
        }
        if listing.met(Limit::Depth) {
            left_out("past --max-depth");
        }
    }

    /// For a document that is no server's message.
    pub(crate) fn check_rows(&mut self, outline: &Outline<'_>, row_count: u64) {
        let is_empty_object = outline.is_one_object && outline.tree.nodes.len() == 1;
        if row_count == 0 || is_empty_object {
            self.add_unplaced(Rule::NoRows, None, "The document can be read, but it has no rows".into());
        }
    }
}

pub(super) fn is_encoded_twice(outline: &Outline<'_>) -> bool {
    let is_one_string =
        || outline.layout == Layout::Document && matches!(outline.document.first_byte(), Ok(Some(b'"')));
    let Some(whole) = outline.tree.bare_records.filter(|_| is_one_string()).map(|id| outline.at(id)) else {
        return false;
    };
    let Some(strings) = whole.strings() else { return false };
    // A very long string is never held whole, so it is told by its start.
    let starts_as_json = |text: String| {
        let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
        ["{\"", "[{", "[[", "[\""].contains(&start.as_str()) && text.ends_with('…')
    };
    strings.spelled(Spelling::EmbeddedJson).any() || whole.first_text().is_some_and(starts_as_json)
}

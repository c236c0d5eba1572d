//! Following a chosen publisher through a change of name.

use std::collections::BTreeSet;

use jhound_model::Publisher;

/// A publisher that the user chose, and the organizations that have answered to that.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ChosenPublisher {
    /// The name, title or id, as it was typed.
    pub typed: String,
    /// The ids of those organizations, in earlier runs and in this one. Two can share a title.
    pub ids: BTreeSet<String>,
    /// This listing has met a dataset of it.
    pub is_met: bool,
}

impl ChosenPublisher {
    /// Says whether a dataset's publisher is this one, and notes it if so.
    pub(super) fn meet(&mut self, publisher: &Publisher) -> bool {
        let is_known = publisher.id.as_ref().is_some_and(|id| self.ids.contains(id));
        let is_this = is_known || publisher.is_called(&self.typed);
        if is_this {
            self.is_met = true;
            self.ids.extend(publisher.id.clone());
        }
        is_this
    }
}

//! From inputs to the tables that will hold them.

pub mod columns;
pub mod corpus;
pub mod layout;
mod note;
pub mod tree;
pub mod verdict;

use std::collections::BTreeSet;

use jhound_analyzer::Options;

pub use self::note::Note;
use self::{
    corpus::{Corpus, Surveyed},
    layout::Entrances,
    tree::Tree,
};
use crate::{
    Dialect, Result,
    sources::{Source, Sources},
    survey::Survey,
    table::Table,
    values::text::spelled,
};

/// What a caller may choose about a plan.
#[derive(Debug, Clone)]
pub struct PlanOptions {
    /// How the inputs are read and profiled.
    pub profile: Options,
    /// The kind of target, which sets the limits and the types.
    pub dialect: Dialect,
    /// Turn a column of strings into numbers, booleans or dates where every value converts exactly.
    pub cast: bool,
    /// Leave out malformed lines, which are otherwise an error.
    pub skip_bad: bool,
    /// Take an error body, a pending status or a capped first page, which are otherwise an error.
    pub force: bool,
}

impl PlanOptions {
    /// Refuses a document that should not be loaded, or says what is odd about it.
    pub(crate) fn admit(&self, source: &Source, survey: &Survey) -> Result<Vec<Note>> {
        if !self.skip_bad {
            survey.refuse_malformed_lines()?;
        }
        if !self.force {
            survey.refuse_stand_ins()?;
        }
        let (profile, input) = (&survey.profile, || source.name.clone());
        let skipped = |&first| Note::SkippedLines { input: input(), count: profile.malformed_lines, first };
        let limited = (profile.max_paths_met || profile.max_depth_met).then(|| Note::PastLimits { input: input() });
        Ok(profile.malformed_line_numbers.first().map(skipped).into_iter().chain(limited).collect())
    }
}

/// Inputs that have been profiled, and the tables that will hold them.
pub struct Plan {
    pub(crate) dialect: Dialect,
    pub(crate) tables: Vec<Table>,
    pub(crate) tree: Tree,
    pub(crate) feeds: Vec<Feed>,
    pub(crate) origin: Origin,
    pub(crate) notes: Vec<Note>,
}

/// Documents, and where their records enter the tree.
pub(crate) struct Feed {
    pub sources: Sources,
    pub documents: Vec<Surveyed>,
    pub entrances: Entrances,
}

/// What the user's inputs were. With a mapping, the feeds are made from them.
pub(crate) struct Origin {
    /// The identity of each, unless one has none.
    pub identities: Option<BTreeSet<String>>,
    pub values: u64,
    pub non_finite: bool,
    /// The rows stand at more than one path, or their columns in more than one order.
    pub is_uneven: bool,
    pub notes: Vec<Note>,
}

impl Origin {
    pub fn of(corpus: &Corpus) -> Self {
        let alike =
            |pair: &[Surveyed]| pair[0].wraps_rows == pair[1].wraps_rows && pair[0].positions == pair[1].positions;
        Self {
            identities: corpus.sources.iter().map(|source| source.identity.as_deref().map(spelled)).collect(),
            values: corpus.documents.iter().map(|document| document.values).sum(),
            non_finite: corpus.non_finite,
            is_uneven: corpus.rows_paths.len() > 1 || !corpus.documents.windows(2).all(alike),
            notes: corpus.notes.clone(),
        }
    }
}

impl Plan {
    /// What the user should hear about this plan.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

//! From inputs to the tables that will hold them.

pub mod binding;
pub mod columns;
pub mod corpus;
mod evidence;
pub mod layout;
mod note;
mod options;
mod pages;
mod stored;
pub mod tree;
mod trial;
mod twins;

use std::collections::{BTreeSet, HashMap};

pub(crate) use self::pages::Page;
pub use self::{
    binding::ColumnType,
    note::Note,
    options::{BadLines, MixedCrs, OnDrift, PlanOptions, StandIns, Style},
    stored::StoredLayout,
};
use self::{
    corpus::{Corpus, Surveyed},
    layout::Roots,
    tree::Tree,
};
use crate::{Dialect, geo::Crs, mapping::RowStarts, sources::Sources, table::Table, values::text::spelled};

/// Inputs that have been profiled, and the tables that will hold them.
pub struct Plan {
    pub(crate) dialect: Dialect,
    pub(crate) on_drift: OnDrift,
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
    pub roots: Roots,
    /// Where the rows come from, if a mapping has made these documents.
    pub row_starts: Option<RowStarts>,
}

/// What the user's inputs were. With a mapping, the feeds are made from them.
pub(crate) struct Origin {
    /// The identity of each, unless one has none.
    pub identities: Option<BTreeSet<String>>,
    /// See [`PlanOptions::renamed`].
    pub renamed: Vec<(String, String)>,
    pub values: u64,
    /// Some row is an object, and so may have a geometry.
    pub has_objects: bool,
    pub non_finite: bool,
    pub crs: Option<Crs>,
    pub declared: HashMap<String, binding::Binding>,
    /// The rows stand at more than one path.
    pub is_uneven: bool,
    /// There are rows, and the user did not say where.
    pub rows_guessed: bool,
    pub notes: Vec<Note>,
}

impl Origin {
    pub fn of(corpus: &Corpus, options: &PlanOptions) -> Self {
        let values = corpus.documents.iter().map(|document| document.values).sum();
        let alike =
            |pair: &[Surveyed]| pair[0].wraps_rows == pair[1].wraps_rows && pair[0].rows_record == pair[1].rows_record;
        Self {
            identities: corpus.sources.iter().map(|source| source.identity.as_deref().map(spelled)).collect(),
            renamed: options.renamed.iter().map(|(old, new)| (spelled(old), spelled(new))).collect(),
            values,
            has_objects: corpus.rows.objects > 0,
            rows_guessed: values > 0 && options.profile.rows.is_none(),
            non_finite: corpus.non_finite,
            crs: corpus.crs.clone(),
            declared: corpus.declared.clone(),
            is_uneven: corpus.rows_paths.len() > 1 || !corpus.documents.windows(2).all(alike),
            notes: corpus.notes.clone(),
        }
    }
}

impl Plan {
    /// What the user should hear about this plan.
    pub fn notes(&self) -> Vec<Note> {
        let columns = self.tables.iter().flat_map(|table| table.columns.iter().map(move |column| (table, column)));
        let of_types = columns.flat_map(|(table, column)| Note::of_type(table, column, self.dialect));
        let with_rows = self.tables.iter().filter(|_| self.origin.has_objects);
        let of_geometries = with_rows.filter_map(|table| Note::of_geometries(table, self.dialect));
        self.notes.iter().cloned().chain(of_types).chain(of_geometries).collect()
    }
}

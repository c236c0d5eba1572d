//! Every query on jhound's metrics database, which is SQLite or PostgreSQL.
//!
//! A run is [begun](Store::begin_run), given its [resources](Store::add_resources), given an [`Outcome`] for each that
//! is [pending](Store::pending), and [finished](Store::finish_run). Every step may be repeated, so a run that is
//! killed is resumed by taking the same steps again.

mod accept;
mod catalogues;
mod comparing;
mod content_key;
mod datasets;
mod db;
mod documents;
mod error;
mod evidence;
mod expectations;
mod families;
mod finish;
mod history;
mod judging;
mod kept;
mod listing;
mod local;
mod location;
mod lock;
mod news;
mod outcome;
mod own_checks;
mod portals;
mod precedents;
mod prune;
mod record;
mod recorded;
mod run;
mod scope;
mod snapshot;
mod spill;
mod sql;
mod store;
mod summary;
mod suspects;
mod waivers;
mod workers;
mod writer;

pub use crate::{
    content_key::{ContentKey, reading_of},
    error::{Error, Problem, Result},
    history::Activity,
    kept::KeptFile,
    listing::{Holder, Pending, Previous, Progress},
    location::{BadLocation, Location},
    outcome::{Content, ContentBuilder, Outcome, fault_of},
    record::StoredPart,
    run::{NewRun, Run},
    snapshot::StoredDocument,
    sql::{NAMED_QUERIES, NamedQuery, Question, View, figure_sql, views},
    store::Store,
    workers::Worker,
    writer::Writer,
};

//! Counting: a tree with a node for each path, and the passes over a document that fill it.
//!
//! # Concepts
//!
//! - The [`Tree`] has a [`Node`] for each path. A node counts the values at its path by type, and the records and rows
//!   that hold it.
//! - The *walker* is the scanner's visitor. It keeps a *frame* for each open container, follows keys from node to
//!   node, and notes where strings and numbers lie for [`values`](crate::values) to measure.
//! - The [`Plan`] says which paths are maps and where the rows are. Both must be known before a pass starts, since
//!   the counts of each key do not show how many rows or entries had it.
//! - A *pass* takes the text from start to end under one plan. One that finds a map too late goes on as a *dry run*,
//!   which only looks for more maps. A [`Tally`] is a pass that ended with its plan unchanged.
//! - A *piece* is a part of the text that another thread counts with a *fork* of the walker, from a guessed *split
//!   point*. The pass *absorbs* it only if the guess was right, so the result is always that of one thread.
//!
//! # The passes
//!
//! Most documents take the straight line down the left, once.
//!
//! ```text
//!        ┌────────────────────────────── a new pass, under the changed plan ◄───────────────────────┐
//!        ▼                                                                                          │
//!  ┌───────────┐  Restart: a map is guessed from its first keys, or the guess is refuted            │
//!  │  opening  ├────────────────────────────────────────────────────────────────────────────────────┤
//!  └─────┬─────┘                                                                                    │
//!        ▼                                                                                          │
//!  ┌───────────┐  Restart: maps are found within the first piece                                    │
//!  │  lead-in  ├────────────────────────────────────────────────────────────────────────────────────┤
//!  │ 1 thread  │◄──┐                                                                                │
//!  └─────┬─────┘   │ Continue: no open container is worth sharing out yet                           │
//!        ├─────────┤                                                                                │
//!        ▼         │ Resplit: the container has closed, or maps are found later on,                 │
//!  ┌───────────┐   │          which makes this pass a dry run                                       │
//!  │ parallel  ├───┘                                                                                │
//!  └─────┬─────┘                                                                                    │
//!        ▼ Done, from any of the three                                                              │
//!  ┌───────────┐  this was a dry run, or the whole text shows more maps                             │
//!  │    end    ├────────────────────────────────────────────────────────────────────────────────────┤
//!  │           │  values are not to be shown, and some keys look like data                          │
//!  │           ├────────────────────────────────────────────────────────────────────────────────────┘
//!  └─────┬─────┘
//!        ▼
//!      Tally
//! ```
//!
//! | State | File | What it does |
//! |---|---|---|
//! | opening | `pass`, `early_map_guess` | the first lead-in, which may pause after any key to guess at a map |
//! | lead-in | `driver`, `pass` | scans part of a piece, and looks for maps if the paths have grown |
//! | parallel | `parallel`, `split_point` | takes the items of one container a piece at a time, and looks likewise |
//! | end | `driver`, `maps`, `data_keys` | looks for maps with all the evidence, and decides on another pass |
//!
//! The first pass takes the outermost collections for rows. Where that proves wrong, or the rows are read by position,
//! [`explain`](crate::explain) asks for one more, under a plan that no longer changes.

mod data_keys;
mod driver;
mod early_map_guess;
mod frame;
mod geo;
mod key_class;
mod key_stack;
mod map_rules;
mod maps;
mod node;
mod parallel;
mod pass;
mod plan;
mod recent_keys;
mod split_point;
mod stretches;
mod tree;
mod visit;
mod walker;

pub(crate) use self::{
    data_keys::looks_like_data,
    driver::{Tally, tally},
    geo::{GeoTally, GeoType, Member},
    key_class::KeyClass,
    map_rules::MOST_LABELS,
    node::{Node, NodeId},
    plan::{ArrayRows, Plan, RowPlan},
    tree::{LeftOut, Limit, Tree},
};

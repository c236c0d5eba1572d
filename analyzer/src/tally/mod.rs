//! Counting: a tree with a node for each path, and the passes over a document that fill it.

mod data_keys;
mod driver;
mod early_map_guess;
mod frame;
mod geo;
mod key_class;
mod key_stack;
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
    node::{Node, NodeId},
    plan::{Plan, RowPlan},
    tree::{LeftOut, Limit, Tree},
};

//! Counting: a tree with a node for each path, and the passes over a document that fill it.

mod anchor;
mod course;
mod data_keys;
mod frame;
mod geo;
mod glimpse;
mod key_shape;
mod keys;
mod maps;
mod node;
mod pass;
mod plan;
mod recent;
mod stretches;
mod sweep;
mod tree;
mod visit;
mod walker;

pub(crate) use self::{
    course::{Tally, tally},
    data_keys::looks_like_data,
    geo::{GeoTally, GeoType, Member},
    node::{Node, NodeId},
    plan::{Plan, RowPlan},
    tree::{LeftOut, Limit, Tree},
};

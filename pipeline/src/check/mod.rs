//! Giving each address an outcome. Local runs and workers share all of it.
//!
//! [`Work`] gathers a run's pending resources into [`Job`]s, one for each address. [`schedule`] starts them, in a queue
//! for each host. The [`Checker`] takes each job through its steps: [`fetch`] it, [`read`] it unless its content is
//! known, [`keep`] it if that is wanted, and send the outcome to the store's writer.

mod capacity;
mod checker;
mod contracts;
mod fetch;
mod keep;
mod link;
mod read;
mod schedule;
mod suspects;
mod tries;
mod work;

pub(crate) use self::{
    capacity::Capacity,
    checker::Checker,
    contracts::Contracts,
    keep::Keeper,
    read::{input_of, stand_in},
    tries::Tries,
    work::{Job, Work},
};

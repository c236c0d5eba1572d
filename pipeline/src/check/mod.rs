//! Giving each address an outcome. Local runs and workers share all of it.

mod checker;
mod fetch;
mod keep;
mod read;
mod schedule;
mod tries;
mod work;

pub(crate) use self::{
    checker::Checker,
    keep::Keeper,
    read::input_of,
    tries::Tries,
    work::{Job, Work},
};

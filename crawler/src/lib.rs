//! A CKAN portal's catalogue, and polite, guarded downloads.

mod cause;
mod resource;
mod transfer;

pub use crate::{
    cause::{Cause, Fault, Verdict},
    resource::Resource,
    transfer::{Redirect, Transfer, Validators},
};

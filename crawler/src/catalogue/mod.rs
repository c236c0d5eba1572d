//! Finding a portal's API, and listing its JSON resources.

mod answer;
mod dataset;
mod discover;
mod format;
mod lenient;
mod listing;
mod portal;
mod selection;

pub use self::{
    listing::{Coverage, Listing},
    portal::Portal,
    selection::Selection,
};

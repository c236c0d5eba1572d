//! Profiles of documents, as text, Markdown and CSV.

mod chart;
mod failure;
mod flat;
mod listing;
mod text;
pub(crate) mod values;
pub(crate) mod words;

pub use self::{
    chart::{field_chart, missing_map},
    failure::Failure,
    flat::{csv, csv_headings, markdown},
    listing::{Listing, Total},
    text::{Detail, text},
};

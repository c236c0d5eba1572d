//! Profiles of documents, as text, Markdown and CSV.

mod chart;
mod flat;
mod listing;
mod text;
pub(crate) mod words;

pub use self::{
    chart::{field_chart, missing_map},
    flat::{csv, csv_headings, markdown, markdown_failure},
    listing::{Listing, Total},
    text::{Detail, failure, text},
};

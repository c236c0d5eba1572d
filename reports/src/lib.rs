//! What people read: terminal, HTML, Markdown and CSV.

pub mod csv;
pub mod human;
pub mod markdown;
pub mod profile;
mod table;
mod terminal;
mod text;

pub use crate::{
    table::{Cell, Column, Table},
    terminal::{Terminal, Tone},
    text::printable,
};

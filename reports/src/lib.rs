//! What people read: terminal, HTML, Markdown and CSV.

pub mod changes;
pub mod csv;
pub mod families;
pub mod html;
pub mod human;
pub mod markdown;
pub mod profile;
pub mod rows;
pub mod site;
pub mod summary;
mod table;
mod terminal;
mod text;

pub use crate::{
    table::{Cell, Column, Table},
    terminal::{Terminal, Tone},
    text::printable,
};

//! What people read: terminal, HTML, Markdown and CSV. Plain data goes in and text comes out; there is no database here.
//!
//! Each subject has a module: a document's [`profile`], a run's [`summary`], [`changes`] between versions, [`families`],
//! the [`rows`] that answer a query, and the [`site`] that shows a whole database in a browser.
//!
//! They share a few building blocks. A [`Table`] fits itself to a [`Terminal`], or is written as Markdown. [`human`]
//! spells figures. Text from a portal or a document must stay text, so it reaches its reader only through
//! [`printable`], [`markdown::escape`], [`csv`] or a template of [`html`].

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

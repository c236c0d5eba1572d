//! What people read: terminal, HTML, Markdown and CSV.

mod text;

pub use text::printable;

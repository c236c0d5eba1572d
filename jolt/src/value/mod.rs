//! JSON values in memory: small copyable handles into arenas that are reused from one row to the next.

mod number;
mod read;
mod text;
mod tree;
mod workspace;
mod write;

pub use self::{
    number::Number,
    read::{Builder, Repeats},
    text::{Key, MAX_TEXT, Span, Texts},
    tree::{Entry, Node, Slot, Slots, Tree, Value},
    workspace::{Constants, Workspace},
    write::{Style, Writer},
};

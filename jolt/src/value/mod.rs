//! JSON values in memory: small copyable handles into arenas that are reused from one row to the next.
//!
//! The few functions that are always inlined run for each key or value. Left to the compiler, a shift takes 10 to 14%
//! longer.

mod handle;
mod number;
mod read;
mod text;
mod tree;
mod workspace;
mod write;

pub use self::{
    handle::{Entry, Node, Slot, Slots, Value},
    number::Number,
    read::{Builder, Repeats},
    text::{Key, MAX_TEXT, Span, Texts},
    tree::Tree,
    workspace::{Constants, Workspace},
    write::{JsonWriter, Style},
};

//! The parts of a spec that several operations share, and how they are read.

mod compiler;
mod escape;
mod json;
mod nifi;
mod note;
mod path;
mod pattern;
mod rules;
mod selector;

pub use self::{
    compiler::{Compiler, ROOT_LEVELS, intern},
    escape::{alternatives, unescape_bars},
    json::{Json, Kind, Member, Source},
    nifi::unevaluated_expressions,
    note::Note,
    path::{Capture, Index, Lookup, Part, Path, Piece, Template},
    rules::{Literal, Matcher, Rules},
    selector::Selector,
};

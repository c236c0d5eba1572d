//! Single values: how they are spelled in a cell, and what they convert to exactly.

pub mod cast;
pub mod number;
pub mod text;

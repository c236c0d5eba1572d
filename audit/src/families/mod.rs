//! Families: documents whose rows have much the same fields.
//!
//! Documents are compared by their [`data_fields`]. The first of its kind *founds* a family, and later ones join the
//! founder that they share most with. A document never moves, so a family's id stays the same from run to run.

mod assign;
mod fields;
mod grouping;

pub use self::{
    assign::{Assignment, Founder, Newcomer, assign},
    fields::data_fields,
};

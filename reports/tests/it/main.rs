//! The formats of reports, from plain data.

mod formats;

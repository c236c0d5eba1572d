//! Schemas from JSON profiles, and lossless loading into tables.

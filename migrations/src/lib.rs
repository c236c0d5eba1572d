//! The SQL schema of jhound's metrics database.

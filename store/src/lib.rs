//! Every query on jhound's metrics database.

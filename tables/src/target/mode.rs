//! What a load is asked to do.

/// What to do about tables that are there already.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Mode {
    /// Replace them if all their rows came from these inputs and are unchanged, else refuse.
    #[default]
    Refresh,
    /// Replace them.
    Replace,
    /// Add the rows, and any new columns.
    Append,
    /// Append, and delete the earlier rows that have the same value in this column, with their children.
    Upsert(String),
}

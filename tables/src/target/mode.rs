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
    /// Append, and delete the earlier rows that have the same key, with their children.
    Upsert(Key),
}

/// What identifies a row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    /// The name of a column, or several with commas between them.
    pub columns: String,
    /// What to do where new rows share a key.
    pub repeats: RepeatedKeys,
}

/// What to do where new rows share a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RepeatedKeys {
    /// They are an error.
    Refuse,
    /// Only the last of them is kept.
    LastWins,
}

impl From<&str> for Key {
    fn from(columns: &str) -> Self {
        Self { columns: columns.into(), repeats: RepeatedKeys::Refuse }
    }
}

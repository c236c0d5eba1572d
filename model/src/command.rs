//! The commands that jhound shows for the user to type.

use std::{borrow::Cow, fmt};

use crate::Scope;

/// A `jhound` command. It is displayed so that a POSIX shell passes each value on unchanged.
///
/// ```
/// use jhound_model::Command;
///
/// let command = Command::new("sql --list").option("--db", "my data.db");
/// assert_eq!(command.to_string(), "jhound sql --list --db 'my data.db'");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command(String);

impl Command {
    /// A command that begins with these words, which are jhound's own and need no quotes.
    pub fn new(words: &str) -> Self {
        Self(format!("jhound {words}"))
    }

    /// The same, with a flag that takes no value.
    pub fn flag(self, name: &'static str) -> Self {
        Self(format!("{self} {name}"))
    }

    /// The same, with one more argument, which must not look like a flag.
    pub fn argument(self, value: &str) -> Self {
        Self(format!("{self} {}", quoted(value)))
    }

    /// The same, with a flag and its value.
    pub fn option(self, name: &'static str, value: &str) -> Self {
        // Standing alone, such a value would be read as another flag.
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        Self(format!("{self} {name}{joint}{}", quoted(value)))
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn quoted(value: &str) -> Cow<'_, str> {
    shlex::Quoter::new().allow_nul(true).quote(value).expect("only NUL can be refused")
}

/// What the user is looking at, and so what a command must be told to look at the same.
#[derive(Debug, Clone, Default)]
pub struct CommandContext {
    /// The database, unless a command would find it unasked.
    pub database: Option<String>,
    /// The resources in view.
    pub scope: Scope,
}

impl CommandContext {
    /// A command on the same database.
    pub fn on_database(&self, words: &str) -> Command {
        self.with_database(Command::new(words))
    }

    /// The command that lists the same families.
    pub fn families(&self) -> Command {
        self.with_scope(Command::new("families"))
    }

    /// The command that loads those members of a family that are in view.
    pub fn load_family(&self, id: &str) -> Command {
        self.with_scope(Command::new("load").option("--family", id).option("--into", "data.db"))
    }

    fn with_scope(&self, mut command: Command) -> Command {
        if let Some(portal) = &self.scope.portal {
            command = command.option("--portal", portal);
        }
        if self.scope.clearance.is_private() {
            command = command.flag("--include-private");
        }
        self.with_database(command)
    }

    fn with_database(&self, command: Command) -> Command {
        match &self.database {
            Some(database) => command.option("--db", database),
            None => command,
        }
    }
}

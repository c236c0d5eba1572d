//! Keeps the secrets of the addresses on the command line out of every message, whoever wrote its words.

use std::{env, sync::LazyLock};

use jhound_crawler::Secrets;

static TYPED: LazyLock<Vec<Secrets>> = LazyLock::new(|| {
    let arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    arguments.filter(|argument| may_be_web_address(argument)).map(|address| Secrets::of(&address)).collect()
});

/// The message, without any secret that a server, a library or the parser of the flags has quoted in it.
pub fn scrub(message: String) -> String {
    TYPED.iter().fold(message, |message, secrets| secrets.scrub(&message))
}

/// The options of a PostgreSQL address are no secrets, and the commands that are shown need them.
fn may_be_web_address(argument: &str) -> bool {
    let Some((start, _)) = argument.split_once('?') else { return false };
    let is_database = start.contains("postgres://") || start.contains("postgresql://");
    start.contains(['/', '.']) && !start.contains(' ') && !is_database
}

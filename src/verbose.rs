//! `-v`: a line on standard error for each request, retry and wait.

use std::io;

use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt};

use crate::exit;

/// Begins the log. It has only jhound's own events, since those of libraries may quote a header or a statement.
pub fn start() {
    let lines = fmt::layer().with_timer(fmt::time::uptime()).with_level(false).with_target(false).with_writer(|| Line);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("jhound", Level::INFO)).init();
}

pub fn is_on() -> bool {
    tracing::enabled!(Level::INFO)
}

/// Takes one event in each write, and prints it as any message is: with no secret, and safe for a terminal.
struct Line;

impl io::Write for Line {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        exit::complain(String::from_utf8_lossy(event).trim());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

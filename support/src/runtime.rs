//! The tokio runtimes that jhound uses. Each has timers and I/O.

use std::io;

use tokio::runtime::Builder;
pub use tokio::runtime::Runtime;

/// Starts no thread, so its tasks run only during `block_on`.
pub fn on_this_thread() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Has one thread of its own, so its tasks go on while the caller does other work.
pub fn in_background() -> io::Result<Runtime> {
    Builder::new_multi_thread().worker_threads(1).enable_all().build()
}

/// Has a thread for each core.
pub fn on_every_core() -> io::Result<Runtime> {
    Runtime::new()
}

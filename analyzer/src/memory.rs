//! Asking the system for memory beforehand. Once an allocation fails, Rust aborts, and nothing can be explained.

use std::io;

/// The system would not grant this many bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("about {} MB of memory, which the system refuses", .0 / 1_000_000)]
pub struct Refused(u64);

/// Finds out whether so many more bytes could be had. They are not touched, and are given back at once.
pub fn ask_for(bytes: u64) -> Result<(), Refused> {
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(trial);
    if is_granted { Ok(()) } else { Err(Refused(bytes)) }
}

/// Asks for what it takes to hold the value at `offset` whole, now that it has been found to pass `len` bytes.
pub fn ask_to_hold(offset: u64, len: usize) -> Result<(), crate::Error> {
    /// Twice the length so far: as read, as gathered and as written.
    const PER_BYTE: u64 = 6;
    ask_for(len as u64 * PER_BYTE).map_err(|refused| {
        let message = format!("the value at byte {offset} needs {refused}; give jhound more memory");
        io::Error::new(io::ErrorKind::OutOfMemory, message).into()
    })
}

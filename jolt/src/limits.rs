//! Bounds on what one value may cost, so that no spec and no data can take all the time or memory.

use jhound_analyzer::{memory, scan::MAX_NESTING};

use crate::error::ApplyError;

// What each byte of input adds to the limits. They are far above what a spec that moves and copies values takes.
const MEMORY_PER_BYTE: usize = 64;
const STEPS_PER_BYTE: usize = 100;
const PADDING_PER_BYTE: usize = 4;

/// Reading this much text takes about as long as trying one rule.
pub const BYTES_PER_STEP: usize = 16;

/// What transforming one value may take. Each allowance grows with the size of that value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of working memory, and of output, besides 64 for each byte of input.
    pub memory: usize,
    /// Rules tried and values handled, besides 100 for each byte of input.
    pub steps: usize,
    /// Nulls written to fill gaps in lists, besides 4 for each byte of input.
    pub padding: usize,
}

impl Default for Limits {
    fn default() -> Self {
        // A spec that runs away is stopped within seconds, and well within an ordinary machine's memory.
        Self { memory: 256 << 20, steps: 100_000_000, padding: 2_000_000 }
    }
}

/// What is left of the [`Limits`] for the value in hand.
#[derive(Default)]
pub struct Budget {
    pub memory: usize,
    steps: usize,
    padding: usize,
}

impl Budget {
    pub fn new(limits: Limits, input_bytes: usize) -> Self {
        let grown = |base: usize, per_byte: usize| base.saturating_add(input_bytes.saturating_mul(per_byte));
        Self {
            memory: grown(limits.memory, MEMORY_PER_BYTE),
            steps: grown(limits.steps, STEPS_PER_BYTE),
            padding: grown(limits.padding, PADDING_PER_BYTE),
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), ApplyError> {
        self.steps = self.steps.checked_sub(steps).ok_or(ApplyError::TooManySteps)?;
        Ok(())
    }

    /// Pays for a pass over some text.
    #[inline]
    pub fn read(&mut self, bytes: usize) -> Result<(), ApplyError> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    /// Pays for the nulls between the end of a list and `index`.
    pub fn pad(&mut self, length: usize, index: usize) -> Result<(), ApplyError> {
        self.padding = self.padding.checked_sub(index - length).ok_or(ApplyError::IndexTooLarge(index))?;
        Ok(())
    }
}

/// Asks the system beforehand for the memory that a large value will take.
pub fn check_memory_for(bytes: u64, count_values: impl FnOnce() -> u64) -> Result<(), ApplyError> {
    /// Less text needs some tens of megabytes at most. Batches of ordinary rows are below it, and pay for no count.
    const SMALL: u64 = 256 << 10;
    /// Its text as read, as decoded and as written, each with room to grow.
    const PER_BYTE: u64 = 6;
    /// An entry of 32 bytes while its container is read, and one in the tree before and after, with room to grow.
    const PER_VALUE: u64 = 224;
    if bytes < SMALL {
        return Ok(());
    }
    memory::ask_for(bytes * PER_BYTE + count_values() * PER_VALUE).map_err(ApplyError::OutOfMemory)
}

/// Each value inside another follows a comma or an opening bracket. Those in strings count too, which errs on the
/// safe side and takes no scan.
pub fn most_values_in(text: &[u8]) -> u64 {
    text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() as u64
}

/// How many containers enclose a value. Every recursion over values carries one, which bounds the stack.
#[derive(Debug, Clone, Copy, Default)]
pub struct Depth(pub usize);

impl Depth {
    #[inline]
    pub fn inside(self) -> Result<Self, ApplyError> {
        if self.0 < MAX_NESTING { Ok(Self(self.0 + 1)) } else { Err(ApplyError::TooDeep) }
    }
}

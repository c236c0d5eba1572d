//! The allocator, which ends the process with one line when memory runs out.

#![allow(unsafe_code, reason = "stable Rust has no other hook on a failed allocation")]

use std::{
    alloc::{GlobalAlloc, Layout},
    io::{self, Write},
    process,
};

use mimalloc::MiMalloc;

use crate::exit;

/// A small document costs more in allocation than in scanning, with the system's allocator.
#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

// SAFETY: each call goes to mimalloc unchanged, and its result is returned unchanged or not at all.
unsafe impl GlobalAlloc for Checked {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { give_up() } else { block }
}

/// It allocates nothing. What is on disk is as safe as after a kill.
#[cold]
fn give_up() -> ! {
    // Held to the end, so that only one thread speaks.
    let mut stderr = io::stderr().lock();
    let _ =
        stderr.write_all(b"jhound: out of memory; allow it more, or use fewer --threads (or --each, in a transform)\n");
    process::exit(exit::UNFINISHED.into())
}

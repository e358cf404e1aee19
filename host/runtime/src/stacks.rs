//! Stacks for fibers that take as few memory mappings as they can.
//!
//! A rank keeps two stacks once it has run a callback. With wasmtime's own, each of which has a
//! mapping for its guard page, 10,000 such ranks would pass what Linux allows a process.

use crate::resident::page_bytes;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use wasmtime::{StackCreator, StackMemory};

/// Makes a guard page without a mapping of its own, since Linux 6.13.
const MADV_GUARD_INSTALL: i32 = 102;
/// On other systems, only this many stacks at a time get a guard page. It is a second line of
/// defence, since compiled code checks the stack's limit by itself.
const MAX_MAPPED_GUARDS: u32 = 1024;

static LIVE_STACKS: AtomicU32 = AtomicU32::new(0);

pub struct Stacks;

/// A mapping whose first page is the guard.
struct Stack(Range<usize>);

// SAFETY: each stack is a fresh, zeroed mapping of whole pages that nothing else uses.
unsafe impl StackCreator for Stacks {
    fn new_stack(&self, bytes: usize, _zeroed: bool) -> wasmtime::Result<Box<dyn StackMemory>> {
        let (page, bytes) = (page_bytes(), bytes.next_multiple_of(page_bytes()) + page_bytes());
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // Without this, stacks that have merged into one mapping could be given huge pages.
        #[cfg(target_os = "linux")]
        let flags = flags | libc::MAP_STACK;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the system chooses an unused address.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(std::io::Error::last_os_error().into());
        }
        let may_map_guard = LIVE_STACKS.fetch_add(1, Relaxed) < MAX_MAPPED_GUARDS;
        // SAFETY: the page belongs to the new mapping, which is not in use yet.
        unsafe {
            let is_guarded =
                cfg!(target_os = "linux") && libc::madvise(start, page, MADV_GUARD_INSTALL) == 0;
            if !is_guarded && may_map_guard {
                libc::mprotect(start, page, libc::PROT_NONE);
            }
        }
        let start = start.expose_provenance();
        Ok(Box::new(Stack(start..start + bytes)))
    }
}

// SAFETY: the ranges lie in the mapping, which lasts until the stack is dropped.
unsafe impl StackMemory for Stack {
    fn top(&self) -> *mut u8 {
        self.0.end as *mut u8
    }

    fn range(&self) -> Range<usize> {
        self.0.start + page_bytes()..self.0.end
    }

    fn guard_range(&self) -> Range<*mut u8> {
        self.0.start as *mut u8..self.range().start as *mut u8
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        LIVE_STACKS.fetch_sub(1, Relaxed);
        // SAFETY: wasmtime drops a stack only when its fiber has ended.
        unsafe { libc::munmap(self.0.start as *mut _, self.0.len()) };
    }
}

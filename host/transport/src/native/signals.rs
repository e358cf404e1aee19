//! Takes back the signals that an MPI library claims when it is loaded or started.
//!
//! UCX, Open MPI and PSM catch faults to print a backtrace, which would run before or instead of
//! our own handling of traps. They also catch or swallow the signals that should end a job.

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP, c_int};
use std::{mem, ptr};

const OURS: [c_int; 9] =
    [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGINT, SIGTERM, SIGHUP];

pub fn keeping_handlers<T>(action: impl FnOnce() -> T) -> T {
    let handlers = OURS.map(|signal| {
        // SAFETY: zeroes are a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut handler = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut handler);
            (signal, handler)
        }
    });
    let outcome = action();
    for (signal, handler) in handlers {
        // SAFETY: this was the signal's handler a moment ago.
        unsafe { libc::sigaction(signal, &handler, ptr::null_mut()) };
    }
    outcome
}

//! What a job may use.

use crate::mappings::Mappings;
use std::time::Duration;

/// Passing a limit ends the job, with a message that names it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one rank's linear memory, touched or not.
    pub memory_bytes: u64,
    /// The memory that the whole job really occupies.
    pub resident_bytes: u64,
    /// Live MPI handles of one kind in one rank, and so also its messages that wait for a receiver.
    pub handles: usize,
    /// Files and folders that all ranks together have open.
    pub open_files: usize,
    /// What all ranks together write to standard output and error. Captured output is also held
    /// to [`Limits::CAPTURED_BYTES`] unless this is set.
    pub output_bytes: Option<u64>,
    pub time: Option<Duration>,
}

impl Limits {
    pub const MODULE_BYTES: u64 = 256 << 20;
    /// In a job that spans machines.
    pub const ALL_RANKS: u32 = 1 << 20;
    pub const WORKERS: u32 = 1024;
    pub const TABLES: usize = 8;
    pub const TABLE_ELEMENTS: usize = 1 << 20;
    /// A rank's call stack. C's local variables live in linear memory, on a stack of their own.
    pub const STACK_BYTES: usize = 8 << 20;
    /// Exceptions in flight, in one rank.
    pub const EXCEPTION_BYTES: u64 = 1 << 20;
    pub const CAPTURED_BYTES: u64 = 256 << 20;

    /// How many ranks one process can hold, in all of its jobs together.
    pub fn ranks() -> u32 {
        Mappings::most_ranks()
    }
}

/// Half of what the process may have open, so that a job cannot starve the embedder.
fn default_open_files() -> usize {
    const MOST: usize = 1 << 15;
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the pointer is to a local variable.
    unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) };
    MOST.min(limit.rlim_cur as usize / 2)
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory_bytes: 4 << 30,
            resident_bytes: crate::resident::machine_bytes() / 4 * 3,
            handles: wasmpi_engine::Limits::default().handles,
            open_files: default_open_files(),
            output_bytes: None,
            time: None,
        }
    }
}

/// A size as people write it, rounded up so that one just past a limit does not read as the limit.
pub(crate) fn size(bytes: u64) -> String {
    let unit =
        [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes >> shift > 0);
    unit.map_or(format!("{bytes} bytes"), |(shift, name)| {
        format!("{} {name}", (u128::from(bytes) * 10).div_ceil(1 << shift) as f64 / 10.0)
    })
}

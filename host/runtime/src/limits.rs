//! What a job may use.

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
    pub const WORKERS: u32 = 1024;
    pub const TABLES: usize = 8;
    pub const TABLE_ELEMENTS: usize = 1 << 20;
    /// A rank's call stack. C's local variables live in linear memory, on a stack of their own.
    pub const STACK_BYTES: usize = 8 << 20;
    /// Exceptions in flight, in one rank.
    pub const EXCEPTION_BYTES: u64 = 64 << 20;
    pub const CAPTURED_BYTES: u64 = 256 << 20;

    /// How many ranks one process can hold. Each takes about five of its memory mappings.
    pub fn ranks() -> u32 {
        const ADDRESS_SPACE_RANKS: u32 = 30_000;
        let mappings = std::fs::read_to_string("/proc/sys/vm/max_map_count")
            .ok()
            .and_then(|text| text.trim().parse::<u32>().ok());
        mappings.map_or(ADDRESS_SPACE_RANKS, |mappings| {
            ADDRESS_SPACE_RANKS.min(mappings.saturating_sub(1000) / 5)
        })
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory_bytes: 4 << 30,
            resident_bytes: crate::resident::machine_bytes() / 4 * 3,
            handles: wasmpi_engine::Limits::default().handles,
            open_files: 1 << 15,
            output_bytes: None,
            time: None,
        }
    }
}

/// A size as people write it.
pub(crate) fn size(bytes: u64) -> String {
    let unit =
        [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes >> shift > 0);
    unit.map_or(format!("{bytes} bytes"), |(shift, name)| {
        format!("{} {name}", ((bytes * 10) >> shift) as f64 / 10.0)
    })
}

//! Holds a rank's memory and tables to their limits.

use super::{Guest, Halt};
use crate::limits::{Limits, size};
use crate::outcome::Fault;

fn passed(message: String) -> wasmtime::Result<bool> {
    Err(Halt::Failed(Fault::Limit { message }).into())
}

impl wasmtime::ResourceLimiter for Guest {
    /// Also asked about the heap for exceptions, which its reservation bounds.
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        let (desired, limit) = (desired as u64, self.shared.limits.memory_bytes);
        if desired > maximum.map_or(u64::MAX, |maximum| maximum as u64).min(4 << 30) {
            self.was_memory_refused = true;
            return Ok(false);
        }
        if desired > limit {
            return passed(format!(
                "it needs {} of memory, and may have {} (--max-memory)",
                size(desired),
                size(limit)
            ));
        }
        if current as u64 == self.shared.memories.granted_bytes(self.rank) {
            self.shared.memories.grant(self.rank, desired);
        }
        self.is_memory_stale = true;
        Ok(true)
    }

    fn table_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if desired > Limits::TABLE_ELEMENTS {
            passed(format!("a table of more than {} elements", Limits::TABLE_ELEMENTS))
        } else {
            Ok(true)
        }
    }

    fn tables(&self) -> usize {
        Limits::TABLES
    }
}

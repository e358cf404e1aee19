//! Holds a rank's memory and tables to their limits.

use super::{Guest, Halt};
use crate::limits::{Limits, size};
use crate::outcome::Fault;
use std::sync::atomic::Ordering::Relaxed;

fn passed(message: String) -> wasmtime::Result<bool> {
    Err(Halt::Failed(Fault::Limit { message }).into())
}

impl wasmtime::ResourceLimiter for Guest {
    /// Also asked about the heap for exceptions, which its reservation bounds.
    fn memory_growing(
        &mut self,
        _: usize,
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
        // The two cannot be told apart here, and the heap is seldom the larger.
        if desired > self.shared.memories.granted_bytes(self.rank) {
            self.shared.memories.grant(self.rank, desired);
        }
        self.is_memory_stale = true;
        Ok(true)
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        if desired > Limits::TABLE_ELEMENTS {
            return passed(format!("a table of more than {} elements", Limits::TABLE_ELEMENTS));
        }
        let added_bytes = (desired - current) * size_of::<usize>();
        self.shared.table_bytes.fetch_add(added_bytes as u64, Relaxed);
        Ok(true)
    }

    fn tables(&self) -> usize {
        Limits::TABLES
    }
}

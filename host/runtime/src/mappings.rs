//! Shares out the process's memory mappings among its jobs.
//!
//! A process that has run out of them is aborted at its next allocation or thread.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// For the embedder, the allocator, the workers and the guard pages of fibers.
const SET_ASIDE: u32 = 4000;
/// What ranks must leave for callbacks and relief threads.
const HEADROOM: u32 = 1500;
/// Each rank reserves over 4 GiB of the 128 TiB.
const ADDRESS_SPACE_RANKS: u32 = 30_000;

static RESERVED: AtomicU32 = AtomicU32::new(0);

/// A share, given back when dropped.
pub struct Mappings(u32);

impl Mappings {
    const PER_RANK: u32 = 5;
    pub const PER_FIBER: u32 = 1;
    /// Its stack and two for signals, each with a guard.
    pub const PER_THREAD: u32 = 6;

    fn total() -> u32 {
        static TOTAL: LazyLock<u32> = LazyLock::new(|| {
            let text = std::fs::read_to_string("/proc/sys/vm/max_map_count").unwrap_or_default();
            let allowed = text.trim().parse().unwrap_or(u32::MAX).saturating_sub(SET_ASIDE);
            allowed.min(ADDRESS_SPACE_RANKS * Mappings::PER_RANK + HEADROOM)
        });
        *TOTAL
    }

    pub fn most_ranks() -> u32 {
        Self::total().saturating_sub(HEADROOM) / Self::PER_RANK
    }

    pub fn for_ranks(ranks: u32) -> Option<Self> {
        Self::reserve_up_to(ranks * Self::PER_RANK, Self::most_ranks() * Self::PER_RANK)
    }

    pub fn reserve(count: u32) -> Option<Self> {
        Self::reserve_up_to(count, Self::total())
    }

    fn reserve_up_to(count: u32, most: u32) -> Option<Self> {
        let add = |reserved: u32| Some(reserved + count).filter(|&sum| sum <= most);
        RESERVED.try_update(Relaxed, Relaxed, add).ok().map(|_| Self(count))
    }
}

impl Drop for Mappings {
    fn drop(&mut self) {
        RESERVED.fetch_sub(self.0, Relaxed);
    }
}

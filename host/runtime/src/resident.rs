//! How much memory the machine has, and how much of it a job occupies.

use crate::limits::Limits;
use crate::shared::Shared;
use std::sync::LazyLock;

pub fn page_bytes() -> usize {
    // SAFETY: the call takes no pointers.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Physical memory, or the control group's share of it.
pub fn machine_bytes() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        // SAFETY: the call takes no pointers.
        let physical = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64 * page_bytes() as u64;
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let own = std::path::Path::new(
            groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default(),
        );
        let limit = |group: &std::path::Path| {
            std::fs::read_to_string(
                std::path::Path::new("/sys/fs/cgroup").join(group).join("memory.max"),
            )
        };
        own.ancestors()
            .filter_map(|group| limit(group).ok()?.trim().parse().ok())
            .fold(physical, u64::min)
    });
    *BYTES
}

pub fn process_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Whether the job is over its limit. The process's figure is cheap and settles nearly every case.
/// Past that, pages are counted, since other jobs and the embedder share the process.
pub fn is_over_limit(shared: &Shared, process_bytes_at_start: u64) -> bool {
    let (process, limit) = (process_bytes(), shared.limits.resident_bytes);
    if process <= limit {
        return false;
    }
    let counted = shared.memories.resident_bytes() + shared.scheduler.engine_bytes();
    let uncounted_at_most =
        u64::from(shared.memories.ranks()) * (Limits::STACK_BYTES as u64 + Limits::EXCEPTION_BYTES);
    let growth = process.saturating_sub(process_bytes_at_start);
    counted
        + growth.saturating_sub(counted).min(if shared.is_alone() {
            u64::MAX
        } else {
            uncounted_at_most
        })
        > limit
}

//! How much memory the machine has, and how much of it a job occupies.

use crate::limits::{Limits, size};
use crate::shared::Shared;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub fn page_bytes() -> usize {
    // wasmtime asks for a stack's guard page whenever it resumes a fiber.
    static BYTES: LazyLock<usize> = LazyLock::new(|| {
        // SAFETY: the call takes no pointers.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    });
    *BYTES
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

fn process_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

static RUNNING_JOBS: AtomicU64 = AtomicU64::new(0);

/// Holds one job to its limit on resident memory.
pub struct Gauge {
    /// What the process occupied before the job, if all that it gains is the job's.
    baseline_bytes: Option<u64>,
}

impl Gauge {
    pub fn new(owns_process: bool) -> Self {
        RUNNING_JOBS.fetch_add(1, Relaxed);
        Self { baseline_bytes: owns_process.then(process_bytes) }
    }

    /// Says what the job has passed, if anything.
    pub fn excess(&self, shared: &Shared) -> Option<String> {
        let (process, limit) = (process_bytes(), shared.limits.resident_bytes);
        let passed = || format!("more than {} of resident memory (--max-resident)", size(limit));
        if let Some(baseline) = self.baseline_bytes {
            return (process.saturating_sub(baseline) > limit).then(passed);
        }
        // The process's figure is cheap, and settles nearly every case.
        let is_machine_full = process > machine_bytes() / 8 * 7;
        if process <= limit && !is_machine_full {
            return None;
        }
        let counted = shared.memories.resident_bytes()
            + shared.table_bytes.load(Relaxed)
            + shared.scheduler.engine_bytes()
            + shared.output.held_bytes();
        if counted > limit {
            return Some(passed());
        }
        // wasmtime does not tell where call stacks and exceptions lie.
        let uncounted_at_most = shared.scheduler.ranks().len() as u64
            * (Limits::STACK_BYTES as u64 + Limits::EXCEPTION_BYTES);
        // Jobs within their limits can fill the machine together. Then the larger ones must go.
        let even_share = process / RUNNING_JOBS.load(Relaxed);
        (is_machine_full && counted + uncounted_at_most > even_share / 2)
            .then(|| "more than its share of resident memory, on a machine that is full".to_owned())
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        RUNNING_JOBS.fetch_sub(1, Relaxed);
    }
}

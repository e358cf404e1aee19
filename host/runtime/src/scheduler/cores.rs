//! Parts workers that the system has put on one core.
//!
//! Two that wait for each other there take tens of microseconds for each message, and the system
//! needs milliseconds to notice. Nothing is pinned: a worker moves once, and is then free again.

use crossbeam_utils::CachePadded;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Yielding takes this long only if another thread has run meanwhile.
const SHARED_YIELD: Duration = Duration::from_micros(10);
const NO_CORE: usize = usize::MAX;

/// Where each worker was when it last had nothing to do.
pub struct Cores(Box<[CachePadded<AtomicUsize>]>);

impl Cores {
    pub fn new(workers: usize) -> Self {
        Self((0..workers).map(|_| AtomicUsize::new(NO_CORE).into()).collect())
    }

    /// For a worker that goes to sleep.
    pub fn vacate(&self, worker: usize) {
        self.0[worker].store(NO_CORE, Relaxed);
    }

    /// Lets other threads run. If one does and another worker is on this core, takes a free one.
    pub fn give_way(&self, worker: usize) {
        let (core, start) = (system::current_core(), Instant::now());
        self.0[worker].store(core.unwrap_or(NO_CORE), Relaxed);
        std::thread::yield_now();
        let taken = || self.0.iter().map(|core| core.load(Relaxed));
        if start.elapsed() > SHARED_YIELD
            && taken().filter(|&other| Some(other) == core).count() > 1
        {
            self.vacate(worker);
            system::move_off(taken());
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use libc::cpu_set_t;

    pub fn current_core() -> Option<usize> {
        // SAFETY: the call takes no pointers.
        usize::try_from(unsafe { libc::sched_getcpu() }).ok()
    }

    pub fn allowed_cores() -> Option<cpu_set_t> {
        // SAFETY: zeros are an empty set, and the call writes no more than the size that it is given.
        unsafe {
            let mut cores = std::mem::zeroed();
            (libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut cores) == 0).then_some(cores)
        }
    }

    /// Moves the thread to any other core that it may use. If there is none, it stays.
    pub fn move_off(cores: impl Iterator<Item = usize>) {
        let Some(allowed) = allowed_cores() else { return };
        let mut free = allowed;
        // SAFETY: the cores are within the set, and each call reads one whole set.
        unsafe {
            let cores = cores.filter(|&core| core < libc::CPU_SETSIZE as usize);
            cores.for_each(|core| libc::CPU_CLR(core, &mut free));
            if libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &free) == 0 {
                libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &allowed);
            }
        }
    }

    #[test]
    fn a_thread_that_has_moved_may_still_use_all_of_its_cores() {
        let before = allowed_cores().unwrap();
        move_off(current_core().into_iter().chain([usize::MAX]));
        move_off(0..libc::CPU_SETSIZE as usize);
        // SAFETY: the comparison only reads two whole sets.
        assert!(unsafe { libc::CPU_EQUAL(&before, &allowed_cores().unwrap()) });
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn current_core() -> Option<usize> {
        None
    }

    pub fn move_off(_: impl Iterator<Item = usize>) {}
}

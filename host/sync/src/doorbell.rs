//! Lets a thread sleep until there is work, at almost no cost to those who bring it.

use super::primitives::{AtomicBool, Condvar, Mutex, heavy_fence, light_fence};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// For one sleeper and any number of ringers.
#[derive(Default)]
pub struct Doorbell {
    asleep: AtomicBool,
    lock: Mutex<()>,
    rung: Condvar,
}

impl Doorbell {
    /// Call this after publishing work. Gives whether it woke the sleeper.
    #[inline]
    pub fn ring(&self) -> bool {
        light_fence();
        self.is_asleep() && self.wake()
    }

    #[cold]
    fn wake(&self) -> bool {
        let _lock = self.lock.lock();
        self.rung.notify_one();
        self.asleep.swap(false, Relaxed)
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.asleep.load(Relaxed)
    }

    /// Sleeps until the bell rings or the time has passed, unless there is work. It may end early.
    pub fn sleep_unless(&self, has_work: impl FnOnce() -> bool, limit: Option<Duration>) {
        self.asleep.store(true, Relaxed);
        // Either this thread sees the work, or whoever brought it sees `asleep`.
        heavy_fence();
        if !has_work() {
            let lock = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
            match limit {
                _ if !self.is_asleep() => {}
                Some(limit) => drop(self.rung.wait_timeout(lock, limit)),
                None => drop(self.rung.wait(lock)),
            }
        }
        self.asleep.store(false, Relaxed);
    }
}

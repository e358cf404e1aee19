//! The lock of a window or a file at one target, which origins in this process can work themselves.
//!
//! The target's shard keeps the queue. While anyone waits in it, only that shard changes the lock,
//! so no origin overtakes the queue, and none leaves without the shard hearing of it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

const EXCLUSIVE: u64 = 1 << 63;
const QUEUED: u64 = 1 << 62;
const HOLDERS: u64 = QUEUED - 1;

#[derive(Default)]
#[repr(align(64))]
pub struct Gate {
    lock: AtomicU64,
    updating: Mutex<()>,
}

/// Where the target's shard leaves its gate for an origin.
pub type GateSlot = Arc<OnceLock<Arc<Gate>>>;

/// Who changes the lock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hand {
    Origin,
    Target,
}

impl Gate {
    fn change(&self, hand: Hand, change: impl Fn(u64) -> Option<u64>) -> bool {
        let changed = |lock| {
            let queued = lock & QUEUED;
            (queued == 0 || hand == Hand::Target)
                .then(|| change(lock & !QUEUED))?
                .map(|lock| lock | queued)
        };
        self.lock.try_update(AcqRel, Acquire, changed).is_ok()
    }

    /// Gives whether there is one more holder now.
    pub fn enter(&self, hand: Hand, exclusive: bool) -> bool {
        self.change(hand, |lock| match exclusive {
            true => (lock == 0).then_some(EXCLUSIVE | 1),
            false => (lock & EXCLUSIVE == 0).then_some(lock + 1),
        })
    }

    /// Gives whether there is one holder less now.
    pub fn leave(&self, hand: Hand) -> bool {
        self.change(hand, |lock| Some(if lock & HOLDERS > 1 { lock - 1 } else { 0 }))
    }

    pub(super) fn set_queued(&self, is_queued: bool) {
        if is_queued {
            self.lock.fetch_or(QUEUED, AcqRel)
        } else {
            self.lock.fetch_and(!QUEUED, AcqRel)
        };
    }

    /// Makes an accumulate atomic. Whoever holds this is copying, and waits for nothing.
    pub(super) fn updating(&self) -> MutexGuard<'_, ()> {
        self.updating.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::Hand::{Origin, Target};
    use super::*;

    #[test]
    fn origins_keep_their_hands_off_while_there_is_a_queue() {
        let gate = Gate::default();
        assert!(gate.enter(Origin, false) && gate.enter(Origin, false));
        gate.set_queued(true);
        assert!(!gate.enter(Target, true) && !gate.enter(Origin, false) && !gate.leave(Origin));
        assert!(gate.leave(Target) && !gate.enter(Target, true));
        assert!(gate.leave(Target) && gate.enter(Target, true));
        gate.set_queued(false);
        assert!(!gate.enter(Origin, false) && gate.leave(Origin) && gate.enter(Origin, true));
    }
}

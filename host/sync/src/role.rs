//! State that one thread normally has to itself, and that another can take over for a while.

use super::primitives::{AtomicBool, UnsafeCell, back_off};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A spin lock. Unlike a mutex it is released by a plain store, which does not wait for the
/// message that was just written to reach the other core.
pub struct Role<T> {
    taken: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: only the one holder of a claim reaches the value.
unsafe impl<T: Send> Sync for Role<T> {}

pub struct Claim<'a, T> {
    taken: &'a AtomicBool,
    value: *mut T,
}

impl<T> Role<T> {
    pub fn new(value: T) -> Self {
        Self { taken: AtomicBool::new(false), value: UnsafeCell::new(value) }
    }

    #[inline]
    fn take(&self) -> Option<Claim<'_, T>> {
        (!self.taken.swap(true, Acquire))
            .then(|| Claim { taken: &self.taken, value: self.value.with_mut(|value| value) })
    }

    /// Looks first, so that asking in vain does not take the cache line from the holder.
    pub fn try_claim(&self) -> Option<Claim<'_, T>> {
        if self.taken.load(Relaxed) { None } else { self.take() }
    }

    #[inline]
    pub fn claim(&self) -> Claim<'_, T> {
        self.take().unwrap_or_else(|| self.claim_contended())
    }

    #[cold]
    fn claim_contended(&self) -> Claim<'_, T> {
        let mut attempt = 0_u32;
        loop {
            back_off(attempt);
            if let Some(claim) = self.try_claim() {
                return claim;
            }
            attempt = attempt.saturating_add(1);
        }
    }
}

impl<T> Deref for Claim<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: this claim is the only one, and it borrows the role.
        unsafe { &*self.value }
    }
}

impl<T> DerefMut for Claim<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this claim is the only one, and it borrows the role.
        unsafe { &mut *self.value }
    }
}

impl<T> Drop for Claim<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.taken.store(false, Release);
    }
}

//! State that one thread normally has to itself, and that another can take over for a while.

use super::primitives::{AtomicBool, AtomicU32, AtomicUsize, UnsafeCell};
use super::primitives::{back_off, heavy_fence, light_fence, thread_token};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A spin lock that can be biased towards one thread, its owner.
///
/// An atomic exchange waits for the message that was just written to reach the other core. The
/// owner of a biased role needs none: it raises a flag and checks that the bias still holds. A
/// visitor ends the bias with a heavy fence, and the owner brings it back once visits have ceased.
pub struct Role<T> {
    /// The token of the thread that the role is biased towards, or 0.
    biased_to: AtomicUsize,
    owner_inside: AtomicBool,
    locked: AtomicBool,
    owner: AtomicUsize,
    /// How many more claims of the owner's must pass without a visit.
    patience: AtomicU32,
    claims_per_bias: u32,
    value: UnsafeCell<T>,
}

// SAFETY: only the one holder of a claim reaches the value.
unsafe impl<T: Send> Sync for Role<T> {}

pub struct Claim<'a, T> {
    /// The flag that keeps the others out.
    taken: &'a AtomicBool,
    value: *mut T,
}

impl<T> Role<T> {
    pub fn new(value: T) -> Self {
        Self::biased_after(0, value)
    }

    /// The role is biased once its owner has claimed it that often in a row.
    pub fn biased_after(claims_per_bias: u32, value: T) -> Self {
        let (biased_to, owner_inside, locked, owner) = Default::default();
        Self {
            biased_to,
            owner_inside,
            locked,
            owner,
            patience: AtomicU32::new(claims_per_bias),
            claims_per_bias,
            value: UnsafeCell::new(value),
        }
    }

    /// Makes the calling thread the owner, unless there is one.
    pub fn adopt(&self) {
        let _ = self.owner.compare_exchange(0, thread_token(), Relaxed, Relaxed);
    }

    #[inline(always)]
    fn enter<'a>(&'a self, taken: &'a AtomicBool) -> Claim<'a, T> {
        Claim { taken, value: self.value.with_mut(|value| value) }
    }

    #[inline(always)]
    fn try_as_owner(&self) -> Option<Claim<'_, T>> {
        let token = thread_token();
        if self.biased_to.load(Relaxed) != token || self.owner_inside.load(Relaxed) {
            return None;
        }
        self.owner_inside.store(true, Relaxed);
        // Either this thread sees the bias end, or whoever ended it sees the flag.
        light_fence();
        if self.biased_to.load(Relaxed) == token {
            return Some(self.enter(&self.owner_inside));
        }
        self.owner_inside.store(false, Release);
        None
    }

    fn try_with_lock(&self) -> Option<Claim<'_, T>> {
        // Looking first means that asking in vain does not take the cache line from the holder.
        if self.locked.load(Relaxed)
            || self.owner_inside.load(Relaxed)
            || self.locked.compare_exchange(false, true, Acquire, Relaxed).is_err()
        {
            return None;
        }
        if self.biased_to.load(Relaxed) != 0 {
            self.biased_to.store(0, Relaxed);
            heavy_fence();
        }
        if self.owner_inside.load(Acquire) {
            self.patience.store(self.claims_per_bias, Relaxed);
            self.locked.store(false, Release);
            return None;
        }
        let (token, patience) = (thread_token(), self.patience.load(Relaxed));
        if self.owner.load(Relaxed) != token {
            self.patience.store(self.claims_per_bias, Relaxed);
        } else if patience > 0 {
            self.patience.store(patience - 1, Relaxed);
        } else {
            self.biased_to.store(token, Relaxed);
            self.owner_inside.store(true, Relaxed);
            self.locked.store(false, Release);
            return Some(self.enter(&self.owner_inside));
        }
        Some(self.enter(&self.locked))
    }

    pub fn try_claim(&self) -> Option<Claim<'_, T>> {
        self.try_as_owner().or_else(|| self.try_with_lock())
    }

    #[inline(always)]
    pub fn claim(&self) -> Claim<'_, T> {
        self.try_as_owner().unwrap_or_else(|| self.claim_with_lock())
    }

    #[inline(never)]
    fn claim_with_lock(&self) -> Claim<'_, T> {
        let mut attempt = 0_u32;
        loop {
            if let Some(claim) = self.try_with_lock() {
                return claim;
            }
            back_off(attempt);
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

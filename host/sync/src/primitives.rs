//! The standard library's primitives, shaped like `loom`'s, and a pair of asymmetric fences.

pub use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
pub use std::sync::{Arc, Condvar, Mutex};

use std::sync::atomic::{Ordering, compiler_fence, fence};

pub struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

impl<T> UnsafeCell<T> {
    pub fn new(value: T) -> Self {
        Self(value.into())
    }

    #[inline]
    pub fn with_mut<R>(&self, act: impl FnOnce(*mut T) -> R) -> R {
        act(self.0.get())
    }
}

/// Waits a little longer each time, and in the end gives up the core.
#[inline]
pub fn back_off(attempt: u32) {
    if attempt < 1000 { std::hint::spin_loop() } else { std::thread::yield_now() }
}

/// A number that no other living thread has, and that is not 0.
#[inline(always)]
pub fn thread_token() -> usize {
    thread_local!(static ANCHOR: u8 = const { 0 });
    ANCHOR.with(|anchor| std::ptr::from_ref(anchor).addr())
}

#[inline(always)]
pub fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Starts to take a cache line from the other cores, ahead of writing to it.
#[inline(always)]
pub fn prefetch_for_write(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory and never faults.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

static HAS_PROCESS_BARRIER: AtomicBool = AtomicBool::new(false);

/// Makes [`light_fence`] free where the system can. Call it before sharing anything of this crate
/// between threads. It takes milliseconds in a process that already has threads.
pub fn prepare() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| HAS_PROCESS_BARRIER.store(process_barrier(true), Ordering::SeqCst));
}

#[cfg(target_os = "linux")]
fn process_barrier(registers: bool) -> bool {
    let command = if registers {
        libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED
    } else {
        libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED
    };
    // SAFETY: the system call takes no pointers.
    unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn process_barrier(_: bool) -> bool {
    false
}

/// Against a [`heavy_fence`] in another thread, acts as a sequentially consistent fence.
#[inline]
pub fn light_fence() {
    if HAS_PROCESS_BARRIER.load(Ordering::Relaxed) {
        compiler_fence(Ordering::SeqCst)
    } else {
        fence(Ordering::SeqCst)
    }
}

/// Has every running thread of the process execute a fence, which takes microseconds.
pub fn heavy_fence() {
    fence(Ordering::SeqCst);
    if HAS_PROCESS_BARRIER.load(Ordering::Relaxed) {
        assert!(process_barrier(false), "membarrier works once registered");
    }
}

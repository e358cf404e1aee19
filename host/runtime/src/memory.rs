//! Every access of the engine to guest memory, each checked against a published length.
//!
//! A rank may run while another worker copies to or from it, so its memory is reached by raw
//! pointer or as cells, and never by a slice of bytes. A guest that changes a buffer in flight gets
//! mixed bytes, which the host moves or reduces but never acts on. A memory never moves or shrinks,
//! and stays mapped until all workers have ended.

use crate::copy::{copy, copy_past_caches, strided};
use crate::resident::page_bytes;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use wasmpi_engine::{Line, LineKernel, Move, Place, Source, Target};

/// A memory this large is a computation's, which runs faster on huge pages.
const HUGE_PAGES_FROM_BYTES: u64 = 12 << 20;

#[derive(Default)]
struct Published {
    base: AtomicPtr<u8>,
    bytes: AtomicU64,
    /// The size that the memory was allowed to grow to, which may be ahead of `bytes`.
    granted_bytes: AtomicU64,
}

pub struct Memories(Box<[Published]>);

/// Bytes that may be read and written through the pointer.
#[derive(Clone, Copy)]
struct Region {
    base: *mut u8,
    bytes: u64,
}

impl Region {
    /// Panics unless the bytes lie inside.
    #[inline(always)]
    fn range(self, start: u32, length: usize) -> *mut u8 {
        assert!(u64::from(start) + length as u64 <= self.bytes, "the engine checks its ranges");
        self.base.wrapping_add(start as usize)
    }

    /// Panics unless all `count` blocks lie inside.
    #[inline]
    fn blocks(self, start: u32, length: u64, count: u32, stride: i64) -> *mut u8 {
        let (first, last) =
            (i128::from(start), i128::from(start) + i128::from(count - 1) * i128::from(stride));
        assert!(
            last >= 0 && first.max(last) + i128::from(length) <= self.bytes.into(),
            "the engine checks its ranges"
        );
        self.base.wrapping_add(start as usize)
    }
}

impl Memories {
    pub fn new(ranks: u32) -> Self {
        Self((0..ranks).map(|_| Published::default()).collect())
    }

    pub fn ranks(&self) -> u32 {
        self.0.len() as u32
    }

    /// # Safety
    ///
    /// The bytes must stay readable and writable for as long as any worker of the job runs, and a
    /// rank's `base` must always be the same.
    pub unsafe fn publish(&self, rank: u32, base: *mut u8, bytes: u64) {
        let memory = &self.0[rank as usize];
        memory.base.store(base, Relaxed);
        let before = memory.bytes.swap(bytes, Release);
        // Each rank that asks takes one more mapping, and its memory then grows 2 MiB at a time.
        #[cfg(target_os = "linux")]
        if before < HUGE_PAGES_FROM_BYTES && bytes >= HUGE_PAGES_FROM_BYTES && self.0.len() <= 256 {
            const C_STACK_BYTES: usize = 8 << 20;
            // SAFETY: the advice changes no contents, and a memory's reservation is 4 GiB.
            unsafe {
                libc::madvise(
                    base.add(C_STACK_BYTES).cast(),
                    (4 << 30) - C_STACK_BYTES,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }

    pub fn grant(&self, rank: u32, bytes: u64) {
        self.0[rank as usize].granted_bytes.store(bytes, Relaxed);
    }

    pub fn granted_bytes(&self, rank: u32) -> u64 {
        self.0[rank as usize].granted_bytes.load(Relaxed)
    }

    #[inline]
    fn region(&self, rank: u32) -> Region {
        let memory = &self.0[rank as usize];
        Region { bytes: memory.bytes.load(Acquire), base: memory.base.load(Relaxed) }
    }

    #[inline(always)]
    fn target(&self, target: Target<'_>) -> Region {
        match target {
            Target::Guest(rank) => self.region(rank),
            Target::Bytes(bytes) => Region { base: bytes.as_mut_ptr(), bytes: bytes.len() as u64 },
        }
    }

    #[inline]
    pub fn bytes(&self, rank: u32) -> u64 {
        self.region(rank).bytes
    }

    /// Where the bytes lie, for those who reach them by themselves. Panics unless they are inside.
    pub fn pointer(&self, rank: u32, address: u32, length: u32) -> *mut u8 {
        self.region(rank).range(address, length as usize)
    }

    #[inline]
    pub fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        let from = self.region(rank).range(address, into.len());
        // SAFETY: both ranges are valid for that length.
        unsafe { copy(from, into.as_mut_ptr(), into.len()) }
    }

    #[inline]
    pub fn write(&self, rank: u32, address: u32, bytes: &[u8]) {
        let to = self.region(rank).range(address, bytes.len());
        // SAFETY: both ranges are valid for that length.
        unsafe { copy(bytes.as_ptr(), to, bytes.len()) }
    }

    #[inline]
    pub fn copy(&self, from: Source<'_>, to: Target<'_>, moves: &[Move]) {
        let from = match from {
            Source::Guest(rank) => self.region(rank),
            Source::Bytes(bytes) => {
                Region { base: bytes.as_ptr().cast_mut(), bytes: bytes.len() as u64 }
            }
        };
        let to = self.target(to);
        for step in moves.iter().filter(|step| step.count > 0) {
            if step.count == 1 {
                let length = step.length as usize;
                // SAFETY: both ranges are checked, and only the target is written.
                unsafe { copy(from.range(step.from, length), to.range(step.to, length), length) };
                continue;
            }
            let from = from.blocks(step.from, step.length.into(), step.count, step.from_stride);
            let to = to.blocks(step.to, step.length.into(), step.count, step.to_stride);
            // SAFETY: every block of both sides was just checked, and only the target is written.
            unsafe {
                match step.length {
                    4 => strided(from, to, step, 4),
                    8 => strided(from, to, step, 8),
                    16 => strided(from, to, step, 16),
                    length => strided(from, to, step, length as usize),
                }
            }
        }
    }

    pub fn copy_past_caches(&self, from: u32, to: u32, block: Move) {
        let (from, to) = (
            self.pointer(from, block.from, block.length),
            self.pointer(to, block.to, block.length),
        );
        // SAFETY: both ranges are checked, and only the target is written.
        unsafe { copy_past_caches(from, to, block.length as usize) }
    }

    pub fn combine(
        &self,
        kernel: LineKernel,
        operands: [Place; 2],
        (into, start): (Target<'_>, u32),
        length: u32,
    ) {
        let lines = |first: *mut u8| {
            // SAFETY: the range is checked. Lines need no alignment, and may overlap as they are cells.
            unsafe {
                std::slice::from_raw_parts(
                    first.cast::<Line>(),
                    length as usize / size_of::<Line>(),
                )
            }
        };
        let [lower, upper] =
            operands.map(|place| lines(self.pointer(place.rank, place.address, length)));
        kernel(lines(self.target(into).range(start, length as usize)), lower, upper);
    }

    #[inline]
    pub fn prefetch(&self, rank: u32, address: u32, length: u32) {
        let start = self.region(rank).base.wrapping_add(address as usize);
        wasmpi_sync::Lines::of(std::ptr::slice_from_raw_parts(start, length as usize)).prefetch();
    }

    /// The pages of all memories that are in physical memory.
    pub fn resident_bytes(&self) -> u64 {
        let mut flags = Vec::new();
        let resident = |memory: &Published| {
            let (base, bytes) =
                (memory.base.load(Relaxed), memory.granted_bytes.load(Relaxed) as usize);
            flags.resize(bytes.div_ceil(page_bytes()), 0_u8);
            // SAFETY: the call reads no guest memory, and `flags` has a byte for each page.
            let is_known = !base.is_null()
                && unsafe { libc::mincore(base.cast(), bytes, flags.as_mut_ptr().cast()) } == 0;
            (if is_known {
                flags.iter().filter(|&&flag| flag & 1 != 0).count() * page_bytes()
            } else {
                bytes
            }) as u64
        };
        self.0.iter().map(resident).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_leaves_its_region_panics_before_it_copies() {
        let outside =
            [(60, 1, 0), (0, 9, 8), (48, 8, -8), (8, 2, i64::MAX), (8, u32::MAX, i64::MIN)];
        for (from, count, from_stride) in outside {
            let step = Move { from, to: 0, length: 8, count, from_stride, to_stride: 0 };
            let attempt = || {
                Memories::new(0).copy(Source::Bytes(&[0; 64]), Target::Bytes(&mut [0; 8]), &[step])
            };
            assert!(std::panic::catch_unwind(attempt).is_err(), "{step:?}");
        }
    }
}

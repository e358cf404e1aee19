//! Copies between raw ranges.

use std::hint::black_box;
use std::ptr;
use wasmpi_engine::Move;

/// # Safety
///
/// Both ranges must be valid. They may overlap.
#[inline(always)]
pub unsafe fn copy(from: *const u8, to: *mut u8, length: usize) {
    // SAFETY: the caller vouches for the ranges. Known lengths save the call to `memmove`.
    unsafe {
        match length {
            8 => ptr::copy(from, to, 8),
            4 => ptr::copy(from, to, 4),
            0 => {}
            9..=16 => copy_ends::<u64>(from, to, length),
            17..=32 => copy_ends::<u128>(from, to, length),
            _ => copy_any(from, to, length),
        }
    }
}

/// # Safety
///
/// As for [`copy`], and the length must be from one to two `T`s.
#[inline(always)]
unsafe fn copy_ends<T>(from: *const u8, to: *mut u8, length: usize) {
    let offsets = [0, length - size_of::<T>()];
    // SAFETY: both ends lie within the ranges, and both are read before either is written.
    unsafe {
        let [first, last] = offsets.map(|offset| from.add(offset).cast::<T>().read_unaligned());
        to.cast::<T>().write_unaligned(first);
        to.add(offsets[1]).cast::<T>().write_unaligned(last);
    }
}

/// # Safety
///
/// As for [`copy`].
#[inline(never)]
unsafe fn copy_any(from: *const u8, to: *mut u8, length: usize) {
    #[cfg(target_arch = "x86_64")]
    if length >= 2048 && from.addr().abs_diff(to.addr()) >= length && prefers_vectors() {
        // SAFETY: the ranges are valid, long enough and apart, and the processor has the feature.
        return unsafe { copy_with_vectors(from, to, length) };
    }
    // SAFETY: the caller vouches for the ranges.
    unsafe { ptr::copy(from, to, length) }
}

/// For long copies glibc uses `rep movsb`. On AMD's Zen 3 and 4 that runs fifteen times slower when
/// the target lies a few bytes further into its page than the source, as two arrays from `malloc`
/// often do. On Zen 3, stores past the caches then run up to five times slower too.
/// Elsewhere both beat a plain loop.
#[cfg(target_arch = "x86_64")]
fn prefers_vectors() -> bool {
    const ZEN_3_AND_4: u32 = 0x19;
    static ANSWER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let signature = std::arch::x86_64::__cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        family == ZEN_3_AND_4 && is_x86_feature_detected!("avx2")
    });
    *ANSWER
}

/// # Safety
///
/// Both ranges must be valid, must not overlap, and must be at least 256 bytes long.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn copy_with_vectors(from: *const u8, to: *mut u8, length: usize) {
    use std::arch::x86_64::{__m256i, _mm256_loadu_si256, _mm256_storeu_si256};
    const STEP: usize = 4 * size_of::<__m256i>();
    let copy_step = |offset: usize| {
        // SAFETY: each offset below is at most `length - STEP`.
        unsafe {
            let (from, to) = (from.add(offset).cast::<__m256i>(), to.add(offset).cast::<__m256i>());
            let vectors = [0, 1, 2, 3].map(|index| _mm256_loadu_si256(from.add(index)));
            (0..4).for_each(|index| _mm256_storeu_si256(to.add(index), vectors[index]));
            // Keeps the compiler from turning the loop back into a call of `memcpy`.
            std::arch::asm!("", options(nostack, preserves_flags));
        }
    };
    let mut offset = to.addr().wrapping_neg() % 64;
    copy_step(0);
    while offset + STEP <= length {
        copy_step(offset);
        offset += STEP;
    }
    copy_step(length - STEP);
}

/// # Safety
///
/// As for [`copy`].
pub unsafe fn copy_past_caches(from: *const u8, to: *mut u8, length: usize) {
    #[cfg(target_arch = "x86_64")]
    if length >= 64 && from.addr().abs_diff(to.addr()) >= length && !prefers_vectors() {
        // SAFETY: the ranges are valid, long enough and apart.
        return unsafe { stream(from, to, length) };
    }
    // SAFETY: the caller vouches for the ranges.
    unsafe { copy(from, to, length) }
}

/// Writes whole cache lines straight to memory, which saves reading them first.
///
/// # Safety
///
/// Both ranges must be valid, must not overlap, and must be at least 64 bytes long.
#[cfg(target_arch = "x86_64")]
unsafe fn stream(from: *const u8, to: *mut u8, length: usize) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};
    let start = to.addr().wrapping_neg() % 64;
    let end = length - (length - start) % 64;
    // SAFETY: the three parts make up the ranges. The stores are aligned, and fenced before
    // anything else can reach their bytes.
    unsafe {
        copy(from, to, start);
        for line in (start..end).step_by(64) {
            // A load after a store to the same place in another page would wait for it.
            let vectors = from.add(line).cast::<[__m128i; 4]>().read_unaligned();
            let to = to.add(line).cast::<__m128i>();
            (0..4).for_each(|index| _mm_stream_si128(to.add(index), vectors[index]));
        }
        _mm_sfence();
        copy(from.add(end), to.add(end), length - end);
    }
}

/// # Safety
///
/// All blocks of the move must be valid.
#[inline(always)]
pub unsafe fn strided(from: *const u8, to: *mut u8, step: &Move, length: usize) {
    let block = |index: u32| {
        let offset = |stride: i64| stride.wrapping_mul(index.into()) as isize;
        (offset(step.from_stride), offset(step.to_stride))
    };
    let copy_at = |(from, to): (*const u8, *mut u8), (from_offset, to_offset)| {
        // SAFETY: the caller vouches for the blocks.
        unsafe { copy(from.wrapping_offset(from_offset), to.wrapping_offset(to_offset), length) }
    };
    // Stepping from block to block takes a cycle, in which two short ones could move. So they go
    // in pairs, whose distance the compiler must not see.
    let (from_stride, to_stride) = block(1);
    let second = black_box((from.wrapping_offset(from_stride), to.wrapping_offset(to_stride)));
    for pair in 0..step.count / 2 {
        copy_at((from, to), block(2 * pair));
        copy_at(second, block(2 * pair));
    }
    if step.count % 2 == 1 {
        copy_at((from, to), block(step.count - 1));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_blocks_is_copied_in_either_direction() {
        for (count, to_stride) in (0..10).flat_map(|count| [(count, 5), (count, -5)]) {
            let step = super::Move { count, from_stride: 3, to_stride, ..Default::default() };
            let from: Vec<u8> = (1..=30).collect();
            let (mut to, mut expected) = ([0; 100], [0; 100]);
            for block in 0..count as usize {
                let start = (50 + block as i64 * to_stride) as usize;
                expected[start..][..2].copy_from_slice(&from[3 * block..][..2]);
            }
            // SAFETY: nine such blocks lie within both arrays.
            unsafe { super::strided(from.as_ptr(), to.as_mut_ptr().add(50), &step, 2) };
            assert_eq!(to, expected, "{count} blocks, {to_stride} apart");
        }
    }

    #[test]
    fn any_length_and_alignment_copies_as_memmove_does() {
        for length in [0, 4, 7, 8, 9, 16, 17, 32, 33, 64, 127, 2047, 2048, 2049, 2175, 5000] {
            for (from, to) in [(0, 6000), (1, 6063), (6017, 33), (100, 116), (116, 100)] {
                let mut bytes: Vec<u8> = (0..12_000_u32).map(|index| (index % 251) as u8).collect();
                let (mut expected, mut uncached) = (bytes.clone(), bytes.clone());
                expected.copy_within(from..from + length, to);
                let base = bytes.as_mut_ptr();
                // SAFETY: both ranges end within the vector.
                unsafe { super::copy(base.add(from), base.add(to), length) };
                assert_eq!(bytes, expected, "{length} bytes from {from} to {to}");
                let base = uncached.as_mut_ptr();
                // SAFETY: as above.
                unsafe { super::copy_past_caches(base.add(from), base.add(to), length) };
                assert_eq!(
                    uncached, expected,
                    "{length} bytes from {from} to {to}, past the caches"
                );
                #[cfg(target_arch = "x86_64")]
                if length >= 256 && from.abs_diff(to) >= length && is_x86_feature_detected!("avx2")
                {
                    bytes[to..to + length].fill(0);
                    let base = bytes.as_mut_ptr();
                    // SAFETY: the ranges are also long enough and apart.
                    unsafe { super::copy_with_vectors(base.add(from), base.add(to), length) };
                    assert_eq!(bytes, expected, "{length} bytes from {from} to {to}, as vectors");
                    bytes[to..to + length].fill(0);
                    let base = bytes.as_mut_ptr();
                    // SAFETY: as above.
                    unsafe { super::stream(base.add(from), base.add(to), length) };
                    assert_eq!(bytes, expected, "{length} bytes from {from} to {to}, streamed");
                }
            }
        }
    }
}

//! Copies between raw ranges.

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
            _ => copy_any(from, to, length),
        }
    }
}

/// # Safety
///
/// As for [`copy`].
#[inline(never)]
unsafe fn copy_any(from: *const u8, to: *mut u8, length: usize) {
    #[cfg(target_arch = "x86_64")]
    if length >= 2048
        && from.addr().abs_diff(to.addr()) >= length
        && is_x86_feature_detected!("avx2")
    {
        // SAFETY: the ranges are valid, long enough and apart, and the processor has the feature.
        return unsafe { copy_with_vectors(from, to, length) };
    }
    // SAFETY: the caller vouches for the ranges.
    unsafe { ptr::copy(from, to, length) }
}

/// At these lengths glibc uses `rep movsb`, which on AMD processors runs fifteen times slower when
/// the target lies a few bytes further into its page than the source. Two arrays from `malloc`
/// often do.
///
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
/// All blocks of the move must be valid.
#[inline(always)]
pub unsafe fn strided(mut from: *const u8, mut to: *mut u8, step: &Move, length: usize) {
    for _ in 0..step.count {
        // SAFETY: the caller vouches for the blocks.
        unsafe {
            if length <= 16 { ptr::copy(from, to, length) } else { copy_any(from, to, length) }
        };
        from = from.wrapping_offset(step.from_stride as isize);
        to = to.wrapping_offset(step.to_stride as isize);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_length_and_alignment_copies_as_memmove_does() {
        for length in [0, 4, 7, 8, 2047, 2048, 2049, 2175, 5000] {
            for (from, to) in [(0, 6000), (1, 6063), (6017, 33), (100, 116), (116, 100)] {
                let mut bytes: Vec<u8> = (0..12_000_u32).map(|index| (index % 251) as u8).collect();
                let mut expected = bytes.clone();
                expected.copy_within(from..from + length, to);
                let base = bytes.as_mut_ptr();
                // SAFETY: both ranges end within the vector.
                unsafe { super::copy(base.add(from), base.add(to), length) };
                assert_eq!(bytes, expected, "{length} bytes from {from} to {to}");
            }
        }
    }
}

//! Lets the host allocate inside the guest, as it does for the arguments of a reduction.

use std::ffi::c_void;

// Unlike Rust's allocator, the C library's can free a block without being told its size.
unsafe extern "C" {
    fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mpi_alloc(size: usize, alignment: usize) -> *mut c_void {
    // SAFETY: the host's alignment is a power of two.
    unsafe { aligned_alloc(alignment, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mpi_free(block: *mut c_void) {
    // SAFETY: the host returns each block of `mpi_alloc` once.
    unsafe { free(block) }
}

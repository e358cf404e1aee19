/* Lets the host allocate inside the guest, for MPI_Alloc_mem and the arguments of callbacks. */
#include <stdlib.h>

__attribute__((export_name("mpi_alloc"))) void *__wasmpi_alloc(size_t size, size_t alignment) {
    void *block;
    if (alignment < sizeof(void *)) alignment = sizeof(void *);
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

__attribute__((export_name("mpi_free"))) void __wasmpi_free(void *block) { free(block); }

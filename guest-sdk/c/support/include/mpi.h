/* MPI for wasmpi guests: the standard ABI, and the names beyond it that programs use. */
#ifndef WASMPI_MPI_H
#define WASMPI_MPI_H

#ifndef __wasm__
#error "This mpi.h is for wasmpi's compilers. Build with CC=mpicc and CXX=mpicxx."
#endif

#define WASMPI 1

#include <mpi_abi.h>
#include <stddef.h>

#endif

module wasmpi/mpi

go 1.24

// Package mpi is MPI for Go programs that run under wasmpi. Build with GOOS=wasip1 GOARCH=wasm.
//
// Buffers are slices of numbers, or of arrays and structs of numbers. Fields travel in the order of
// their declaration and without padding. An int has 64 bits, so C's int is an int32.
//
// A rank has one thread. While a call waits, none of the rank's goroutines run.
package mpi

import (
	"fmt"
	"os"

	"wasmpi/mpi/raw"
)

const (
	// AnySource matches a message from every rank.
	AnySource = raw.MPI_ANY_SOURCE
	// AnyTag matches a message with every tag.
	AnyTag = raw.MPI_ANY_TAG
	// ProcNull is a peer that does nothing, as beyond the edge of a grid.
	ProcNull = raw.MPI_PROC_NULL
	// Undefined is the color of a rank that wants no part in a [Comm.Split].
	Undefined = raw.MPI_UNDEFINED
)

// Run starts MPI, calls body with the communicator of all ranks, and finalizes MPI.
// If body fails, the rank says why and ends the whole job with status 1.
func Run(body func(world *Comm) error) {
	world, err := Init()
	if err != nil {
		panic(err)
	}
	if err = body(world); err == nil {
		err = Finalize()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "rank %d failed: %v\n", world.Rank(), err)
		Abort(1)
	}
}

// Init starts MPI, and returns the communicator of all ranks. It suits a TestMain.
func Init() (*Comm, error) {
	if err := Check(raw.MPI_Init(nil, nil)); err != nil {
		return nil, err
	}
	return adopt(raw.MPI_COMM_WORLD, raw.MPI_Comm_set_errhandler(raw.MPI_COMM_WORLD, raw.MPI_ERRORS_RETURN))
}

// Finalize ends MPI. It waits for all ranks, so a rank that fails should [Abort] instead.
func Finalize() error {
	return Check(raw.MPI_Finalize())
}

// Abort ends every rank, and makes status the exit status of the job.
func Abort(status int) {
	raw.MPI_Abort(raw.MPI_COMM_WORLD, int32(status))
}

// Wtime returns the seconds since some moment in the past.
func Wtime() float64 {
	return raw.MPI_Wtime()
}

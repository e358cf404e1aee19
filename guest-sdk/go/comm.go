package mpi

import (
	"errors"

	"wasmpi/mpi/raw"
)

// Comm is a set of ranks, with a space of messages that no other communicator sees.
type Comm struct {
	handle     raw.MPI_Comm
	rank, size int32
}

// adopt wraps the handle that a call made, given that call's code.
func adopt(handle raw.MPI_Comm, code int32) (*Comm, error) {
	if code != raw.MPI_SUCCESS || handle == raw.MPI_COMM_NULL {
		return nil, Check(code)
	}
	c := &Comm{handle: handle}
	return c, errors.Join(Check(raw.MPI_Comm_rank(handle, &c.rank)), Check(raw.MPI_Comm_size(handle, &c.size)))
}

// Rank returns this rank's position, from 0.
func (c *Comm) Rank() int {
	return int(c.rank)
}

// Size returns the number of ranks.
func (c *Comm) Size() int {
	return int(c.size)
}

// Handle returns the handle, for the functions in package raw.
func (c *Comm) Handle() raw.MPI_Comm {
	return c.handle
}

// Dup returns the same ranks with their own messages. All ranks call it.
func (c *Comm) Dup() (*Comm, error) {
	var handle raw.MPI_Comm
	code := raw.MPI_Comm_dup(c.handle, &handle)
	return adopt(handle, code)
}

// Split returns the ranks that pass the same color, ordered by key and then as they are here.
// A rank that passes [Undefined] gets nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	var handle raw.MPI_Comm
	code := raw.MPI_Comm_split(c.handle, narrow(color), int32(min(max(key, -1<<31), 1<<31-1)), &handle)
	return adopt(handle, code)
}

// Free releases a communicator from Dup or Split. It waits for nobody, so it can be deferred.
func (c *Comm) Free() error {
	return Check(raw.MPI_Comm_free(&c.handle))
}

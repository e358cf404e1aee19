package mpi

import (
	"cmp"

	"wasmpi/mpi/raw"
)

// Barrier waits until every rank has come here.
func (c *Comm) Barrier() error {
	return Check(raw.MPI_Barrier(c.handle))
}

// Bcast copies the root's buffer into everyone's.
func Bcast[T any](c *Comm, buffer []T, root int) error {
	datatype, err := Datatype[T]()
	if err != nil {
		return err
	}
	return Check(raw.MPI_Bcast(start(buffer), narrow(len(buffer)), datatype, narrow(root), c.handle))
}

// Gather collects everyone's data in the root's buffer, in the order of the ranks.
// The other ranks' buffer may be nil.
func Gather[T any](c *Comm, data, buffer []T, root int) error {
	datatype, err := Datatype[T]()
	if err = cmp.Or(err, c.requireAtRoot(root, "the buffer", len(buffer), c.Size()*len(data))); err != nil {
		return err
	}
	block := narrow(len(data))
	return Check(raw.MPI_Gather(start(data), block, datatype, start(buffer), block, datatype, narrow(root), c.handle))
}

// Scatter gives each rank its block of the root's data. The other ranks' data may be nil.
func Scatter[T any](c *Comm, data, buffer []T, root int) error {
	datatype, err := Datatype[T]()
	if err = cmp.Or(err, c.requireAtRoot(root, "the data", len(data), c.Size()*len(buffer))); err != nil {
		return err
	}
	block := narrow(len(buffer))
	return Check(raw.MPI_Scatter(start(data), block, datatype, start(buffer), block, datatype, narrow(root), c.handle))
}

// Allgather collects everyone's data in everyone's buffer.
func Allgather[T any](c *Comm, data, buffer []T) error {
	datatype, err := Datatype[T]()
	if err = cmp.Or(err, requireLength("the buffer", len(buffer), c.Size()*len(data))); err != nil {
		return err
	}
	block := narrow(len(data))
	return Check(raw.MPI_Allgather(start(data), block, datatype, start(buffer), block, datatype, c.handle))
}

// Alltoall sends a block of data to each rank, and receives one from each.
func Alltoall[T any](c *Comm, data, buffer []T) error {
	datatype, err := Datatype[T]()
	block := len(data) / c.Size()
	err = cmp.Or(err, requireLength("the data", len(data), c.Size()*block), requireLength("the buffer", len(buffer), len(data)))
	if err != nil {
		return err
	}
	return Check(raw.MPI_Alltoall(start(data), narrow(block), datatype, start(buffer), narrow(block), datatype, c.handle))
}

func (c *Comm) requireAtRoot(root int, what string, length, needed int) error {
	if root != c.Rank() {
		return nil
	}
	return requireLength(what, length, needed)
}

package mpi

import "wasmpi/mpi/raw"

// Send sends a message. A long one waits for its receive.
func Send[T any](c *Comm, data []T, dest, tag int) error {
	datatype, err := Datatype[T]()
	if err != nil {
		return err
	}
	return Check(raw.MPI_Send(start(data), narrow(len(data)), datatype, narrow(dest), narrow(tag), c.handle))
}

// Recv receives a message, which may be shorter than the buffer.
func Recv[T any](c *Comm, buffer []T, source, tag int) (status Status, err error) {
	datatype, err := Datatype[T]()
	if err == nil {
		err = Check(raw.MPI_Recv(start(buffer), narrow(len(buffer)), datatype, narrow(source), narrow(tag), c.handle, &status.fields))
	}
	return status, err
}

// RecvSlice receives a message of any length into a new slice.
// If it is no whole number of T, it is discarded.
func RecvSlice[T any](c *Comm, source, tag int) (data []T, status Status, err error) {
	datatype, err := Datatype[T]()
	if err != nil {
		return nil, status, err
	}
	// Claiming the message keeps another goroutine from taking it.
	var message raw.MPI_Message
	if err := Check(raw.MPI_Mprobe(narrow(source), narrow(tag), c.handle, &message, &status.fields)); err != nil {
		return nil, status, err
	}
	count, err := Count[T](status)
	data = make([]T, count)
	if code := raw.MPI_Mrecv(start(data), narrow(count), datatype, &message, nil); err == nil {
		err = Check(code)
	}
	return data, status, err
}

// Sendrecv sends and receives at once, so that a ring of such calls cannot deadlock.
func Sendrecv[T any](c *Comm, data []T, dest int, buffer []T, source, tag int) (status Status, err error) {
	datatype, err := Datatype[T]()
	if err == nil {
		err = Check(raw.MPI_Sendrecv(
			start(data), narrow(len(data)), datatype, narrow(dest), narrow(tag),
			start(buffer), narrow(len(buffer)), datatype, narrow(source), narrow(tag),
			c.handle, &status.fields))
	}
	return status, err
}

// Isend starts a [Send]. The data must not change until the request has ended.
func Isend[T any](c *Comm, data []T, dest, tag int) (*Request, error) {
	return begin(raw.MPI_Isend, c, data, dest, tag)
}

// Issend is like [Isend], but the request ends only once a receive has matched the message.
func Issend[T any](c *Comm, data []T, dest, tag int) (*Request, error) {
	return begin(raw.MPI_Issend, c, data, dest, tag)
}

// Irecv starts a [Recv]. The buffer must not be used until the request has ended.
func Irecv[T any](c *Comm, buffer []T, source, tag int) (*Request, error) {
	return begin(raw.MPI_Irecv, c, buffer, source, tag)
}

// Probe waits for a message, and leaves it for a receive.
func (c *Comm) Probe(source, tag int) (status Status, err error) {
	err = Check(raw.MPI_Probe(narrow(source), narrow(tag), c.handle, &status.fields))
	return status, err
}

// Iprobe is like [Comm.Probe], but reports false in place of waiting.
func (c *Comm) Iprobe(source, tag int) (status Status, found bool, err error) {
	var flag int32
	err = Check(raw.MPI_Iprobe(narrow(source), narrow(tag), c.handle, &flag, &status.fields))
	return status, flag != 0, err
}

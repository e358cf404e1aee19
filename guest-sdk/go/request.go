package mpi

import (
	"errors"
	"slices"
	"unsafe"

	"wasmpi/mpi/raw"
)

// Request is a nonblocking operation. Until it has ended, its buffer stays alive and in place,
// even if the program lets go of both. Afterwards it keeps its status and its error.
type Request struct {
	handle raw.MPI_Request
	status Status
	err    error
	buffer unsafe.Pointer
	// pending is false in the zero value, which is a request that has ended.
	pending bool
	place   int32
}

// inFlight is where the collector sees the buffers that MPI uses. Being stored here also puts them
// on the heap, which unlike a stack never moves. A goroutine is never preempted on wasm, so no lock is needed.
var inFlight []*Request

// Allocating requests one by one would cost more than sending a short message.
const requestsPerAllocation = 64

var unused []Request

type startFunc = func(unsafe.Pointer, int32, raw.MPI_Datatype, int32, int32, raw.MPI_Comm, *raw.MPI_Request) int32

func begin[T any](call startFunc, c *Comm, buffer []T, peer, tag int) (*Request, error) {
	datatype, err := Datatype[T]()
	if err != nil {
		return nil, err
	}
	if len(unused) == 0 {
		unused = make([]Request, requestsPerAllocation)
	}
	r := &unused[0]
	unused, r.buffer = unused[1:], start(buffer)
	if err := Check(call(r.buffer, narrow(len(buffer)), datatype, narrow(peer), narrow(tag), c.handle, &r.handle)); err != nil {
		r.buffer = nil
		return nil, err
	}
	inFlight = append(inFlight, r)
	r.pending, r.place = true, int32(len(inFlight)-1)
	return r, nil
}

// end records the outcome, and lets go of the buffer.
func (r *Request) end(code int32) {
	last := len(inFlight) - 1
	inFlight[r.place], inFlight[last].place = inFlight[last], r.place
	inFlight[last] = nil
	inFlight = inFlight[:last]
	r.pending, r.buffer, r.err = false, nil, Check(code)
}

// Wait waits until the operation has ended.
func (r *Request) Wait() (Status, error) {
	if r.pending {
		r.end(raw.MPI_Wait(&r.handle, &r.status.fields))
	}
	return r.status, r.err
}

// Test reports whether the operation has ended, so that Wait would return at once.
func (r *Request) Test() bool {
	if r.pending {
		var ended int32
		if code := raw.MPI_Test(&r.handle, &ended, &r.status.fields); ended != 0 {
			r.end(code)
		}
	}
	return !r.pending
}

// Cancel withdraws the operation unless it has been matched, and waits until it has ended.
// [Status.Cancelled] tells which it was.
func (r *Request) Cancel() (Status, error) {
	if r.pending {
		if err := Check(raw.MPI_Cancel(&r.handle)); err != nil {
			return Status{}, err
		}
	}
	return r.Wait()
}

// WaitAll waits for every request, and returns the errors of those that failed.
func WaitAll(requests ...*Request) (failures error) {
	for _, r := range requests {
		if _, err := r.Wait(); err != nil {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// WaitAny waits until one of the requests has ended, and returns its index, or -1 if there are none.
// Its Wait then returns at once. Remove it before the next WaitAny.
func WaitAny(requests ...*Request) int {
	if index := slices.IndexFunc(requests, func(r *Request) bool { return !r.pending }); index >= 0 || len(requests) == 0 {
		return index
	}
	handles := make([]raw.MPI_Request, len(requests))
	for index, r := range requests {
		handles[index] = r.handle
	}
	var index int32
	var status Status
	code := raw.MPI_Waitany(narrow(len(handles)), &handles[0], &index, &status.fields)
	requests[index].status = status
	requests[index].end(code)
	return int(index)
}

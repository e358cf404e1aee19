package mpi

import (
	"fmt"
	"reflect"

	"wasmpi/mpi/raw"
)

// Status describes a message that was received or probed.
type Status struct {
	fields raw.MPI_Status
}

// Source returns the rank that sent the message.
func (s Status) Source() int {
	return int(s.fields.MPI_SOURCE)
}

// Tag returns the message's tag.
func (s Status) Tag() int {
	return int(s.fields.MPI_TAG)
}

// Cancelled reports whether a cancel withdrew the operation. If not, it took place in full.
func (s Status) Cancelled() bool {
	var flag int32
	raw.MPI_Test_cancelled(&s.fields, &flag)
	return flag != 0
}

// Count returns how many T the message holds. It fails if that is no whole number.
func Count[T any](s Status) (int, error) {
	datatype, err := Datatype[T]()
	if err != nil {
		return 0, err
	}
	var count int32
	if err := Check(raw.MPI_Get_count(&s.fields, datatype, &count)); err != nil || count != raw.MPI_UNDEFINED {
		return int(count), err
	}
	return 0, &Error{raw.MPI_ERR_COUNT, fmt.Sprintf("the message is no whole number of %v", reflect.TypeFor[T]())}
}

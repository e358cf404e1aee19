package mpi

import (
	"fmt"

	"wasmpi/mpi/raw"
)

// Error is a failed call. Compare it with errors.Is, as in errors.Is(err, mpi.ErrTruncate).
type Error struct {
	// Code is one of the MPI_ERR_ constants in package raw.
	Code    int
	message string
}

// The classes of error that a program is likely to tell apart.
var (
	ErrCount    error = &Error{raw.MPI_ERR_COUNT, "a buffer or a message has the wrong length"}
	ErrType     error = &Error{raw.MPI_ERR_TYPE, "the type cannot travel in a message"}
	ErrTag      error = &Error{raw.MPI_ERR_TAG, "the tag is out of range"}
	ErrComm     error = &Error{raw.MPI_ERR_COMM, "the communicator is invalid"}
	ErrRank     error = &Error{raw.MPI_ERR_RANK, "there is no such rank"}
	ErrRoot     error = &Error{raw.MPI_ERR_ROOT, "there is no such root"}
	ErrOp       error = &Error{raw.MPI_ERR_OP, "the reduction is not defined for the type"}
	ErrArg      error = &Error{raw.MPI_ERR_ARG, "an argument is invalid"}
	ErrTruncate error = &Error{raw.MPI_ERR_TRUNCATE, "the message is longer than the buffer"}
)

func (e *Error) Error() string {
	return e.message
}

// Is reports whether target is an [Error] of the same class.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// Check turns what a function in package raw returned into an error.
func Check(code int32) error {
	if code == raw.MPI_SUCCESS {
		return nil
	}
	return fromHost(code)
}

// The host keeps only the latest error's details, so they are fetched at once.
func fromHost(code int32) error {
	var text [raw.MPI_MAX_ERROR_STRING]byte
	var length int32
	raw.MPI_Error_string(code, &text[0], &length)
	return &Error{int(code), string(text[:length])}
}

// MPI sees only where a buffer starts. So this check is all that keeps it inside the slice.
func requireLength(what string, length, needed int) error {
	if length == needed {
		return nil
	}
	return &Error{raw.MPI_ERR_COUNT, fmt.Sprintf("%s has %d elements, where the call needs %d", what, length, needed)}
}

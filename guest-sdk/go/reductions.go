package mpi

import (
	"unsafe"

	"wasmpi/mpi/raw"
)

// Number is a type that reductions can combine.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Op is how a reduction combines two numbers.
type Op raw.MPI_Op

// Complex numbers have only Sum and Prod, and only integers have the last three.
const (
	Sum    = Op(raw.MPI_SUM)
	Prod   = Op(raw.MPI_PROD)
	Min    = Op(raw.MPI_MIN)
	Max    = Op(raw.MPI_MAX)
	BitAnd = Op(raw.MPI_BAND)
	BitOr  = Op(raw.MPI_BOR)
	BitXor = Op(raw.MPI_BXOR)
)

// Reduce gives the root the combination of all ranks' data, element by element.
// The other ranks' result may be nil.
func Reduce[T Number](c *Comm, data, result []T, op Op, root int) error {
	if err := c.requireAtRoot(root, "the result", len(result), len(data)); err != nil {
		return err
	}
	return Check(raw.MPI_Reduce(start(data), start(result), narrow(len(data)), basicType[T](), raw.MPI_Op(op), narrow(root), c.handle))
}

// Allreduce gives the combination to every rank. The result may be the same slice as the data.
func Allreduce[T Number](c *Comm, data, result []T, op Op) error {
	if err := requireLength("the result", len(result), len(data)); err != nil {
		return err
	}
	return Check(raw.MPI_Allreduce(input(data, result), start(result), narrow(len(data)), basicType[T](), raw.MPI_Op(op), c.handle))
}

// AllreduceValue is an [Allreduce] of one value.
func AllreduceValue[T Number](c *Comm, value T, op Op) (T, error) {
	var result [1]T
	err := Allreduce(c, []T{value}, result[:], op)
	return result[0], err
}

// Scan gives each rank the combination of its own data and that of the ranks before it.
// The result may be the same slice as the data.
func Scan[T Number](c *Comm, data, result []T, op Op) error {
	if err := requireLength("the result", len(result), len(data)); err != nil {
		return err
	}
	return Check(raw.MPI_Scan(input(data, result), start(result), narrow(len(data)), basicType[T](), raw.MPI_Op(op), c.handle))
}

// Go does not allow MPI_IN_PLACE, the address 1, in a pointer. So data that is its own result is copied.
func input[T any](data, result []T) unsafe.Pointer {
	if start(data) == start(result) {
		return start(append([]T(nil), data...))
	}
	return start(data)
}

package mpi

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"wasmpi/mpi/raw"
)

var basicTypes = [reflect.UnsafePointer + 1]raw.MPI_Datatype{
	reflect.Int:        raw.MPI_INT64_T,
	reflect.Int8:       raw.MPI_INT8_T,
	reflect.Int16:      raw.MPI_INT16_T,
	reflect.Int32:      raw.MPI_INT32_T,
	reflect.Int64:      raw.MPI_INT64_T,
	reflect.Uint:       raw.MPI_UINT64_T,
	reflect.Uint8:      raw.MPI_UINT8_T,
	reflect.Uint16:     raw.MPI_UINT16_T,
	reflect.Uint32:     raw.MPI_UINT32_T,
	reflect.Uint64:     raw.MPI_UINT64_T,
	reflect.Float32:    raw.MPI_FLOAT,
	reflect.Float64:    raw.MPI_DOUBLE,
	reflect.Complex64:  raw.MPI_C_FLOAT_COMPLEX,
	reflect.Complex128: raw.MPI_C_DOUBLE_COMPLEX,
}

// From reflect.Type to raw.MPI_Datatype.
var compositeTypes sync.Map

// Datatype returns MPI's description of T, for the functions in package raw.
func Datatype[T any]() (raw.MPI_Datatype, error) {
	if basic := basicType[T](); basic != 0 {
		return basic, nil
	}
	return datatypeOf(reflect.TypeFor[T]())
}

// basicType returns 0 unless T is a number.
func basicType[T any]() raw.MPI_Datatype {
	return basicTypes[reflect.TypeFor[T]().Kind()]
}

func datatypeOf(of reflect.Type) (raw.MPI_Datatype, error) {
	if basic := basicTypes[of.Kind()]; basic != 0 {
		return basic, nil
	}
	if known, ok := compositeTypes.Load(of); ok {
		return known.(raw.MPI_Datatype), nil
	}
	built, err := buildComposite(of)
	if err == nil {
		compositeTypes.Store(of, built)
	}
	return built, err
}

func buildComposite(of reflect.Type) (raw.MPI_Datatype, error) {
	var parts []reflect.StructField
	repeats := 1
	switch of.Kind() {
	case reflect.Array:
		parts, repeats = []reflect.StructField{{Type: of.Elem()}}, of.Len()
	case reflect.Struct:
		for index := range of.NumField() {
			parts = append(parts, of.Field(index))
		}
	default:
		return 0, &Error{raw.MPI_ERR_TYPE, fmt.Sprintf("%v cannot travel in a message, which may hold any bytes", of)}
	}
	offsets, types := make([]int32, len(parts)), make([]raw.MPI_Datatype, len(parts))
	for index, part := range parts {
		datatype, err := datatypeOf(part.Type)
		if err != nil {
			return 0, fmt.Errorf("in %v: %w", of, err)
		}
		offsets[index], types[index] = int32(part.Offset), datatype
	}
	lengths := slices.Repeat([]int32{narrow(repeats)}, len(parts))
	var packed, sized raw.MPI_Datatype
	err := errors.Join(
		Check(raw.MPI_Type_create_struct(narrow(len(parts)), unsafe.SliceData(lengths), unsafe.SliceData(offsets), unsafe.SliceData(types), &packed)),
		Check(raw.MPI_Type_create_resized(packed, 0, int32(of.Size()), &sized)),
		Check(raw.MPI_Type_free(&packed)),
		Check(raw.MPI_Type_commit(&sized)),
	)
	return sized, err
}

func start[T any](buffer []T) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(buffer))
}

// narrow makes a number that does not fit into one that MPI refuses, where wrapping could make it valid.
func narrow(number int) int32 {
	if int(int32(number)) != number {
		return math.MinInt32
	}
	return int32(number)
}

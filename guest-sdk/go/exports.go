package mpi

import "unsafe"

// The blocks that the host has, by their address, which keeps them from the collector.
var lent = map[uintptr][]byte{}

// allocate lets the host use Go's heap. Otherwise it would grow the memory behind the runtime's back.
//
//go:wasmexport mpi_alloc
func allocate(size, alignment uint32) uint32 {
	block := make([]byte, int(size)+int(alignment))
	first := uintptr(unsafe.Pointer(&block[0]))
	address := first + -first%uintptr(alignment)
	lent[address] = block
	return uint32(address)
}

//go:wasmexport mpi_free
func release(address uint32) {
	delete(lent, uintptr(address))
}

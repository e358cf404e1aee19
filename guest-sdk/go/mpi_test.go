// What the shared scenarios leave out. Every test runs on four ranks.
package mpi_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"wasmpi/mpi"
	"wasmpi/mpi/raw"
)

var world *mpi.Comm

func TestMain(m *testing.M) {
	mpi.Run(func(comm *mpi.Comm) error {
		if world = comm; m.Run() != 0 {
			return errors.New("a test failed")
		}
		return nil
	})
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestBufferInFlightOutlivesItsReferences(t *testing.T) {
	var alive weak.Pointer[int32]
	func() {
		data := slices.Repeat([]int32{7}, 50_000)
		alive = weak.Make(&data[0])
		must(mpi.Issend(world, data, world.Rank(), 0))
	}()
	runtime.GC()
	runtime.GC()
	if alive.Value() == nil {
		t.Fatal("the buffer was collected")
	}
	got, _, err := mpi.RecvSlice[int32](world, world.Rank(), 0)
	if err != nil || !slices.Equal(got, slices.Repeat([]int32{7}, 50_000)) {
		t.Errorf("the message is damaged: %v", err)
	}
}

func TestEndedRequestLetsGoOfItsBuffer(t *testing.T) {
	data := make([]int32, 1000)
	alive, request := weak.Make(&data[0]), must(mpi.Irecv(world, data, mpi.ProcNull, 0))
	must(request.Wait())
	runtime.GC()
	if alive.Value() != nil || !request.Test() {
		t.Error("the buffer is still held")
	}
}

func deepen(levels int) int {
	var padding [256]int
	if levels > 0 {
		padding[levels%256] = deepen(levels - 1)
	}
	return padding[0]
}

func TestLocalArrayStaysInPlaceWhenTheStackMoves(t *testing.T) {
	var buffer [2]int
	request := must(mpi.Irecv(world, buffer[:], world.Rank(), 0))
	deepen(500)
	check(mpi.Send(world, []int{3, 4}, world.Rank(), 0))
	if must(request.Wait()); buffer != [2]int{3, 4} {
		t.Errorf("received %v", buffer)
	}
}

func TestFieldsTravelInTheirOrderWithoutPadding(t *testing.T) {
	type nested struct {
		first uint8
		rest  [2]uint16
	}
	check(mpi.Send(world, []nested{{1, [2]uint16{0x0302, 0x0504}}}, world.Rank(), 0))
	if _, err := mpi.Count[int16](must(world.Probe(world.Rank(), 0))); !errors.Is(err, mpi.ErrCount) {
		t.Errorf("5 bytes were counted as int16: %v", err)
	}
	if got, _, _ := mpi.RecvSlice[byte](world, world.Rank(), 0); !slices.Equal(got, []byte{1, 2, 3, 4, 5}) {
		t.Errorf("received %v", got)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	own, one, four := world.Rank(), make([]int, 1), make([]int, 4)
	for index, c := range []struct{ got, want error }{
		{mpi.Send(world, []struct{ name string }{{"a"}}, own, 0), mpi.ErrType},
		{mpi.Bcast(world, []*int{nil}, 0), mpi.ErrType},
		{mpi.Send(world, one, 1<<32, 0), mpi.ErrRank},
		{mpi.Send(world, one, own, 1<<32), mpi.ErrTag},
		{mpi.Gather(world, one, four[:3], own), mpi.ErrCount},
		{mpi.Scatter(world, four[:3], one, own), mpi.ErrCount},
		{mpi.Allgather(world, one, four[:3]), mpi.ErrCount},
		{mpi.Alltoall(world, four, one), mpi.ErrCount},
		{mpi.Reduce(world, four, one, mpi.Sum, own), mpi.ErrCount},
		{mpi.Allreduce(world, four, one, mpi.Sum), mpi.ErrCount},
		{mpi.Scan(world, four, one, mpi.Sum), mpi.ErrCount},
		{mpi.Allreduce(world, []float32{1}, []float32{0}, mpi.BitOr), mpi.ErrOp},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", index, c.got, c.want)
		}
	}
}

func TestAllreduceInPlace(t *testing.T) {
	values := []complex128{1i, 2}
	if check(mpi.Allreduce(world, values, values, mpi.Prod)); !slices.Equal(values, []complex128{1, 16}) {
		t.Errorf("got %v", values)
	}
}

func TestWaitAnyLeavesAnErrorWithItsRequest(t *testing.T) {
	quiet := must(mpi.Irecv(world, make([]int, 1), world.Rank(), 1))
	short := must(mpi.Irecv(world, make([]int, 1), world.Rank(), 2))
	check(mpi.Send(world, []int{1, 2}, world.Rank(), 2))
	if index := mpi.WaitAny(quiet, short); index != 1 || quiet.Test() || !must(quiet.Cancel()).Cancelled() {
		t.Errorf("request %d ended", index)
	}
	if err := mpi.WaitAll(quiet, new(mpi.Request), short); !errors.Is(err, mpi.ErrTruncate) || mpi.WaitAny() != -1 {
		t.Errorf("got %v", err)
	}
}

func TestSplitLeavesOutAnUndefinedRank(t *testing.T) {
	rest := must(world.Split([]int{mpi.Undefined, 0, 0, 0}[world.Rank()], 0))
	if (rest == nil) != (world.Rank() == 0) || rest != nil && rest.Size() != 3 {
		t.Errorf("got %v", rest)
	}
}

func TestHostAllocatesFromTheHeap(t *testing.T) {
	var before, after runtime.MemStats
	var block unsafe.Pointer
	runtime.ReadMemStats(&before)
	check(mpi.Check(raw.MPI_Alloc_mem(1<<20, raw.MPI_INFO_NULL, unsafe.Pointer(&block))))
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc < 1<<20 {
		t.Error("the block is not Go's")
	}
	check(mpi.Check(raw.MPI_Free_mem(block)))
}

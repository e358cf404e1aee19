// The scenarios of scenarios.c, and the ways for a rank to fail.
package main

import (
	"errors"
	"fmt"
	"os"

	"wasmpi/mpi"
)

const cells = 4096

var (
	world                   *mpi.Comm
	rank, size, left, right int
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func report[T int | int32](label string, numbers ...T) {
	for _, number := range numbers {
		label += fmt.Sprint(" ", number)
	}
	fmt.Println(label)
}

func bit(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

func ring() {
	token := make([]int32, 4)
	if rank == 0 {
		check(mpi.Send(world, []int32{1}, right, 10))
	}
	status := must(mpi.Recv(world, token, mpi.AnySource, mpi.AnyTag))
	report("ring", int(token[0]), status.Source(), status.Tag(), must(mpi.Count[int32](status)))
	if rank != 0 {
		check(mpi.Send(world, []int32{10*token[0] + int32(rank) + 1}, right, 10+rank))
	}
}

func halo() {
	var own, fromLeft, fromRight [cells]float64
	for cell := range own {
		own[cell] = float64(rank*cells + cell)
	}
	for range 3 {
		check(mpi.WaitAll(
			must(mpi.Irecv(world, fromLeft[:], left, 0)),
			must(mpi.Irecv(world, fromRight[:], right, 1)),
			must(mpi.Isend(world, own[:], right, 0)),
			must(mpi.Isend(world, own[:], left, 1)),
		))
		for cell := range own {
			own[cell] = fromLeft[cell] + 2*fromRight[cell]
		}
		report("halo", int(own[0]), int(own[cells-1]))
	}
}

func cancel() {
	own, value := []int32{int32(rank)}, []int32{-1}
	wasCancelled := func(request *mpi.Request) int { return bit(must(request.Cancel()).Cancelled()) }
	report("unmatched receive", wasCancelled(must(mpi.Irecv(world, value, left, 1))))
	report("unmatched send", wasCancelled(must(mpi.Issend(world, own, right, 2))))
	check(world.Barrier())
	_, found, err := world.Iprobe(left, 2)
	report("left behind", bit(must(found, err)))

	request := must(mpi.Irecv(world, value, left, 3))
	must(must(mpi.Issend(world, own, right, 3)).Wait())
	check(world.Barrier())
	cancelled := wasCancelled(request)
	report("matched receive", cancelled, int(value[0]))
}

func collectives() {
	first := 10 * int32(rank)
	own, all := []int32{first, first + 1, first + 2, first + 3}, make([]int32, 4)
	one, result := []int32{int32(rank) + 1}, make([]int32, 1)
	report("gather", must(all, mpi.Gather(world, one, all, 1))...)
	report("allgather", must(all, mpi.Allgather(world, own[:1], all))...)
	report("alltoall", must(all, mpi.Alltoall(world, own, all))...)
	report("allreduce", must(all, mpi.Allreduce(world, own, all, mpi.Max))...)
	report("reduce", must(result, mpi.Reduce(world, one, result, mpi.Prod, 3))...)
	report("scan", must(result, mpi.Scan(world, one, result, mpi.Sum))...)
	report("scatter", must(result, mpi.Scatter(world, own, result, 2))...)
	report("broadcast", must(own, mpi.Bcast(world, own, 3))...)

	half := must(world.Split(rank%2, -rank))
	twin := must(half.Dup())
	report("split", twin.Rank(), twin.Size(), int(must(mpi.AllreduceValue(twin, one[0], mpi.Sum))))
	check(errors.Join(twin.Free(), half.Free()))
}

func errorReturns() {
	pair := make([]int32, 2)
	report("no such rank", bit(errors.Is(mpi.Send(world, pair, size, 0), mpi.ErrRank)))
	check(mpi.Send(world, pair, right, 0))
	_, err := mpi.Recv(world, pair[:1], left, 0)
	report("truncated", bit(errors.Is(err, mpi.ErrTruncate)))
	report("afterwards", shift(int32(rank), 1))
}

type particle struct {
	kind   uint8
	mass   float64
	charge int16
}

func shift[T any](own T, distance int) T {
	theirs := make([]T, 1)
	must(mpi.Sendrecv(world, []T{own}, (rank+distance)%size, theirs, (rank+size-distance)%size, 0))
	return theirs[0]
}

func exchange() {
	own := particle{uint8(200 + rank), float64(rank) + 0.5, int16(-rank)}
	for distance := 1; distance < size; distance++ {
		integer, fraction, theirs := shift(rank<<40+1, distance), shift(float32(rank)+0.25, distance), shift(own, distance)
		fmt.Println("received", integer, 4*fraction, theirs.kind, 2*theirs.mass, -theirs.charge)
	}
	fmt.Println("total", 2*must(mpi.AllreduceValue(world, own.mass, mpi.Sum)))
}

func main() {
	scenarios := map[string]func(){
		"ring": ring, "halo": halo, "cancel": cancel, "collectives": collectives, "errors": errorReturns, "exchange": exchange,
	}
	mpi.Run(func(comm *mpi.Comm) error {
		world, rank, size = comm, comm.Rank(), comm.Size()
		left, right = (rank+size-1)%size, (rank+1)%size
		if scenario, found := scenarios[os.Args[1]]; found {
			scenario()
			return nil
		}
		if rank == 2 {
			return mpi.Send(world, []int32{0}, 99, 0)
		}
		return world.Barrier()
	})
}

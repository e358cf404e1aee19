// latency.c in Go.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"wasmpi/mpi"
)

const rounds = 50_000

func pingPong(world *mpi.Comm, peer int, out, in []int) error {
	if peer == 1 {
		if err := mpi.Send(world, out, peer, 0); err != nil {
			return err
		}
	}
	if _, err := mpi.Recv(world, in, peer, 0); err != nil || peer == 1 {
		return err
	}
	return mpi.Send(world, out, peer, 0)
}

func swap(world *mpi.Comm, peer int, out, in []int) error {
	receiving, err := mpi.Irecv(world, in, peer, 0)
	if err != nil {
		return err
	}
	sending, err := mpi.Isend(world, out, peer, 0)
	if err != nil {
		return err
	}
	return mpi.WaitAll(receiving, sending)
}

func nanoseconds(world *mpi.Comm, step func(*mpi.Comm, int, []int, []int) error) (float64, error) {
	start, out, in := 0.0, []int{0}, []int{0}
	for round := -rounds / 10; round < rounds; round++ {
		if round == 0 {
			start = mpi.Wtime()
		}
		out[0] = round
		if err := step(world, 1-world.Rank(), out, in); err != nil || in[0] != round {
			return 0, cmp.Or(err, errors.New("wrong result"))
		}
	}
	return (mpi.Wtime() - start) * 1e9 / rounds, nil
}

func main() {
	mpi.Run(func(world *mpi.Comm) error {
		roundTrip, err := nanoseconds(world, pingPong)
		if err != nil {
			return err
		}
		bothWays, err := nanoseconds(world, swap)
		if world.Rank() == 0 {
			fmt.Fprintln(os.Stderr, roundTrip/2, bothWays)
		}
		return err
	})
}

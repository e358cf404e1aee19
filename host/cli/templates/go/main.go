package main

import (
	"fmt"

	"wasmpi/mpi"
)

const steps = 1_000_000

// pi integrates 4 / (1 + x²) from 0 to 1. Each rank takes its share of the steps.
func pi(world *mpi.Comm) (float64, error) {
	sum := 0.0
	for step := world.Rank(); step < steps; step += world.Size() {
		x := (float64(step) + 0.5) / steps
		sum += 4 / (1 + x*x)
	}
	return mpi.AllreduceValue(world, sum/steps, mpi.Sum)
}

func main() {
	mpi.Run(func(world *mpi.Comm) error {
		found, err := pi(world)
		if err == nil && world.Rank() == 0 {
			fmt.Printf("%d ranks found that pi is about %.6f\n", world.Size(), found)
		}
		return err
	})
}

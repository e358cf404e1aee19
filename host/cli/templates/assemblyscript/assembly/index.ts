import * as mpi from "wasmpi-guest/assembly";

const STEPS = 1_000_000;

/** Integrates 4 / (1 + x²) from 0 to 1. Each rank takes its share of the steps. */
function findPi(world: mpi.Comm): f64 {
  let sum: f64 = 0;
  for (let step = world.rank; step < STEPS; step += world.size) {
    const x = (<f64>step + 0.5) / STEPS;
    sum += 4 / (1 + x * x);
  }
  return world.allReduceValue(sum / STEPS, mpi.Op.Sum);
}

mpi.run((world: mpi.Comm): void => {
  const pi = Math.round(findPi(world) * 1e6) / 1e6;
  if (world.rank == 0) console.log(`${world.size} ranks found that pi is about ${pi}`);
});

// latency.c in AssemblyScript.

import * as mpi from "wasmpi-guest/assembly";

const ROUNDS = 50_000;

type Step = (world: mpi.Comm, peer: i32, out: Int64Array, buffer: Int64Array) => void;

function pingPong(world: mpi.Comm, peer: i32, out: Int64Array, buffer: Int64Array): void {
  if (peer == 1) world.send(out, peer);
  world.receive(buffer, peer);
  if (peer == 0) world.send(out, peer);
}

function swap(world: mpi.Comm, peer: i32, out: Int64Array, buffer: Int64Array): void {
  const receiving = world.startReceive(buffer, peer);
  const sending = world.startSend(out, peer);
  receiving.wait();
  sending.wait();
}

function nanoseconds(world: mpi.Comm, step: Step): f64 {
  const out = new Int64Array(1);
  const buffer = new Int64Array(1);
  let start: f64 = 0;
  for (let round = -ROUNDS / 10; round < ROUNDS; round++) {
    if (round == 0) start = mpi.time();
    out[0] = round;
    step(world, 1 - world.rank, out, buffer);
    assert(buffer[0] == round);
  }
  return ((mpi.time() - start) * 1e9) / ROUNDS;
}

mpi.run((world: mpi.Comm): void => {
  const figures = `${nanoseconds(world, pingPong) / 2} ${nanoseconds(world, swap)}\n`;
  if (world.rank == 0) process.stderr.write(figures);
});

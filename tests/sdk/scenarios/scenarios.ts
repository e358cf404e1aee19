// The scenarios of scenarios.c, and the ways for a rank to fail.

import * as mpi from "wasmpi-guest/assembly";

const CELLS = 4096;

function integers(values: i32[]): Int32Array {
  const array = new Int32Array(values.length);
  array.set(values);
  return array;
}

function report(label: string, numbers: Int32Array): void {
  console.log(`${label} ${numbers.join(" ")}`);
}

/** The rank that far after this one. */
function peer(world: mpi.Comm, distance: i32): i32 {
  return (world.rank + world.size + distance) % world.size;
}

function ring(world: mpi.Comm): void {
  const token = new Int32Array(4);
  if (world.rank == 0) world.send(integers([1]), peer(world, 1), 10);
  const status = world.receive(token, mpi.ANY_SOURCE, mpi.ANY_TAG);
  console.log(`ring ${token[0]} ${status.source} ${status.tag} ${status.countIn(token)}`);
  if (world.rank != 0) world.send(integers([10 * token[0] + world.rank + 1]), peer(world, 1), 10 + world.rank);
}

function halo(world: mpi.Comm): void {
  const own = new Float64Array(CELLS);
  const fromLeft = new Float64Array(CELLS);
  const fromRight = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) own[cell] = world.rank * CELLS + cell;
  for (let step = 0; step < 3; step++) {
    mpi.waitAll([
      world.startReceive(fromLeft, peer(world, -1), 0),
      world.startReceive(fromRight, peer(world, 1), 1),
      world.startSend(own, peer(world, 1), 0),
      world.startSend(own, peer(world, -1), 1),
    ]);
    for (let cell = 0; cell < CELLS; cell++) own[cell] = fromLeft[cell] + 2 * fromRight[cell];
    console.log(`halo ${<i32>own[0]} ${<i32>own[CELLS - 1]}`);
  }
}

function cancel(world: mpi.Comm): void {
  const own = integers([world.rank]);
  const value = integers([-1]);
  console.log(`unmatched receive ${i32(world.startReceive(value, peer(world, -1), 1).cancel().cancelled)}`);
  console.log(`unmatched send ${i32(world.startSendSynchronous(own, peer(world, 1), 2).cancel().cancelled)}`);
  world.barrier();
  console.log(`left behind ${i32(world.tryProbe(peer(world, -1), 2) != null)}`);

  const request = world.startReceive(value, peer(world, -1), 3);
  world.startSendSynchronous(own, peer(world, 1), 3).wait();
  world.barrier();
  console.log(`matched receive ${i32(request.cancel().cancelled)} ${value[0]}`);
}

function collectives(world: mpi.Comm): void {
  const first = 10 * world.rank;
  const own = integers([first, first + 1, first + 2, first + 3]);
  const one = integers([world.rank + 1]);
  const all = new Int32Array(4);
  const result = new Int32Array(1);
  world.gather(one, all, 1);
  report("gather", all);
  world.allGather(own.subarray(0, 1), all);
  report("allgather", all);
  world.allToAll(own, all);
  report("alltoall", all);
  world.allReduce(own, all, mpi.Op.Max);
  report("allreduce", all);
  world.reduce(one, result, mpi.Op.Product, 3);
  report("reduce", result);
  world.scan(one, result, mpi.Op.Sum);
  report("scan", result);
  world.scatter(own, result, 2);
  report("scatter", result);
  world.broadcast(own, 3);
  report("broadcast", own);

  const half = world.split(world.rank % 2, -world.rank);
  const copy = half.duplicate();
  console.log(`split ${copy.rank} ${copy.size} ${copy.allReduceValue(one[0], mpi.Op.Sum)}`);
  copy.free();
  half.free();
}

function is(expected: mpi.ErrorClass, error: mpi.MpiError | null): i32 {
  return i32(error != null && error.code == expected);
}

function errors(world: mpi.Comm): void {
  const value = new Int32Array(1);
  world.returnsErrors = true;
  console.log(`no such rank ${is(mpi.ErrorClass.Rank, world.send(value, world.size))}`);
  world.send(new Int32Array(2), peer(world, 1));
  console.log(`truncated ${is(mpi.ErrorClass.Truncated, world.receive(value, peer(world, -1)).error)}`);
  shift(world, integers([world.rank]), value, 1);
  report("afterwards", value);
}

@unmanaged
class Particle {
  kind: u8 = 0;
  mass: f64 = 0;
  charge: i16 = 0;
}

function shift<B>(world: mpi.Comm, own: B, theirs: B, distance: i32): void {
  world.sendReceive(own, peer(world, distance), theirs, peer(world, -distance));
}

function exchange(world: mpi.Comm): void {
  const layout = new mpi.Layout<Particle>()
    .field<u8>(offsetof<Particle>("kind"))
    .field<f64>(offsetof<Particle>("mass"))
    .field<i16>(offsetof<Particle>("charge"));
  const particles = [new mpi.Records(layout, 1), new mpi.Records(layout, 1)];
  const own = particles[0].at(0);
  own.kind = <u8>(200 + world.rank);
  own.mass = <f64>world.rank + 0.5;
  own.charge = <i16>-world.rank;
  const integer = new Int64Array(1);
  const real = new Float32Array(1);
  for (let distance = 1; distance < world.size; distance++) {
    shift(world, new Int64Array(1).fill(((<i64>world.rank) << 40) + 1), integer, distance);
    shift(world, new Float32Array(1).fill(<f32>world.rank + 0.25), real, distance);
    shift(world, particles[0], particles[1], distance);
    const theirs = particles[1].at(0);
    console.log(`received ${integer[0]} ${i32(real[0] * 4)} ${theirs.kind} ${i32(theirs.mass * 2)} ${-theirs.charge}`);
  }
  console.log(`total ${i32(world.allReduceValue(particles[0].at(0).mass, mpi.Op.Sum) * 2)}`);
}

mpi.run((world: mpi.Comm): void => {
  const name = process.argv[1];
  if (name == "ring") ring(world);
  else if (name == "halo") halo(world);
  else if (name == "cancel") cancel(world);
  else if (name == "collectives") collectives(world);
  else if (name == "errors") errors(world);
  else if (name == "exchange") exchange(world);
  else if (world.rank != 2) world.barrier();
  else if (name == "fail") world.send(new Int32Array(1), 99);
  else throw new Error("on purpose");
});

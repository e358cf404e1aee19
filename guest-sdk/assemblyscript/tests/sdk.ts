// What the shared scenarios leave out. Every test runs on four ranks.

import * as mpi from "wasmpi-guest/assembly";
import * as raw from "wasmpi-guest/assembly/raw";

/** More elements than a send buffers, so that the receiver reads the sender's memory. */
const LONG = 50_000;

function aBufferInFlightOutlivesItsReferences(world: mpi.Comm): void {
  for (let round = 0; round < 10; round++) {
    world.startSendSynchronous(new Int32Array(LONG).fill(round), world.rank);
    __collect();
    // This would take the place of a buffer that had been collected.
    new Int32Array(LONG).fill(-1);
  }
  const buffer = new Int32Array(LONG);
  for (let round = 0; round < 10; round++) {
    world.receive(buffer, world.rank);
    assert(buffer[0] == round && buffer[LONG - 1] == round);
  }
}

function anEndedRequestLetsGoOfItsBuffer(world: mpi.Comm): void {
  const pagesBefore = memory.size();
  const requests: mpi.Request[] = [];
  for (let round = 0; round < 100; round++) {
    requests.push(world.startSend(new Uint8Array(1 << 20), mpi.PROC_NULL));
    assert(requests[round].test());
    __collect();
  }
  assert(memory.size() - pagesBefore < 160);
}

function waitAnyLeavesAnErrorWithItsRequest(world: mpi.Comm): void {
  const quiet = world.startReceive(new Int32Array(1), world.rank, 1);
  const short = world.startReceive(new Int32Array(1), world.rank, 2);
  world.send(new Int32Array(2), world.rank, 2);
  assert(mpi.waitAny([quiet, short]) == 1 && short.wait().tag == 2);
  assert(!quiet.test() && quiet.cancel().cancelled);
  assert(codeOf(mpi.waitAll([quiet, short])) == mpi.ErrorClass.Truncated);
  assert(mpi.waitAny([]) == -1);
}

function aSubarrayTravelsAlone(world: mpi.Comm): void {
  const bytes = new Uint8Array(8).map((_: u8, index: i32): u8 => <u8>index);
  world.send(bytes.subarray(1, 4), world.rank);
  assert(world.probe(world.rank).countIn(new Int16Array(0)) == -1);
  assert(world.receive(bytes.subarray(4), world.rank).countIn(bytes) == 3);
  assert(bytes.join(",") == "0,1,2,3,1,2,3,7");
}

function badArgumentsAreRefused(world: mpi.Comm): void {
  const one = new Int32Array(1);
  const three = new Int32Array(3);
  const refusals = [
    world.gather(one, three, world.rank),
    world.scatter(three, one, world.rank),
    world.allGather(one, three),
    world.allToAll(new Int32Array(4), three),
    world.reduce(three, one, mpi.Op.Sum, world.rank),
    world.allReduce(three, one, mpi.Op.Sum),
    world.scan(three, one, mpi.Op.Sum),
  ];
  assert(refusals.every((error: mpi.MpiError | null): bool => codeOf(error) == mpi.ErrorClass.Count));
  assert(codeOf(world.startSend(one, 4).wait().error) == mpi.ErrorClass.Rank);
  assert(codeOf(world.sendReceive(one, 4, three, 0).error) == mpi.ErrorClass.Rank);
  assert(codeOf(world.sendReceive(one, 0, three, 4).error) == mpi.ErrorClass.Rank);
}

function theHostAllocatesFromTheHeap(): void {
  const pagesBefore = memory.size();
  const address = memory.data(4, 4);
  for (let count = 0; count < 100; count++) {
    assert(raw.MPI_Alloc_mem(100, raw.MPI_INFO_NULL, address) == raw.MPI_SUCCESS);
  }
  assert(memory.size() == pagesBefore && raw.MPI_Free_mem(load<usize>(address)) == raw.MPI_SUCCESS);
}

function codeOf(error: mpi.MpiError | null): i32 {
  return error ? error.code : raw.MPI_SUCCESS;
}

mpi.run((world: mpi.Comm): void => {
  world.returnsErrors = true;
  aBufferInFlightOutlivesItsReferences(world);
  anEndedRequestLetsGoOfItsBuffer(world);
  waitAnyLeavesAnErrorWithItsRequest(world);
  aSubarrayTravelsAlone(world);
  badArgumentsAreRefused(world);
  theHostAllocatesFromTheHeap();
});

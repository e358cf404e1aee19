// Lets the host allocate inside the guest. `asconfig.json` makes this file an entry of every program.

/** What the heap guarantees, and all that the host asks for. */
const ALIGNMENT: usize = 16;

export function mpi_alloc(size: usize, alignment: usize): usize {
  return alignment <= ALIGNMENT ? heap.alloc(size) : 0;
}

export function mpi_free(block: usize): void {
  heap.free(block);
}

// MPI for AssemblyScript programs that run under wasmpi.

import { Comm } from "./comm";
import * as raw from "./raw";

export { Comm, Op } from "./comm";
export { ErrorClass, MpiError } from "./error";
export { Layout, Records } from "./records";
export { Request, waitAll, waitAny } from "./request";
export { Status } from "./status";

export const ANY_SOURCE: i32 = raw.MPI_ANY_SOURCE;
export const ANY_TAG: i32 = raw.MPI_ANY_TAG;
/** A peer that does nothing, as beyond the edge of a grid. */
export const PROC_NULL: i32 = raw.MPI_PROC_NULL;

/** Starts MPI, calls `body` with the communicator of all ranks, and finalizes MPI. */
export function run(body: (world: Comm) => void): void {
  raw.MPI_Init(0, 0);
  body(new Comm(raw.MPI_COMM_WORLD, false));
  raw.MPI_Finalize();
}

/** Ends every rank, and makes `status` the exit status of the job. */
export function abortJob(status: i32): void {
  raw.MPI_Abort(raw.MPI_COMM_WORLD, status);
}

/** Seconds since some moment in the past. */
export function time(): f64 {
  return raw.MPI_Wtime();
}

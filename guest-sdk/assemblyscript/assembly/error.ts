// What a failed call returns, on a communicator that returns errors.

import * as raw from "./raw";

/** The classes of error that a program is likely to tell apart. `raw.ts` has the others. */
export enum ErrorClass {
  Count = raw.MPI_ERR_COUNT,
  Tag = raw.MPI_ERR_TAG,
  Rank = raw.MPI_ERR_RANK,
  Root = raw.MPI_ERR_ROOT,
  Op = raw.MPI_ERR_OP,
  Argument = raw.MPI_ERR_ARG,
  Truncated = raw.MPI_ERR_TRUNCATE,
}

export class MpiError extends Error {
  constructor(
    readonly code: ErrorClass,
    message: string,
  ) {
    super(message);
    this.name = "MpiError";
  }
}

/** Room for the number that a call writes. Read it before the next call. */
export const OUTPUT: usize = memory.data(4, 4);

export function errorOf(code: i32): MpiError | null {
  return code == raw.MPI_SUCCESS ? null : fromHost(code);
}

/** The host keeps only the latest error's details, so they are fetched at once. */
function fromHost(code: i32): MpiError {
  const text = memory.data(raw.MPI_MAX_ERROR_STRING);
  const length = memory.data(4, 4);
  raw.MPI_Error_string(code, text, length);
  return new MpiError(code, String.UTF8.decodeUnsafe(text, load<i32>(length)));
}

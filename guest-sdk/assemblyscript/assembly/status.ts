// What is known about a message or a finished operation.

import { elementType } from "./datatype";
import { MpiError, OUTPUT } from "./error";
import * as raw from "./raw";

/** It begins with the fields of an `MPI_Status`, so that MPI writes straight into it. */
export class Status {
  readonly source: i32 = raw.MPI_ANY_SOURCE;
  readonly tag: i32 = raw.MPI_ANY_TAG;
  private internal0: u64 = 0;
  private internal1: u64 = 0;
  private internal2: u64 = 0;
  /** Null unless the operation failed. */
  error: MpiError | null = null;

  /** How many of the buffer's elements the message holds, or -1 if that is no whole number. */
  countIn<B>(buffer: B): i32 {
    raw.MPI_Get_count(addressOf(this), elementType(buffer), OUTPUT);
    return max(load<i32>(OUTPUT), -1);
  }

  /** Whether a cancel withdrew the operation. If not, it took place in full. */
  get cancelled(): bool {
    raw.MPI_Test_cancelled(addressOf(this), OUTPUT);
    return load<i32>(OUTPUT) != 0;
  }
}

export function addressOf(status: Status): usize {
  return changetype<usize>(status);
}

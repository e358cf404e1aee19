// Nonblocking operations.

import { errorOf, MpiError, OUTPUT } from "./error";
import * as raw from "./raw";
import { addressOf, Status } from "./status";

/** Where the collector sees the buffers that MPI uses. It never moves what it keeps. */
const inFlight: Request[] = [];

/**
 * A nonblocking operation. Until it has ended, its buffer stays alive and in place, even if the
 * program lets go of both. Afterwards it keeps its status.
 */
export class Request {
  /** It is the first field, so that the request's address is the handle's. */
  handle: raw.MPI_Request = raw.MPI_REQUEST_NULL;
  private readonly status: Status = new Status();
  private buffer: Object | null = null;
  private place: i32 = 0;

  /** The request of a call that returned `code`, and wrote its handle to `OUTPUT`. */
  static started(code: i32, buffer: Object): Request {
    const request = new Request();
    request.status.error = errorOf(code);
    if (code == raw.MPI_SUCCESS) {
      request.handle = load<i32>(OUTPUT);
      request.buffer = buffer;
      request.place = inFlight.push(request) - 1;
    }
    return request;
  }

  /** Waits until the operation has ended. The status also has the error of one that did not start. */
  wait(): Status {
    if (this.handle != raw.MPI_REQUEST_NULL) {
      this.end(raw.MPI_Wait(changetype<usize>(this), addressOf(this.status)));
    }
    return this.status;
  }

  /** Whether the operation has ended, so that `wait` would return at once. */
  test(): bool {
    if (this.handle != raw.MPI_REQUEST_NULL) {
      const code = raw.MPI_Test(changetype<usize>(this), OUTPUT, addressOf(this.status));
      if (load<i32>(OUTPUT) != 0) this.end(code);
    }
    return this.handle == raw.MPI_REQUEST_NULL;
  }

  /** Withdraws the operation unless it has been matched, and waits until it has ended. */
  cancel(): Status {
    if (this.handle != raw.MPI_REQUEST_NULL) raw.MPI_Cancel(changetype<usize>(this));
    return this.wait();
  }

  /** Waits for one of the requests, which must all be pending. */
  static waitPending(requests: Request[]): i32 {
    const handles = requests.map<i32>((request: Request): i32 => request.handle);
    const status = memory.data(offsetof<raw.MPI_Status>(), 8);
    const code = raw.MPI_Waitany(handles.length, handles.dataStart, OUTPUT, status);
    const index = load<i32>(OUTPUT);
    memory.copy(addressOf(requests[index].status), status, offsetof<raw.MPI_Status>());
    requests[index].end(code);
    return index;
  }

  private end(code: i32): void {
    const last = inFlight[inFlight.length - 1];
    inFlight[this.place] = last;
    last.place = this.place;
    inFlight.pop();
    this.handle = raw.MPI_REQUEST_NULL;
    this.buffer = null;
    this.status.error = errorOf(code);
  }
}

/** Waits for every request, and gives the first error. */
export function waitAll(requests: Request[]): MpiError | null {
  let first: MpiError | null = null;
  for (let index = 0; index < requests.length; index++) {
    const error = requests[index].wait().error;
    if (!first) first = error;
  }
  return first;
}

/**
 * Waits until one of the requests has ended, and gives its index, or -1 if there are none.
 * Its `wait` then returns at once. Remove it before the next `waitAny`.
 */
export function waitAny(requests: Request[]): i32 {
  const ended = requests.findIndex((request: Request): bool => request.handle == raw.MPI_REQUEST_NULL);
  return ended >= 0 || requests.length == 0 ? ended : Request.waitPending(requests);
}

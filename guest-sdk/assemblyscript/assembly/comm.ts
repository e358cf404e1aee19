// Communicators, with their messages and collectives.

import { elementType, numberType } from "./datatype";
import { ErrorClass, errorOf, MpiError, OUTPUT } from "./error";
import * as raw from "./raw";
import { Request } from "./request";
import { addressOf, Status } from "./status";

/** How a reduction combines two numbers. The last three are for integers. */
export enum Op {
  Sum = raw.MPI_SUM,
  Product = raw.MPI_PROD,
  Min = raw.MPI_MIN,
  Max = raw.MPI_MAX,
  BitAnd = raw.MPI_BAND,
  BitOr = raw.MPI_BOR,
  BitXor = raw.MPI_BXOR,
}

/**
 * A set of ranks, with a space of messages that no other communicator sees.
 *
 * A buffer is a typed array or `Records`. One for all ranks holds a block for each, in their order.
 * Where only the root needs a buffer, the other ranks' is unused and may be empty.
 *
 * An error ends the job, as an uncaught exception would, unless `returnsErrors` is set.
 */
export class Comm {
  readonly rank: i32;
  readonly size: i32;

  constructor(
    public handle: raw.MPI_Comm,
    private returning: bool,
  ) {
    raw.MPI_Comm_rank(handle, OUTPUT);
    this.rank = load<i32>(OUTPUT);
    raw.MPI_Comm_size(handle, OUTPUT);
    this.size = load<i32>(OUTPUT);
  }

  /** Whether a call gives its error back, as its result or in its status. New communicators inherit it. */
  get returnsErrors(): bool {
    return this.returning;
  }

  set returnsErrors(returning: bool) {
    raw.MPI_Comm_set_errhandler(this.handle, returning ? raw.MPI_ERRORS_RETURN : raw.MPI_ERRORS_ARE_FATAL);
    this.returning = returning;
  }

  /** The same ranks with their own messages. All ranks call this. */
  duplicate(): Comm {
    return this.adopt(raw.MPI_Comm_dup(this.handle, OUTPUT));
  }

  /** The ranks that pass the same `color`, which is not negative, ordered by `key` and then as here. */
  split(color: i32, key: i32 = 0): Comm {
    return this.adopt(raw.MPI_Comm_split(this.handle, max(color, -1), key, OUTPUT));
  }

  /** Releases a communicator from `duplicate` or `split`. */
  free(): MpiError | null {
    store<i32>(OUTPUT, this.handle);
    const code = raw.MPI_Comm_free(OUTPUT);
    this.handle = load<i32>(OUTPUT);
    return errorOf(code);
  }

  /** Sends a message. A long one waits for its receive. */
  send<B>(data: B, to: i32, tag: i32 = 0): MpiError | null {
    return errorOf(raw.MPI_Send(data.dataStart, data.length, elementType(data), to, tag, this.handle));
  }

  /** Receives a message, which may be shorter than the buffer. */
  receive<B>(buffer: B, from: i32, tag: i32 = 0): Status {
    const status = new Status();
    const type = elementType(buffer);
    status.error = errorOf(
      raw.MPI_Recv(buffer.dataStart, buffer.length, type, from, tag, this.handle, addressOf(status)),
    );
    return status;
  }

  /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
  sendReceive<B>(data: B, to: i32, buffer: B, from: i32, tag: i32 = 0): Status {
    const status = new Status();
    status.error = errorOf(
      raw.MPI_Sendrecv(
        data.dataStart,
        data.length,
        elementType(data),
        to,
        tag,
        buffer.dataStart,
        buffer.length,
        elementType(buffer),
        from,
        tag,
        this.handle,
        addressOf(status),
      ),
    );
    return status;
  }

  /** Starts a `send`. The data must not change until the request has ended. */
  startSend<B>(data: B, to: i32, tag: i32 = 0): Request {
    const code = raw.MPI_Isend(data.dataStart, data.length, elementType(data), to, tag, this.handle, OUTPUT);
    return Request.started(code, data);
  }

  /** Like `startSend`, but the request ends only once a receive has matched the message. */
  startSendSynchronous<B>(data: B, to: i32, tag: i32 = 0): Request {
    const code = raw.MPI_Issend(data.dataStart, data.length, elementType(data), to, tag, this.handle, OUTPUT);
    return Request.started(code, data);
  }

  /** Starts a `receive`. The buffer must not be used until the request has ended. */
  startReceive<B>(buffer: B, from: i32, tag: i32 = 0): Request {
    const code = raw.MPI_Irecv(buffer.dataStart, buffer.length, elementType(buffer), from, tag, this.handle, OUTPUT);
    return Request.started(code, buffer);
  }

  /** Waits for a message, and leaves it for a receive. */
  probe(from: i32, tag: i32 = 0): Status {
    const status = new Status();
    status.error = errorOf(raw.MPI_Probe(from, tag, this.handle, addressOf(status)));
    return status;
  }

  /** Like `probe`, but gives null in place of waiting. */
  tryProbe(from: i32, tag: i32 = 0): Status | null {
    const status = new Status();
    status.error = errorOf(raw.MPI_Iprobe(from, tag, this.handle, OUTPUT, addressOf(status)));
    return status.error != null || load<i32>(OUTPUT) != 0 ? status : null;
  }

  /** Waits until every rank has come here. */
  barrier(): MpiError | null {
    return errorOf(raw.MPI_Barrier(this.handle));
  }

  /** Copies the root's buffer into everyone's. */
  broadcast<B>(buffer: B, root: i32): MpiError | null {
    return errorOf(raw.MPI_Bcast(buffer.dataStart, buffer.length, elementType(buffer), root, this.handle));
  }

  /** Collects everyone's data in the root's buffer. */
  gather<B>(data: B, buffer: B, root: i32): MpiError | null {
    const block = data.length;
    if (root == this.rank && buffer.length != <i64>this.size * block)
      return this.misfit("buffer", buffer.length, this.size, block);
    return errorOf(
      raw.MPI_Gather(
        data.dataStart,
        block,
        elementType(data),
        buffer.dataStart,
        block,
        elementType(buffer),
        root,
        this.handle,
      ),
    );
  }

  /** Gives each rank its block of the root's data. */
  scatter<B>(data: B, buffer: B, root: i32): MpiError | null {
    const block = buffer.length;
    if (root == this.rank && data.length != <i64>this.size * block)
      return this.misfit("data", data.length, this.size, block);
    return errorOf(
      raw.MPI_Scatter(
        data.dataStart,
        block,
        elementType(data),
        buffer.dataStart,
        block,
        elementType(buffer),
        root,
        this.handle,
      ),
    );
  }

  /** Collects everyone's data in everyone's buffer. */
  allGather<B>(data: B, buffer: B): MpiError | null {
    const block = data.length;
    if (buffer.length != <i64>this.size * block) return this.misfit("buffer", buffer.length, this.size, block);
    return errorOf(
      raw.MPI_Allgather(
        data.dataStart,
        block,
        elementType(data),
        buffer.dataStart,
        block,
        elementType(buffer),
        this.handle,
      ),
    );
  }

  /** Sends a block to each rank, and receives one from each. */
  allToAll<B>(data: B, buffer: B): MpiError | null {
    const block = data.length / this.size;
    if (data.length != this.size * block) return this.misfit("data", data.length, this.size, block);
    if (buffer.length != data.length) return this.misfit("buffer", buffer.length, this.size, block);
    return errorOf(
      raw.MPI_Alltoall(
        data.dataStart,
        block,
        elementType(data),
        buffer.dataStart,
        block,
        elementType(buffer),
        this.handle,
      ),
    );
  }

  /** Gives the root the combination of all ranks' data, element by element. */
  reduce<B extends ArrayBufferView>(data: B, result: B, op: Op, root: i32): MpiError | null {
    if (root == this.rank && result.length != data.length) return this.misfit("result", result.length, 1, data.length);
    return errorOf(
      raw.MPI_Reduce(data.dataStart, result.dataStart, data.length, elementType(data), op, root, this.handle),
    );
  }

  /** Gives the combination to every rank. `result` may be the same array as `data`. */
  allReduce<B extends ArrayBufferView>(data: B, result: B, op: Op): MpiError | null {
    if (result.length != data.length) return this.misfit("result", result.length, 1, data.length);
    return errorOf(
      raw.MPI_Allreduce(inputOf(data, result), result.dataStart, data.length, elementType(data), op, this.handle),
    );
  }

  /** An `allReduce` of one number. An error always ends the job. */
  allReduceValue<T>(value: T, op: Op): T {
    const place = memory.data(8, 8);
    store<T>(place, value);
    abortOn(raw.MPI_Allreduce(raw.MPI_IN_PLACE, place, 1, numberType<T>(), op, this.handle));
    return load<T>(place);
  }

  /** Gives each rank the combination of its own data and that of the ranks before it. */
  scan<B extends ArrayBufferView>(data: B, result: B, op: Op): MpiError | null {
    if (result.length != data.length) return this.misfit("result", result.length, 1, data.length);
    return errorOf(
      raw.MPI_Scan(inputOf(data, result), result.dataStart, data.length, elementType(data), op, this.handle),
    );
  }

  private adopt(code: i32): Comm {
    abortOn(code);
    return new Comm(load<i32>(OUTPUT), this.returning);
  }

  /** MPI sees only where a buffer starts, so a wrong length must never reach it. */
  private misfit(what: string, length: i32, blocks: i32, block: i32): MpiError {
    const message = `the ${what} has ${length} elements, where the call needs ${<i64>blocks * block}`;
    if (!this.returning) throw new Error(message);
    return new MpiError(ErrorClass.Count, message);
  }
}

function inputOf(data: ArrayBufferView, result: ArrayBufferView): usize {
  return data.dataStart == result.dataStart ? raw.MPI_IN_PLACE : data.dataStart;
}

/** For the calls whose result has no place for an error. */
function abortOn(code: i32): void {
  const error = errorOf(code);
  if (error) throw new Error(error.message);
}

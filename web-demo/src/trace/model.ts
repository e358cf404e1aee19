// A trace, joined up for drawing and stepping. Times are nanoseconds since the job's start.

import type { Place } from "../runner/job.ts";

export interface Call {
  rank: number;
  name: string;
  start: number;
  end: number;
  place: Place | null;
  /** The time that the rank has spent in earlier calls. */
  waitedBefore: number;
  collective: Collective | null;
  /** In a deadlock. */
  isStuck: boolean;
}

/** Calls that a collective's messages join. */
export interface Collective {
  calls: Call[];
}

/** The steps between which something is in a queue. Either is infinite if it never came. */
export interface Stay {
  enters: number;
  leaves: number;
}

export interface Message extends Stay {
  from: number;
  to: number;
  bytes: number;
  /** Null for a collective's message. */
  tag: number | null;
  sent: number;
  arrived: number | null;
  /** When it was matched or withdrawn. */
  settled: number | null;
  fate: "matched" | "withdrawn" | "unmatched";
  /** The trace does not record these two times, so they are estimates. */
  rendezvous: { answered: number; delivered: number } | null;
  sendCall: Call | null;
  receiveCall: Call | null;
}

export interface Receive extends Stay {
  source: number;
  tag: number;
  call: Call | null;
}

export const ANY_SOURCE = -1;
export const ANY_TAG = -2;

export interface Step {
  kind:
    | "start"
    | "call"
    | "send"
    | "post"
    | "arrive"
    | "match"
    | "answer"
    | "deliver"
    | "cancel"
    | "withdraw"
    | "end";
  time: number;
  /** -1 at the start and the end. */
  rank: number;
  call: Call | null;
  message: Message | null;
  receive: Receive | null;
}

export interface Lane {
  /** In order, without those that a callback made inside another. */
  calls: Call[];
  receives: Receive[];
  incoming: Message[];
}

export interface Trace {
  isSimulated: boolean;
  /** A call is recorded when it ends, so then nothing is known of a rank after its last one. */
  isCutShort: boolean;
  end: number;
  lanes: Lane[];
  messages: Message[];
  steps: Step[];
}

/** The index of the first item that passes, where all later ones pass too. */
export function firstIndex<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The call that a rank is in, or else the last that it made. */
export function latestCall(lane: Lane, time: number): Call | null {
  return lane.calls[firstIndex(lane.calls, (call) => call.start > time) - 1] ?? null;
}

export function collectiveOf(message: Message): Collective | null {
  return message.tag === null ? (message.sendCall?.collective ?? null) : null;
}

/** A deadlock is found the moment that it forms, so its calls are drawn out to be seen. */
export function markStuck(trace: Trace, ranks: number[]): void {
  trace.steps.at(-1)!.time = trace.end = Math.ceil(trace.end * 1.25);
  for (const rank of ranks) {
    const call = trace.lanes[rank]?.calls.at(-1);
    if (call) [call.isStuck, call.end] = [true, trace.end];
  }
}

export function stateIn(call: Call): "stuck" | "collective" | "waiting" {
  return call.isStuck ? "stuck" : call.collective ? "collective" : "waiting";
}

/** When a rank finished, or was last heard of. Infinite if it was alive as the job ended. */
export function laneEnd({ isCutShort }: Trace, { calls }: Lane): number {
  const last = calls.at(-1);
  const isFinished = last?.name === "MPI_Finalize" && !last.isStuck;
  return isCutShort || isFinished ? (last?.end ?? 0) : Infinity;
}

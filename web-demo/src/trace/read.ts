// Turns the events of a trace file into calls, messages and steps.

import { firstIndex, latestCall } from "./model.ts";
import type { Call, Lane, Message, Receive, Stay, Step, Trace } from "./model.ts";

export interface TraceEvent {
  ph: string;
  cat?: string;
  name: string;
  tid: number;
  ts: number;
  dur: number;
  bind_id?: string;
  args: {
    function?: string;
    file?: string | null;
    line?: number | null;
    from?: number;
    to?: number;
    bytes?: number;
    tag?: number;
    source?: number;
    request?: number;
    message?: string;
    rendezvous?: boolean;
  };
}

const EVENTS_BETWEEN_PAUSES = 20_000;
/** Stepping through these would only tire. */
const BOOKKEEPING = /^MPI_(Init|Comm_rank|Comm_size|Wtime|Get_)/;
const COMPLETES_A_RECEIVE = /^MPI_(Recv(_c)?$|Mrecv|Sendrecv|Wait|Test(all|any|some)?$)/;
const CALLS_SEARCHED_FOR_COMPLETION = 64;

const nanoseconds = (microseconds: number): number => Math.round(microseconds * 1000);

/** Lets the page answer its user during a long loop. */
async function forEachPausing<T>(items: T[], visit: (item: T, index: number) => void) {
  for (let index = 0; index < items.length; index++) {
    if ((index + 1) % EVENTS_BETWEEN_PAUSES === 0) await new Promise((go) => setTimeout(go));
    visit(items[index]!, index);
  }
}

function joinCollective(first: Call, second: Call): void {
  const [small, large] = [first, second]
    .map((call) => (call.collective ??= { calls: [call] }))
    .sort((a, b) => a.calls.length - b.calls.length);
  if (small === large) return;
  for (const call of small!.calls) (call.collective = large!).calls.push(call);
}

function estimateRendezvous(message: Message, lane: Lane, matched: number): Message["rendezvous"] {
  const first = firstIndex(lane.calls, (call) => call.end > matched);
  const later = lane.calls.slice(first, first + CALLS_SEARCHED_FOR_COMPLETION);
  const latency = (message.arrived ?? matched) - message.sent;
  const completing = later.find(
    (call) => COMPLETES_A_RECEIVE.test(call.name) && call.end >= matched + latency,
  );
  const delivered = completing?.end ?? matched + 2 * latency;
  return { answered: matched + Math.min(latency, (delivered - matched) / 2), delivered };
}

class Reader {
  readonly lanes: Lane[];
  readonly messages = new Map<string, Message>();
  readonly steps: Step[] = [];
  /** For each rank, its posted receives by request. */
  private readonly posted: Map<number, Receive>[];
  /** Calls for which a send, a post or a cancel already makes a step. */
  private readonly told = new Set<Call | null>();

  constructor(ranks: number) {
    this.lanes = Array.from({ length: ranks }, () => ({ calls: [], receives: [], incoming: [] }));
    this.posted = this.lanes.map(() => new Map());
  }

  addCall({ tid, ts, dur, name, args }: TraceEvent): void {
    const calls = this.lanes[tid - 1]?.calls;
    const [start, last] = [nanoseconds(ts), calls?.at(-1)];
    if (!calls || (last && start < last.end)) return;
    const { file = null, line = null } = args;
    calls.push({
      rank: tid - 1,
      name,
      start,
      end: start + nanoseconds(dur),
      place: args.function || file ? { function: args.function ?? "", file, line } : null,
      waitedBefore: last ? last.waitedBefore + last.end - last.start : 0,
      collective: null,
      isStuck: false,
    });
  }

  addMoment({ tid, ts, name, bind_id, args }: TraceEvent): void {
    const [rank, time] = [tid - 1, nanoseconds(ts)];
    const [lane, posted] = [this.lanes[rank], this.posted[rank]];
    if (!lane || !posted) return;
    const call = latestCall(lane, time);
    const id = bind_id ?? args.message ?? "";
    const request = args.request ?? NaN;
    let message = this.messages.get(id) ?? null;
    let receive = posted.get(request) ?? null;
    const step = (kind: Step["kind"], at = time, on = rank) =>
      this.steps.push({ kind, time: at, rank: on, call: null, message, receive });
    const stepInCall = (kind: Step["kind"]) => {
      this.steps.push({ kind, time, rank, call, message, receive });
      this.told.add(call);
    };

    if (name === "send") {
      // The barrier that ends every job would hide the program's own patterns.
      if (args.tag === undefined && call?.name === "MPI_Finalize") return;
      message = {
        from: rank,
        to: args.to ?? rank,
        bytes: args.bytes ?? 0,
        tag: args.tag ?? null,
        sent: time,
        arrived: null,
        settled: null,
        fate: "unmatched",
        rendezvous: null,
        sendCall: call,
        receiveCall: null,
        enters: Infinity,
        leaves: Infinity,
      };
      this.messages.set(id, message);
      if (message.tag !== null) stepInCall("send");
    } else if (name === "post") {
      const { source = 0, tag = 0 } = args;
      receive = { source, tag, call, enters: Infinity, leaves: Infinity };
      posted.set(request, receive);
      lane.receives.push(receive);
      stepInCall("post");
    } else if (name === "cancel") {
      posted.delete(request);
      stepInCall("cancel");
    } else if (message && name === "arrive") {
      message.arrived = time;
      lane.incoming.push(message);
      step("arrive");
    } else if (message && name === "withdraw") {
      [message.settled, message.fate] = [time, "withdrawn"];
      step("withdraw");
    } else if (message && name === "match") {
      [message.settled, message.fate] = [time, "matched"];
      message.receiveCall = receive?.call ?? call;
      posted.delete(request);
      // A message that finds its receive waiting never joins the unexpected queue.
      const last = this.steps.at(-1);
      if (last?.kind === "arrive" && last.message === message) this.steps.pop();
      step("match");
      if (message.tag === null) {
        if (message.sendCall && call) joinCollective(message.sendCall, call);
      } else if (args.rendezvous && message.arrived !== null) {
        message.rendezvous = estimateRendezvous(message, lane, time);
        step("answer", message.rendezvous!.answered, message.from);
        step("deliver", message.rendezvous!.delivered);
      }
    }
  }

  /** One step for each call that has none yet, but only the first of a polling loop. */
  callSteps({ calls }: Lane): Step[] {
    const isPoll = (call: Call, before?: Call) =>
      before?.name === call.name && before.place?.line === call.place?.line && !call.collective;
    return calls
      .filter((call, index) => !this.told.has(call) && !isPoll(call, calls[index - 1]))
      .filter((call) => !BOOKKEEPING.test(call.name))
      .map((call) => ({ ...bareStep("call", call.start), rank: call.rank, call }));
  }
}

function bareStep(kind: Step["kind"], time: number): Step {
  return { kind, time, rank: -1, call: null, message: null, receive: null };
}

function markQueues({ kind, message, receive }: Step, index: number): void {
  const leave = (stay: Stay | null) => stay && (stay.leaves = index);
  if (kind === "post" && receive) receive.enters = index;
  if (kind === "arrive" && message) message.enters = index;
  if (kind === "match" || kind === "withdraw") leave(message);
  if (kind === "match" || kind === "cancel") leave(receive);
}

export async function readTrace(
  events: TraceEvent[],
  ranks: number,
  isSimulated: boolean,
): Promise<Trace> {
  // In real time two threads can stamp a send and its match alike, and write them in any order.
  const sendsFirst = (a: TraceEvent, b: TraceEvent) =>
    isSimulated ? 0 : Number(b.name === "send") - Number(a.name === "send");
  const timed = events.filter((event) => event.ph === "X");
  timed.sort((a, b) => a.ts - b.ts || sendsFirst(a, b));

  const reader = new Reader(ranks);
  let end = 1;
  await forEachPausing(timed, (event) => {
    end = Math.max(end, nanoseconds(event.ts) + nanoseconds(event.dur));
    if (event.cat === "call") reader.addCall(event);
  });
  await forEachPausing(timed, (event) => event.cat !== "call" && reader.addMoment(event));

  const { lanes } = reader;
  const steps = [bareStep("start", 0)]
    .concat(
      lanes.flatMap((lane) => reader.callSteps(lane)),
      reader.steps,
    )
    .sort((a, b) => a.time - b.time);
  end = Math.max(end, steps.at(-1)!.time);
  steps.push(bareStep("end", end));
  await forEachPausing(steps, markQueues);
  const messages = [...reader.messages.values()];
  return { isSimulated, isCutShort: false, end, lanes, messages, steps };
}

// Where things are on the timeline, for both drawing and pointing.

import { collectiveOf, firstIndex } from "../trace/model.ts";
import type { Collective, Message, Trace } from "../trace/model.ts";

export const LABELS_WIDTH = 58;
export const AXIS_HEIGHT = 26;
const RIGHT_MARGIN = 12;
const MIN_SPAN_NANOSECONDS = 20;
/** More would be slow to draw, and a smear to read. */
const MAX_ARROWS = 500;
const GOLDEN_RATIO = 0.6180339887498949;

/** One stroke of a message. */
export interface Leg {
  kind: "data" | "signal" | "queued";
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export class Viewport {
  start = 0;
  span: number;
  width = 0;
  height = 0;
  scrollTop = 0;
  readonly laneHeight: number;
  // Each frame searches these, which is faster in flat arrays than through the objects.
  readonly callEnds: Float64Array[];
  private readonly messageEnds: Float64Array;
  private readonly isCollective: Uint8Array;

  constructor(
    readonly trace: Trace,
    lanesHeight: number,
  ) {
    this.span = trace.end;
    this.callEnds = trace.lanes.map(({ calls }) => Float64Array.from(calls, ({ end }) => end));
    this.messageEnds = Float64Array.from(
      trace.messages,
      ({ rendezvous, settled }) => rendezvous?.delivered ?? settled ?? trace.end,
    );
    this.isCollective = Uint8Array.from(trace.messages, ({ tag }) => Number(tag === null));
    this.laneHeight = Math.max(4, Math.min(64, Math.floor(lanesHeight / trace.lanes.length)));
  }

  get scale(): number {
    return Math.max(1, this.width - LABELS_WIDTH - RIGHT_MARGIN) / this.span;
  }

  get barHeight(): number {
    const { laneHeight } = this;
    if (laneHeight < 12) return laneHeight - 1;
    return Math.max(laneHeight < 20 ? 0 : 14, Math.round(laneHeight * 0.27) * 2);
  }

  x(time: number): number {
    return LABELS_WIDTH + (time - this.start) * this.scale;
  }

  y(rank: number): number {
    return AXIS_HEIGHT + (rank + 0.5) * this.laneHeight - this.scrollTop;
  }

  timeAt(x: number): number {
    return this.start + (x - LABELS_WIDTH) / this.scale;
  }

  rankAt(y: number): number {
    return Math.floor((y - AXIS_HEIGHT + this.scrollTop) / this.laneHeight);
  }

  moveTo(start: number): void {
    this.start = Math.max(0, Math.min(start, this.trace.end - this.span));
  }

  /** Keeps the time at `x` where it is. */
  zoom(factor: number, x = (LABELS_WIDTH + this.width) / 2): void {
    const time = this.timeAt(x);
    this.span = Math.min(this.trace.end, Math.max(MIN_SPAN_NANOSECONDS, this.span / factor));
    this.moveTo(time - (x - LABELS_WIDTH) / this.scale);
  }

  /** An even sample of the messages in view, which stays the same while panning. */
  arrows(isOpen: (collective: Collective | null) => boolean): { shown: Message[]; total: number } {
    const { messages } = this.trace;
    const { messageEnds, isCollective } = this;
    const sentCount = firstIndex(messages, ({ sent }) => sent > this.start + this.span);
    const inView = new Uint32Array(sentCount);
    let total = 0;
    for (let index = 0; index < sentCount; index++) {
      if (messageEnds[index]! < this.start) continue;
      if (!isCollective[index] || isOpen(collectiveOf(messages[index]!))) inView[total++] = index;
    }
    const share = 2 ** Math.floor(Math.log2(MAX_ARROWS / total));
    const shown: Message[] = [];
    for (let position = 0; position < total; position++) {
      const index = inView[position]!;
      const spread = index * GOLDEN_RATIO;
      if (spread - Math.floor(spread) < share) shown.push(messages[index]!);
    }
    return { shown, total };
  }

  legs({ from, to, sent, arrived, settled, rendezvous }: Message): Leg[] {
    // Arrows run between the bars' edges, and so leave the names readable.
    const edge = (to > from ? 1 : -1) * (this.barHeight / 2);
    const [sender, receiver] = [this.y(from) + edge, this.y(to) - (from === to ? -edge : edge)];
    const leg = (kind: Leg["kind"], t0: number, y0: number, t1: number, y1: number): Leg => {
      return { kind, x0: this.x(t0), y0, x1: this.x(t1), y1 };
    };
    const over = settled ?? this.trace.end;
    const reached = arrived ?? over;
    const legs = [leg(rendezvous ? "signal" : "data", sent, sender, reached, receiver)];
    if (over > reached) legs.push(leg("queued", reached, receiver, over, receiver));
    if (rendezvous) {
      legs.push(leg("signal", over, receiver, rendezvous.answered, sender));
      legs.push(leg("data", rendezvous.answered, sender, rendezvous.delivered, receiver));
    }
    return legs;
  }
}

export function distanceTo({ x0, y0, x1, y1 }: Leg, x: number, y: number): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const clamped = Math.max(0, Math.min(1, along));
  return Math.hypot(x - x0 - clamped * dx, y - y0 - clamped * dy);
}

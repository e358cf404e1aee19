// Draws the timeline. Its cost follows the pixels in view, not the length of the trace.

import { formatTime } from "../format.ts";
import { firstIndex, laneEnd, stateIn } from "../trace/model.ts";
import type { Call, Collective, Message, Step } from "../trace/model.ts";
import { AXIS_HEIGHT, LABELS_WIDTH } from "./timeline-geometry.ts";
import type { Leg, Viewport } from "./timeline-geometry.ts";

export interface Scene {
  arrows: Message[];
  isOpen: (collective: Collective | null) => boolean;
  step: Step | null;
  pointed: Call | Message | null;
}

const COLORS = [
  "surface",
  "line",
  "text",
  "muted",
  "accent",
  "danger",
  "computing",
  "waiting",
  "waiting-edge",
  "collective",
  "collective-edge",
  "stuck",
  "stuck-edge",
  "arrow",
] as const;
const TICK_SPACING = 90;
const MAX_ARROWS_WITH_HEADS = 160;
const DASHES: Record<Leg["kind"], number[]> = { data: [], signal: [4, 3], queued: [0.1, 5] };

export class Painter {
  private readonly colors: Record<(typeof COLORS)[number], string>;
  private readonly firstRank: number;
  private readonly lastRank: number;
  private fill = "";

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly view: Viewport,
    private readonly scene: Scene,
  ) {
    const style = getComputedStyle(pen.canvas);
    const colors = COLORS.map((name) => [name, style.getPropertyValue(`--${name}`)]);
    this.colors = Object.fromEntries(colors);
    this.firstRank = Math.max(0, view.rankAt(AXIS_HEIGHT));
    this.lastRank = Math.min(view.trace.lanes.length - 1, view.rankAt(view.height));
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
  }

  paint(): void {
    const { pen, view, scene } = this;
    this.fillWith(this.colors.surface);
    pen.fillRect(0, 0, view.width, view.height);
    this.axis();
    this.labels();
    pen.save();
    pen.beginPath();
    pen.rect(LABELS_WIDTH - 1, AXIS_HEIGHT - 6, view.width, view.height);
    pen.clip();
    for (let rank = this.firstRank; rank <= this.lastRank; rank++) this.lane(rank);
    const isCrowded = scene.arrows.length > MAX_ARROWS_WITH_HEADS;
    pen.globalAlpha = isCrowded ? 0.6 : 1;
    for (const message of scene.arrows) this.message(message, isCrowded ? "faint" : "plain");
    pen.globalAlpha = 1;
    if (scene.step) this.cursor(scene.step);
    for (const item of [scene.step?.message ?? scene.step?.call, scene.pointed]) {
      if (item && "sent" in item) this.message(item, "bold");
      else if (item) this.outline((item === scene.pointed && item.collective?.calls) || [item]);
    }
    pen.restore();
  }

  /** Setting a colour parses it, which adds up over thousands of bars. */
  private fillWith(color: string): void {
    if (color !== this.fill) this.pen.fillStyle = this.fill = color;
  }

  private axis(): void {
    const { pen, view } = this;
    const rough = TICK_SPACING / view.scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const tick = Math.max(1, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
    pen.textAlign = "center";
    for (let index = Math.ceil(view.start / tick); view.x(index * tick) < view.width; index++) {
      const x = Math.round(view.x(index * tick));
      this.fillWith(this.colors.line);
      pen.fillRect(x, AXIS_HEIGHT - 5, 1, view.height);
      const label = formatTime(index * tick, 12);
      this.fillWith(this.colors.muted);
      if (x + pen.measureText(label).width / 2 < view.width) pen.fillText(label, x, 11);
    }
  }

  private labels(): void {
    const { pen, view } = this;
    const every = view.laneHeight >= 12 ? 1 : 4;
    pen.textAlign = "right";
    this.fillWith(this.colors.muted);
    for (let rank = this.firstRank; rank <= this.lastRank; rank++) {
      const label = view.trace.lanes.length > 100 ? `${rank}` : `rank ${rank}`;
      if (rank % every === 0) pen.fillText(label, LABELS_WIDTH - 8, view.y(rank));
    }
    pen.textAlign = "left";
  }

  private lane(rank: number): void {
    const { pen, view } = this;
    const [lane, ends] = [view.trace.lanes[rank]!, view.callEnds[rank]!];
    const top = Math.round(view.y(rank) - view.barHeight / 2);
    const height = view.barHeight;
    const { calls } = lane;
    const end = Math.min(laneEnd(view.trace, lane), view.trace.end);
    const xOf = (time: number) => Math.max(LABELS_WIDTH, Math.min(view.x(time), view.width));
    const started = xOf(calls[0]?.start ?? 0);
    this.fillWith(this.colors.line);
    pen.fillRect(LABELS_WIDTH, top, started - LABELS_WIDTH, height);
    this.name(["starting"], LABELS_WIDTH, started - LABELS_WIDTH, top);
    this.fillWith(this.colors.computing);
    pen.fillRect(started, top, xOf(end) - started, height);

    const column = Math.max(3, (this.lastRank - this.firstRank) / 6) / view.scale;
    const lastTime = view.timeAt(view.width);
    let index = firstIndex(ends, (end) => end >= view.start);
    for (let call; (call = calls[index]) && call.start <= lastTime;) {
      // Calls that share a column become one bar, as high as their share of its time.
      const columnEnd = (Math.floor(call.start / column) + 1) * column;
      if ((ends[index + 1] ?? Infinity) > columnEnd) {
        this.call(call, top);
        index++;
        continue;
      }
      index = firstIndex(ends, (end) => end > columnEnd);
      const { waitedBefore, start, end } = calls[index - 1]!;
      const share = (waitedBefore + end - start - call.waitedBefore) / (end - call.start || 1);
      const [left, right] = [Math.round(view.x(call.start)), Math.round(view.x(end))];
      this.fillWith(this.colors[stateIn(call)]);
      pen.fillRect(left, top, right - left, height * share);
    }
  }

  /** Cut to the canvas, since a deep zoom gives widths that it draws badly. */
  private extent(call: Call): [number, number] {
    const left = Math.round(Math.max(this.view.x(call.start), LABELS_WIDTH - 4));
    const right = Math.round(Math.min(this.view.x(call.end), this.view.width + 4));
    return [left, right - left];
  }

  private call(call: Call, top: number): void {
    const { pen, view } = this;
    const [left, width] = this.extent(call);
    const color = stateIn(call);
    this.fillWith(this.colors[color]);
    pen.fillRect(left, top, Math.max(width, 0.5), view.barHeight);
    if (width < 5 || view.barHeight < 8) return;
    pen.strokeStyle = this.colors[`${color}-edge`];
    pen.strokeRect(left + 0.5, top + 0.5, width - 1, view.barHeight - 1);
    const sign = !call.collective ? "" : this.scene.isOpen(call.collective) ? "− " : "+ ";
    this.name([sign + call.name, sign + call.name.replace("MPI_", "")], left, width, top);
  }

  /** Writes the first of the names that fits in a bar. */
  private name(names: string[], left: number, width: number, top: number): void {
    const { pen, view } = this;
    if (width < 30 || view.barHeight < 12) return;
    const label = names.find((name) => pen.measureText(name).width < width - 8);
    this.fillWith(this.colors.text);
    if (label) pen.fillText(label, Math.max(left, LABELS_WIDTH) + 5, top + view.barHeight / 2 + 1);
  }

  private outline(calls: Call[]): void {
    const { pen, view } = this;
    pen.strokeStyle = this.colors.accent;
    pen.lineWidth = view.barHeight < 8 ? 0.5 : 2;
    for (const call of calls) {
      const [left, width] = this.extent(call);
      const top = view.y(call.rank) - view.barHeight / 2;
      if (width >= 0) pen.strokeRect(left, top, width, view.barHeight);
    }
  }

  private message(message: Message, weight: "faint" | "plain" | "bold"): void {
    const { pen, colors } = this;
    const own = message.tag === null ? colors["collective-edge"] : colors.arrow;
    const plain = message.fate === "matched" ? own : colors.danger;
    this.fillWith((pen.strokeStyle = weight === "bold" ? colors.accent : plain));
    const legs = this.view.legs(message);
    for (const leg of legs) {
      if (weight === "faint") {
        pen.lineWidth = 1 / devicePixelRatio;
        if (leg.kind !== "queued") this.line(leg);
        continue;
      }
      const isHeavy = leg.kind === "queued" || (leg.kind === "data" && message.rendezvous);
      pen.lineWidth = (isHeavy ? 2.5 : 1.25) + (weight === "bold" ? 1 : 0);
      pen.lineCap = leg.kind === "queued" ? "round" : "butt";
      pen.setLineDash(DASHES[leg.kind]);
      this.line(leg);
      pen.setLineDash([]);
      if (leg.kind !== "queued") this.head(leg, 5 + pen.lineWidth * 1.5);
    }
    if (message.fate === "withdrawn") this.cross(legs.at(-1)!);
  }

  /** Cut to the canvas, since dashes cost time even out of sight. */
  private line({ x0, y0, x1, y1 }: Leg): void {
    const [left, right] = [Math.max(x0, 0), Math.min(x1, this.view.width)];
    if (left > right) return;
    const slope = x1 > x0 ? (y1 - y0) / (x1 - x0) : 0;
    this.pen.beginPath();
    this.pen.moveTo(left, y0 + (left - x0) * slope);
    this.pen.lineTo(right, y1 - (x1 - right) * slope);
    this.pen.stroke();
  }

  private head({ x0, y0, x1, y1 }: Leg, size: number): void {
    const angle = Math.atan2(y1 - y0, x1 - x0);
    this.pen.beginPath();
    this.pen.moveTo(x1 + Math.cos(angle), y1 + Math.sin(angle));
    for (const side of [angle - 0.45, angle + 0.45]) {
      this.pen.lineTo(x1 - size * Math.cos(side), y1 - size * Math.sin(side));
    }
    this.pen.fill();
  }

  private cross({ kind, x1: x, y1: y }: Leg): void {
    this.pen.lineWidth = 2;
    for (const rise of [-5, 5])
      this.line({ kind, x0: x - 5, y0: y - rise, x1: x + 5, y1: y + rise });
  }

  private cursor(step: Step): void {
    const { pen, view } = this;
    const x = Math.max(LABELS_WIDTH - 8, Math.round(view.x(step.time)));
    this.fillWith(this.colors.surface);
    pen.globalAlpha = 0.5;
    pen.fillRect(x, AXIS_HEIGHT, Math.max(0, view.width - x), view.height);
    pen.globalAlpha = 1;
    this.fillWith(this.colors.accent);
    pen.fillRect(x - 1, 0, 2, view.height);
    if (step.rank < 0) return;
    pen.beginPath();
    pen.arc(x, view.y(step.rank), 4, 0, 2 * Math.PI);
    pen.fill();
  }
}

// The timeline's controls: zooming, panning, pointing and opening collectives.

import { checkbox, html, iconButton, replace } from "../dom.ts";
import { counted, formatPlace, formatTime } from "../format.ts";
import { describeContents } from "../trace/describe.ts";
import { latestCall } from "../trace/model.ts";
import type { Call, Collective, Message, Step, Trace } from "../trace/model.ts";
import { AXIS_HEIGHT, distanceTo, LABELS_WIDTH, Viewport } from "./timeline-geometry.ts";
import { Painter } from "./timeline-painter.ts";
import type { Scene } from "./timeline-painter.ts";

const POINTING_DISTANCE = 6;
const DRAG_DISTANCE = 4;

function legendOf({ lanes, messages }: Trace): string[] {
  const isUsed = {
    computing: true,
    waiting: true,
    collective: messages.some((message) => message.tag === null),
    stuck: lanes.some((lane) => lane.calls.at(-1)?.isStuck),
    message: messages.some((message) => message.tag !== null),
    handshake: messages.some((message) => message.rendezvous),
    unexpected: messages.some((message) => Number.isFinite(message.enters)),
  };
  return Object.entries(isUsed).flatMap(([name, isShown]) => (isShown ? [name] : []));
}

function describe(item: Call | Message): string[] {
  const at = (verb: string, call: Call | null) =>
    call?.place ? [`${verb} ${formatPlace(call.place)}`] : [];
  if ("sent" in item) {
    const fate = { matched: [], withdrawn: ["cancelled"], unmatched: ["not received by the end"] }[
      item.fate
    ];
    return [
      `rank ${item.from} → rank ${item.to}`,
      describeContents(item) + (item.rendezvous ? ", by rendezvous" : ""),
      ...at("sent at", item.sendCall),
      ...at("received at", item.receiveCall),
      ...fate,
    ];
  }
  return [
    item.name,
    `rank ${item.rank}, for ${item.isStuck ? "ever" : formatTime(item.end - item.start)}`,
    ...at("at", item),
    ...(item.collective ? ["Click to show or hide its messages"] : []),
  ];
}

export class Timeline {
  readonly element: HTMLElement;
  private readonly view: Viewport;
  private readonly canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "Timeline. Left and right pan, plus and minus zoom, and 0 shows all.",
  });
  private readonly scroller: HTMLElement;
  private readonly tip = html("div", { class: "tip", hidden: true });
  private readonly caption = html("span", { class: "caption" });
  /** The collectives that differ from `areAllOpen`. */
  private readonly toggled = new Set<Collective | null>();
  private areAllOpen = false;
  private readonly scene: Scene = {
    arrows: [],
    step: null,
    pointed: null,
    isOpen: (collective) => this.areAllOpen !== this.toggled.has(collective),
  };
  private isFrameRequested = false;

  constructor(
    trace: Trace,
    lanesHeight: number,
    private readonly pick: (item: Call | Message, time: number) => void,
  ) {
    const view = (this.view = new Viewport(trace, lanesHeight));
    const fullHeight = AXIS_HEIGHT + trace.lanes.length * view.laneHeight + 4;
    view.height = Math.min(fullHeight, AXIS_HEIGHT + Math.max(lanesHeight, 400) + 4);
    this.canvas.style.height = `${view.height}px`;
    this.scroller = html(
      "div",
      { class: "lanes", style: `height: ${view.height}px`, onscroll: () => this.redraw() },
      html("div", { style: `height: ${fullHeight}px` }, this.canvas),
    );
    const openAll = (isOn: boolean) => {
      this.areAllOpen = isOn;
      this.toggled.clear();
      this.redraw();
    };
    const legend = legendOf(trace);
    const keys = legend.map((name) => html("li", { class: `key-${name}` }, name));
    this.element = html(
      "div",
      { class: "timeline" },
      html(
        "div",
        { class: "bar tools" },
        legend.includes("collective") && checkbox("Open collectives", false, openAll),
        html(
          "div",
          { class: "buttons" },
          iconButton("Zoom out", "M3 8h10", () => this.zoom(0.5)),
          iconButton("Zoom in", "M3 8h10M8 3v10", () => this.zoom(2)),
          iconButton("Show all", "M5 5 2 8l3 3M11 5l3 3-3 3M2 8h12", () => this.zoom(0)),
        ),
      ),
      this.scroller,
      html(
        "div",
        { class: "footing" },
        html("ul", { class: "legend", "aria-label": "Legend" }, ...keys),
        this.caption,
      ),
      this.tip,
    );
    this.listenToPointers();
    this.listenToWheelAndKeys();
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    // The canvas's colour has a transition, which tells of a new theme with no listener to remove.
    this.canvas.ontransitionend = () => this.redraw();
  }

  showStep(step: Step | null): void {
    const { view, scroller } = this;
    this.scene.step = step;
    if (step && (step.time < view.start || step.time > view.start + view.span)) {
      view.moveTo(step.time - view.span / 2);
    }
    const y = step && step.rank >= 0 ? view.y(step.rank) : AXIS_HEIGHT;
    if (y < AXIS_HEIGHT || y > view.height) scroller.scrollTop += y - view.height / 2;
    this.redraw();
  }

  private zoom(factor: number, x?: number): void {
    const { view, scene } = this;
    const cursor = scene.step ? view.x(scene.step.time) : -1;
    view.zoom(factor, x ?? (cursor >= LABELS_WIDTH && cursor <= view.width ? cursor : undefined));
    this.point(null);
  }

  private pan(pixels: number): void {
    this.view.moveTo(this.view.start + pixels / this.view.scale);
    this.point(null);
  }

  private redraw(): void {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame(() => {
      this.isFrameRequested = false;
      if (this.canvas.clientWidth > 0) this.draw();
    });
  }

  private draw(): void {
    const { canvas, view, scene } = this;
    [view.width, view.scrollTop] = [canvas.clientWidth, this.scroller.scrollTop];
    canvas.width = Math.round(view.width * devicePixelRatio);
    canvas.height = Math.round(view.height * devicePixelRatio);
    const pen = canvas.getContext("2d")!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { shown, total } = view.arrows(scene.isOpen);
    scene.arrows = shown;
    new Painter(pen, view, scene).paint();
    const clock = view.trace.isSimulated ? "simulated" : "real";
    const messages = counted(total, "message");
    const drawn = shown.length < total ? `${shown.length} of ${messages}` : messages;
    const time = `${formatTime(view.span)} of ${clock} time`;
    this.caption.textContent = total > 0 ? `${drawn} in ${time}` : time;
  }

  private itemAt(x: number, y: number): Call | Message | null {
    const { view } = this;
    if (x < LABELS_WIDTH || y < AXIS_HEIGHT) return null;
    let [nearest, least]: [Message | null, number] = [null, POINTING_DISTANCE];
    for (const message of this.scene.arrows) {
      const distance = Math.min(...view.legs(message).map((leg) => distanceTo(leg, x, y)));
      if (distance < least) [nearest, least] = [message, distance];
    }
    const lane = view.trace.lanes[view.rankAt(y)];
    const call = lane && latestCall(lane, view.timeAt(x + 1));
    return nearest ?? (call && view.x(call.end) >= x - 2 ? call : null);
  }

  private point(event: PointerEvent | null): void {
    const { tip } = this;
    const item = (this.scene.pointed = event && this.itemAt(event.offsetX, event.offsetY));
    this.canvas.style.cursor = item ? "pointer" : "";
    tip.hidden = !item;
    if (item && event) {
      replace(tip, ...describe(item).map((line) => html("div", {}, line)));
      tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8))}px`;
      tip.style.top = `${event.clientY + 16}px`;
    }
    this.redraw();
  }

  private click(event: PointerEvent): void {
    this.point(event);
    const item = this.scene.pointed;
    if (!item) return;
    if ("collective" in item && item.collective && !this.toggled.delete(item.collective)) {
      this.toggled.add(item.collective);
    }
    this.pick(item, this.view.timeAt(event.offsetX));
  }

  private listenToPointers(): void {
    const { canvas } = this;
    const held = new Map<number, number>();
    let travelled = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      travelled = held.size === 0 ? 0 : Infinity;
      held.set(event.pointerId, event.offsetX);
    };
    canvas.onpointermove = (event) => {
      const [before, x] = [held.get(event.pointerId), event.offsetX];
      if (before === undefined) return this.point(event);
      held.set(event.pointerId, x);
      travelled += Math.abs(x - before);
      const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
      if (other === undefined) this.pan(before - x);
      else this.zoom((Math.abs(x - other) + 20) / (Math.abs(before - other) + 20), other);
    };
    canvas.onpointerup = (event) => {
      if (held.delete(event.pointerId) && travelled < DRAG_DISTANCE) this.click(event);
    };
    canvas.onpointercancel = (event) => held.delete(event.pointerId);
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && this.point(null);
    canvas.onblur = () => this.point(null);
    canvas.ondblclick = (event) => this.zoom(2, event.offsetX);
  }

  private listenToWheelAndKeys(): void {
    const onWheel = (event: WheelEvent) => {
      const { deltaX, deltaY } = event;
      if (event.ctrlKey || event.metaKey) {
        this.zoom(Math.exp(-Math.max(-40, Math.min(40, deltaY)) / 100), event.offsetX);
      } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) this.pan(deltaX || deltaY);
      else return this.point(null);
      event.preventDefault();
    };
    this.canvas.addEventListener("wheel", onWheel, { passive: false });
    const keys: Record<string, () => void> = {
      ArrowLeft: () => this.pan(-80),
      ArrowRight: () => this.pan(80),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      "0": () => this.zoom(0),
    };
    this.canvas.onkeydown = (event) => {
      const act = keys[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
  }
}

// Steps through a trace, and shows each rank's line and queues.

import { html, iconButton, replace } from "../dom.ts";
import { formatTime } from "../format.ts";
import { describeContents, describeReceive, describeStep } from "../trace/describe.ts";
import { firstIndex, laneEnd, latestCall, stateIn } from "../trace/model.ts";
import type { Call, Message, Stay, Step, Trace } from "../trace/model.ts";
import { placeLink } from "./source.ts";
import type { Source } from "./source.ts";

const MAX_CARDS = 100;
const MAX_QUEUE_ENTRIES = 5;
const PLAY_MILLISECONDS = 900;
const PLAY_ICON = "M5 3v10l8-5z";
const PAUSE_ICON = "M5.500 3v10M10.500 3v10";

export class Stepper {
  readonly element: HTMLElement;
  private index = 0;
  private timer = 0;
  private readonly slider: HTMLInputElement;
  private readonly playButton = iconButton("Play", PLAY_ICON, () => this.play(!this.timer));
  private readonly counter = html("span", { class: "counter" });
  private readonly story = html("p", { class: "story", "aria-live": "polite" });
  private readonly cards = html("div", {
    class: "cards",
    role: "group",
    "aria-label": "Ranks",
    tabindex: 0,
  });

  constructor(
    private readonly trace: Trace,
    private readonly source: Source | null,
    private readonly onStep: (step: Step | null) => void,
  ) {
    this.slider = html("input", {
      type: "range",
      "aria-label": "Step",
      max: trace.steps.length - 1,
      value: 0,
      oninput: () => this.goTo(this.slider.valueAsNumber),
    });
    const buttons = html(
      "div",
      { class: "buttons" },
      iconButton("Step back", "M10 3 5 8l5 5", () => this.goTo(this.index - 1)),
      this.playButton,
      iconButton("Step forward", "m6 3 5 5-5 5", () => this.goTo(this.index + 1)),
    );
    const bar = html("div", { class: "bar" }, buttons, this.slider, this.counter);
    const titles = ["Posted queue", "Unexpected queue"].map((title) => html("span", {}, title));
    const heading =
      trace.isSimulated && html("div", { class: "queue-titles", "aria-hidden": "true" }, ...titles);
    const kind = trace.isSimulated ? "stepper with-queues" : "stepper";
    this.element = html("div", { class: kind }, bar, this.story, heading, this.cards);
    this.render();
  }

  /** Goes to the step of a call or message that is nearest to a time. */
  goToItem(item: Call | Message, time: number): void {
    const { steps } = this.trace;
    const own = steps.filter((step) => step.message === item || step.call === item);
    own.sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time));
    this.goTo(own[0] ? steps.indexOf(own[0]) : firstIndex(steps, (step) => step.time > time) - 1);
  }

  private goTo(index: number): void {
    this.play(false);
    this.show(index);
  }

  private play(isOn: boolean): void {
    const last = this.trace.steps.length - 1;
    const advance = () => {
      if (this.index < last && this.element.offsetParent) this.show(this.index + 1);
      else this.play(false);
    };
    clearInterval(this.timer);
    this.timer = isOn ? window.setInterval(advance, PLAY_MILLISECONDS) : 0;
    this.playButton.title = this.playButton.ariaLabel = isOn ? "Pause" : "Play";
    this.playButton.querySelector("path")?.setAttribute("d", isOn ? PAUSE_ICON : PLAY_ICON);
    if (isOn) this.show((this.index % last) + 1);
  }

  private show(index: number): void {
    const { steps, lanes } = this.trace;
    this.index = Math.max(0, Math.min(index, steps.length - 1));
    this.render();
    const step = this.index > 0 ? steps[this.index]! : null;
    const positions = step ? lanes.map((_, rank) => this.positionOf(rank, step)) : [];
    this.source?.markRanks(positions);
    const place = step && positions[step.rank]?.place;
    if (place) this.source?.reveal(place);
    this.onStep(step);
  }

  private render(): void {
    const { steps, lanes, isSimulated } = this.trace;
    const step = steps[this.index]!;
    this.slider.valueAsNumber = this.index;
    this.counter.textContent = `${this.index} / ${steps.length - 1} · ${formatTime(step.time, 4)}`;
    this.story.textContent =
      this.index === 0
        ? "Step through the run, or click a call or an arrow. Drag to pan, and Ctrl-scroll to zoom."
        : describeStep(step, isSimulated);
    const first = Math.floor(Math.max(0, step.rank) / MAX_CARDS) * MAX_CARDS;
    const shown = lanes.slice(first, first + MAX_CARDS);
    replace(this.cards, ...shown.map((_, offset) => this.card(first + offset, step)));
    const acting = this.cards.querySelector<HTMLElement>(".acting");
    if (!acting) return;
    // Unlike scrollIntoView, this leaves the page and its buttons where they are.
    const { offsetTop, offsetHeight } = acting;
    const least = offsetTop + offsetHeight - this.cards.clientHeight;
    this.cards.scrollTop = Math.min(offsetTop, Math.max(least, this.cards.scrollTop));
  }

  private positionOf(rank: number, step: Step) {
    const lane = this.trace.lanes[rank]!;
    const call = (step.rank === rank && step.call) || latestCall(lane, step.time);
    const isOver = step.time >= laneEnd(this.trace, lane);
    const isInCall = call !== null && !isOver && call.end >= step.time;
    return { rank, call, place: call?.place ?? null, isOver, isInCall };
  }

  private state({ call, isOver, isInCall }: ReturnType<Stepper["positionOf"]>): HTMLElement {
    const show = (key: string, text: string) => html("div", { class: `state ${key}` }, text);
    if (isOver) return show("", this.trace.isCutShort ? "not recorded" : "finished");
    if (!call) return show("", "starting");
    return isInCall ? show(`key-${stateIn(call)}`, call.name) : show("key-computing", "computing");
  }

  private card(rank: number, step: Step): HTMLElement {
    const lane = this.trace.lanes[rank]!;
    const position = this.positionOf(rank, step);
    const { place, isInCall } = position;
    const describeMessage = (message: Message) =>
      `from ${message.from}, ${describeContents(message)}`;
    return html(
      "div",
      {
        class: step.rank === rank ? "card acting" : "card",
        role: "group",
        "aria-label": `Rank ${rank}`,
      },
      html(
        "div",
        { class: "card-head" },
        html("b", {}, `Rank ${rank}`),
        place && html("span", {}, isInCall ? "" : "after ", placeLink(place, this.source)),
      ),
      this.state(position),
      this.trace.isSimulated && this.queue("Posted", lane.receives, describeReceive),
      this.trace.isSimulated && this.queue("Unexpected", lane.incoming, describeMessage),
    );
  }

  /** An entry stays for the step in which it leaves, so that one sees it go. */
  private queue<T extends Stay>(title: string, all: T[], describe: (entry: T) => string) {
    const { index } = this;
    const entries = all.filter((stay) => stay.enters <= index && index <= stay.leaves);
    const leaving = this.trace.steps[index]!.kind === "match" ? "matched" : "cancelled";
    const items = entries.slice(0, MAX_QUEUE_ENTRIES).map((entry) => {
      if (entry.leaves !== index) return html("li", {}, describe(entry));
      return html("li", { class: leaving }, describe(entry), html("b", {}, ` ${leaving}`));
    });
    const more = entries.length - items.length;
    if (more > 0) items.push(html("li", { class: "none" }, `and ${more} more`));
    if (items.length === 0) items.push(html("li", { class: "none" }, "empty"));
    const list = html("ul", { "aria-label": title }, ...items);
    return html("div", { class: "queue" }, html("span", { "aria-hidden": "true" }, title), list);
  }
}

// The program's output, merged or by rank. All of it is kept, and only its end is shown.

import { choice, html, iconButton } from "../dom.ts";
import { counted } from "../format.ts";
import type { Line } from "../runner/job.ts";

const MAX_SHOWN_LINES = 1000;
const MIN_LINES_PER_RANK = 20;
const MAX_SHOWN_COLUMNS = 1000;
const RENDER_MILLISECONDS = 100;

export class Output {
  readonly element: HTMLElement;
  private readonly log = html("div", { role: "log", "aria-label": "Output", tabindex: 0 });
  private readonly caption = html("span", { class: "caption" });
  private readonly saveButton = html("button", { onclick: () => this.save() }, "Save");
  private lines: Line[] = [];
  private rendered = 0;
  private ranks = 0;
  private isByRank = false;
  private isTruncated = false;
  private isShortened = false;
  private columns: HTMLElement[] = [];
  private timer = 0;

  constructor() {
    const arrangement = choice("Arrange output", ["Merged", "By rank"], (chosen) => {
      this.isByRank = chosen === "By rank";
      this.layOut();
    });
    const enlarge = iconButton("Enlarge output", "M5 5l3-3 3 3M5 11l3 3 3-3M8 2v12", () => {
      enlarge.ariaPressed = String(this.element.classList.toggle("tall"));
    });
    enlarge.ariaPressed = "false";
    const title = html("h2", {}, "Output");
    const bar = html(
      "div",
      { class: "bar" },
      title,
      this.caption,
      this.saveButton,
      arrangement,
      enlarge,
    );
    this.element = html("section", { class: "output pane" }, bar, this.log);
    this.clear(0);
  }

  clear(ranks: number): void {
    [this.lines, this.ranks, this.isTruncated] = [[], ranks, false];
    this.layOut();
  }

  add(lines: Line[]): void {
    for (const line of lines) this.lines.push(line);
    this.timer ||= window.setTimeout(() => this.render(), RENDER_MILLISECONDS);
  }

  markTruncated(): void {
    this.isTruncated = true;
    this.add([]);
  }

  render(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    const { log, columns } = this;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
    const limit = Math.max(MIN_LINES_PER_RANK, Math.floor(MAX_SHOWN_LINES / columns.length));
    const fresh = this.lines.slice(this.rendered);
    this.rendered = this.lines.length;
    for (const [index, lines] of Map.groupBy(fresh, ({ rank }) => (this.isByRank ? rank : 0))) {
      const column = columns[index]!;
      this.isShortened ||= column.childElementCount + lines.length > limit;
      column.append(...lines.slice(-limit).map((line) => this.row(line)));
      while (column.childElementCount > limit) column.firstElementChild?.remove();
    }
    if (isAtEnd && !this.isByRank) log.scrollTop = log.scrollHeight;
    this.saveButton.hidden = this.lines.length === 0;
    this.caption.textContent = [
      this.isShortened ? `Part of ${counted(this.lines.length, "line")}: save to see all.` : "",
      this.isTruncated ? "The program printed more than the page keeps." : "",
    ].join(" ");
  }

  private row({ rank, stream, text }: Line): HTMLElement {
    const isLong = text.length > MAX_SHOWN_COLUMNS;
    this.isShortened ||= isLong;
    const shown = isLong ? `${text.slice(0, MAX_SHOWN_COLUMNS)}…` : text;
    const style = `--hue: ${(rank * 137.5 + 230) % 360}`;
    return html("div", { class: `line ${stream}`, "data-rank": rank, style }, shown);
  }

  private layOut(): void {
    this.columns = Array.from({ length: this.isByRank ? this.ranks : 1 }, () => html("div"));
    const headed = (column: HTMLElement, rank: number) =>
      html("div", {}, html("h3", {}, `Rank ${rank}`), column);
    this.log.replaceChildren(...(this.isByRank ? this.columns.map(headed) : this.columns));
    this.log.className = this.isByRank ? "by-rank" : "merged";
    [this.rendered, this.isShortened] = [0, false];
    this.render();
  }

  private save(): void {
    const href = URL.createObjectURL(new Blob(this.lines.map(({ text }) => `${text}\n`)));
    html("a", { href, download: "output.txt" }).click();
    URL.revokeObjectURL(href);
  }
}

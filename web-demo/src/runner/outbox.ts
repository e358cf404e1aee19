// Hands output and the trace to the page in batches, and only as much as a page can hold.

import type { JobEvent, Line } from "./job.ts";

const BATCH_MILLISECONDS = 50;
const MAX_LINES = 100_000;
const MAX_OUTPUT_CHARACTERS = 8 << 20;
const MAX_LINE_CHARACTERS = 1 << 16;
const MAX_TRACE_CHARACTERS = 160 << 20;

export class Outbox {
  private lines: Line[] = [];
  private readonly room = {
    lines: MAX_LINES,
    output: MAX_OUTPUT_CHARACTERS,
    trace: MAX_TRACE_CHARACTERS,
  };
  private readonly truncated = new Set<"output" | "trace">();
  private due = 0;

  constructor(readonly send: (event: JobEvent) => void) {}

  private fits(what: "output" | "trace", characters: number): boolean {
    this.room[what] -= characters;
    const fits = this.room[what] >= 0 && (what === "trace" || --this.room.lines >= 0);
    if (!fits && !this.truncated.has(what)) {
      this.truncated.add(what);
      this.flush();
      this.send({ kind: "truncated", what });
    }
    return fits;
  }

  addLine(line: Line): void {
    if (this.fits("output", line.text.length)) this.lines.push(line);
  }

  /** Each of the events in the text starts with a comma. */
  addTrace(text: string): void {
    if (text && this.fits("trace", text.length))
      this.send({ kind: "trace", json: `[${text.slice(1)}]` });
  }

  /** Whether it is time for a batch. Then the next is due later. */
  isDue(): boolean {
    const now = performance.now();
    if (now < this.due) return false;
    this.due = now + BATCH_MILLISECONDS;
    return true;
  }

  flush(): void {
    if (this.lines.length > 0) this.send({ kind: "output", lines: this.lines });
    this.lines = [];
  }
}

/** Makes whole lines of what one rank writes to one stream. */
export class LineWriter {
  private readonly decoder = new TextDecoder();
  private unfinished = "";

  constructor(private readonly emit: (text: string) => void) {}

  write(bytes: Uint8Array): void {
    const lines = (this.unfinished + this.decoder.decode(bytes, { stream: true })).split("\n");
    this.unfinished = lines.pop() ?? "";
    lines.forEach((line) => this.emit(line));
    if (this.unfinished.length >= MAX_LINE_CHARACTERS) this.flush();
  }

  flush(): void {
    if (this.unfinished) this.emit(this.unfinished);
    this.unfinished = "";
  }
}

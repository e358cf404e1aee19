// The right half of the page: the status line, the views and the output.

import { byId, html } from "../dom.ts";
import { counted, formatTime } from "../format.ts";
import type { Report } from "../runner/job.ts";
import type { Trace } from "../trace/model.ts";
import { matrixView } from "../views/matrix.ts";
import { Output } from "../views/output.ts";
import { problemsView } from "../views/problems.ts";
import { SpeedUp } from "../views/speed-up.ts";
import { Tabs } from "../views/tabs.ts";
import { traceView } from "../views/trace-view.ts";
import type { Editor } from "./editor.ts";
import { stuckRanks } from "./problems.ts";
import type { Problem } from "./problems.ts";

export type Tone = "idle" | "busy" | "good" | "bad";

/** Leaves room under the lanes for the stepper's first row of ranks. */
const lanesHeight = ({ lanes }: Trace): number =>
  Math.min(400, Math.max(120, innerHeight - 624, Math.min(lanes.length, 8) * 22));

export function describeEnd(report: Report, problems: Problem[]): [Tone, string] {
  const time = `${formatTime(report.seconds * 1e9)} of simulated time`;
  const schedules = report.exploration && counted(report.exploration.schedules, "schedule");
  const found = report.findings.length > 0 ? counted(report.findings.length, "problem") : "nothing";
  const checked = schedules ? ` The checker found ${found} in ${schedules}.` : "";
  if (stuckRanks(report).length > 0) return ["bad", `Deadlock after ${time}.`];
  const isFailure = report.status !== 0 && (!schedules || report.findings.length === 0);
  if (isFailure) return ["bad", `Failed with status ${report.status} after ${time}.`];
  const isWrong = problems.some(({ severity }) => severity === "error");
  return [
    isWrong ? "bad" : "good",
    `${isWrong ? "Ended after" : "Finished in"} ${time}.${checked}`,
  ];
}

export class Results {
  readonly output = new Output();
  readonly speedUp: SpeedUp;
  private readonly tabs = new Tabs(["Timeline", "Matrix", "Speed-up", "Problems"]);

  constructor(
    private readonly editor: Editor,
    measure: (rankCounts: number[]) => void,
  ) {
    this.speedUp = new SpeedUp(measure);
    this.tabs.fill("Speed-up", () => this.speedUp.element);
    byId("views").append(this.tabs.element);
    byId("output").append(this.output.element);
  }

  say(tone: Tone, text: string): void {
    Object.assign(byId("status"), { className: tone, textContent: text });
  }

  /** `text` stands in for each view of a run. */
  clear(text = "Press Run to see what each rank does, and every message between them."): void {
    for (const name of ["Timeline", "Matrix", "Problems"] as const) {
      this.tabs.fill(name, () => html("p", { class: "empty" }, text));
    }
  }

  reset(): void {
    this.clear();
    this.tabs.select("Timeline");
    this.speedUp.clear();
    this.output.clear(0);
    this.say("idle", "Ready.");
  }

  showTrace(trace: Trace): void {
    this.tabs.fill("Timeline", () => traceView(trace, this.editor, lanesHeight(trace)));
    this.tabs.fill("Matrix", () => matrixView(trace));
  }

  showProblems(problems: Problem[], report: Report | null, transcript: string): void {
    const { editor, tabs } = this;
    const count = problems.filter(({ severity }) => severity !== "note").length;
    editor.markProblems(problems);
    tabs.fill("Problems", () => problemsView(problems, report, transcript, editor), count);
    const error = problems.find(({ severity }) => severity === "error");
    const place = error?.labels.find(({ place }) => place && editor.has(place))?.place;
    if (place) editor.reveal(place);
    if (error || report?.status !== 0 || report.findings.length > 0) tabs.select("Problems");
    else if (tabs.selected === "Problems") tabs.select("Timeline");
  }
}

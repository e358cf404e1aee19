// The page that `wasmpi run --trace FILE.html` writes. The trace follows this script in the file.

import { byId, html, replace } from "../dom.ts";
import { counted, formatTime, messageOf } from "../format.ts";
import { readTrace } from "../trace/read.ts";
import type { TraceEvent } from "../trace/read.ts";
import { matrixView } from "../views/matrix.ts";
import { Tabs } from "../views/tabs.ts";
import { traceView } from "../views/trace-view.ts";
import "./viewer.css";

interface TraceFile {
  otherData: { ranks: number; clock: string };
  traceEvents: TraceEvent[];
}

async function show(): Promise<void> {
  const { otherData, traceEvents } = JSON.parse(byId("trace").textContent ?? "") as TraceFile;
  const { ranks, clock } = otherData;
  const trace = await readTrace(traceEvents, ranks, clock === "simulated");
  const tabs = new Tabs(["Timeline", "Matrix"]);
  tabs.fill("Timeline", () => traceView(trace, null, Math.max(200, innerHeight - 420)));
  tabs.fill("Matrix", () => matrixView(trace));
  byId("summary").textContent =
    `${counted(ranks, "rank")}, ${formatTime(trace.end)} of ${clock} time`;
  replace(byId("views"), tabs.element);
}

show().catch((error: unknown) => {
  const text = `This trace cannot be read. Perhaps the file was cut short. (${messageOf(error)})`;
  replace(byId("views"), html("p", { class: "empty", role: "alert" }, text));
});

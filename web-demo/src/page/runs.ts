// Runs a program, or a series for the speed-up plot. One thing runs at a time.

import { byId } from "../dom.ts";
import { counted, messageOf } from "../format.ts";
import { startJob } from "../runner/index.ts";
import type { JobEvent, JobOptions, Place } from "../runner/index.ts";
import { markStuck } from "../trace/model.ts";
import { readTrace } from "../trace/read.ts";
import type { TraceEvent } from "../trace/read.ts";
import type { Sample } from "../views/speed-up.ts";
import type { Editor } from "./editor.ts";
import { build } from "./modules.ts";
import type { Built } from "./modules.ts";
import { problemsOfReport, stuckRanks } from "./problems.ts";
import type { Program } from "./programs.ts";
import { describeEnd } from "./results.ts";
import type { Results } from "./results.ts";
import { jobOptions } from "./settings.ts";

type Ending = Extract<JobEvent, { kind: "ended" }>;

/** Gives null if the job was stopped. */
function runJob(options: JobOptions, signal: AbortSignal, listen?: (event: JobEvent) => void) {
  return new Promise<Ending | null>((resolve, reject) => {
    const stop = startJob(options, (event) => {
      if (event.kind === "ended") resolve(event);
      else if (event.kind === "refused") reject(new Error(event.message));
      else listen?.(event);
    });
    signal.addEventListener("abort", () => {
      stop();
      resolve(null);
    });
  });
}

export class Runs {
  private current: AbortController | null = null;

  constructor(
    private readonly editor: Editor,
    private readonly results: Results,
  ) {}

  stop(): void {
    this.current?.abort();
  }

  /** Stops, and shows nothing more of what ran. */
  abandon(): void {
    this.stop();
    this.current = null;
    byId<HTMLButtonElement>("stop").disabled = true;
  }

  run(program: Program): Promise<void> {
    const { editor, results } = this;
    return this.start(program, async (options, built, signal) => {
      results.say(
        "busy",
        `${options.checks ? "Checking" : "Running"} ${counted(options.ranks, "rank")}…`,
      );
      results.output.clear(options.ranks);
      results.clear("The views appear when the run ends, or when you stop it.");
      const events: TraceEvent[] = [];
      let remark = "";
      const ending = await runJob(options, signal, (event) => {
        if (event.kind === "output") results.output.add(event.lines);
        else if (event.kind === "trace")
          for (const item of JSON.parse(event.json)) events.push(item);
        else if (event.kind === "truncated" && event.what === "output")
          results.output.markTruncated();
        else remark = " The timeline holds only the start of so long a run.";
      });
      if (!this.isCurrent(signal)) return;
      results.say("busy", "Drawing the timeline…");
      const trace = await readTrace(events, options.ranks, true);
      if (!this.isCurrent(signal)) return;
      trace.isCutShort = !ending || remark !== "";
      const stuck = ending && !trace.isCutShort ? stuckRanks(ending.report) : [];
      if (stuck.length > 0) markStuck(trace, stuck);
      results.output.render();
      results.clear("The run was stopped before it had anything to show.");
      if (ending || events.length > 0) results.showTrace(trace);
      if (!ending) return results.say("idle", `Stopped.${remark}`);
      const choose = (frames: Place[]) =>
        frames.find((frame) => editor.has(frame)) ?? frames[0] ?? null;
      const problems = [...problemsOfReport(ending.report, choose), ...built.problems];
      const transcript = [ending.explanation, built.log].filter(Boolean).join("\n");
      results.showProblems(problems, ending.report, transcript);
      const [tone, text] = describeEnd(ending.report, problems);
      results.say(tone, text + remark);
    });
  }

  measure(program: Program, rankCounts: number[]): Promise<void> {
    const { results } = this;
    return this.start(program, async (options, _, signal) => {
      const samples: Sample[] = [];
      for (const ranks of rankCounts) {
        results.say("busy", `Measuring ${counted(ranks, "rank")}…`);
        const ending = await runJob({ ...options, ranks, checks: false, traces: false }, signal);
        if (!ending) throw signal.reason;
        samples.push({ ranks, seconds: ending.report.status === 0 ? ending.report.seconds : null });
        results.speedUp.show(samples, rankCounts.at(-1)!);
      }
      const failed = samples.filter(({ seconds }) => seconds === null).length;
      const text = `Measured ${counted(samples.length, "run")}`;
      results.say(
        failed ? "bad" : "good",
        failed ? `${text}, of which ${failed} failed.` : `${text}.`,
      );
    });
  }

  private isCurrent(signal: AbortSignal): boolean {
    return this.current?.signal === signal;
  }

  private async start(
    program: Program,
    use: (options: JobOptions, built: Built, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const { results } = this;
    const { fileName, settings } = program.draft;
    this.abandon();
    const { signal } = (this.current = new AbortController());
    byId<HTMLButtonElement>("stop").disabled = false;
    if (this.editor.isEditedSinceRun) results.clear();
    this.editor.startRun(fileName);
    try {
      results.say("busy", "Loading…");
      const built = await build(program, signal, () => results.say("busy", "Compiling…"));
      if (built.module)
        return await use(jobOptions(built.module, fileName, settings), built, signal);
      results.output.clear(0);
      results.clear("The program did not compile.");
      results.showProblems(built.problems, null, built.log);
      results.say("bad", "The program did not compile.");
    } catch (error) {
      if (!this.isCurrent(signal)) return;
      if (signal.aborted) return results.say("idle", "Stopped.");
      results.clear("The program could not run.");
      results.say("bad", `Cannot run ${fileName}: ${messageOf(error)}`);
    } finally {
      if (this.isCurrent(signal)) this.abandon();
    }
  }
}

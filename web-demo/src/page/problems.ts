// One shape for all that can be wrong: compile errors, findings, faults and deadlocks.

import type { Diagnostic } from "../compiler/index.ts";
import type { Finding, Place, Report } from "../runner/job.ts";

export interface Problem {
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  labels: (Finding["labels"][number] & { column?: number })[];
  notes: string[];
}

export function problemsOfCompile(diagnostics: Diagnostic[], file: string): Problem[] {
  return diagnostics.map(({ line, column, severity, message }) => ({
    code: severity,
    severity,
    message,
    labels: line > 0 ? [{ ranks: [], place: { function: "", file, line }, column, text: "" }] : [],
    notes: [],
  }));
}

/** `choose` picks the frame of a backtrace to point at. */
export function problemsOfReport(
  report: Report,
  choose: (backtrace: Place[]) => Place | null,
): Problem[] {
  const problems = report.findings.map((finding): Problem => {
    const { schedule, notes, explanation } = finding;
    const elsewhere = `Found in schedule ${schedule}. The timeline and the output show the first.`;
    return { ...finding, notes: [...notes, explanation, ...(schedule > 1 ? [elsewhere] : [])] };
  });
  // The checker has a finding for whatever it knows to have ended the job.
  if (report.findings.some(({ severity, schedule }) => severity === "error" && schedule <= 1)) {
    return problems;
  }
  for (const { ranks, kind, message, backtrace } of report.faults) {
    problems.push({
      code: kind.replaceAll("_", " "),
      severity: "error",
      message: message ?? "a rank failed",
      labels: [{ ranks, place: choose(backtrace), text: "failed here" }],
      notes: [],
    });
  }
  if (report.deadlock) {
    problems.push({
      code: "deadlock",
      severity: "error",
      message: "no rank can go on",
      labels: report.positions.map(({ ranks, kind, call, backtrace }) => {
        return { ranks, place: choose(backtrace), text: call ? `waited in ${call}` : kind };
      }),
      notes: [...report.deadlock.near_misses, ...report.deadlock.collectives],
    });
  }
  return problems;
}

/** The ranks that the traced run left in a deadlock. */
export function stuckRanks({ deadlock, positions }: Report): number[] {
  if (!deadlock) return [];
  return positions.flatMap(({ kind, ranks }) => (kind === "waiting" ? ranks : []));
}

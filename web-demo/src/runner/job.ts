// What the page asks of a job, and what it hears back.

export interface JobOptions {
  module: Uint8Array;
  /** `argv[0]`, and the words after it. */
  words: string[];
  ranks: number;
  seed: number;
  latencyNanoseconds: number;
  bytesPerSecond: number;
  eagerBytes: number;
  /** Whether to run `wasmpi check`. Only its first schedule gives output and a trace. */
  checks: boolean;
  traces: boolean;
}

export const MAX_RANKS = 100;
/** A checked rank has two memories, and a page can have only 125. */
export const MAX_CHECKED_RANKS = 50;
export const MAX_EAGER_BYTES = 16384;

export interface Line {
  rank: number;
  stream: "stdout" | "stderr";
  /** Without its newline. */
  text: string;
}

export interface Place {
  function: string;
  file: string | null;
  line: number | null;
}

export interface Finding {
  code: string;
  severity: "error" | "warning";
  message: string;
  ranks: number[];
  labels: { ranks: number[]; place: Place | null; text: string }[];
  notes: string[];
  explanation: string;
  schedule: number;
}

/** The part of the command's `--report` that the page uses. */
export interface Report {
  status: number;
  cause: { kind: string; message?: string };
  faults: { ranks: number[]; kind: string; message?: string; backtrace: Place[] }[];
  positions: { ranks: number[]; kind: string; call?: string; backtrace: Place[] }[];
  deadlock: { cycle: number[]; near_misses: string[]; collectives: string[] } | null;
  findings: Finding[];
  exploration: { schedules: number; matchings: number; is_complete: boolean } | null;
  /** Simulated. */
  seconds: number;
}

export type JobEvent =
  | { kind: "output"; lines: Line[] }
  /** Events of the command's `--trace`, as the text of a JSON array. They come in any order. */
  | { kind: "trace"; json: string }
  /** The job goes on, but gives no more of this. */
  | { kind: "truncated"; what: "output" | "trace" }
  /** `explanation` is what the command would print. */
  | { kind: "ended"; report: Report; explanation: string }
  /** The job could not start, or the runner itself failed. */
  | { kind: "refused"; message: string };

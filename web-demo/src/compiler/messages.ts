// What the page and the compiler's worker say to each other.

import type { Compilation } from "./diagnostics.ts";

export type OnProgress = (loadedBytes: number, totalBytes: number) => void;

/** Sent only after `ready`, and one at a time. */
export interface CompileRequest {
  fileName: string;
  source: string;
}

export type WorkerMessage =
  | { kind: "progress"; loadedBytes: number; totalBytes: number }
  | { kind: "ready" }
  | { kind: "compiled"; compilation: Compilation }
  /** The worker is of no more use. */
  | { kind: "failed"; message: string };

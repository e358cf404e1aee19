// Runs each job in a worker of its own, so that ending the worker stops any program.

import type { JobEvent, JobOptions } from "./job.ts";

export * from "./job.ts";

/** Whether the browser has JavaScript Promise Integration, with which ranks wait. */
export const isSupported = "Suspending" in WebAssembly;

/** Gives a function that stops the job, after which there are no more events. */
export function startJob(options: JobOptions, listen: (event: JobEvent) => void): () => void {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const stop = (): void => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
  };
  const hear = (event: JobEvent): void => {
    if (event.kind === "ended" || event.kind === "refused") stop();
    listen(event);
  };
  worker.onmessage = (message: MessageEvent<JobEvent>) => hear(message.data);
  worker.onerror = (error) =>
    hear({ kind: "refused", message: error.message || "the runner did not load" });
  worker.postMessage(options);
  return stop;
}

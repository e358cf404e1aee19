// The page's end of one worker, from its start until it fails or is stopped.

import type { Compilation } from "./diagnostics.ts";
import type { CompileRequest, OnProgress, WorkerMessage } from "./messages.ts";

export class Connection {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly loading = Promise.withResolvers<void>();
  private compiling: PromiseWithResolvers<Compilation> | null = null;
  private readonly watchers = new Set<OnProgress>();
  isClosed = false;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => this.receive(data);
    this.worker.onerror = () =>
      this.close("The compiler could not be started. Check the connection, and try again.");
  }

  async load(onProgress: OnProgress): Promise<void> {
    this.watchers.add(onProgress);
    await this.loading.promise.finally(() => this.watchers.delete(onProgress));
  }

  /** Comes after `load`, and after the last compilation has ended. */
  compile(request: CompileRequest): Promise<Compilation> {
    this.compiling = Promise.withResolvers();
    this.worker.postMessage(request);
    return this.compiling.promise;
  }

  /** clang stops only with its worker. A download goes on, since it is likely to be wanted. */
  interrupt(reason: string): void {
    if (this.compiling) this.close(reason);
  }

  private close(reason: string): void {
    this.isClosed = true;
    this.worker.terminate();
    this.loading.reject(new Error(reason));
    this.compiling?.reject(new Error(reason));
  }

  private receive(message: WorkerMessage): void {
    switch (message.kind) {
      case "progress":
        return this.watchers.forEach((watch) => watch(message.loadedBytes, message.totalBytes));
      case "ready":
        return this.loading.resolve();
      case "compiled":
        this.compiling?.resolve(message.compilation);
        this.compiling = null;
        return;
      case "failed":
        return this.close(message.message);
    }
  }
}

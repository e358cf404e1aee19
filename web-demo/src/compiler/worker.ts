// Loads the compiler, and then compiles what the page sends.

import { Compiler } from "./compiler.ts";
import { download } from "./download.ts";
import type { CompileRequest, WorkerMessage } from "./messages.ts";
import { unpackToolchain } from "./toolchain.ts";

function post(message: WorkerMessage): void {
  self.postMessage(message);
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function load(): Promise<void> {
  const { llvm, toolchain } = await download((loadedBytes, totalBytes) =>
    post({ kind: "progress", loadedBytes, totalBytes }),
  );
  const compiler = new Compiler(await WebAssembly.compile(llvm), unpackToolchain(toolchain));
  self.onmessage = ({ data }: MessageEvent<CompileRequest>) => void compile(compiler, data);
  post({ kind: "ready" });
}

async function compile(compiler: Compiler, { fileName, source }: CompileRequest): Promise<void> {
  try {
    post({ kind: "compiled", compilation: await compiler.compile(fileName, source) });
  } catch (error) {
    const message =
      `The compiler gave up (${reasonOf(error)}). The program may be too large or too deeply ` +
      `nested for a browser. The wasmpi command has more room.`;
    post({ kind: "failed", message });
  }
}

load().catch((error: unknown) => {
  const message = `The compiler could not be loaded: ${reasonOf(error)}. Check the connection, and try again.`;
  post({ kind: "failed", message });
});

// Gets a program's module: as uploaded, precompiled for a lesson, or from the compiler.

import { cancel, compile, preload } from "../compiler/index.ts";
import { byId } from "../dom.ts";
import { problemsOfCompile } from "./problems.ts";
import type { Problem } from "./problems.ts";
import { untouchedLesson } from "./programs.ts";
import type { Program } from "./programs.ts";

export interface Built {
  module: Uint8Array | null;
  problems: Problem[];
  log: string;
}

let last: { fileName: string; source: string; built: Built } | null = null;
let preloading: Promise<void> | null = null;

function showProgress(loadedBytes: number, totalBytes: number): void {
  byId("download").hidden = loadedBytes >= totalBytes;
  byId<HTMLProgressElement>("progress").value = loadedBytes / (totalBytes || 1);
  byId("download-text").textContent = "Loading the compiler, which is kept for next time";
}

/** A failure is left for Run to meet again, and to explain. */
export function prepareCompiler(): void {
  preloading ??= preload(showProgress).catch(() => showProgress(0, 0));
}

async function download(url: string, signal: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the lesson's program did not load (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function build(
  { draft, module }: Program,
  signal: AbortSignal,
  onCompile: () => void,
): Promise<Built> {
  const { fileName, source } = draft;
  if (module) return { module, problems: [], log: "" };
  if (last?.fileName === fileName && last.source === source) return last.built;
  const lesson = untouchedLesson(draft);
  let built: Built;
  if (lesson) {
    built = { module: await download(lesson.moduleUrl, signal), problems: [], log: "" };
  } else {
    onCompile();
    const abort = () => {
      cancel();
      showProgress(0, 0);
    };
    signal.addEventListener("abort", abort);
    const { module, diagnostics, log } = await compile(fileName, source, showProgress).finally(
      () => {
        signal.removeEventListener("abort", abort);
        if (!signal.aborted) showProgress(0, 0);
      },
    );
    built = { module, problems: problemsOfCompile(diagnostics, fileName), log };
  }
  signal.throwIfAborted();
  // A failure may be the download's, which is worth another try.
  last = built.module && { fileName, source, built };
  return built;
}

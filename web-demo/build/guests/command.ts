// Runs the wasmpi command, whose toolchain builds the lessons and equips the page's compiler.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { shellWords } from "../../src/compiler/shell-words.ts";
import { TOOLCHAIN_MOUNT } from "../../src/compiler/toolchain.ts";

export const repository = resolve(import.meta.dirname, "../../..");

export const command = resolve(process.env.WASMPI || resolve(repository, "target/release/wasmpi"));

/** Gives the command's standard output. */
export async function wasmpi(words: string[], folder?: string): Promise<string> {
  if (!existsSync(command)) {
    throw new Error(`${command} is missing: run "cargo build --release", or set WASMPI`);
  }
  // The site is built from the pinned toolchain, whose layout and licences are known.
  const env = { ...process.env, WASI_SDK_PATH: "" };
  return (await promisify(execFile)(command, words, { cwd: folder, env })).stdout;
}

/** The folder in the command's cache that holds its compiler, headers and libraries. */
export async function findToolchain(): Promise<string> {
  const [includeOption = ""] = shellWords(await wasmpi(["cc", "-showme:compile"]));
  return resolve(includeOption.slice("-I".length), "../..");
}

/** What `wasmpi run` gives a source file, and no trace of the machine that builds it. */
export function programFlags(toolchain: string): string[] {
  return [
    "-O2",
    "-fopenmp",
    "-fno-delete-null-pointer-checks",
    "-ffile-compilation-dir=.",
    "-fdebug-prefix-map=.=",
    `-ffile-prefix-map=${toolchain}=${TOOLCHAIN_MOUNT}`,
  ];
}

// Asks Cargo about the engine that the page runs.

import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";

export const TARGET = "wasm32-wasip1";
export const ENGINE = `--locked --target ${TARGET} --package wasmpi-web`;

interface Metadata {
  target_directory: string;
  packages: { name: string; version: string; source: string | null; manifest_path: string }[];
}

export const run = (program: string, words: string): string =>
  execFileSync(program, words.split(" "), {
    cwd: join(import.meta.dirname, ".."),
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });

export const metadata = (): Metadata =>
  JSON.parse(
    run("cargo", `metadata --locked --format-version 1 --filter-platform ${TARGET}`),
  ) as Metadata;

/** Others' crates whose code is in the engine, each with its folder. */
export function engineCrates(): [string, string][] {
  const tree = run("cargo", `tree ${ENGINE} --edges normal,no-proc-macro --prefix none`);
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return metadata()
    .packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map(({ name, manifest_path }) => [name, dirname(manifest_path)]);
}

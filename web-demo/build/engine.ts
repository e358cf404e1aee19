// Builds the Rust engine for the browser, as generated/engine.wasm.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-wasip1";
const root = join(import.meta.dirname, "..");
const run = (program: string, words: string): string =>
  execFileSync(program, words.split(" "), {
    cwd: root,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });

run("rustup", `target add ${TARGET}`);
run("cargo", `build --locked --profile web --target ${TARGET} --package wasmpi-web`);
const { target_directory } = JSON.parse(run("cargo", "metadata --format-version 1 --no-deps")) as {
  target_directory: string;
};
mkdirSync(join(root, "generated"), { recursive: true });
copyFileSync(
  join(target_directory, TARGET, "web/wasmpi_web.wasm"),
  join(root, "generated/engine.wasm"),
);

// Builds the Rust engine for the browser, as generated/engine.wasm.

import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ENGINE, TARGET, metadata, run } from "./cargo.ts";

const generated = join(import.meta.dirname, "../generated");

run("rustup", `target add ${TARGET}`);
run("cargo", `build --profile web ${ENGINE}`);
mkdirSync(generated, { recursive: true });
copyFileSync(
  join(metadata().target_directory, TARGET, "web/wasmpi_web.wasm"),
  join(generated, "engine.wasm"),
);

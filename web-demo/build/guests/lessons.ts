// Precompiles the lessons, so that running one needs no compiler.

import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { catalog } from "../../src/lessons/catalog.ts";
import { programFlags, repository, wasmpi } from "./command.ts";

export async function buildLessons(folder: string, toolchainFolder: string): Promise<void> {
  const flags = programFlags(toolchainFolder);
  for (const { id } of catalog) {
    await copyFile(join(repository, "examples", `${id}.c`), join(folder, `${id}.c`));
    await wasmpi(["cc", ...flags, `${id}.c`, "-o", `${id}.wasm`], folder);
  }
}

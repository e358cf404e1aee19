// Builds what the page needs from the command's C toolchain, into generated/.

import { mkdir, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { findToolchain } from "./guests/command.ts";
import { buildCompiler } from "./guests/compiler.ts";
import { buildLessons } from "./guests/lessons.ts";

async function emptyFolder(name: string): Promise<string> {
  const folder = resolve(import.meta.dirname, "../generated", name);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  return folder;
}

const toolchainFolder = await findToolchain();
await Promise.all([
  buildLessons(await emptyFolder("lessons"), toolchainFolder),
  buildCompiler(await emptyFolder("compiler"), toolchainFolder),
]);

// Builds what the page needs from the command's C toolchain, into generated/.

import { mkdir, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { buildLessons } from "./guests/lessons";

async function emptyFolder(name: string): Promise<string> {
  const folder = resolve(import.meta.dirname, "../generated", name);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  return folder;
}

await buildLessons(await emptyFolder("lessons"));

// What the build hands to the page's compiler: the command's headers, libraries and options.

/** Where the command's toolchain appears. Findings skip frames whose file has this in its path. */
export const TOOLCHAIN_MOUNT = "/guest-sdk";

export type Language = "c" | "c++";

/** The words that the command gives clang before a program's file, and after it. */
export interface Recipe {
  options: string[];
  libraries: string[];
}

export interface Toolchain {
  recipes: Record<Language, Recipe>;
  /** By absolute path. */
  files: Map<string, Uint8Array>;
}

interface Index {
  recipes: Toolchain["recipes"];
  sizes: [path: string, bytes: number][];
}

const NEWLINE = 0x0a;

/** The parts of one file: an index on a line of JSON, then each file's bytes. */
export function packToolchain({ recipes, files }: Toolchain): Uint8Array[] {
  const index: Index = { recipes, sizes: Array.from(files, ([path, data]) => [path, data.length]) };
  return [new TextEncoder().encode(`${JSON.stringify(index)}\n`), ...files.values()];
}

export function unpackToolchain(packed: Uint8Array): Toolchain {
  let offset = packed.indexOf(NEWLINE) + 1;
  const index = JSON.parse(new TextDecoder().decode(packed.subarray(0, offset))) as Index;
  const take = (bytes: number) => packed.subarray(offset, (offset += bytes));
  const files = new Map(index.sizes.map(([path, bytes]) => [path, take(bytes)]));
  return { recipes: index.recipes, files };
}

// Collects the command's options, headers and libraries from what `wasmpi cc -show` prints.

import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { shellWords } from "../../src/compiler/shell-words.ts";
import { TOOLCHAIN_MOUNT, type Recipe, type Toolchain } from "../../src/compiler/toolchain.ts";
import { programFlags, wasmpi } from "./command.ts";

const HEADER_OPTIONS = ["-isystem", "-cxx-isystem", "-idirafter"];
/** Nearly all of clang's own 14 MB of headers are for other processors. */
const USEFUL_CLANG_HEADER =
  /^(_*std.*|_*float.*|inttypes|iso646|limits|tgmath|unwind|varargs|wasm_simd128)\.h$/;

async function askRecipe(compiler: "cc" | "c++", folder: string): Promise<Recipe> {
  const source = "program.c";
  const words = shellWords(await wasmpi([compiler, "-show", ...programFlags(folder), source]));
  // The page has its own clang and linker, and sees the toolchain at its mount already.
  const options = words
    .slice(words.indexOf("clang") + 1, words.indexOf(source))
    .filter((word) => !word.startsWith("-fuse-ld=") && !word.startsWith("-ffile-prefix-map="));
  return { options, libraries: words.slice(words.indexOf(source) + 1) };
}

async function filesBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map((entry) => join(entry.parentPath, entry.name));
}

/** The files that a word of a recipe lets clang read. */
async function filesNamedBy(word: string, toolchainFolder: string): Promise<string[]> {
  const start = word.indexOf(toolchainFolder);
  if (start < 0) return [];
  const [option, path] = [word.slice(0, start), word.slice(start)];
  if (option === "") return [path];
  if (option === "-L") return (await filesBelow(path)).filter((file) => file.endsWith(".a"));
  if (!HEADER_OPTIONS.includes(option)) throw new Error(`cannot tell what ${word} needs`);
  const headers = await filesBelow(path);
  const isClangs = headers.includes(join(path, "wasm_simd128.h"));
  const isUseful = (file: string) =>
    file === join(path, basename(file)) && USEFUL_CLANG_HEADER.test(basename(file));
  return isClangs ? headers.filter(isUseful) : headers;
}

export async function collectToolchain(folder: string): Promise<Toolchain> {
  const [c, cpp] = [await askRecipe("cc", folder), await askRecipe("c++", folder)];
  const words = new Set([c, cpp].flatMap(({ options, libraries }) => [...options, ...libraries]));
  const paths = await Promise.all(Array.from(words, (word) => filesNamedBy(word, folder)));

  const mounted = (word: string) => word.replace(folder, TOOLCHAIN_MOUNT);
  const files = new Map<string, Uint8Array>();
  for (const path of paths.flat().sort()) files.set(mounted(path), await readFile(path));
  const mountedRecipe = ({ options, libraries }: Recipe) => ({
    options: options.map(mounted),
    libraries: libraries.map(mounted),
  });
  return { recipes: { c: mountedRecipe(c), "c++": mountedRecipe(cpp) }, files };
}

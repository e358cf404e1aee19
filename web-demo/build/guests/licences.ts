// Gathers the notices that must go with the engine, with the compiler, and with the libraries in every module.

import { readFile, readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { shellWords } from "../../src/compiler/shell-words.ts";
import { engineCrates } from "../cargo.ts";
import { wasmpi } from "./command.ts";

/** What each file covers, and its path from the downloaded toolchain. */
const NOTICES: [string, string][] = [
  [
    "LLVM, Clang and LLD, as built by the YoWASP project, and wasi-libc",
    "lib/libc/wasi/LICENSE-APACHE-LLVM",
  ],
  ["Others' code within LLVM", join(import.meta.dirname, "notices-within-llvm.txt")],
  ["libc++", "lib/libcxx/LICENSE.TXT"],
  ["libc++abi", "lib/libcxxabi/LICENSE.TXT"],
  ["libunwind", "lib/libunwind/LICENSE.TXT"],
  ["wasi-libc", "lib/libc/wasi/LICENSE"],
  ["wasi-libc (MIT)", "lib/libc/wasi/LICENSE-MIT"],
  ["cloudlibc", "lib/libc/wasi/libc-bottom-half/cloudlibc/LICENSE"],
  ["musl", "lib/libc/musl/COPYRIGHT"],
  ["musl-fts", "lib/libc/wasi/fts/musl-fts/COPYING"],
  ["Zig's C library and compiler runtime", "LICENSE"],
];

const INTRODUCTION = `The playground's engine and compiler, the lessons and the modules that you build contain the software below.
wasmpi's own libraries are under the MIT licence or the Apache License 2.0, as you choose.`;

/** The bundler lists only the page's own packages, and this one is the worker's. */
const WASI_SHIM = "@bjorn3/browser_wasi_shim";

async function noticesOf([name, folder]: [string, string]): Promise<[string, string][]> {
  // Where the GPL is one of a package's choices, we take the other.
  const files = (await readdir(folder)).filter((file) => /^LICENSE(?!.*GPL)/.test(file));
  if (files.length === 0) throw new Error(`${name} comes with no licence file`);
  return files.map((file) => [`${name}: ${file}`, join(folder, file)]);
}

export async function collectLicences(): Promise<string> {
  const [zig = ""] = shellWords(await wasmpi(["cc", "-show"]));
  const rule = "#".repeat(80);
  const section = async ([title, path]: [string, string]) =>
    `${rule}\n${title}\n${rule}\n\n${await readFile(resolve(dirname(zig), path), "utf8")}`;
  const shim: [string, string] = [
    WASI_SHIM,
    join(import.meta.dirname, "../../node_modules", WASI_SHIM),
  ];
  const packages = await Promise.all([shim, ...engineCrates()].map(noticesOf));
  return [INTRODUCTION, ...(await Promise.all([...NOTICES, ...packages.flat()].map(section)))].join(
    "\n\n",
  );
}

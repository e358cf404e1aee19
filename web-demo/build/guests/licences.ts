// Gathers the notices that must go with the compiler, and with the libraries in every module.

import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { shellWords } from "../../src/compiler/shell-words";
import { wasmpi } from "./command";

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

const INTRODUCTION = `The playground's compiler, the lessons and the modules that you build contain the software below.
wasmpi's own libraries are under the MIT licence or the Apache License 2.0, as you choose.`;

export async function collectLicences(): Promise<string> {
  const [zig = ""] = shellWords(await wasmpi(["cc", "-show"]));
  const rule = "#".repeat(80);
  const section = async ([title, path]: [string, string]) =>
    `${rule}\n${title}\n${rule}\n\n${await readFile(resolve(dirname(zig), path), "utf8")}`;
  return [INTRODUCTION, ...(await Promise.all(NOTICES.map(section)))].join("\n\n");
}

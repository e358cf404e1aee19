// Writes the two files that the page's compiler downloads.
//
// They are gzipped here, since many static hosts compress nothing so large. Their names do not end
// in .gz, which some hosts would take as an order to have the browser unpack them.

import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { packToolchain } from "../../src/compiler/toolchain.ts";
import { collectLicences } from "./licences.ts";
import { collectToolchain } from "./toolchain.ts";

/** clang and wasm-ld as one WASI program. The package's own loader insists on its own libraries. */
const LLVM = join(createRequire(import.meta.url).resolve("@yowasp/clang"), "../llvm.core.wasm");

export async function buildCompiler(folder: string, toolchainFolder: string): Promise<void> {
  const write = async (name: string, data: Uint8Array) => {
    const packed = await promisify(gzip)(data);
    await writeFile(join(folder, `${name}.bin`), packed);
    return packed.length;
  };
  const [llvm, toolchain] = await Promise.all([
    readFile(LLVM).then((module) => write("llvm", module)),
    collectToolchain(toolchainFolder).then((collected) =>
      write("toolchain", Buffer.concat(packToolchain(collected))),
    ),
  ]);
  // A progress bar needs the total at once, and a host need not send Content-Length.
  await writeFile(join(folder, "total-bytes.txt"), String(llvm + toolchain));
  await writeFile(join(folder, "licences.txt"), await collectLicences());
}

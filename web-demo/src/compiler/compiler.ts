// Builds one source file into a module, as `wasmpi run FILE` would.

import { failure, readDiagnostics, type Compilation } from "./diagnostics.ts";
import { Llvm } from "./llvm.ts";
import { preambleOf } from "./preamble.ts";
import type { Language, Toolchain } from "./toolchain.ts";

const SOURCE_FOLDER = "/source/";
const MODULE = "/tmp/program.wasm";
const PREAMBLE_FOLDER = "/preamble";
const PREAMBLE = `${PREAMBLE_FOLDER}/includes.h`;
const PRECOMPILED_PREAMBLE = `${PREAMBLE}.pch`;

function languageOf(fileName: string): Language | null {
  if (fileName.endsWith(".c")) return "c";
  return /\.(cpp|cc|cxx|c\+\+|C)$/.test(fileName) ? "c++" : null;
}

export class Compiler {
  private readonly llvm: Llvm;
  private readonly recipes: Toolchain["recipes"];
  /** The last preamble, and the options that bring in its precompiled form. */
  private preamble = { text: "", options: [] as string[] };

  constructor(llvm: WebAssembly.Module, { recipes, files }: Toolchain) {
    this.llvm = new Llvm(llvm);
    this.recipes = recipes;
    for (const [path, data] of files) this.llvm.write(path, data);
  }

  async compile(fileName: string, source: string): Promise<Compilation> {
    const name = fileName.replace(/^.*[/\\]/s, "").replace(/\p{Cc}/gu, " ");
    const language = languageOf(name);
    if (language === null) {
      return failure(`"${fileName}" is not C or C++. Its name must end in .c or .cpp.`);
    }
    const { options, libraries } = this.recipes[language];
    this.llvm.emptyFolder("/tmp");
    this.llvm.emptyFolder(SOURCE_FOLDER);
    this.llvm.write(SOURCE_FOLDER + name, new TextEncoder().encode(source));
    const outcome = await this.llvm.clang([
      ...options,
      ...(language === "c++" ? await this.precompile(preambleOf(source)) : []),
      `-ffile-prefix-map=${SOURCE_FOLDER}=`,
      ...[SOURCE_FOLDER + name, "-o", MODULE],
      ...libraries,
    ]);
    const log = outcome.log.replaceAll(SOURCE_FOLDER + name, () => name);
    return {
      module: outcome.succeeded ? this.llvm.read(MODULE) : null,
      diagnostics: readDiagnostics(log, name, source),
      log,
    };
  }

  /** Parsing C++'s headers takes most of a compile, and an edit seldom changes which they are. */
  private async precompile(text: string): Promise<string[]> {
    if (text !== this.preamble.text) {
      this.preamble = { text, options: [] };
      this.llvm.emptyFolder(PREAMBLE_FOLDER);
      this.llvm.write(PREAMBLE, new TextEncoder().encode(text));
      const { succeeded, log } = await this.llvm.clang([
        ...this.recipes["c++"].options,
        ...["-fpch-instantiate-templates", "-c", "-x", "c++-header"],
        ...[PREAMBLE, "-o", PRECOMPILED_PREAMBLE],
      ]);
      // Otherwise the program's own lines must bring the same messages.
      if (succeeded && log === "") this.preamble.options = ["-include-pch", PRECOMPILED_PREAMBLE];
    }
    return this.preamble.options;
  }
}

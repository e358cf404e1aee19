// Runs clang and wasm-ld, which are one WASI program, on files in memory.

import {
  ConsoleStdout,
  Directory,
  File,
  OpenFile,
  PreopenDirectory,
  WASI,
} from "@bjorn3/browser_wasi_shim";
import { argumentSizes } from "../argument-sizes.ts";
import { shellWords } from "./shell-words.ts";

export interface Outcome {
  succeeded: boolean;
  log: string;
}

const ALL_RIGHTS = (1n << 30n) - 1n;

/** The shim's folders claim no rights, and clang asks before it writes. */
class WritableRoot extends PreopenDirectory {
  override fd_fdstat_get() {
    const answer = super.fd_fdstat_get();
    if (answer.fdstat)
      answer.fdstat.fs_rights_base = answer.fdstat.fs_rights_inherited = ALL_RIGHTS;
    return answer;
  }
}

export class Llvm {
  private readonly root = new WritableRoot("/", new Map());

  constructor(private readonly module: WebAssembly.Module) {}

  write(path: string, data: Uint8Array): void {
    const { folder, name } = this.locate(path);
    folder.contents.set(name, new File(data));
  }

  read(path: string): Uint8Array | null {
    const { folder, name } = this.locate(path);
    const entry = folder.contents.get(name);
    return entry instanceof File ? entry.data : null;
  }

  emptyFolder(path: string): void {
    const { folder, name } = this.locate(path);
    folder.contents.set(name, new Directory([]));
  }

  /** WASI cannot start processes, so the driver only lists its steps, and they are run from here. */
  async clang(words: string[]): Promise<Outcome> {
    const plan = await this.run(["clang", "-###", ...words]);
    if (!plan.succeeded) return plan;
    let log = "";
    for (const step of plan.log.split("\n").filter((line) => line.startsWith(' "'))) {
      // The driver names a tool that is part of itself after an empty path.
      const [tool = "", ...rest] = shellWords(step);
      const outcome = await this.run(tool === "" ? rest : [tool, ...rest]);
      log += outcome.log;
      if (!outcome.succeeded) return { succeeded: false, log };
    }
    return { succeeded: true, log };
  }

  private async run(words: string[]): Promise<Outcome> {
    let log = "";
    const decoder = new TextDecoder();
    const output = new ConsoleStdout((bytes) => (log += decoder.decode(bytes, { stream: true })));
    const descriptors = [new OpenFile(new File([])), output, output, this.root];
    const wasi = new WASI(["llvm", ...words], [], descriptors, { debug: false });
    const imports = { ...wasi.wasiImport, args_sizes_get: argumentSizes(wasi) };
    const instance = await WebAssembly.instantiate(this.module, {
      wasi_snapshot_preview1: imports,
    });
    const status = wasi.start(instance as unknown as Parameters<WASI["start"]>[0]);
    return { succeeded: status === 0, log };
  }

  /** Creates the folders on the way. */
  private locate(path: string): { folder: Directory; name: string } {
    const parts = path.split("/").filter((part) => part !== "");
    const name = parts.pop() ?? "";
    let folder = this.root.dir;
    for (const part of parts) {
      const found = folder.contents.get(part);
      const inner = found instanceof Directory ? found : new Directory([]);
      folder.contents.set(part, inner);
      folder = inner;
    }
    return { folder, name };
  }
}

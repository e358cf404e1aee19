// One rank: an instance that is suspended inside its imports whenever it must wait.

import { type Engine, Turn } from "./engine.ts";
import type { Line } from "./job.ts";
import { LineWriter } from "./outbox.ts";
import { type Service, serve } from "./services.ts";
import { wasiImports } from "./wasi.ts";

/** What all ranks of a schedule share. */
export interface Setting {
  engine: Engine;
  module: WebAssembly.Module;
  words: string[];
  print(line: Line): void;
  /** Called often, even while a rank computes. */
  breathe(): void;
}

type Exit = { code: number } | { trap: [string, number[]] };

/** `(module (import "" "" (func)) (export "" (func 0)))`, as only a module's function fits in a table. */
const RE_EXPORT = new WebAssembly.Module(
  new Uint8Array([
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 5, 1, 0, 0, 0, 0, 7, 4, 1, 0, 0, 0,
  ]),
);

const asBits = new BigInt64Array(1);
const asDouble = new Float64Array(asBits.buffer);

function trapOf(error: unknown): Exit {
  if (!(error instanceof Error)) return { trap: ["it threw an exception that nothing caught", []] };
  const places = [...(error.stack ?? "").matchAll(/wasm-function\[\d+\]:(0x[0-9a-f]+)/g)];
  return { trap: [error.message, places.map(([, offset]) => Number(offset))] };
}

export class Rank {
  readonly engine: Engine;
  private readonly exports: WebAssembly.Exports;
  /** Its own, and then its shadow if it has one. */
  private readonly memories: WebAssembly.Memory[];
  private readonly writers: LineWriter[];
  private filled: bigint;
  private wake: () => void;
  private parked: () => void = () => {};

  constructor(
    readonly number: number,
    private readonly setting: Setting,
  ) {
    const { engine, module, words, print } = setting;
    this.engine = engine;
    this.filled = BigInt(engine.description.initialFuel);
    this.writers = (["stdout", "stderr"] as const).map(
      (stream) => new LineWriter((text) => print({ rank: number, stream, text })),
    );
    const imports = {
      mpi: this.mpiImports(),
      wasi_snapshot_preview1: wasiImports(this, words, this.writers),
    };
    this.exports = new WebAssembly.Instance(module, imports).exports;
    const memories = [this.exports.memory, this.exports[engine.description.shadow]];
    this.memories = memories.filter((memory) => memory instanceof WebAssembly.Memory);
    if (!this.exports.memory || typeof this.exports._start !== "function") {
      throw new Error("it does not export `memory` and `_start`, so it is not a WASI command");
    }
    const tick = new WebAssembly.Suspending(() => this.catchUp());
    const table = this.exports[engine.description.tick] as WebAssembly.Table;
    table.set(0, new WebAssembly.Instance(RE_EXPORT, { "": { "": tick } }).exports[""]);
    this.wake = () => void this.live();
  }

  get memory(): WebAssembly.Memory {
    return this.exports.memory as WebAssembly.Memory;
  }

  private global(name: string): WebAssembly.Global {
    return this.exports[name] as WebAssembly.Global;
  }

  private mpiImports(): WebAssembly.ModuleImports {
    const imported = WebAssembly.Module.imports(this.setting.module).filter(
      ({ module }) => module === "mpi",
    );
    const define = ({
      name,
    }: WebAssembly.ModuleImportDescriptor): [string, WebAssembly.ImportValue] => {
      const { functions } = this.engine.description;
      const index = functions.findIndex(([known]) => known === name.replace(/^P/, ""));
      if (index < 0) throw new Error(`unknown import \`mpi::${name}\`: MPI has no such function`);
      const call = async (...values: (number | bigint)[]): Promise<number | undefined> => {
        asBits[0] = await this.call(index, values);
        return functions[index]?.[1] ? asDouble[0] : Number(asBits[0]);
      };
      return [name, new WebAssembly.Suspending(call)];
    };
    return Object.fromEntries(imported.map(define));
  }

  /** Runs until the rank waits or has ended. */
  run(): Promise<void> {
    return new Promise((parked) => {
      this.parked = parked;
      this.wake();
    });
  }

  private park(): Promise<void> {
    return new Promise((wake) => {
      this.wake = wake;
      this.parked();
    });
  }

  private async live(): Promise<void> {
    this.engine.attach(this.number, this.memory, this.memories[1]);
    this.engine.call.instantiated(this.number);
    this.account();
    await this.exit(
      await WebAssembly.promising(this.exports._start)().then(() => ({ code: 0 }), trapOf),
    );
  }

  /** Never returns. Throwing would let the guest catch it. */
  async exit(exit: Exit): Promise<void> {
    this.account();
    this.engine.give(exit);
    this.engine.call.exit(this.number);
    await this.retire();
  }

  private retire(): Promise<void> {
    this.flush();
    return this.park();
  }

  /** Lets out what it has written without a newline. */
  flush(): void {
    this.writers.forEach((writer) => writer.flush());
  }

  /** Tells the simulation what the rank has done since it last came here. */
  private account(): void {
    const { call, description } = this.engine;
    const fuel = this.global(description.fuel);
    call.spend(this.number, this.filled - (fuel.value as bigint));
    fuel.value = this.filled = BigInt(description.quantum);
    const [hit] = description.hit.map((name) => this.global(name));
    if (hit?.value) {
      call.hit(this.number, ...description.hit.map((name) => this.global(name).value as number));
      hit.value = 0;
    }
    this.setting.breathe();
  }

  async awaitTurn(): Promise<void> {
    if (this.engine.call.must_wait(this.number)) await this.park();
  }

  catchUp(): Promise<void> {
    this.account();
    return this.awaitTurn();
  }

  private async call(index: number, values: (number | bigint)[]): Promise<bigint> {
    const { engine, number } = this;
    const site = this.global(engine.description.site).value as number;
    this.account();
    engine.call.prepare(number, index);
    await this.awaitTurn();
    const words = engine.words;
    words.forEach((_, place) => (words[place] = BigInt(values[place] ?? 0)));
    let turn = engine.call.start(number, site, index);
    while (turn !== Turn.Returned) {
      if (turn === Turn.Ask) {
        const answer = await serve(this.exports, this.memories, engine.json<Service>()).catch(
          (error: unknown) => this.exit(trapOf(error)),
        );
        turn = engine.call.answer(number, answer !== undefined, answer ?? 0);
      } else {
        await (turn === Turn.Ended ? this.retire() : this.park());
        turn = engine.call.resume(number);
      }
    }
    return engine.words[0] ?? 0n;
  }
}

// The Rust engine, whose exports `engine/src/lib.rs` describes.

import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import engineUrl from "../../generated/engine.wasm?url";

export enum Turn {
  Returned,
  Wait,
  Ask,
  Ended,
}

interface Exports {
  resize_buffer(length: number): number;
  buffer_length(): number;
  words(): number;
  describe(): void;
  load(optionsLength: number): number;
  begin(): number;
  next(): number;
  conclude(): void;
  instantiated(rank: number): void;
  spend(rank: number, instructions: bigint): void;
  hit(rank: number, ...words: number[]): void;
  polled(rank: number): void;
  sleep(rank: number, nanoseconds: bigint): void;
  nanoseconds(rank: number): bigint;
  fill_random(rank: number): void;
  prepare(rank: number, index: number): void;
  must_wait(rank: number): number;
  start(rank: number, site: number, index: number): Turn;
  resume(rank: number): Turn;
  answer(rank: number, hasAnswer: boolean, answer: number): Turn;
  exit(rank: number): void;
  flush_trace(): void;
}

/** MPI's functions with whether each returns a double, and what the rewriting adds to a module. */
interface Description {
  functions: [string, boolean][];
  site: string;
  fuel: string;
  tick: string;
  shadow: string;
  hit: string[];
  initialFuel: string;
  quantum: number;
  epochSeconds: number;
}

const PREFIX = "wasmpi_";
const MAX_ARGUMENTS = 13;

/** A memory's bytes, with the view made anew only when it has grown. */
class Bytes {
  private view = new Uint8Array();

  constructor(private readonly memory: WebAssembly.Memory) {}

  get all(): Uint8Array {
    if (this.view.length === 0) this.view = new Uint8Array(this.memory.buffer);
    return this.view;
  }
}

export class Engine {
  call!: Exports;
  description!: Description;
  /** The engine's own, and then each rank's and its shadow. */
  private readonly memories: (Bytes | undefined)[] = [];
  private wordsView: BigInt64Array = new BigInt64Array();

  static async load(takeTrace: (text: string) => void): Promise<Engine> {
    const engine = new Engine();
    const complaints = ConsoleStdout.lineBuffered(console.error);
    const wasi = new WASI([], [], [new OpenFile(new File([])), complaints, complaints], {
      debug: false,
    });
    const page = {
      memory_bytes: (memory: number) => engine.bytes(memory).length,
      copy: engine.copy.bind(engine),
      trace: (start: number, length: number) =>
        takeTrace(
          new TextDecoder().decode(engine.bytes(0).subarray(start >>> 0, (start >>> 0) + length)),
        ),
    };
    const response = await fetch(engineUrl);
    if (!response.ok) throw new Error(`the engine did not load (HTTP ${response.status})`);
    const imports = { page, wasi_snapshot_preview1: wasi.wasiImport };
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), imports);
    const memory = instance.exports.memory as WebAssembly.Memory;
    wasi.initialize({ exports: { memory } });
    engine.memories[0] = new Bytes(memory);
    const exports = Object.entries(instance.exports).map(([name, value]) => [
      name.replace(PREFIX, ""),
      value,
    ]);
    engine.call = Object.fromEntries(exports) as Exports;
    engine.call.describe();
    engine.description = engine.json();
    return engine;
  }

  private bytes(memory: number): Uint8Array {
    return this.memories[memory]?.all ?? new Uint8Array();
  }

  private copy(
    fromMemory: number,
    from: number,
    fromStride: number,
    toMemory: number,
    to: number,
    toStride: number,
    length: number,
    count: number,
  ): void {
    const [source, target] = [this.bytes(fromMemory), this.bytes(toMemory)];
    [from, to, length] = [from >>> 0, to >>> 0, length >>> 0];
    for (let left = count >>> 0; left > 0; left--, from += fromStride, to += toStride) {
      target.set(source.subarray(from, from + length), to);
    }
  }

  attach(rank: number, memory: WebAssembly.Memory, shadow?: WebAssembly.Memory): void {
    this.memories[2 * rank + 1] = new Bytes(memory);
    this.memories[2 * rank + 2] = shadow && new Bytes(shadow);
  }

  /** Lets go of all ranks' memories, of which a page can have few. */
  detachAll(): void {
    this.memories.length = 1;
  }

  /** A call's arguments, and then in the first its result. */
  get words(): BigInt64Array {
    if (this.wordsView.length === 0) {
      this.wordsView = new BigInt64Array(this.bytes(0).buffer, this.call.words(), MAX_ARGUMENTS);
    }
    return this.wordsView;
  }

  /** The buffer, which is valid until the engine's next call. */
  buffer(length = this.call.buffer_length()): Uint8Array {
    const start = this.call.resize_buffer(length) >>> 0;
    return this.bytes(0).subarray(start, start + length);
  }

  text(): string {
    return new TextDecoder().decode(this.buffer());
  }

  json<T>(): T {
    return JSON.parse(this.text()) as T;
  }

  /** Fills the buffer with JSON and then bytes, and gives the length of the JSON. */
  give(value: unknown, bytes: Uint8Array = new Uint8Array()): number {
    const text = new TextEncoder().encode(JSON.stringify(value));
    const buffer = this.buffer(text.length + bytes.length);
    buffer.set(text);
    buffer.set(bytes, text.length);
    return text.length;
  }
}

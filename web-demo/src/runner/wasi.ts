// WASI for a rank. It answers as the command does without grants, so that both count alike.

import { Fd, WASI, wasi } from "@bjorn3/browser_wasi_shim";
import { argumentSizes } from "../argument-sizes.ts";
import type { LineWriter } from "./outbox.ts";
import type { Rank } from "./rank.ts";

const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const MAX_SUBSCRIPTIONS = 1 << 16;
const RANDOM_CHUNK_BYTES = 1 << 20;

/** A pipe. Without a writer it is an empty input. */
class Stream extends Fd {
  constructor(private readonly writer?: LineWriter) {
    super();
  }

  fd_fdstat_get(): ReturnType<Fd["fd_fdstat_get"]> {
    const fdstat = new wasi.Fdstat(wasi.FILETYPE_UNKNOWN, 0);
    fdstat.fs_rights_base = BigInt(this.writer ? wasi.RIGHTS_FD_WRITE : wasi.RIGHTS_FD_READ);
    fdstat.fs_rights_inherited = fdstat.fs_rights_base;
    return { ret: wasi.ERRNO_SUCCESS, fdstat };
  }

  fd_read(): ReturnType<Fd["fd_read"]> {
    return { ret: this.writer ? wasi.ERRNO_BADF : wasi.ERRNO_SUCCESS, data: new Uint8Array() };
  }

  fd_write(data: Uint8Array): ReturnType<Fd["fd_write"]> {
    this.writer?.write(data);
    return { ret: this.writer ? wasi.ERRNO_SUCCESS : wasi.ERRNO_BADF, nwritten: data.length };
  }

  fd_seek(): ReturnType<Fd["fd_seek"]> {
    return { ret: wasi.ERRNO_SPIPE, offset: 0n };
  }
}

/** The folder that a rank starts in, which is empty and stays so. */
class Root extends Fd {
  fd_prestat_get(): ReturnType<Fd["fd_prestat_get"]> {
    return { ret: wasi.ERRNO_SUCCESS, prestat: wasi.Prestat.dir("/") };
  }

  fd_fdstat_get(): ReturnType<Fd["fd_fdstat_get"]> {
    return { ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0) };
  }

  path_open(_lookup: number, _path: string, how: number): ReturnType<Fd["path_open"]> {
    return { ret: how & wasi.OFLAGS_CREAT ? wasi.ERRNO_PERM : wasi.ERRNO_NOENT, fd_obj: null };
  }
}

export function wasiImports(
  rank: Rank,
  words: string[],
  writers: LineWriter[],
): WebAssembly.ModuleImports {
  const { engine, number } = rank;
  const streams = [new Stream(), ...writers.map((writer) => new Stream(writer)), new Root()];
  const shim = new WASI(words, [], streams, { debug: false });
  shim.inst = {
    get exports() {
      return { memory: rank.memory };
    },
  };
  const view = (): DataView => new DataView(rank.memory.buffer);
  const now = (clock: number): bigint => {
    const start = clock === wasi.CLOCKID_REALTIME ? engine.description.epochSeconds : 0;
    return BigInt(start) * 1_000_000_000n + engine.call.nanoseconds(number);
  };

  async function clock_time_get(clock: number, _precision: bigint, time: number): Promise<number> {
    await rank.catchUp();
    engine.call.polled(number);
    if (clock >>> 0 > wasi.CLOCKID_THREAD_CPUTIME_ID) return wasi.ERRNO_INVAL;
    view().setBigUint64(time >>> 0, now(clock), true);
    return wasi.ERRNO_SUCCESS;
  }

  async function sched_yield(): Promise<number> {
    engine.call.polled(number);
    await rank.catchUp();
    return wasi.ERRNO_SUCCESS;
  }

  /** Descriptors are always ready. */
  async function poll_oneoff(
    subscriptions: number,
    events: number,
    count: number,
    happened: number,
  ): Promise<number> {
    await rank.catchUp();
    if (count < 1 || count > MAX_SUBSCRIPTIONS) return wasi.ERRNO_INVAL;
    const all = Array.from({ length: count }, (_, index) => {
      const address = (subscriptions >>> 0) + index * SUBSCRIPTION_BYTES;
      const { userdata, eventtype, clockid, timeout } = wasi.Subscription.read_bytes(
        view(),
        address,
      );
      const isAbsolute =
        view().getUint8(address + 40) & wasi.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
      const delay =
        eventtype === wasi.EVENTTYPE_CLOCK ? timeout - (isAbsolute ? now(clockid) : 0n) : 0n;
      return {
        event: new wasi.Event(userdata, wasi.ERRNO_SUCCESS, eventtype),
        delay: delay > 0n ? delay : 0n,
      };
    });
    const soonest = all
      .map(({ delay }) => delay)
      .reduce((least, delay) => (delay < least ? delay : least));
    if (soonest === 0n) {
      engine.call.polled(number);
    } else {
      engine.call.sleep(number, soonest);
      await rank.awaitTurn();
    }
    const due = all.filter(({ delay }) => delay === soonest);
    due.forEach(({ event }, index) =>
      event.write_bytes(view(), (events >>> 0) + index * EVENT_BYTES),
    );
    view().setUint32(happened >>> 0, due.length, true);
    return wasi.ERRNO_SUCCESS;
  }

  function random_get(address: number, length: number): number {
    const bytes = new Uint8Array(rank.memory.buffer, address >>> 0, length >>> 0);
    for (let start = 0; start < bytes.length; start += RANDOM_CHUNK_BYTES) {
      engine.buffer(Math.min(RANDOM_CHUNK_BYTES, bytes.length - start));
      engine.call.fill_random(number);
      bytes.set(engine.buffer(), start);
    }
    return wasi.ERRNO_SUCCESS;
  }

  return {
    ...shim.wasiImport,
    args_sizes_get: argumentSizes(shim),
    clock_time_get: new WebAssembly.Suspending(clock_time_get),
    sched_yield: new WebAssembly.Suspending(sched_yield),
    poll_oneoff: new WebAssembly.Suspending(poll_oneoff),
    proc_exit: new WebAssembly.Suspending((code: number) => rank.exit({ code })),
    random_get,
  };
}

// Runs one job, in the order that the engine's simulation chooses.

import { Engine } from "./engine.ts";
import {
  type JobEvent,
  type JobOptions,
  MAX_CHECKED_RANKS,
  MAX_RANKS,
  type Report,
} from "./job.ts";
import { Outbox } from "./outbox.ts";
import { Rank, type Setting } from "./rank.ts";

const BACKTRACE_FRAMES = 30;

async function runSchedule(setting: Setting, count: number): Promise<void> {
  const ranks = Array.from({ length: count }, (_, number) => new Rank(number, setting));
  for (let rank; (rank = ranks[setting.engine.call.next()]);) await rank.run();
  ranks.forEach((rank) => rank.flush());
  setting.engine.detachAll();
}

async function runJob(
  { module: binary, ...options }: JobOptions,
  outbox: Outbox,
): Promise<JobEvent> {
  const most = options.checks ? MAX_CHECKED_RANKS : MAX_RANKS;
  if (!(options.ranks >= 1 && options.ranks <= most))
    throw new Error(`the ranks must be from 1 to ${most}`);
  // Compiling says why a module is not valid, which the rewriting relies on.
  if (!WebAssembly.validate(binary as BufferSource))
    await WebAssembly.compile(binary as BufferSource);
  const engine = await Engine.load((text) => outbox.addTrace(text));
  if (!engine.call.load(engine.give(options, binary))) throw new Error(engine.text());
  const setting: Setting = {
    engine,
    module: await WebAssembly.compile(engine.buffer().slice()),
    words: options.words,
    print: (line) => outbox.addLine(line),
    breathe: () => {
      if (!outbox.isDue()) return;
      outbox.flush();
      engine.call.flush_trace();
    },
  };
  while (engine.call.begin()) {
    await runSchedule(setting, options.ranks);
    outbox.flush();
    setting.print = () => {};
  }
  engine.call.conclude();
  return { kind: "ended", ...engine.json<{ report: Report; explanation: string }>() };
}

Error.stackTraceLimit = BACKTRACE_FRAMES;
const outbox = new Outbox((event) => postMessage(event));
const refuse = (error: unknown): void =>
  outbox.send({
    kind: "refused",
    message: `cannot run the program: ${error instanceof Error ? error.message : String(error)}`,
  });
onunhandledrejection = ({ reason }: PromiseRejectionEvent) => refuse(reason);
onmessage = ({ data }: MessageEvent<JobOptions>) => runJob(data, outbox).then(outbox.send, refuse);

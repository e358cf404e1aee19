// Compiles C and C++ in a worker. Nothing is loaded until it is first needed.

import { Connection } from "./connection.ts";
import { failure, type Compilation } from "./diagnostics.ts";
import type { OnProgress } from "./messages.ts";

export type { Compilation, Diagnostic } from "./diagnostics.ts";
/** The notices of LLVM, and of the libraries in every module. */
export { default as licencesUrl } from "../../generated/compiler/licences.txt?url&no-inline";

const CANCELLED: Compilation = { module: null, diagnostics: [], log: "Compiling was cancelled." };

let connection: Connection | null = null;
let lastTurn: Promise<unknown> = Promise.resolve();
/** Cancels each compilation that has not ended. */
const cancellers = new Set<() => void>();

function connect(): Connection {
  if (!connection || connection.isClosed) connection = new Connection();
  return connection;
}

/** Rejects with a message for the user if the download fails. The next call tries again. */
export function preload(onProgress: OnProgress): Promise<void> {
  return connect().load(onProgress);
}

/** Never rejects: a failed download is a diagnostic too. Calls take turns. */
export function compile(
  fileName: string,
  source: string,
  onProgress: OnProgress,
): Promise<Compilation> {
  const { promise, resolve } = Promise.withResolvers<Compilation>();
  const canceller = () => resolve(CANCELLED);
  cancellers.add(canceller);
  const isWanted = () => cancellers.has(canceller);
  const takeTurn = async () => {
    if (!isWanted()) return;
    const current = connect();
    await current.load((...progress) => isWanted() && onProgress(...progress));
    if (isWanted()) resolve(await current.compile({ fileName, source }));
  };
  lastTurn = lastTurn
    .then(takeTurn)
    .catch((error: Error) => resolve(failure(error.message)))
    .finally(() => cancellers.delete(canceller));
  return promise;
}

/** Ends every unfinished `compile` at once, with no module and no diagnostics. */
export function cancel(): void {
  for (const canceller of cancellers) canceller();
  cancellers.clear();
  // Nothing is left to wait for, not even a turn that is still downloading.
  lastTurn = Promise.resolve();
  connection?.interrupt(CANCELLED.log);
}

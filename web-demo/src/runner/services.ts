// What the engine has a guest do: run a callback, or find room in its memory.

export type Service =
  | { callback: number; arguments: number[] }
  | { allocate: number; alignment: number }
  | { free: number };

const PAGE_BYTES = 1 << 16;

/** Gives the answer, or nothing if the guest has no such function or no room. */
export async function serve(
  exports: WebAssembly.Exports,
  memories: WebAssembly.Memory[],
  service: Service,
): Promise<number | undefined> {
  if ("callback" in service) {
    const table = exports.__indirect_function_table;
    const isThere = table instanceof WebAssembly.Table && service.callback < table.length;
    return call(isThere ? table.get(service.callback) : undefined, service.arguments);
  }
  if ("free" in service) return call(exports.mpi_free, [service.free]);
  if (exports.mpi_alloc) return call(exports.mpi_alloc, [service.allocate, service.alignment]);
  try {
    const pages = Math.ceil(service.allocate / PAGE_BYTES);
    return memories.map((memory) => memory.grow(pages) * PAGE_BYTES)[0];
  } catch {
    return undefined;
  }
}

async function call(target: unknown, values: number[]): Promise<number | undefined> {
  if (typeof target !== "function" || target.length !== values.length) return undefined;
  return (await WebAssembly.promising(target)(...values)) ?? 0;
}

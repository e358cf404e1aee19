import type { WASI } from "@bjorn3/browser_wasi_shim";

/** `args_sizes_get`. The shim's counts characters, so an accent would overrun the buffer. */
export function argumentSizes(wasi: WASI) {
  return (countAddress: number, bytesAddress: number) => {
    const memory = new DataView(wasi.inst.exports.memory.buffer);
    const bytes = new TextEncoder().encode(`${wasi.args.join("\0")}\0`).length;
    memory.setUint32(countAddress, wasi.args.length, true);
    memory.setUint32(bytesAddress, bytes, true);
    return 0;
  };
}

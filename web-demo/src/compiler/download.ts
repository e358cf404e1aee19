// Fetches the compiler's files, and keeps them for the next visit.

import llvmUrl from "../../generated/compiler/llvm.bin?url";
import toolchainUrl from "../../generated/compiler/toolchain.bin?url";
import totalBytesText from "../../generated/compiler/total-bytes.txt?raw";
import type { OnProgress } from "./messages.ts";

const TOTAL_BYTES = Number(totalBytesText);

/** Several copies of the site can share an origin, so each folder has a cache of its own. */
const CACHE_NAME = `wasmpi compiler ${new URL(".", absolute(llvmUrl)).pathname}`;

function absolute(url: string): string {
  return new URL(url, location.href).href;
}

export async function download(onProgress: OnProgress) {
  const cache = await openCache([llvmUrl, toolchainUrl].map(absolute));
  const loadedBytes = new Map<string, number>();
  const get = (url: string) =>
    cachedOrFetched(url, cache, (bytes) => {
      loadedBytes.set(url, bytes);
      const sum = [...loadedBytes.values()].reduce((sum, each) => sum + each);
      onProgress(Math.min(sum, TOTAL_BYTES), TOTAL_BYTES);
    });
  const [llvm, toolchain] = await Promise.all([get(llvmUrl), get(toolchainUrl)]);
  return { llvm, toolchain };
}

/** Without HTTPS, or with storage blocked, there is only the browser's ordinary cache. */
async function openCache(currentUrls: string[]): Promise<Cache | null> {
  try {
    const cache = await caches.open(CACHE_NAME);
    // A URL holds its file's hash, so any other is from an older site.
    const outdated = (await cache.keys()).filter(({ url }) => !currentUrls.includes(url));
    await Promise.all(outdated.map((request) => cache.delete(request)));
    return cache;
  } catch {
    return null;
  }
}

async function cachedOrFetched(
  url: string,
  cache: Cache | null,
  onBytes: (soFar: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const cached = await cache?.match(url);
    if (cached) return await unpack(cached, onBytes);
  } catch {
    // A damaged copy is replaced below.
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the site answered ${response.status}`);
  const copy = response.clone();
  const data = await unpack(response, onBytes).catch(() => {
    throw new Error("it came cut short or damaged");
  });
  // A full disk costs only a download next time.
  await cache?.put(url, copy).catch(() => {});
  return data;
}

/** gzip's checksum makes this fail on anything but the whole file. */
async function unpack(response: Response, onBytes: (soFar: number) => void) {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, controller) {
      onBytes((bytes += chunk.length));
      controller.enqueue(chunk);
    },
  });
  const body = response.body ?? new Blob().stream();
  const unpacked = body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

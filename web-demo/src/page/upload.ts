// Files that the user picks or drops.

import { MAX_SOURCE_BYTES, SOURCE_NAME } from "./draft.ts";
import type { Draft } from "./draft.ts";
import { newModule, newOwnProgram } from "./programs.ts";
import type { Program } from "./programs.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";

const MAX_MODULE_BYTES = 128 << 20;
const MODULE_MAGIC = [0x00, 0x61, 0x73, 0x6d];

function decodeSource(name: string, bytes: Uint8Array): string {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  try {
    // The decoder drops a byte-order mark.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new Error(`${name} is not Unicode text. Save it as UTF-8, and open it again.`, { cause });
  }
}

export async function programOfFile(file: File): Promise<Program> {
  const { name } = file;
  const isSource = SOURCE_NAME.test(name);
  const limit = isSource ? MAX_SOURCE_BYTES : MAX_MODULE_BYTES;
  if (file.size > limit) throw new Error(`${name} is larger than the limit of ${limit >> 20} MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const settings = DEFAULT_SETTINGS;
  const draft: Draft = { version: 1, lesson: null, fileName: name, source: "", settings };
  if (isSource) return newOwnProgram({ ...draft, source: decodeSource(name, bytes) });
  if (MODULE_MAGIC.every((byte, index) => bytes[index] === byte)) return newModule(draft, bytes);
  throw new Error(`${name} is not a WebAssembly module, nor a .c or .cpp file.`);
}

export function listenForFiles(input: HTMLInputElement, open: (file: File) => void): void {
  input.onchange = () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = "";
  };
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the page, or the editor would paste the file.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    const file = event.dataTransfer.files[0];
    if (event.type === "drop" && file) open(file);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, onDrag, { capture: true });
  }
}

// Share links: `#share=VERSION.DATA`, where DATA is a draft's JSON, deflated, in URL-safe base64.
// A browser never sends that part of an address to the server.

import { MAX_SOURCE_BYTES, parseDraft } from "./draft.ts";
import type { Draft } from "./draft.ts";

export const SHARE_PREFIX = "share=";
const VERSION = "1";
/** JSON writes a control character as six. */
const MAX_JSON_CHARACTERS = 7 * MAX_SOURCE_BYTES;

export async function shareFragment(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]).stream();
  const deflated = await new Response(
    json.pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(
    Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""),
  );
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${SHARE_PREFIX}${VERSION}.${data}`;
}

async function inflate(data: string): Promise<string> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  for (let piece; !(piece = await reader.read()).done;) {
    json += piece.value;
    if (json.length > MAX_JSON_CHARACTERS) throw new Error("too long");
  }
  return json;
}

export async function sharedDraft(fragment: string): Promise<Draft> {
  const [version = "", data = ""] = fragment.slice(SHARE_PREFIX.length).split(".");
  if (Number(version) > Number(VERSION)) {
    throw new Error("This link was made by a newer playground, so this one cannot open it.");
  }
  try {
    return parseDraft(await inflate(data));
  } catch (cause) {
    throw new Error("This link is broken. Perhaps only a part of it was copied.", { cause });
  }
}

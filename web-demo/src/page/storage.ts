// Saved edits, one entry of local storage for each program. A browser may refuse storage, so
// drafts are also kept in memory.

import { parseDraft } from "./draft.ts";
import type { Draft } from "./draft.ts";

const PREFIX = "wasmpi.draft.";
const LAST_OPENED = "wasmpi.last";

const unsaved = new Map<string, Draft>();

function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export function loadDraft(id: string): Draft | null {
  return unsaved.get(id) ?? attempt(() => parseDraft(localStorage.getItem(PREFIX + id) ?? ""));
}

/** Tells whether the draft will outlast the page. */
export function saveDraft(id: string, draft: Draft): boolean {
  const isSaved = attempt(() => localStorage.setItem(PREFIX + id, JSON.stringify(draft))) !== null;
  if (isSaved) unsaved.delete(id);
  else unsaved.set(id, draft);
  return isSaved;
}

export function deleteDraft(id: string): void {
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

export function draftIds(): string[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) =>
    key.startsWith(PREFIX),
  );
  return [...new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])].sort();
}

export const lastOpened = (): string | null => attempt(() => localStorage.getItem(LAST_OPENED));

export function rememberOpened(id: string): void {
  attempt(() => localStorage.setItem(LAST_OPENED, id));
}

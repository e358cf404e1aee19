// The programs that the page can open: lessons, the user's own, links and uploaded modules.

import { lessons } from "../lessons/index.ts";
import type { Lesson } from "../lessons/index.ts";
import type { Draft } from "./draft.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";
import { draftIds, loadDraft, saveDraft } from "./storage.ts";

export interface Program {
  /** A link is never saved: its first edit makes it one of the user's own. */
  kind: "lesson" | "own" | "link" | "module";
  /** What follows `#` in the page's address. */
  id: string;
  draft: Draft;
  module?: Uint8Array;
}

const OWN_PREFIX = "own-";
const modules = new Map<string, Program>();
let lastStamp = 0;

/** Ids sort by age. */
function newId(prefix: string): string {
  lastStamp = Math.max(lastStamp + 1, Date.now());
  return prefix + lastStamp.toString(36);
}

export const lessonOf = (draft: Draft): Lesson | undefined =>
  lessons.find(({ id }) => id === draft.lesson);

export function originalDraft({ id, fileName, source, ranks, args, checks }: Lesson): Draft {
  const settings = { ...DEFAULT_SETTINGS, ranks, args: args.join(" "), checks };
  return { version: 1, lesson: id, fileName, source, settings };
}

/** The lesson whose precompiled module is this draft's. */
export const untouchedLesson = (draft: Draft): Lesson | undefined =>
  lessons.find(({ fileName, source }) => fileName === draft.fileName && source === draft.source);

export function findProgram(id: string): Program | null {
  const [lesson, saved] = [lessons.find((lesson) => lesson.id === id), loadDraft(id)];
  if (lesson) return { kind: "lesson", id, draft: saved ?? originalDraft(lesson) };
  return saved ? { kind: "own", id, draft: saved } : (modules.get(id) ?? null);
}

export function ownPrograms(): Program[] {
  const ids = [...draftIds().filter((id) => id.startsWith(OWN_PREFIX)), ...modules.keys()];
  return ids.flatMap((id) => findProgram(id) ?? []);
}

export const newOwnProgram = (draft: Draft): Program => ({
  kind: "own",
  id: newId(OWN_PREFIX),
  draft,
});

export const newModule = (draft: Draft, module: Uint8Array): Program => {
  return { kind: "module", id: newId("module-"), draft, module };
};

/** False if the browser refused to save it. */
export function keep(program: Program): boolean {
  if (program.kind !== "module") return saveDraft(program.id, program.draft);
  modules.set(program.id, program);
  return true;
}

// Shows which program is open: in the list, the lesson's text and the bar over the editor.

import { byId, html, replace } from "../dom.ts";
import { lessons } from "../lessons/index.ts";
import { lessonOf, originalDraft, ownPrograms } from "./programs.ts";
import type { Program } from "./programs.ts";

export const nextLesson = ({ draft }: Program) =>
  lessons[lessons.findIndex(({ id }) => id === draft.lesson) + 1];

export function showList(program: Program): void {
  const option = (value: string, text: string) =>
    html("option", { value, selected: value === program.id }, text);
  const own = [...ownPrograms(), ...(program.kind === "link" ? [program] : [])];
  const lessonOptions = lessons.map(({ id, title }, index) => option(id, `${index + 1}. ${title}`));
  const ownOptions = own.map(({ kind, id, draft }) =>
    option(id, kind === "link" ? `${draft.fileName}, from a link` : draft.fileName),
  );
  replace(
    byId("programs"),
    html("optgroup", { label: "Lessons" }, ...lessonOptions),
    own.length > 0 && html("optgroup", { label: "Your programs" }, ...ownOptions),
  );
  byId<HTMLButtonElement>("next").disabled = !nextLesson(program);
}

export function showLesson({ draft }: Program): void {
  const lesson = lessonOf(draft);
  byId("lesson").hidden = !lesson;
  byId("lesson-title").textContent = lesson?.title ?? "";
  byId("lesson-text").innerHTML = lesson?.html ?? "";
  byId("lesson-text").scrollTop = 0;
  document.title = `${lesson?.title ?? draft.fileName} · wasmpi playground`;
}

export function showFile({ kind, draft }: Program, isSaved: boolean): void {
  const lesson = kind === "lesson" && lessonOf(draft);
  const isEdited = lesson && JSON.stringify(draft) !== JSON.stringify(originalDraft(lesson));
  const saving = isSaved ? "saved" : "not saved: the browser refuses storage";
  byId("file-name").textContent = draft.fileName;
  const remark = kind === "module" ? "already compiled, and kept until you leave the page" : "";
  byId("edited").textContent = isEdited || kind === "own" ? saving : remark;
  byId("reset").hidden = !isEdited;
  byId("delete").hidden = kind !== "own";
  byId("editor").hidden = byId("language").hidden = kind === "module";
  byId<HTMLSelectElement>("language").value = draft.fileName.endsWith(".c") ? "c" : "cpp";
}

/** An empty text hides the notice. */
export function notify(text: string, link = ""): void {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
  const field = Object.assign(byId<HTMLInputElement>("link"), { value: link, hidden: !link });
  if (text) byId("notice").scrollIntoView({ block: "nearest" });
  if (link) field.select();
}

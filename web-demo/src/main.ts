// Connects the page's controls to the open program.

import { licencesUrl } from "./compiler/index.ts";
import { byId } from "./dom.ts";
import { messageOf } from "./format.ts";
import { lessons } from "./lessons/index.ts";
import type { Draft } from "./page/draft.ts";
import { Editor } from "./page/editor.ts";
import { nextLesson, notify, showFile, showLesson, showList } from "./page/heading.ts";
import { prepareCompiler } from "./page/modules.ts";
import {
  findProgram,
  keep,
  lessonOf,
  newOwnProgram,
  originalDraft,
  untouchedLesson,
} from "./page/programs.ts";
import type { Program } from "./page/programs.ts";
import { Results } from "./page/results.ts";
import { Runs } from "./page/runs.ts";
import { SettingsForm } from "./page/settings.ts";
import { SHARE_PREFIX, sharedDraft, shareFragment } from "./page/share.ts";
import { deleteDraft, lastOpened, rememberOpened } from "./page/storage.ts";
import { listenForFiles, programOfFile } from "./page/upload.ts";
import { isSupported } from "./runner/index.ts";

const form = byId<HTMLFormElement>("settings");
const settingsForm = new SettingsForm(form);
const editor = new Editor(byId("editor"), (source) => edit({ source }));
const results: Results = new Results(editor, (rankCounts) => {
  if (isSupported && form.reportValidity()) void runs.measure(program, rankCounts);
});
const runs = new Runs(editor, results);
const usualProgram = () => findProgram(lastOpened() ?? "") ?? findProgram(lessons[0]!.id)!;
let program = usualProgram();

function showAddress(): void {
  history.replaceState(null, "", `#${program.id}`);
  if (program.kind === "lesson" || program.kind === "own") rememberOpened(program.id);
  showList(program);
}

function open(next: Program, isSaved = true): void {
  program = next;
  runs.abandon();
  results.reset();
  editor.open(program.draft.source);
  settingsForm.write(program.draft.settings);
  notify("");
  showLesson(program);
  showFile(program, isSaved);
  showAddress();
}

function edit(change: Partial<Draft>): void {
  const draft = { ...program.draft, ...change };
  const wasLink = program.kind === "link";
  program = wasLink ? newOwnProgram(draft) : { ...program, draft };
  showFile(program, keep(program));
  if (wasLink || change.fileName) showAddress();
  if (isSupported && !change.settings && !untouchedLesson(draft)) prepareCompiler();
}

async function openAddress(): Promise<void> {
  const id = location.hash.slice(1);
  if (!id.startsWith(SHARE_PREFIX)) {
    const found = findProgram(id);
    open(found ?? program);
    if (id && !found)
      notify("This browser has no program at that address. To send one, use Share.");
    return;
  }
  try {
    open({ kind: "link", id, draft: await sharedDraft(id) });
    results.say("idle", "This program came from a link. Nothing runs until you press Run.");
  } catch (error) {
    open(program);
    notify(messageOf(error));
  }
}

async function openFile(file: File): Promise<void> {
  try {
    const opened = await programOfFile(file);
    open(opened, keep(opened));
  } catch (error) {
    notify(messageOf(error));
  }
}

async function share(): Promise<void> {
  if (program.module) return notify("A link holds source code, so it cannot hold this module.");
  const link = new URL(`#${await shareFragment(program.draft)}`, location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    notify("Copied. The link holds the program and its settings.", link);
  } catch {
    notify("Copy this link. It holds the program and its settings.", link);
  }
}

function reset(): void {
  const original = originalDraft(lessonOf(program.draft)!);
  editor.replace(original.source);
  settingsForm.write(original.settings);
  edit(original);
  deleteDraft(program.id);
}

form.oninput = () => edit({ settings: settingsForm.read(program.draft.settings) });
form.onsubmit = (event) => {
  event.preventDefault();
  if (isSupported) void runs.run(program);
};
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
byId("stop").onclick = () => {
  runs.stop();
  byId("run").focus();
};
byId("programs").onchange = () => (location.hash = byId<HTMLSelectElement>("programs").value);
byId("next").onclick = () => (location.hash = nextLesson(program)?.id ?? program.id);
byId("language").onchange = () => {
  const extension = byId<HTMLSelectElement>("language").value;
  edit({ fileName: program.draft.fileName.replace(/\w+$/, extension) });
};
byId("reset").onclick = reset;
byId("delete").onclick = () => {
  if (!confirm(`Delete ${program.draft.fileName} from this browser?`)) return;
  deleteDraft(program.id);
  open(usualProgram());
};
byId("share").onclick = share;
byId("dismiss").onclick = () => notify("");
byId("open").onclick = () => byId("file").click();
listenForFiles(byId<HTMLInputElement>("file"), openFile);
addEventListener("hashchange", openAddress);

byId<HTMLAnchorElement>("compiler-licences").href = licencesUrl;
byId("unsupported").hidden = isSupported;
byId<HTMLButtonElement>("run").disabled = !isSupported;
void openAddress();

// Joins each lesson's settings, text, source and precompiled module.

import { catalog, type CatalogEntry } from "./catalog.ts";

export interface Lesson extends CatalogEntry {
  /** Our own text, which is safe to insert as markup. */
  html: string;
  fileName: string;
  source: string;
  moduleUrl: string;
}

const texts = import.meta.glob<string>(["../../lessons/*.html", "../../generated/lessons/*.c"], {
  eager: true,
  import: "default",
  query: "?raw",
});
const moduleUrls = import.meta.glob<string>("../../generated/lessons/*.wasm", {
  eager: true,
  import: "default",
  query: "?url&no-inline",
});

function pick(files: Record<string, string>, path: string): string {
  const file = files[`../../${path}`];
  if (file === undefined) throw new Error(`${path} is missing: run "npm run build"`);
  return file;
}

export const lessons: Lesson[] = catalog.map((entry) => ({
  ...entry,
  html: pick(texts, `lessons/${entry.id}.html`),
  fileName: `${entry.id}.c`,
  source: pick(texts, `generated/lessons/${entry.id}.c`),
  moduleUrl: pick(moduleUrls, `generated/lessons/${entry.id}.wasm`),
}));

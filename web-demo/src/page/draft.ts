// A program with its settings, in the form that is both saved and shared.

import { isSettings } from "./settings.ts";
import type { Settings } from "./settings.ts";

export interface Draft {
  version: 1;
  /** The lesson that it started from. */
  lesson: string | null;
  fileName: string;
  source: string;
  settings: Settings;
}

export const MAX_SOURCE_BYTES = 1 << 20;
export const SOURCE_NAME = /^[^/\\]{1,200}\.(c|cpp|cc|cxx)$/;

/** Throws unless the text is a draft. */
export function parseDraft(json: string): Draft {
  const { version, lesson, fileName, source, settings } = JSON.parse(json) as Partial<Draft>;
  const isNamed = typeof fileName === "string" && SOURCE_NAME.test(fileName);
  if (version !== 1 || !isNamed || typeof source !== "string" || !isSettings(settings)) {
    throw new Error("not a program with settings");
  }
  return {
    version,
    lesson: typeof lesson === "string" ? lesson : null,
    fileName,
    source,
    settings,
  };
}

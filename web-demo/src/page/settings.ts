// A run's settings: their ranges, their form, and what they ask of a job.

import { MAX_CHECKED_RANKS, MAX_EAGER_BYTES, MAX_RANKS } from "../runner/job.ts";
import type { JobOptions } from "../runner/job.ts";

const RANGES = {
  ranks: { min: 1, max: MAX_RANKS, step: "1" },
  seed: { min: 0, max: 2 ** 32 - 1, step: "1" },
  latencyMicroseconds: { min: 0, max: 1e6, step: "any" },
  gigabytesPerSecond: { min: 0.001, max: 1e4, step: "any" },
  eagerBytes: { min: 0, max: MAX_EAGER_BYTES, step: "1" },
};
const NUMBERS = Object.keys(RANGES) as (keyof typeof RANGES)[];

export type Settings = Record<keyof typeof RANGES, number> & { args: string; checks: boolean };

export const DEFAULT_SETTINGS: Settings = {
  ranks: 4,
  seed: 1,
  latencyMicroseconds: 1,
  gigabytesPerSecond: 10,
  eagerBytes: MAX_EAGER_BYTES,
  args: "",
  checks: false,
};

function isInRange(name: keyof typeof RANGES, value: unknown): boolean {
  const { min, max, step } = RANGES[name];
  if (typeof value !== "number") return false;
  return value >= min && value <= max && (step === "any" || Number.isInteger(value));
}

export function isSettings(value: unknown): value is Settings {
  const settings = (value ?? {}) as Partial<Settings>;
  const hasWords = typeof settings.args === "string" && typeof settings.checks === "boolean";
  return hasWords && NUMBERS.every((name) => isInRange(name, settings[name]));
}

/** Splits at spaces, except between quotes. */
function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function jobOptions(module: Uint8Array, name: string, settings: Settings): JobOptions {
  const { ranks, seed, eagerBytes, checks } = settings;
  return {
    module,
    words: [name, ...splitWords(settings.args)],
    ranks,
    seed,
    latencyNanoseconds: Math.round(settings.latencyMicroseconds * 1e3),
    bytesPerSecond: Math.round(settings.gigabytesPerSecond * 1e9),
    eagerBytes,
    checks,
    traces: true,
  };
}

export class SettingsForm {
  constructor(private readonly form: HTMLFormElement) {
    for (const name of NUMBERS) Object.assign(this.field(name), RANGES[name]);
    form.addEventListener("input", () => this.limitCheckedRanks());
  }

  /** A field that holds nonsense keeps its value from `before`. */
  read(before: Settings): Settings {
    const { value: args } = this.field("args");
    const settings = { ...before, args, checks: this.field("checks").checked };
    for (const name of NUMBERS) {
      const value = this.field(name).valueAsNumber;
      if (isInRange(name, value)) settings[name] = value;
    }
    return settings;
  }

  write(settings: Settings): void {
    for (const name of [...NUMBERS, "args" as const]) this.field(name).value = `${settings[name]}`;
    this.field("checks").checked = settings.checks;
    this.limitCheckedRanks();
  }

  private limitCheckedRanks(): void {
    const ranks = this.field("ranks");
    const isTooMany = this.field("checks").checked && ranks.valueAsNumber > MAX_CHECKED_RANKS;
    ranks.setCustomValidity(isTooMany ? `Checking allows at most ${MAX_CHECKED_RANKS} ranks.` : "");
  }

  private field(name: keyof Settings): HTMLInputElement {
    return this.form.elements.namedItem(name) as HTMLInputElement;
  }
}

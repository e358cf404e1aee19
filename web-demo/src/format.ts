// Numbers and places, in words.

import type { Place } from "./runner/job.ts";

function scaled(value: number, base: number, units: string[], digits: number): string {
  let power = 0;
  while (power < units.length - 1 && value >= base ** (power + 1)) power++;
  return `${Number((value / base ** power).toPrecision(digits))}\u00a0${units[power]}`;
}

export const formatTime = (nanoseconds: number, digits = 3): string =>
  scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"], digits);

export const formatBytes = (bytes: number): string =>
  scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB"], bytes < 1024 ? 4 : 3);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const baseName = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

export function formatPlace({ file, line, function: name }: Place): string {
  return file && line ? `${baseName(file)}:${line}` : name;
}

/** Takes ranks in order, and gives such as "ranks 0–3, 7". */
export function formatRanks(ranks: number[]): string {
  const runs: [number, number][] = [];
  for (const rank of ranks) {
    const run = runs.at(-1);
    if (run?.[1] === rank - 1) run[1] = rank;
    else runs.push([rank, rank]);
  }
  const list = runs.map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return `${ranks.length === 1 ? "rank" : "ranks"} ${list.join(", ")}`;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

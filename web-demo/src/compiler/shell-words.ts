const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** Splits a command that `wasmpi cc -show` or `clang -###` has quoted for a shell. */
export function shellWords(line: string): string[] {
  const unquote = (_: string, single?: string, double?: string, escaped?: string) =>
    single ?? escaped ?? double?.replace(/\\(["\\$`])/g, "$1") ?? "";
  return Array.from(line.matchAll(WORD), ([word]) => word.replace(QUOTED, unquote));
}

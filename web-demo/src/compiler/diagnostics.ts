// Reads the messages of clang and its linker, and finds their places in the program's file.

export interface Diagnostic {
  /** From 1, or 0 for a message that has no place in the file. */
  line: number;
  /** From 1, in the UTF-16 units of a JavaScript string. */
  column: number;
  severity: "error" | "warning" | "note";
  message: string;
}

export interface Compilation {
  module: Uint8Array | null;
  diagnostics: Diagnostic[];
  /** All that the compiler printed. */
  log: string;
}

type Place = Pick<Diagnostic, "line" | "column">;

const NOWHERE: Place = { line: 0, column: 0 };

const LOCATED = /^(.+?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)$/;
const UNLOCATED = /^(?:[\w+-]+: )?(?:fatal )?(error|warning): (?:\/.*?\.o\)?: )?(.*)$/;
const INCLUDED_FROM = /^In file included from (.+):(\d+):$/;
/** clang quotes source after a gutter, and that text may look like a message. */
const QUOTED_SOURCE = /^ +\d* \|/;

/** What the linker's messages mean to someone who has written one file. */
const PLAIN_WORDS: [RegExp, string][] = [
  [/^undefined symbol: (main|__main_argc_argv)$/, "the program has no main function"],
  [/^function signature mismatch: (main|__main_argc_argv)$/, "main must return int"],
  [/^undefined symbol: (.*)/, "'$1' is used, but neither this file nor a library defines it"],
  [
    /^function signature mismatch: (.*)/,
    "a call to '$1' does not match its definition: include its header, or correct its declaration",
  ],
];

export function failure(message: string): Compilation {
  return { module: null, diagnostics: [{ ...NOWHERE, severity: "error", message }], log: message };
}

export function readDiagnostics(log: string, fileName: string, source: string): Diagnostic[] {
  const sourceLines = source.split(/\r\n|\r|\n/);
  const diagnostics: Diagnostic[] = [];
  let includedAt = NOWHERE;
  /** A message from inside a header, until a note tells which of the program's lines led to it. */
  let inHeader: Diagnostic | null = null;

  for (const text of log.split("\n").filter((line) => !QUOTED_SOURCE.test(line))) {
    const [included, located] = [INCLUDED_FROM.exec(text), LOCATED.exec(text)];
    const unlocated = UNLOCATED.exec(text);
    if (included?.[1] === fileName) {
      includedAt = { line: Number(included[2]), column: 1 };
    } else if (located) {
      const [, file, line, column, level, message = ""] = located;
      const severity = level as Diagnostic["severity"];
      if (file === fileName) {
        const place = placeIn(sourceLines, Number(line), Number(column));
        if (inHeader && severity === "note") Object.assign(inHeader, place);
        inHeader = null;
        diagnostics.push({ ...place, severity, message });
      } else if (severity !== "note") {
        inHeader = { ...includedAt, severity, message };
        diagnostics.push(inHeader);
      }
    } else if (unlocated) {
      const diagnostic = unlocatedDiagnostic(unlocated, diagnostics);
      // The linker repeats itself for each use of a name.
      if (!diagnostics.some(({ message }) => message === diagnostic.message)) {
        diagnostics.push(diagnostic);
      }
    }
  }
  return diagnostics;
}

/** clang counts a column in bytes. */
function placeIn(sourceLines: string[], line: number, byteColumn: number): Place {
  const text = sourceLines[line - 1];
  if (text === undefined) return NOWHERE;
  const before = new TextEncoder().encode(text).subarray(0, Math.max(byteColumn - 1, 0));
  return { line, column: new TextDecoder("utf-8", { ignoreBOM: true }).decode(before).length + 1 };
}

/** The linker knows no lines, but clang has mostly warned about the same name. */
function unlocatedDiagnostic([, level, text = ""]: string[], earlier: Diagnostic[]): Diagnostic {
  const plain = PLAIN_WORDS.find(([pattern]) => pattern.test(text));
  const message = plain ? text.replace(...plain) : text;
  const quotedName = /'.*'/.exec(message)?.[0];
  const warning = quotedName && earlier.find((other) => other.message.includes(quotedName));
  const { line, column } = warning || NOWHERE;
  return { line, column, severity: level as Diagnostic["severity"], message };
}

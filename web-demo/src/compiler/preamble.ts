const BLANK_OR_COMMENT = String.raw`\s+|//(?:\\\r?\n|[^\r\n])*|/\*[^]*?\*/`;
const SYSTEM_INCLUDE = String.raw`#[ \t]*include[ \t]*<([\w./+-]+)>`;

/**
 * The `#include <...>` lines that open a source, up to anything that might change their meaning.
 * Reading these first, from a precompiled header, leaves the program the same.
 */
export function preambleOf(source: string): string {
  const pieces = source.matchAll(new RegExp(`${BLANK_OR_COMMENT}|${SYSTEM_INCLUDE}`, "gy"));
  return Array.from(pieces, ([, header]) => (header ? `#include <${header}>\n` : "")).join("");
}

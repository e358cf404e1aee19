// Lists what is wrong, with links into the source.

import { html } from "../dom.ts";
import { formatPlace, formatRanks } from "../format.ts";
import type { Problem } from "../page/problems.ts";
import type { Report } from "../runner/job.ts";
import { cycleFigure } from "./cycle.ts";
import { placeLink } from "./source.ts";
import type { Source } from "./source.ts";

const MAX_LABELS = 12;

function problemCard({ code, severity, message, labels, notes }: Problem, source: Source) {
  const items = labels.slice(0, MAX_LABELS).map(({ ranks, place, text }) => {
    const words = ranks.length > 0 ? `${formatRanks(ranks)} ${text}` : text;
    return html("li", {}, place && placeLink(place, source), " ", words);
  });
  const more = labels.length - items.length;
  return html(
    "article",
    { class: `problem ${severity}` },
    html("h2", {}, html("span", { class: "code" }, code), " ", message),
    html("ul", {}, ...items, more > 0 && html("li", {}, `and ${more} more`)),
    ...notes.map((note) => html("p", {}, note)),
  );
}

function deadlockFigure({ deadlock, positions }: Report, source: Source): SVGElement | null {
  if (!deadlock?.cycle.length) return null;
  return cycleFigure(deadlock.cycle, (rank) => {
    const position = positions.find(({ ranks }) => ranks.includes(rank));
    const place = position?.backtrace.find((frame) => source.has(frame));
    const where = place ? `line ${place.line}` : position?.backtrace.map(formatPlace)[0];
    return [position?.call?.split("(")[0] ?? "", where ?? ""];
  });
}

/** `transcript` is the same in the words of the command or the compiler. */
export function problemsView(
  problems: Problem[],
  report: Report | null,
  transcript: string,
  source: Source,
): HTMLElement {
  const cards = problems.map((problem) => problemCard(problem, source));
  const nothing = report?.exploration
    ? "The checker found nothing wrong."
    : "Nothing to report. Tick “Check” to have a run searched for mistakes.";
  const asText = html("pre", {}, transcript);
  return html(
    "div",
    { class: "beside" },
    report && deadlockFigure(report, source),
    html(
      "div",
      { class: "problems" },
      ...cards,
      cards.length === 0 && !transcript && html("p", { class: "empty" }, nothing),
      transcript &&
        html("details", { open: cards.length === 0 }, html("summary", {}, "As text"), asText),
    ),
  );
}

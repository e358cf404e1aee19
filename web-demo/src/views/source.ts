// How the views lead to the program's text. The standalone viewer has none.

import { html } from "../dom.ts";
import { formatPlace } from "../format.ts";
import type { Place } from "../runner/job.ts";

/** A rank that computes is somewhere past the place of its last call. */
export interface Position {
  rank: number;
  place: Place | null;
  isInCall: boolean;
}

export interface Source {
  has(place: Place): boolean;
  reveal(place: Place): void;
  /** Also scrolls the page to the source. */
  visit(place: Place): void;
  markRanks(positions: Position[]): void;
}

export function placeLink(place: Place, source: Source | null): HTMLElement {
  if (!source?.has(place)) return html("span", { class: "place" }, formatPlace(place));
  const onclick = () => source.visit(place);
  return html("button", { type: "button", class: "place link", onclick }, `line ${place.line}`);
}

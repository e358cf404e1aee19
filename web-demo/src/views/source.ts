// How the views lead to the program's text. The standalone viewer has none.

import { html } from "../dom";
import { formatPlace } from "../format";
import type { Place } from "../runner/job";

export interface Source {
  has(place: Place): boolean;
  reveal(place: Place): void;
  /** Also scrolls the page to the source. */
  visit(place: Place): void;
  /** Takes each rank's place, by rank. */
  markRanks(places: (Place | null)[]): void;
}

export function placeLink(place: Place, source: Source | null): HTMLElement {
  if (!source?.has(place)) return html("span", { class: "place" }, formatPlace(place));
  const onclick = () => source.visit(place);
  return html("button", { type: "button", class: "place link", onclick }, `line ${place.line}`);
}

// The timeline and the stepper, each following the other.

import { html } from "../dom.ts";
import type { Trace } from "../trace/model.ts";
import type { Source } from "./source.ts";
import { Stepper } from "./stepper.ts";
import { Timeline } from "./timeline.ts";

export function traceView(trace: Trace, source: Source | null, lanesHeight: number): HTMLElement {
  const timeline: Timeline = new Timeline(trace, lanesHeight, (item, time) => {
    stepper.goToItem(item, time);
    const { place = null } = ("sent" in item ? item.sendCall : item) ?? {};
    if (place) source?.reveal(place);
  });
  const stepper = new Stepper(trace, source, (step) => timeline.showStep(step));
  return html("div", { class: "trace" }, timeline.element, stepper.element);
}

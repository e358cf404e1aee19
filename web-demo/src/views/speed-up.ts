// Plots speed-up against ranks, both on scales that double.

import { html, replace, svg, tableOf } from "../dom.ts";
import { counted, formatTime } from "../format.ts";

export interface Sample {
  ranks: number;
  /** Null if the job failed. */
  seconds: number | null;
}

const LIMITS = [8, 16, 32, 64];
const [LEFT, TOP, WIDTH, HEIGHT] = [52, 12, 330, 240];

function plot(points: { ranks: number; speedUp: number }[], maxRanks: number): SVGElement {
  const powers = points.map(({ speedUp }) => Math.log2(speedUp));
  const last = Math.log2(maxRanks);
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(last, ...powers))];
  const x = (power: number) => LEFT + (power / last) * WIDTH;
  const y = (power: number) => TOP + ((high - power) / (high - low)) * HEIGHT;
  const figure = svg("svg", {
    class: "figure plot",
    viewBox: `0 0 ${LEFT + WIDTH + 16} ${TOP + HEIGHT + 44}`,
    role: "img",
    "aria-label": "Simulated speed-up against ranks",
  });
  for (let power = 0; power <= last; power++) {
    figure.append(svg("text", { x: x(power), y: TOP + HEIGHT + 14 }, String(2 ** power)));
  }
  for (let power = high; power >= low; power -= Math.ceil((high - low) / 10)) {
    const label = power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`;
    figure.append(
      svg("path", { class: "rule", d: `M${LEFT} ${y(power)}h${WIDTH}` }),
      svg("text", { x: LEFT - 18, y: y(power) }, label),
    );
  }
  const dots = points.map(({ ranks }, index) => [x(Math.log2(ranks)), y(powers[index]!)] as const);
  figure.append(
    svg("text", { x: LEFT + WIDTH / 2, y: TOP + HEIGHT + 34 }, "ranks"),
    svg(
      "text",
      { transform: `translate(8 ${TOP + HEIGHT / 2}) rotate(-90)` },
      "simulated speed-up",
    ),
    svg("path", { class: "ideal", d: `M${x(0)} ${y(0)}L${x(last)} ${y(last)}` }),
    svg("text", { x: x(last) - 48, y: y(last) + 12 }, "ideal"),
    svg("polyline", { points: dots.join(" ") }),
    ...dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 4 })),
  );
  return figure;
}

export class SpeedUp {
  readonly element: HTMLElement;
  private readonly body = html("div", { class: "beside" });

  constructor(measure: (rankCounts: number[]) => void) {
    const options = LIMITS.map((limit) => html("option", { selected: limit === 64 }, `${limit}`));
    const limit = html("select", {}, ...options);
    const onclick = () => {
      const length = Math.log2(Number(limit.value)) + 1;
      measure(Array.from({ length }, (_, power) => 2 ** power));
    };
    const bar = html(
      "div",
      { class: "bar" },
      html("button", { type: "button", onclick }, "Measure"),
      html("label", { class: "check" }, "Most ranks", limit),
    );
    this.element = html("div", {}, bar, this.body);
    this.clear();
  }

  clear(): void {
    const text =
      "Measure runs the program on 1, 2, 4 … ranks, and compares their simulated times. " +
      "Change the network and measure again to see what limits it.";
    replace(this.body, html("p", { class: "empty" }, text));
  }

  show(samples: Sample[], maxRanks: number): void {
    const base = samples.find(({ seconds }) => seconds);
    const speedUpOf = (seconds: number) => (base!.ranks * base!.seconds!) / seconds;
    const points = samples.flatMap(({ ranks, seconds }) =>
      seconds ? [{ ranks, speedUp: speedUpOf(seconds) }] : [],
    );
    const rows = samples.map(({ ranks, seconds }) => {
      if (!seconds) return [`${ranks}`, "failed", "", ""];
      const speedUp = speedUpOf(seconds);
      const efficiency = `${Math.round((100 * speedUp) / ranks)}%`;
      return [`${ranks}`, formatTime(seconds * 1e9), `${speedUp.toFixed(2)}×`, efficiency];
    });
    const assumed = base && base.ranks > 1 && ` It takes ${counted(base.ranks, "rank")} as ideal.`;
    const note = "These times come from a model of a machine, not from a clock.";
    replace(
      this.body,
      plot(points, maxRanks),
      html(
        "div",
        {},
        tableOf(["Ranks", "Simulated time", "Speed-up", "Efficiency"], rows),
        html("p", { class: "caption" }, note, assumed),
      ),
    );
  }
}

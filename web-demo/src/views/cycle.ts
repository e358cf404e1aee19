// A deadlock, drawn as ranks around a ring, each pointing at the one that it waits for.

import { svg } from "../dom.ts";

const [WIDTH, HEIGHT, RADIUS] = [380, 290, 84];
const MAX_LABELLED_RANKS = 8;

/** `labelOf` gives a short line or two on where a rank waits. */
export function cycleFigure(cycle: number[], labelOf: (rank: number) => string[]): SVGElement {
  const isLabelled = cycle.length <= MAX_LABELLED_RANKS;
  const radius = isLabelled ? RADIUS : HEIGHT / 2 - 18;
  const turn = (2 * Math.PI) / cycle.length;
  const size = Math.min(20, radius * turn * 0.24);
  const at = (angle: number, distance = radius) => ({
    x: WIDTH / 2 + distance * Math.cos(angle),
    y: HEIGHT / 2 + distance * Math.sin(angle),
  });
  const headSize = Math.min(10, size);
  const head = svg(
    "marker",
    {
      id: "cycle-head",
      viewBox: "0 0 10 10",
      refX: 6,
      refY: 5,
      markerUnits: "userSpaceOnUse",
      markerWidth: headSize,
      markerHeight: headSize,
      orient: "auto",
    },
    svg("path", { d: "M0 0 10 5 0 10z" }),
  );
  const order = [...cycle, cycle[0]].map((rank) => `rank ${rank}`).join(" waits for ");
  const figure = svg(
    "svg",
    { class: "figure cycle", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": order },
    head,
    svg("text", at(0, 0), "waits for"),
  );
  cycle.forEach((rank, index) => {
    const angle = Math.PI + index * turn;
    const gap = (size * 1.35) / radius;
    const [from, to, centre] = [at(angle + gap), at(angle + turn - gap), at(angle)];
    const arc = `M${from.x} ${from.y}A${radius} ${radius} 0 ${cycle.length === 1 ? 1 : 0} 1 ${to.x} ${to.y}`;
    figure.append(
      svg("path", { class: "wait", d: arc, "marker-end": "url(#cycle-head)" }),
      svg("circle", { cx: centre.x, cy: centre.y, r: size }, svg("title", {}, `rank ${rank}`)),
    );
    const number = { ...centre, class: "rank", style: `font-size: ${Math.min(15, size * 1.1)}px` };
    if (size >= 6) figure.append(svg("text", number, String(rank)));
    if (!isLabelled) return;
    const { x, y } = at(angle, radius + size + 22);
    labelOf(rank).forEach((line, row) => {
      const place = { x: x + Math.cos(angle) * 22, y: y - 7 + row * 13 };
      figure.append(svg("text", { ...place, class: row === 0 ? "on-weak" : "" }, line));
    });
  });
  return figure;
}

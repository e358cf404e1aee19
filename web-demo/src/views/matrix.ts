// Who talks to whom: a row for each sender and a column for each receiver.

import { checkbox, choice, html, replace, svg, tableOf } from "../dom.ts";
import { counted, formatBytes, formatRanks } from "../format.ts";
import type { Trace } from "../trace/model.ts";

/** With more ranks than this, neighbours share a row. */
const MAX_ROWS = 100;
const BUSIEST_PAIRS = 8;
const MARGIN = 44;
const SIDE = 320;

interface Cell {
  row: number;
  column: number;
  Messages: number;
  Bytes: number;
}
type Measure = "Messages" | "Bytes";

function tally(trace: Trace, ranksPerRow: number, hasCollectives: boolean): Cell[] {
  const cells = new Map<number, Cell>();
  for (const { from, to, bytes, tag } of trace.messages) {
    if (tag === null && !hasCollectives) continue;
    const [row, column] = [Math.floor(from / ranksPerRow), Math.floor(to / ranksPerRow)];
    const cell = cells.get(row * MAX_ROWS + column) ?? { row, column, Messages: 0, Bytes: 0 };
    cell.Messages += 1;
    cell.Bytes += bytes;
    cells.set(row * MAX_ROWS + column, cell);
  }
  return [...cells.values()];
}

function draw(trace: Trace, measure: Measure, hasCollectives: boolean): Element[] {
  const ranks = trace.lanes.length;
  const ranksPerRow = Math.ceil(ranks / MAX_ROWS);
  const rows = Math.ceil(ranks / ranksPerRow);
  const cells = tally(trace, ranksPerRow, hasCollectives).sort(
    (a, b) => b[measure] - a[measure] || a.row - b.row || a.column - b.column,
  );
  if (!cells[0]) return [html("p", { class: "empty" }, "No messages were sent.")];
  const [most, size] = [cells[0][measure] || 1, SIDE / rows];
  const middle = (index: number) => MARGIN + (index + 0.5) * size;
  const name = (row: number) =>
    formatRanks([...trace.lanes.keys()].slice(row * ranksPerRow, (row + 1) * ranksPerRow));
  const names = Array.from({ length: rows }, (_, row) => name(row));

  const figure = svg(
    "svg",
    {
      class: "figure matrix",
      viewBox: `0 0 ${MARGIN + SIDE + 2} ${MARGIN + SIDE + 2}`,
      role: "img",
      "aria-label": `${measure} from each rank to each other`,
    },
    svg("rect", { class: "ground", x: MARGIN, y: MARGIN, width: SIDE, height: SIDE }),
    svg("text", { x: MARGIN + SIDE / 2, y: 10 }, "to rank"),
    svg("text", { transform: `translate(10 ${MARGIN + SIDE / 2}) rotate(-90)` }, "from rank"),
  );
  for (const cell of cells) {
    const share = cell[measure] / most;
    const [x, y] = [middle(cell.column), middle(cell.row)];
    const title = `${names[cell.row]} → ${names[cell.column]}: ${counted(cell.Messages, "message")}, ${formatBytes(cell.Bytes)}`;
    const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
    const shade = { class: "cell", "fill-opacity": 0.25 + 0.75 * share };
    figure.append(svg("rect", { ...box, ...shade }, svg("title", {}, title)));
    const text = measure === "Bytes" ? formatBytes(cell.Bytes) : String(cell.Messages);
    const ink = share > 0.55 ? "on-strong" : "on-weak";
    if (text.length * 6.5 < size - 2) figure.append(svg("text", { x, y, class: ink }, text));
  }
  for (let row = 0; row < rows; row += Math.ceil(rows / 16)) {
    const [label, edge] = [String(row * ranksPerRow), MARGIN + row * size];
    figure.append(
      svg("text", { x: middle(row), y: MARGIN - 11 }, label),
      svg("text", { x: MARGIN - 13, y: middle(row) }, label),
    );
    const rule = `M${edge} ${MARGIN}v${SIDE}M${MARGIN} ${edge}h${SIDE}`;
    if (rows <= 16) figure.append(svg("path", { class: "gap", d: rule }));
  }
  const busiest = cells
    .slice(0, BUSIEST_PAIRS)
    .map((cell) => [
      `${names[cell.row]} → ${names[cell.column]}`,
      cell.Messages.toLocaleString("en"),
      formatBytes(cell.Bytes),
    ]);
  return [figure, tableOf(["Busiest pairs", "Messages", "Bytes"], busiest)];
}

export function matrixView(trace: Trace): HTMLElement {
  let [measure, hasCollectives]: [Measure, boolean] = ["Messages", true];
  const body = html("div", { class: "beside" });
  const redraw = () => replace(body, ...draw(trace, measure, hasCollectives));
  redraw();
  const measures = choice<Measure>("Measure", ["Messages", "Bytes"], (chosen) => {
    measure = chosen;
    redraw();
  });
  const collectives = checkbox("Count collectives", true, (isOn) => {
    hasCollectives = isOn;
    redraw();
  });
  return html("div", {}, html("div", { class: "bar" }, measures, collectives), body);
}

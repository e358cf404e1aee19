"""Draws a sweep's leads as SVG: a panel for each case, and a line for each number of ranks."""

import math

# By case, by ranks and by bytes.
Leads = dict[str, dict[int, dict[int, float]]]

COLUMNS, WIDTH, HEIGHT, GAP, MARGIN = 6, 140, 96, 24, 44
LOWEST, HIGHEST, MOST_BYTES = 0.1, 200.0, 64 << 20
LEAD_MARKS = (0.1, 1, 10, 100)
BYTE_MARKS = {8: "8 B", 8 << 10: "8 KiB", 8 << 20: "8 MiB"}
COLOURS = ("#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7")


def x_of(size: int) -> int:
    return round(4 + (WIDTH - 8) * math.log2(size + 1) / math.log2(MOST_BYTES))


def y_of(lead: float) -> int:
    shown = min(max(lead, LOWEST), HIGHEST)
    return round(HEIGHT * math.log(HIGHEST / shown) / math.log(HIGHEST / LOWEST))


def text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def panel(index: int, case: str, lines: dict[str, dict[int, float]], is_last_row: bool) -> str:
    row, column = divmod(index, COLUMNS)
    left, top = MARGIN + column * (WIDTH + GAP // 2), MARGIN + row * (HEIGHT + GAP)
    parts = [
        f'<g transform="translate({left} {top})">',
        f'<path d="M0 0H{WIDTH}V{HEIGHT}H0z" fill="#f6f6f6"/>',
        f'<path d="M0 {y_of(1)}H{WIDTH}V{HEIGHT}H0z" fill="#fbe0dc"/>',
        text(0, -4, case, 'font-weight="bold"'),
    ]
    for lead in LEAD_MARKS:
        parts.append(f'<path d="M0 {y_of(lead)}H{WIDTH}" stroke="#ccc"/>')
        if column == 0:
            parts.append(text(-4, y_of(lead) + 4, f"{lead}×", 'text-anchor="end"'))
    for size, label in BYTE_MARKS.items() if is_last_row else ():
        parts.append(text(x_of(size), HEIGHT + 14, label, 'text-anchor="middle"'))
    for colour, leads in lines.items():
        points = [f"{x_of(size)} {y_of(lead)}" for size, lead in sorted(leads.items())]
        pen = f'fill="none" stroke="{colour}" stroke-linecap="round"'
        parts.append(f'<path d="M{"L".join(points)}" {pen}/>')
        parts.append(f'<path d="M{"h0M".join(points)}h0" {pen} stroke-width="4"/>')
    return "".join([*parts, "</g>"])


def plot(leads: Leads) -> str:
    colours = dict(zip(sorted({ranks for lines in leads.values() for ranks in lines}), COLOURS))
    width = MARGIN + COLUMNS * (WIDTH + GAP // 2)
    height = MARGIN + math.ceil(len(leads) / COLUMNS) * (HEIGHT + GAP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"',
        ' font-family="sans-serif" font-size="11">',
        f'<path d="M0 0H{width}V{height}H0z" fill="white"/>',
        text(MARGIN, 16, "wasmpi's lead over native MPI, by message size. Red is behind."),
    ]
    for place, (ranks, colour) in enumerate(colours.items()):
        style = f'fill="{colour}" font-weight="bold"'
        parts.append(text(width // 2 + 75 * place, 16, f"{ranks:,} ranks", style))
    for index, (case, lines) in enumerate(leads.items()):
        coloured = {colours[ranks]: line for ranks, line in lines.items()}
        parts.append(panel(index, case, coloured, index >= len(leads) - COLUMNS))
    return "\n".join([*parts, "</svg>\n"])

"""Draws each ratio of the table as a bar, with its spread, on a logarithmic axis."""
import math
import statistics
from html import escape

from .tables import ratios
from .timing import Series

LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT, MARGIN = 300, 480, 20, 44
COLOURS = {"peer": "#b8621b", "gcc": "#2a6fb0", "openmp": "#2f8a57"}


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(comparisons: list[list[Series]]) -> str:
    bars = sorted(((series, ratios(comparison[0], series)) for comparison in comparisons
                   for series in comparison[1:]), key=lambda bar: bar[0].case.version)
    powers = [math.log2(ratio) for _, values in bars for ratio in values]
    low, high = math.floor(min([-1, *powers])), math.ceil(max([1, *powers]))
    bottom = MARGIN + ROW_HEIGHT * len(bars)

    def x_of(ratio: float) -> float:
        return LABEL_WIDTH + PLOT_WIDTH * (math.log2(ratio) - low) / (high - low)

    parts = [text(LABEL_WIDTH + PLOT_WIDTH / 2, 18, "times as fast: median, least and most",
                  "middle")]
    for power in range(low, high + 1):
        x = x_of(2.0 ** power)
        colour = "#ddd" if power else "#333"
        parts += [f'<path d="M{x:.0f} {MARGIN - 4}V{bottom}" stroke="{colour}"/>',
                  text(x, MARGIN - 8, f"{2 ** power}" if power >= 0 else f"1/{2 ** -power}",
                       "middle")]
    for number, (series, values) in enumerate(bars):
        y, median = MARGIN + ROW_HEIGHT * (number + 0.5), statistics.median(values)
        ranks = f" on {series.case.ranks} ranks" if series.case.ranks > 1 else ""
        rival = "" if series.case.version == "ours" else f", against {series.case.version}"
        parts += [text(LABEL_WIDTH - 10, y + 4, series.runs[0]["name"] + ranks + rival, "end"),
                  f'<path d="M{x_of(1):.0f} {y:.0f}H{x_of(median):.0f}" stroke-width="13" '
                  f'stroke="{COLOURS.get(series.case.version, "#777")}"/>',
                  f'<path d="M{x_of(min(values)):.0f} {y:.0f}H{x_of(max(values)):.0f}" '
                  'stroke="#000" stroke-linecap="square" stroke-width="2"/>',
                  text(x_of(max([1, *values])) + 6, y + 4, f"{median:.2f}", "start")]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABEL_WIDTH + PLOT_WIDTH + 60}" '
            f'height="{bottom + 8}" font-family="sans-serif" font-size="12">\n'
            '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n")

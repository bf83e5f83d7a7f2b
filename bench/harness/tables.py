"""Medians, spreads and ratios, as Markdown."""
import statistics

from .timing import Series

COLUMNS = ["benchmark", "size", "steps", "ranks", "version", "median", "least", "most", "unit",
           "ratio", "least", "most", "whole s", "cold s", "lines"]


def row(cells: list[str]) -> str:
    return f"| {cells[0]:<14} | " + " | ".join(f"{cell:>8}" for cell in cells[1:]) + " |"


def heading() -> list[str]:
    return [row(COLUMNS), row(["---"] + ["--:"] * (len(COLUMNS) - 1))]


def spread(values: list[float]) -> list[str]:
    figures = statistics.median(values), min(values), max(values)
    return [f"{figure:,.{3 if figure < 10 else 1 if figure < 1000 else 0}f}" for figure in figures]


def ratios(first: Series, other: Series) -> list[float]:
    """Turn by turn: ours over a rival's, or more ranks' over the fewest."""
    above, below = (other, first) if other.case.version == "ours" else (first, other)
    return [one["rate"] / two["rate"] for one, two in zip(above.runs, below.runs)]


def rows(comparison: list[Series]) -> list[str]:
    def cells(series: Series) -> list[str]:
        run = series.runs[0]
        return [*(str(run[key]) for key in ("name", "size", "steps", "ranks", "version")),
                *spread([run["rate"] for run in series.runs]), run["unit"],
                *([""] * 3 if series is comparison[0] else spread(ratios(comparison[0], series))),
                f"{statistics.median(run['whole_seconds'] for run in series.runs):.2f}",
                f"{series.cold_seconds:.2f}" if series.cold_seconds else "", str(series.lines)]
    return [row(cells(series)) for series in comparison]


def summary(comparisons: list[list[Series]], rivals: list[str]) -> list[str]:
    lines = []
    for rival in rivals:
        medians = [statistics.median(ratios(comparison[0], series)) for comparison in comparisons
                   for series in comparison if series.case.version == rival]
        if medians:
            lines += ["", f"Ours over {rival}: {statistics.geometric_mean(medians):.2f} in the "
                      f"geometric mean of {len(medians)}, and {min(medians):.2f} at the least."]
    return lines

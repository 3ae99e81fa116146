"""Plots as positions on an axis. The page draws them in HTML, to suit its width and theme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10

from hardsplit.engine.results import Drop, Forecast
from hardsplit.report.table import points

_MOST_TICKS = 6


@dataclass(frozen=True)
class Line:
    """One estimate with its interval, from 0 to 1."""

    name: str
    low: float
    value: float
    high: float
    verdict: str = ""
    explanation: str = ""


@dataclass(frozen=True)
class Plot:
    """Lines on one axis of points, with a rule at `reference`."""

    title: str
    lines: Sequence[Line]
    reference: float = 0.0

    @cached_property
    def ticks(self) -> list[float]:
        """Round numbers of points that enclose every line."""
        ends = [end for line in self.lines for end in (line.low, line.value, line.high)]
        low, high = 100 * min(self.reference, *ends), 100 * max(self.reference, *ends)
        least = max(high - low, 1) / (_MOST_TICKS - 1)
        unit = 10.0 ** floor(log10(least))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)
        first = floor(low / step)
        return [round(step * n, 1) for n in range(first, max(ceil(high / step), first + 1) + 1)]

    def place(self, value: float) -> str:
        """How far along the axis a value lies, in CSS."""
        first, last = self.ticks[0], self.ticks[-1]
        return f"{(100 * value - first) / (last - first):.2%}"


def drop_line(name: str, drop: Drop, explanation: str = "") -> Line:
    """A drop with its interval and verdict."""
    return Line(name, drop.drop_low, drop.drop, drop.drop_high, drop.verdict, explanation)


def drop_plot(title: str, drops: Mapping[str, Drop]) -> Plot:
    """The largest drop comes first."""
    lines = [drop_line(name, drop) for name, drop in drops.items()]
    return Plot(title, sorted(lines, key=lambda line: -line.value))


def time_plot(forecast: Forecast) -> Plot | None:
    """Each period's forecast with its range, the earliest on top."""
    lines = [Line(name, o.f_low, o.f, o.f_high) for name, o in forecast.periods.items() if o]
    title = (
        "The forecast F over time, with its 90% range. The rule marks the test set's "
        f"{points(forecast.tested_f)}."
    )
    return Plot(title, lines, forecast.tested_f) if lines else None

"""The report's plots, as SVG."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import StringIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from hardsplit.diagnostics.inspection import Contents
from hardsplit.diagnostics.novelty import NOVELTY_KINDS
from hardsplit.engine.results import Drop, Forecast, Novelty

VERDICT_COLOURS = {"harder": "#b3261e", "unclear": "#6b7280", "easier": "#1d6fb8"}
PALETTE = ("#a9d3f0", "#f8cf9a", "#b5e2b0", "#dcc3ee", "#f4b6b6", "#e6e3a3", "#a8e0db", "#d3d3d3")
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hardsplit",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_LONGEST_NAME = 24


def interval_plot(drops: Mapping[str, Drop], axis_label: str) -> str:
    """Each drop as a point with its interval, the largest on top."""
    ranked = sorted(drops.items(), key=lambda pair: -pair[1].drop)
    with _figure([name for name, _ in ranked]) as (axes, svg):
        axes.axvline(0, color="#111827", linewidth=0.8)
        for verdict, colour in VERDICT_COLOURS.items():
            chosen = [(i, row) for i, (_, row) in enumerate(ranked) if row.verdict == verdict]
            if chosen:
                places = [place for place, _ in chosen]
                bounds = [(row.drop_low, row.drop, row.drop_high) for _, row in chosen]
                low, drop, high = 100 * np.transpose(bounds)
                axes.hlines(places, low, high, color=colour, linewidth=2)
                face = "white" if verdict == "unclear" else colour
                axes.plot(drop, places, "o", color=colour, markerfacecolor=face, label=verdict)
        axes.set_xlabel(axis_label)
        axes.grid(axis="x", color="#e5e7eb")
        axes.figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return _inline(svg)


def time_plot(forecast: Forecast) -> str:
    """Each period's forecast with its range, the earliest on top."""
    known = [(place, own) for place, own in enumerate(forecast.periods.values()) if own]
    with _figure(list(forecast.periods)) as (axes, svg):
        places = [place for place, _ in known]
        low, f, high = 100 * np.reshape([(o.f_low, o.f, o.f_high) for _, o in known], (-1, 3)).T
        axes.hlines(places, low, high, color=PALETTE[0], linewidth=4)
        axes.plot(f, places, "o-", color=VERDICT_COLOURS["easier"], label="forecast")
        axes.axvline(100 * forecast.tested_f, color="#111827", linewidth=0.8, label="test set")
        axes.set_xlabel("F over time, with its 90% range")
        axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return _inline(svg)


def novelty_plot(conditions: Mapping[str, Novelty]) -> str:
    """The shares of seen, partial and new mentions under each condition."""
    found = conditions.values()
    shares = {kind: [each.novelty[kind].share for each in found] for kind in NOVELTY_KINDS}
    return _stacked(list(conditions), shares, "Test mentions (%)")


def label_plot(sets: Mapping[str, Contents]) -> str:
    """Each label's share of the mentions in each set."""
    totals = Counter[str]()
    for found in sets.values():
        totals.update(found["labels"])
    shares = {
        label: [
            found["labels"].get(label, 0) / max(1, found["mentions"]) for found in sets.values()
        ]
        for label in sorted(label for label, _ in totals.most_common(len(PALETTE)))
    }
    return _stacked(list(sets), shares, "Mentions (%)")


def length_plot(sets: Mapping[str, Contents]) -> str:
    """The lengths of the documents in each set."""
    with _figure(list(sets)) as (axes, svg):
        low, lower, median, upper, high = zip(
            *(s["length_quantiles"] for s in sets.values()), strict=True
        )
        places, colours = range(len(sets)), [PALETTE[name.endswith("test")] for name in sets]
        axes.hlines(places, low, high, color="#6b7280", linewidth=1)
        axes.hlines(places, lower, upper, color=colours, linewidth=9)
        axes.plot(median, places, "|", color="#111827", markersize=9)
        axes.set_xlabel("Tokens a document (5th to 95th percentile)")
    return _inline(svg)


def _stacked(names: Sequence[str], shares: dict[str, list[float]], axis_label: str) -> str:
    with _figure(names) as (axes, svg):
        left, bars = np.zeros(len(names)), []
        for values, colour in zip(shares.values(), PALETTE, strict=False):
            bars.append(
                axes.barh(range(len(names)), np.multiply(values, 100), left=left, color=colour)
            )
            left = left + np.multiply(values, 100)
        axes.set(xlabel=axis_label, xlim=(0, 100))
        titles = map(_shortened, shares)
        axes.figure.legend(bars, titles, loc="outside upper center", ncols=4, frameon=False)
    return _inline(svg)


@contextmanager
def _figure(names: Sequence[str]) -> Iterator[tuple[Any, StringIO]]:
    """Axes with one line for each name. The SVG is written when the block ends."""
    svg = StringIO()
    # The browser draws the text, so glyphs that Matplotlib's font lacks do not matter.
    with mpl.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(5.6, 1.0 + 0.25 * len(names)), layout="constrained")
        axes = figure.subplots()
        axes.set_yticks(range(len(names)), [*map(_shortened, names)])
        axes.set_ylim(len(names) - 0.4, -0.6)
        yield axes, svg
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:14]}…{name[-9:]}"


def _inline(svg: StringIO) -> str:
    return "<svg" + svg.getvalue().partition("<svg")[2]

"""Where among a sweep's inputs the train is safe."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import PercentFormatter

from ...analysis.sweep.columns import Columns, Input
from ...analysis.sweep.estimates import wilson_interval
from ...analysis.sweep.results import DANGERS, INCONCLUSIVE, NOT_RUN, SAFE
from .. import colours
from ..picture import png_of
from .axis import InputAxis, plain
from .text import leading_sensitivity, name_of_safe

GREEN = "#1b7a43"
# Green is kept for the top of the scale: one failure in five is not nearly safe.
SHADES = LinearSegmentedColormap.from_list(
    "safe", [(0, "#f3c4ba"), (0.8, "#fbf1cf"), (1, "#a9dcb9")]
)
COLOURS: dict[str, Any] = {
    **colours.ALARMS,
    "safe": GREEN,
    "inconclusive": "tab:blue",
    "too_close": "tab:brown",
    "not run": "0.45",
}
# Shapes too, for those who cannot tell the colours apart.
MARKERS = dict(zip((SAFE, INCONCLUSIVE, *DANGERS, NOT_RUN), "ohvPsD^H8h<>dp*X", strict=True))
# For the kinds of finding that are no event, in turn.
OTHER_COLOURS, OTHER_MARKERS = ("#8b0000", "#4b0082", "#b8600b", "black", "#00688b"), "XsD^vP"
LINE_WIDTH, WARNING_RED = 140, "#b00020"
MOST_POINTS, MOST_PROFILES, MOST_BARS, MOST_LABELLED = 3000, 4, 10, 10


def plot_sweep(title: str, summary: Mapping[str, Any], columns: Columns) -> bytes:
    output, indices = leading_sensitivity(summary)
    inputs = [column for column in columns.inputs if np.ptp(column.values) > 0]
    if len(inputs) > 2:
        inputs.sort(key=lambda column: -indices.get(column.key, 0.0))
    page = Figure(figsize=(11, 9 if len(inputs) > 2 else 7), layout="constrained")
    figure = _under_heading(page, title, summary)
    painter = _Painter(columns, summary)
    if not inputs:
        main = figure.subplots()
        painter.points(main, np.arange(summary["cases"]), columns.margins)
        main.set(xlabel="case", ylabel="least skid or capsize margin")
    elif len(inputs) == 1:
        above, main = figure.subplots(2, height_ratios=[1, 2])
        painter.margins(main, painter.profile(above, inputs[0], most_ticks=12))
        above.set(xlabel="", ylabel=name_of_safe(summary))
    elif len(inputs) == 2:
        painter.region(main := figure.subplots(), inputs[0], inputs[1], is_alone=True)
    else:
        rows = figure.add_gridspec(2, height_ratios=[2.4, 1])
        upper, lower = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        main, bars = upper.subplots(1, 2, width_ratios=[3, 1])
        painter.region(main, inputs[0], inputs[1], is_alone=False)
        _draw_bars(bars, output, indices)
        panels = lower.subplots(1, min(len(inputs), MOST_PROFILES), sharey=True)
        for axes, column in zip(panels, inputs, strict=False):
            painter.profile(axes, column, most_ticks=6)
        panels[0].set_ylabel(name_of_safe(summary))
    legend = main.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=4,
        frameon=False,
        columnspacing=1,
        handletextpad=0.1,
    )
    for handle in legend.findobj(lambda artist: hasattr(artist, "set_sizes")):
        handle.set_sizes([50])  # type: ignore[attr-defined]
    return png_of(page, dpi=100)


def _under_heading(page: Figure, title: str, summary: Mapping[str, Any]) -> SubFigure:
    """The heading says how the cases were judged, since a plot travels without its text."""
    safe, note = summary["safe"], summary["note"].replace("`", "")
    counts = f"{name_of_safe(summary)} in {safe['count']} of {safe['of']} cases"
    if summary["checked"]:
        counts = f"{safe['count']} of {safe['of']} cases pass check"
    page.suptitle(f"{plain(title)}: {counts}", size=14)
    lines = [f"{note[0].upper()}{note[1:]}."]
    if found := [f"{kind} ({entry['count']})" for kind, entry in summary["findings"].items()]:
        text = (
            f"Failures: {', '.join(found)}. Each mark shows the most serious failure of its case."
        )
        lines += textwrap.wrap(text, LINE_WIDTH)
    figure = page.add_subfigure(page.add_gridspec()[0])
    figure.suptitle("\n".join(lines), size=10, color="black" if summary["checked"] else WARNING_RED)
    return figure


class _Painter:
    def __init__(self, columns: Columns, summary: Mapping[str, Any]) -> None:
        self._columns, self._worst = columns, summary["worst_case"]
        self._is_sample, self._safe = summary["sampling"] != "grid", name_of_safe(summary)
        self._size = len(columns.verdicts)

    def region(self, axes: Axes, across: Input, up: Input, is_alone: bool) -> None:
        cells = min(max(round(math.sqrt(self._size / 8)), 2), 40)
        x, y = InputAxis(across, cells), InputAxis(up, cells)
        shape, cell = (len(y.middles), len(x.middles)), y.cells * len(x.middles) + x.cells
        safe, ran = self._counts(cell, math.prod(shape))
        shares = np.ma.masked_where(ran == 0, safe / np.maximum(ran, 1)).reshape(shape)
        mesh = axes.pcolormesh(x.edges, y.edges, shares, cmap=SHADES, vmin=0, vmax=1)
        label = f"share: {self._safe}" + ", over all other inputs" * (not is_alone)
        axes.figure.colorbar(
            mesh, ax=axes, label=label, format=PercentFormatter(1), pad=0.02, aspect=35
        )
        is_one_each = x.is_discrete and y.is_discrete and np.bincount(cell).max() == 1
        if is_one_each and max(shape) <= MOST_LABELLED:
            self._label(axes, x.values, y.values)
        spread = 0.0 if is_one_each else 0.4
        self.points(axes, x.scattered(spread, 0), y.scattered(spread, 1))
        x.mark(axes, "x")
        y.mark(axes, "y")

    def profile(self, axes: Axes, column: Input, most_ticks: int) -> InputAxis:
        x = InputAxis(column, min(max(round(math.sqrt(self._size) * most_ticks / 14), 2), 30))
        safe, ran = self._counts(x.cells, len(x.middles))
        places, safe, ran = x.middles[ran > 0], safe[ran > 0], ran[ran > 0]
        axes.plot(places, safe / ran, "o" if x.labels else "o-", color=GREEN, ms=4)
        if self._is_sample and len(ran):
            low, high = zip(*map(wilson_interval, safe, ran), strict=True)
            axes.vlines(places, low, high, color=GREEN, alpha=0.35, lw=3)
        axes.set_ylim(-0.05, 1.05)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.25)
        x.mark(axes, "x", most_ticks)
        return x

    def margins(self, axes: Axes, x: InputAxis) -> None:
        spread = 0.0 if np.bincount(x.cells).max() == 1 else 0.15
        self.points(axes, x.scattered(spread, 0), self._columns.margins)
        axes.axhline(0, color="0.3", lw=0.8, zorder=0)
        axes.set_ylabel("least skid or capsize margin")
        axes.grid(alpha=0.25)
        x.mark(axes, "x")

    def points(self, axes: Axes, x: Any, y: Any) -> None:
        area = min(max(7000 / self._size, 6), 50)
        others = zip(cycle(OTHER_COLOURS), cycle(OTHER_MARKERS))
        for verdict in sorted(self._columns.seen_verdicts, key=lambda verdict: verdict != SAFE):
            cases = np.flatnonzero(self._columns.verdicts == verdict)
            label = f"{self._safe if verdict == SAFE else verdict} ({len(cases)})"
            # Thinned, but a rare verdict keeps all its points.
            kept = max(100, len(cases) * MOST_POINTS // self._size)
            cases = np.random.RandomState(0).permutation(cases)[:kept]
            is_known = verdict in MARKERS
            colour, marker = (COLOURS[verdict], MARKERS[verdict]) if is_known else next(others)
            style: dict[str, Any] = {"color": colour, "marker": marker, "linewidths": 0}
            size = area if verdict == SAFE else 1.6 * area
            axes.scatter(x[cases], y[cases], size, clip_on=False, label=label, **style)
        if self._worst:
            case = self._worst["case"]
            ring: dict[str, Any] = {"ms": 13, "mfc": "none", "mec": "black", "clip_on": False}
            axes.plot(x[case], y[case], "o", label=f"worst: case {case}", **ring)

    def _label(self, axes: Axes, x: Any, y: Any) -> None:
        place: dict[str, Any] = {"textcoords": "offset points", "xytext": (0, -10), "va": "top"}
        for case in range(self._size):
            text = "\n".join(self._columns.findings_of(case))
            if self._columns.is_safe[case]:
                text = f"margin {self._columns.margins[case]:.2f}"
            axes.annotate(text, (x[case], y[case]), size=8, ha="center", **place)

    def _counts(self, cells: Any, size: int) -> tuple[Any, Any]:
        """In each cell, of the safe cases and of all that ran."""
        safe, ran = cells[self._columns.is_safe], cells[self._columns.has_run]
        return np.bincount(safe, minlength=size), np.bincount(ran, minlength=size)


def _draw_bars(axes: Axes, output: str, indices: Mapping[str, float]) -> None:
    shown = [*indices.items()][:MOST_BARS]
    for row, (key, index) in enumerate(shown):
        axes.barh(row, index, height=0.35, color="tab:blue")
        axes.text(0, row - 0.24, f"{key}  {index:.0%}", size=9)
    axes.set(xlim=(0, max([0.1, *indices.values()])), ylim=(max(len(shown), 6) - 0.5, -0.7))
    axes.set_title(
        f"Variance of {output}\nthat each explains alone" if shown else "", size=10, loc="left"
    )
    axes.set_axis_off()

"""A plan of a run: the guide line, each unit's path, the train at the end, and the events."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..output.names import TRACE
from ..scenario.guide_line import guide_line_poses
from ..scenario.schema.root import Scenario
from ..scenario.train import each_trailer
from ..vehicle.layout import lay_out
from ..vehicle.links import Link
from . import colours
from .picture import png_of

MAX_ROWS = 20_000
MAX_LEGEND_UNITS = 8
POSE = ("t", "x", "y", "yaw", "roll", "pitch")
VISIBLE_TILT = 0.02  # rad

Trace = Mapping[str, Any]


def plot_paths(scenario: Scenario, summary: Mapping[str, Any], folder: Path) -> bytes:
    links = lay_out(scenario)
    trace = _read_poses(folder / TRACE, summary["time"] / scenario.step / scenario.record_every)
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    axes = figure.subplots()
    labelled = set(np.linspace(0, len(links) - 1, MAX_LEGEND_UNITS).round().tolist())
    for index, (link, colour) in enumerate(zip(links, colours.of_units(len(links)), strict=True)):
        label = link.name if index in labelled else None
        axes.plot(trace[f"{link.name}.x"], trace[f"{link.name}.y"], c=colour, lw=1.2, label=label)
        _draw_unit(axes, link, trace, colour)
    # An endless or far-off line must not shrink the train to a dot.
    x, y, _ = np.transpose(guide_line_poses(scenario))
    seen = axes.dataLim.frozen()
    axes.plot(x, y, c=colours.GUIDE, lw=5, alpha=0.4, zorder=1, label="guide line")
    axes.dataLim.set(seen.padded(1.0))
    _mark_events(axes, summary["events"], trace)
    count = len(each_trailer(scenario))
    trailers = f"{count} trailer{'' if count == 1 else 's'}"
    axes.set_title(f"{trailers}: {summary['outcome']} at t = {summary['time']:.1f} s")
    axes.set(xlabel="x [m]", ylabel="y [m]")
    axes.set_aspect("equal", adjustable="datalim")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return png_of(figure, dpi=110)


def _read_poses(path: Path, rows: float) -> Trace:
    with path.open(encoding="utf-8") as file:
        names, kept, line = file.readline().strip().split(","), [], ""
        for number, line in enumerate(file):
            if number % (1 + int(rows) // MAX_ROWS) == 0:
                kept.append(line)
    wanted = [i for i, name in enumerate(names) if name.split(".")[-1] in POSE]
    columns = np.loadtxt([*kept, line], delimiter=",", usecols=wanted).T
    return {names[index]: values for index, values in zip(wanted, columns, strict=True)}


def _draw_unit(axes: Axes, link: Link, trace: Trace, colour: colours.Colour) -> None:
    x, y, yaw = (trace[f"{link.name}.{name}"][-1] for name in ("x", "y", "yaw"))

    def on_floor(*points: complex) -> tuple[Any, Any]:
        placed = complex(x, y) + np.exp(1j * yaw) * np.array(points)
        return placed.real, placed.imag

    front, rear, side = link.outline.front, -link.outline.rear, 0.5j * link.outline.width
    corners = on_floor(front + side, rear + side, rear - side, front - side)
    axes.fill(*corners, facecolor=colour, edgecolor="black", lw=0.6, zorder=4 if link.length else 5)
    roll, pitch = (trace.get(f"{link.name}.{name}", [0.0])[-1] for name in ("roll", "pitch"))
    if max(abs(roll), abs(pitch)) > VISIBLE_TILT:  # its top, beside its foot
        shift = link.footprint()[0].height * complex(np.sin(pitch), -np.sin(roll))
        top = on_floor(*(shift + c for c in (front + side, rear + side, rear - side, front - side)))
        axes.fill(*top, facecolor=colour, edgecolor="black", lw=0.6, ls="--", alpha=0.6, zorder=5)
    axes.plot(*on_floor(link.length, -link.hitch_offset), c="black", lw=1.2, zorder=3)


def _mark_events(axes: Axes, events: list[Mapping[str, Any]], trace: Trace) -> None:
    """The first event of each kind."""
    for kind, event in {event["kind"]: event for event in reversed(events)}.items():
        x, y = (np.interp(event["t"], trace["t"], trace[f"{event['unit']}.{a}"]) for a in "xy")
        label = f"{kind}: {event['unit']}, {event['t']:.1f} s"
        axes.plot(x, y, "X", c=colours.ALARMS[kind], ms=13, mec="white", zorder=6, label=label)

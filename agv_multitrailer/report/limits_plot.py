"""A train's speed limits against the curve's radius."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import colours
from .limits_text import TITLES, straight_lines, usable_text
from .picture import png_of

BEYOND = 1.05  # of the widest radius, to which the plot goes


def plot_limits(limits: Mapping[str, Any]) -> bytes:
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    axes, curves = figure.subplots(), limits["curves"]
    radii = sorted({entry["radius"] for entry in curves})
    _draw_usable(axes, limits, radii)
    snaking = limits["snaking"]["speed"]
    if snaking is not None and snaking < 1.2 * max(entry["speed"] for entry in curves):
        axes.axhline(snaking, color="tab:purple", label="snakes, on a straight")
    smooth = np.linspace(0.95 * radii[0], BEYOND * radii[-1])
    for kind, title in TITLES.items():
        entries = [entry for entry in curves if entry["kind"] == kind]
        found = [entry for entry in entries if entry["event"] == kind]
        colour = "tab:blue" if kind == "load_shift" else colours.ALARMS[kind]
        units = ", ".join(dict.fromkeys(entry["unit"] for entry in found)) or "not reached"
        speeds = [entry["speed"] if entry["event"] == kind else np.nan for entry in entries]
        axes.plot(radii, speeds, "o-", color=colour, label=f"{title}, steady curve ({units})")
        formula = entries[0]["formula"] * np.sqrt(smooth / radii[0])
        axes.plot(smooth, formula, "--", color=colour, lw=1, label="    the paper's formula")
    if tightest := limits["tightest_curve"]["radius"]:
        axes.axvspan(0, tightest, color="0.85", label="too tight")
    axes.set(xlabel="radius of the line [m]", ylabel="speed [m/s]", xlim=0, ylim=0)
    friction = limits["floor"]["lateral_friction"]
    figure.suptitle(f"Speed limits at friction {friction:.3g}, with no safety margin")
    axes.set_title("\n".join(straight_lines(limits)), size=10, loc="left")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return png_of(figure, dpi=110)


def _draw_usable(axes: Axes, limits: Mapping[str, Any], radii: list[float]) -> None:
    """Between two radii nothing was tried, so the lower of their speeds holds."""
    speeds = [entry["speed"] for entry in limits["usable"][1:]]
    steps = [*map(min, speeds, [*speeds[1:], speeds[-1]])]
    axes.stairs(
        steps,
        [*radii, BEYOND * radii[-1]],
        fill=True,
        color="tab:green",
        alpha=0.25,
        lw=0,
        label="usable as the scenario's speed",
    )
    for radius, speed, entry in zip(radii, speeds, limits["usable"][1:], strict=True):
        place: dict[str, Any] = {"xytext": (3, -13 if speed else 5), "textcoords": "offset points"}
        axes.annotate(
            usable_text(entry), (radius, speed), color="darkgreen", weight="bold", **place
        )
    axes.plot(radii, speeds, "s", color="darkgreen", zorder=3)
    stops = [stop["speed"] if stop["failure"] else np.nan for stop in limits["stops"][1:]]
    axes.plot(radii, stops, "x-", color="black", ms=9, label="a corner, with emergency stops")

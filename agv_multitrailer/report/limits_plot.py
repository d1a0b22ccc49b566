"""A train's speed limits against the curve's radius."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import colours
from .limits_text import TITLES
from .picture import png_of


def plot_limits(limits: Mapping[str, Any]) -> bytes:
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    axes, curves = figure.subplots(), limits["curves"]
    radii = sorted({entry["radius"] for entry in curves})
    lowest = [min(entry["speed"] for entry in curves if entry["radius"] == r) for r in radii]
    if (snaking := limits["snaking"]["speed"]) is not None:
        lowest = [min(speed, snaking) for speed in lowest]
        if snaking < 1.2 * max(entry["speed"] for entry in curves):
            axes.axhline(snaking, color="tab:purple", label="snakes, on a straight")
    axes.fill_between(radii, lowest, color="tab:green", alpha=0.12, lw=0, label="below every limit")
    smooth = np.linspace(0.95 * radii[0], 1.02 * radii[-1])
    for kind, title in TITLES.items():
        entries = [entry for entry in curves if entry["kind"] == kind]
        found = [entry for entry in entries if entry["event"] == kind]
        colour = "tab:blue" if kind == "load_shift" else colours.ALARMS[kind]
        units = ", ".join(dict.fromkeys(entry["unit"] for entry in found)) or "not reached"
        speeds = [entry["speed"] if entry["event"] == kind else np.nan for entry in entries]
        axes.plot(radii, speeds, "o-", color=colour, label=f"{title} ({units})")
        formula = entries[0]["formula"] * np.sqrt(smooth / radii[0])
        axes.plot(smooth, formula, "--", color=colour, lw=1, label="    the paper's formula")
    if tightest := limits["tightest_curve"]["radius"]:
        axes.axvspan(0, tightest, color="0.85", label="too tight")
    axes.set(xlabel="radius of the line [m]", ylabel="speed of the pivot [m/s]", xlim=0, ylim=0)
    axes.set_title(
        f"Limits on a steady curve, at friction {limits['floor']['lateral_friction']:.3g}"
    )
    axes.grid(alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return png_of(figure, dpi=110)

"""Fuzzy control surfaces side by side, each with cuts through it below."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis.control_surface import Surface
from .picture import png_of

CUTS = {0.75: "tab:red", 0.5: "black", 0.25: "tab:blue"}  # by the share of the rates' range


def plot_surfaces(surfaces: Sequence[Surface]) -> bytes:
    count = len(surfaces)
    figure = Figure(figsize=(5.2 * count, 8), layout="constrained")
    grid = figure.add_gridspec(2, count, height_ratios=(3, 2))
    for column, surface in enumerate(surfaces):
        _draw_surface(figure.add_subplot(grid[0, column], projection="3d"), surface)
        _draw_cuts(figure.add_subplot(grid[1, column]), surface)
    figure.suptitle("Fuzzy control surface" + "s" * (count > 1), fontweight="bold")
    return png_of(figure, dpi=100)


def _draw_surface(axes: Any, surface: Surface) -> None:
    inputs = np.meshgrid(surface.errors, surface.rates)
    axes.plot_surface(*inputs, surface.outputs, cmap="coolwarm", edgecolor="0.3", lw=0.15)
    error, rate, output = surface.labels
    axes.set(title=surface.title, xlabel=error, ylabel=rate, zlabel=output)
    axes.zaxis.labelpad = 12
    axes.view_init(elev=24, azim=-125)
    axes.locator_params(nbins=4)
    axes.set_box_aspect(None, zoom=0.85)  # or the labels are cut off


def _draw_cuts(axes: Axes, surface: Surface) -> None:
    error, rate, output = surface.labels
    for share, colour in CUTS.items():
        row = round(share * (len(surface.rates) - 1))
        axes.plot(surface.errors, surface.outputs[row], c=colour, label=f"{surface.rates[row]:.3g}")
    axes.set(xlabel=error, ylabel=output)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(alpha=0.25)
    axes.legend(title=rate, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)

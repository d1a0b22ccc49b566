"""Our counterpart of each result figure in the paper, with a column for each model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...analysis.control_surface import Surface, speed_surface, steering_surface
from ...analysis.limits.formulas import point_mass_speed
from ...analysis.paper.data import FigureData, FigureNumber
from ...analysis.paper.experiments import HALF_TRACK, HEIGHT, MODELS, STEP_MASS, STEP_TIME
from ...analysis.paper.judges import STARTED
from ...analysis.paper.tuning import SCENARIO
from ...scenario.guide_line import guide_line_poses
from ...scenario.load import load_without_warnings
from .. import colours

CONTROLLER_STYLES: dict[str, dict[str, Any]] = {
    "pid": {"color": "tab:red", "lw": 1.8, "label": "PID"},
    "fuzzy": {"color": "tab:blue", "lw": 1.0, "label": "fuzzy"},
}
TIME, SPEED, RADIUS = "time [s]", "speed limit [m/s]", "radius of the line [m]"

Panel = Callable[[Axes, FigureData], None]


def _each_unit(axes: Axes, table: FigureData, across: str, up: str) -> None:
    units = table.distinct("unit")
    palette = (
        colours.of_units(len(units)) if len(units) > 3 else ["tab:blue", "tab:orange", "tab:green"]
    )
    for unit, colour in zip(units, palette, strict=False):
        rows = table.where(unit=unit)
        axes.plot(rows[across], rows[up], color=colour, lw=1.1, label=unit)


def _guide_line(axes: Axes, scenario: str) -> None:
    x, y, _ = np.transpose(guide_line_poses(load_without_warnings(f"paper_{scenario}")))
    axes.plot(x, y, color=colours.GUIDE, lw=5, alpha=0.35, label="guide line")
    axes.set(xlabel="x [m]", ylabel="y [m]")
    axes.set_aspect("equal", adjustable="datalim")


def _plan(scenario: str) -> Panel:
    def draw(axes: Axes, table: FigureData) -> None:
        _guide_line(axes, scenario)
        rows = table.where(scenario=scenario) if "scenario" in table.columns else table
        _each_unit(axes, rows, "x_m", "y_m")

    return draw


def _left_edge(axes: Axes, table: FigureData) -> None:
    _plan("circle_9")(axes, table)
    axes.set_aspect("auto")
    axes.set(xlim=(-10.05, -9.5), ylim=(8, 12), xlabel="x [m], the left edge enlarged")


def _over_time(column: str, label: str) -> Panel:
    def draw(axes: Axes, table: FigureData) -> None:
        _each_unit(axes, table, "t_s", column)
        axes.set(xlabel=TIME, ylabel=label)

    return draw


def _each_controller(
    axes: Axes, table: FigureData, across: str, up: Callable[[FigureData], Any]
) -> None:
    for controller, style in CONTROLLER_STYLES.items():
        rows = table.where(controller=controller)
        axes.plot(rows[across], up(rows), **style)


def _speed(axes: Axes, table: FigureData) -> None:
    rows = table.where(controller="pid")
    axes.plot(
        rows["t_s"], rows["wanted_m_per_s"], color=colours.GUIDE, lw=6, alpha=0.35, label="wanted"
    )
    _each_controller(axes, table, "t_s", lambda rows: rows["speed_m_per_s"])
    axes.set(xlabel=TIME, ylabel="speed [m/s]")


def _speed_error(axes: Axes, table: FigureData) -> None:
    _each_controller(
        axes, table, "t_s", lambda r: 1000 * (r["wanted_m_per_s"] - r["speed_m_per_s"])
    )
    axes.set(xlabel=TIME, ylabel="speed error [mm/s]")


def _speed_difference(axes: Axes, table: FigureData) -> None:
    pid, fuzzy = (table.where(controller=name) for name in CONTROLLER_STYLES)
    axes.plot(pid["t_s"], 1000 * (fuzzy["speed_m_per_s"] - pid["speed_m_per_s"]), "k", lw=1)
    axes.set(xlabel=TIME, ylabel="fuzzy's speed less PID's [mm/s]")


def _force(axes: Axes, table: FigureData) -> None:
    _each_controller(axes, table, "t_s", lambda rows: rows["force_N"])
    axes.set(xlabel=TIME, ylabel="force of a wheel [N]")


def _between(start: float, end: float, panel: Panel) -> Panel:
    def draw(axes: Axes, table: FigureData) -> None:
        shown = (table["t_s"] >= start) & (table["t_s"] <= end)
        panel(axes, FigureData([{name: table[name][shown] for name in table.columns}]))

    return draw


def _tracking(axes: Axes, table: FigureData) -> None:
    _guide_line(axes, "speed_sine")
    _each_controller(axes, table, "x_m", lambda rows: rows["y_m"])


def _guide_error(axes: Axes, table: FigureData) -> None:
    _each_controller(axes, table, "t_s", lambda rows: 1000 * rows["guide_error_m"])
    axes.set(xlabel=TIME, ylabel="guide error [mm]")


def _lateral_friction(axes: Axes, table: FigureData) -> None:
    rows = table.where(unit="tractor")
    axes.plot(rows["t_s"], rows["lateral_friction"], "k", label="lateral friction")
    axes.plot(rows["t_s"], rows["skid_margin"], ":", color="tab:red", label="tractor's skid margin")
    axes.set(xlabel=TIME, ylabel="friction and margin [1]")


def _by_trailers(column: str, label: str, factor: float) -> Panel:
    def draw(axes: Axes, table: FigureData) -> None:
        axes.plot(table["trailers"], factor * table[column], "o-")
        axes.axhline(0, color="black", lw=0.6)
        axes.set(xlabel="number of trailers", ylabel=label, xticks=table["trailers"][::3])

    return draw


def _formula(axes: Axes, ratio: float, **style: Any) -> None:
    radii = np.linspace(0, 10, 200)
    axes.plot(radii, [point_mass_speed(radius, ratio) for radius in radii], lw=1, **style)
    axes.set(xlabel=RADIUS, ylabel=SPEED)


def _skid(axes: Axes, table: FigureData) -> None:
    for index, friction in enumerate(table.distinct("friction")):
        _formula(axes, friction, color=f"C{index}", label=f"equation 43, μ = {friction}")
        for train, marker in zip(table.distinct("train"), "ox^", strict=True):
            rows = table.where(friction=friction, train=train)
            axes.plot(
                rows["radius_m"], rows["speed_m_per_s"], marker, color=f"C{index}", mfc="none"
            )
    for train, marker in zip(table.distinct("train"), "ox^", strict=True):
        axes.plot([], [], marker, color="black", mfc="none", label=train)


def _capsize(axes: Axes, table: FigureData) -> None:
    _formula(axes, HALF_TRACK / HEIGHT, color="black", label="equation 47")
    axes.plot(table["radius_m"], table["speed_m_per_s"], "o", color="tab:red", label="simulated")


def _heights(axes: Axes, table: FigureData) -> None:
    axes.plot(table["b2_m"], table["formula_height_m"], "k", lw=1, label="equation 48")
    axes.plot(table["b2_m"], table["height_m"], "o-", color="tab:red", label="simulated")
    axes.fill_between(
        table["b2_m"], table["height_m"], color="tab:green", alpha=0.12, lw=0, label="stands"
    )
    axes.set(xlabel="b2, centre of mass to the outer wheel [m]", ylabel="greatest height h [m]")


X_OVER_TIME = _over_time("x_m", "x [m]")
FIGURES: dict[FigureNumber, tuple[str, list[Panel]]] = {
    19: ("The AGV alone on the circle", [_plan("circle"), X_OVER_TIME]),
    20: ("Nine trailers on the circle", [_plan("circle_9"), _left_edge]),
    21: ("x of the AGV and nine trailers over two laps", [X_OVER_TIME]),
    22: ("Nine trailers on the square and the s-curve", [_plan("square"), _plan("s_curve")]),
    23: (
        "Following a swinging speed, tuned PID against tuned fuzzy, with no feed-forward",
        [_speed, _speed_difference, _between(STARTED, np.inf, _speed_error)],
    ),
    "23b": (
        f"The same when {STEP_MASS:g} kg are put on the trailer at {STEP_TIME:g} s",
        [_between(STEP_TIME - 2, STEP_TIME + 6, panel) for panel in (_speed_error, _force)],
    ),
    24: ("Following the s-curve at that speed", [_tracking, _guide_error]),
    25: (
        "Lateral friction drops at 15 s",
        [
            _plan("friction_drop"),
            _over_time("outside_line_m", "outside the line [m]"),
            _lateral_friction,
        ],
    ),
    26: (
        "Guiding error against the number of trailers",
        [_by_trailers("guiding_mse_m2", "guiding MSE [mm²]", 1e6)],
    ),
    27: (
        "Control effort against the number of trailers",
        [_by_trailers("control_effort_N2", "control effort [N²]", 1)],
    ),
    28: ("Skid speed against radius", [_skid]),
    30: (f"Capsize speed against radius, with h = {HEIGHT} m and b2 = {HALF_TRACK} m", [_capsize]),
    31: ("Highest centre of mass that stands at 1 m/s on a 1 m radius", [_heights]),
}


def preset_surfaces() -> list[Surface]:
    """For the paper's train, at the default scales."""
    linear = load_without_warnings(SCENARIO, {"controller.fuzzy.preset": "linear"})
    default = load_without_warnings(SCENARIO)
    return [
        speed_surface(linear, "Speed, preset linear"),
        speed_surface(default, "Speed, preset nonlinear"),
        steering_surface(default, "Steering, preset nonlinear"),
    ]


def draw_figure(number: FigureNumber, table: FigureData) -> Figure:
    title, panels = FIGURES[number]
    figure = Figure(figsize=(12, 1.2 + 3.4 * len(panels)), layout="constrained")
    grid = figure.subplots(len(panels), len(MODELS), squeeze=False)
    for row, panel in zip(grid, panels, strict=True):
        for axes, model in zip(row, MODELS, strict=True):
            panel(axes, table.where(model=model))
            axes.grid(alpha=0.25)
        if row[0].get_aspect() == "auto":  # one scale for both models
            limits = np.ravel([axes.get_ylim() for axes in row])
            for axes in row:
                axes.set_ylim(limits.min(), limits.max())
    for axes, model in zip(grid[0], MODELS, strict=True):
        axes.set_title(model)
    entries = {
        line.get_label(): line
        for axes in grid[:, -1]
        for line in axes.get_legend_handles_labels()[0]
    }
    if entries:
        figure.legend(entries.values(), entries, loc="outside right center", frameon=False)
    figure.suptitle(f"Figure {number}: {title}", fontweight="bold")
    return figure

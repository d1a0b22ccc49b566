"""The numbers behind each figure, as tables. They are what is drawn, judged and saved as CSV."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...scenario.load import load_without_warnings
from ...simulation.result import Result
from ..limits.formulas import point_mass_speed
from . import experiments as plan
from .experiments import MODELS, Findings

FigureNumber = int | str  # the paper's; one that we add has a letter too


class FigureData:
    """Columns of one length."""

    def __init__(self, parts: Iterable[dict[str, Any]]) -> None:
        """Each part has a value, or a run of values, for every column."""
        runs = [
            dict(zip(p, np.broadcast_arrays(*map(np.atleast_1d, p.values())), strict=True))
            for p in parts
        ]
        self.columns = {name: np.concatenate([run[name] for run in runs]) for name in runs[0]}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def where(self, **values: Any) -> FigureData:
        chosen = np.logical_and.reduce([self[name] == value for name, value in values.items()])
        return FigureData([{name: column[chosen] for name, column in self.columns.items()}])

    def distinct(self, name: str) -> list[Any]:
        return list(dict.fromkeys(self[name].tolist()))


def tables(findings: Findings) -> dict[FigureNumber, FigureData]:

    def paths(*names: str) -> FigureData:
        runs = product(names, MODELS)
        return FigureData(
            part for n, m in runs for part in _paths(findings[n, m], scenario=n, model=m)
        )

    def compared(name: str, every: int = 10) -> Iterable[tuple[str, str, dict[str, Any]]]:
        for model, controller in product(MODELS, plan.CONTROLLERS):
            trace = findings[name, model, controller].trace
            yield model, controller, {column: values[::every] for column, values in trace.items()}

    counts = [
        {"model": model, "trailers": count, **findings["trailer_count", model, count]}
        for model, count in product(MODELS, plan.TRAILER_COUNTS)
    ]
    nine = paths("circle_9")
    return {
        19: paths("circle"),
        20: nine,
        21: FigureData([{name: nine[name] for name in ("model", "unit", "t_s", "x_m")}]),
        22: paths("square", "s_curve"),
        23: FigureData(_speeds(*run) for run in compared("speed_sine")),
        "23b": FigureData(_speeds(*run) for run in compared("payload_step", every=1)),
        24: FigureData(_tracking(*run) for run in compared("speed_sine")),
        25: FigureData(_friction_drop(findings)),
        26: FigureData(_metric(row, "guiding_mse", "m2") for row in counts),
        27: FigureData(_metric(row, "control_effort", "N2") for row in counts),
        28: FigureData(_skid(findings)),
        30: FigureData(_capsize(findings)),
        31: FigureData(_heights(findings)),
    }


def _paths(result: Result, **labels: str) -> Iterable[dict[str, Any]]:
    trace = result.trace
    for unit in (name.removesuffix(".yaw") for name in trace if name.endswith(".yaw")):
        yield {
            **labels,
            "unit": unit,
            "t_s": trace["t"],
            "x_m": trace[f"{unit}.x"],
            "y_m": trace[f"{unit}.y"],
        }


def _speeds(model: str, controller: str, trace: dict[str, Any]) -> dict[str, Any]:
    sine: Any = load_without_warnings("paper_speed_sine").speed
    wanted = sine.mean + sine.amplitude * np.sin(2 * np.pi * trace["t"] / sine.period + sine.phase)
    speeds = {"wanted_m_per_s": wanted, "speed_m_per_s": trace["drive_unit.speed"]}
    labels = {"model": model, "controller": controller, "t_s": trace["t"]}
    return labels | speeds | {"force_N": (trace["force_left"] + trace["force_right"]) / 2}


def _tracking(model: str, controller: str, trace: dict[str, Any]) -> dict[str, Any]:
    places = {
        "x_m": trace["drive_unit.x"],
        "y_m": trace["drive_unit.y"],
        "guide_error_m": trace["guide_error"],
    }
    return {"model": model, "controller": controller, "t_s": trace["t"], **places}


def _friction_drop(findings: Findings) -> Iterable[dict[str, Any]]:
    for model in MODELS:
        result = findings["friction_drop", model]
        times, values = np.transpose(
            result.summary["scenario"]["floor"]["lateral_friction"]["points"]
        )
        for part in _paths(result, model=model):
            friction = np.where(part["t_s"] < times[-1], values[0], values[-1])
            off_line = np.hypot(part["x_m"], part["y_m"] - 10) - 10
            margin = result.trace[f"{part['unit']}.skid_margin"]
            yield part | {
                "outside_line_m": off_line,
                "lateral_friction": friction,
                "skid_margin": margin,
            }


def _metric(row: dict[str, Any], name: str, unit: str) -> dict[str, Any]:
    return {key: row[key] for key in ("model", "trailers", "outcome")} | {
        f"{name}_{unit}": row[name]
    }


def _limit(limit: Any, formula: float) -> dict[str, Any]:
    ended = {"event": limit.event or "none", "unit": limit.unit or "none"}
    return {"formula_m_per_s": formula, "speed_m_per_s": limit.speed, **ended}


def _skid(findings: Findings) -> Iterable[dict[str, Any]]:
    for case in product(MODELS, plan.TRAINS, plan.FRICTIONS, plan.RADII):
        row: dict[str, Any] = dict(
            zip(("model", "train", "friction", "radius_m"), case, strict=True)
        )
        yield row | _limit(
            findings[("skid", *case)], point_mass_speed(row["radius_m"], row["friction"])
        )


def _capsize(findings: Findings) -> Iterable[dict[str, Any]]:
    for model, radius in product(MODELS, plan.RADII):
        formula = point_mass_speed(radius, plan.HALF_TRACK / plan.HEIGHT)
        yield {
            "model": model,
            "radius_m": radius,
            **_limit(findings["capsize", model, radius], formula),
        }


def _heights(findings: Findings) -> Iterable[dict[str, Any]]:
    for model, half_track in product(MODELS, plan.HALF_TRACKS):
        height = findings["critical_height", model, half_track]
        heights = {"formula_height_m": half_track / plan.CRITICAL, "height_m": height}
        yield {"model": model, "b2_m": half_track, **heights, "c_crit": half_track / height}

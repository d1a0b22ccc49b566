"""What a finished run gives back."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inputs.fields import to_mapping
from ..output.trace import Rows
from ..scenario.schema.root import FORMAT, Scenario
from .log import Event, Log
from .plant import Run


class Result:
    """A finished run: its `outcome`, its `summary` as in summary.json, and its `trace`."""

    def __init__(self, summary: dict[str, Any], names: list[str], read: Callable[[], Rows]) -> None:
        self.outcome: str = summary["outcome"]
        self.summary = summary
        self._names, self._read = names, read

    @cached_property
    def trace(self) -> dict[str, NDArray[np.float64]]:
        """The columns of trace.csv by name."""
        return dict(zip(self._names, self._read().T, strict=True))


def summarise(
    scenario: Scenario,
    run: Run,
    log: Log,
    outcome: str,
    events: list[Event],
    books: tuple[dict[str, float] | None, dict[str, Any]],
) -> dict[str, Any]:
    steps = max(1, int(run.step))
    metrics = {
        "guiding_mse": run.squared_guide_error / steps,
        "control_effort": run.squared_force / steps,
        "max_guide_error": run.max_guide_error,
        "speed_rms_error": math.sqrt(run.squared_speed_error / steps),
        "distance": run.distance,
        "min_skid_margin": log["skid_margin"].min(),
        "min_capsize_margin": log["capsize_margin"].min(),
        "max_hitch_angle": run.max_hitch_angle,
        "max_hitch_force": log["joint_force"][:, 2:].max(initial=0.0),
    }
    clearance = float(log["clearance"].min())
    return {
        "format": FORMAT,
        "outcome": outcome,
        "time": round(float(run.step * run.dt), 9),
        "events": [vars(event).copy() for event in events],
        "metrics": {name: float(value) for name, value in metrics.items()}
        | {"min_clearance": clearance if clearance < math.inf else None}
        | {"unsettled_steps": int(run.unsettled_steps)}
        | books[1],
        **({"energy": books[0]} if books[0] else {}),
        "scenario": to_mapping(scenario),
    }

"""What a finished run gives back."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..inputs.fields import to_mapping
from ..scenario.schema.root import FORMAT
from ..scenario.tour.halts import is_tour
from .readout.energy import drive_train_metrics, energy_balance
from .rows import Array
from .state import State


class Result:
    """A finished run: its `outcome`, its `summary` as in summary.json, and its `trace`."""

    def __init__(
        self, summary: dict[str, Any], names: list[str], read: Callable[[], Array]
    ) -> None:
        self.outcome: str = summary["outcome"]
        self.summary = summary
        self._names, self._read = names, read

    @cached_property
    def trace(self) -> dict[str, Array]:
        """The columns of trace.csv by name."""
        rows = self._read()
        del self._read  # it may hold the rows a second time
        return dict(zip(self._names, rows.T, strict=True))


def summarise(end: State) -> dict[str, Any]:
    tour, setup, lap = end._tour, end._tour.setup, end._tour.mission.length
    sums, physics, log = end._tables.progress, end._tables.physics, end._log.whole()
    steps, clearance = max(1, sums.step), float(log["clearance"].min())
    metrics = {
        "guiding_mse": sums.squared_guide_error / steps,
        "control_effort": sums.squared_force / steps,
        "max_guide_error": sums.max_guide_error,
        "speed_rms_error": math.sqrt(sums.squared_speed_error / steps),
        "distance": sums.distance,
        "min_skid_margin": float(log["skid_margin"].min()),
        "min_capsize_margin": float(log["capsize_margin"].min()),
        "max_hitch_angle": sums.max_hitch_angle,
        "max_hitch_force": float(log["joint_force"][:, 2:].max(initial=0.0)),
        "min_clearance": clearance if clearance < math.inf else None,
        "unsettled_steps": sums.unsettled_steps,
        **drive_train_metrics(
            setup, physics, end.time, lap, float(abs(np.diff(log["station"])).sum())
        ),
    }
    has_energy = setup.model.constants.tracks_energy
    return {
        "format": FORMAT,
        "outcome": end.outcome,
        "time": round(end.time, 9),
        "events": [vars(event).copy() for event in end._events],
        "metrics": metrics,
        **({"energy": energy_balance(setup, tour.stored_energy, physics)} if has_energy else {}),
        **({"stops": [visit._asdict() for visit in tour.visits]} if is_tour(end._scenario) else {}),
        "scenario": to_mapping(end._scenario),
    }

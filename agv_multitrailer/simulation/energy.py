"""A run's energy books and its wear, for the summary."""

from __future__ import annotations

import math
from typing import Any

from ..kernels import column, fields_of
from ..physics.drivetrain.energy import stored_energy
from .plant import Plant

LOSSES = ("electrical", "rolling_and_brakes", "tyre_slip", "joints", "impacts")


class Accounts:
    """Opened at the start of a run."""

    def __init__(self, plant: Plant) -> None:
        self._constants = fields_of(plant.model.constants)
        self._stored = (
            stored_energy(plant.model, plant.state) if self._constants["keeps_books"] else None
        )

    def close(
        self, plant: Plant, lap: float, driven: float
    ) -> tuple[dict[str, float] | None, dict[str, Any]]:
        """The books in J, if they were kept, and the metrics. `lap` is the path's length."""
        metrics, constants, train = {}, self._constants, fields_of(plant.state.train)
        if constants["wear_rate"]:
            metrics["max_wear"] = max(column(plant.state.wheels, "worn"))
        if self._stored is None:
            return None, metrics
        if constants["battery_capacity"] or constants["motor_gain"]:
            metrics["energy_wh"] = used = train["supplied"] / 3600
            metrics["wh_per_lap"] = (
                used * lap / driven if lap < math.inf and driven > 0.01 * lap else None
            )
        if constants["battery_capacity"]:
            metrics["final_charge"] = train["charge"]
        stored = zip(
            ("kinetic", "potential"),
            stored_energy(plant.model, plant.state),
            self._stored,
            strict=True,
        )
        spent = {name: now - before for name, now, before in stored} | {
            name: train[name] for name in LOSSES
        }
        return {
            "supplied": train["supplied"],
            **spent,
            "residual": train["supplied"] - sum(spent.values()),
        }, metrics

"""A run's energy balance and its wear, for the summary."""

from __future__ import annotations

import math
from typing import Any

from ...kernels import column
from ...physics.drivetrain.energy import stored_energy
from ...physics.state import PhysicsState
from ..tables import Setup
from .duty import drive_duty

LOSSES = ("electrical", "rolling_and_brakes", "tyre_slip", "joints", "impacts", "wheel_springs")


def energy_balance(
    setup: Setup, before: tuple[float, float], end: PhysicsState
) -> dict[str, float]:
    """In J. `before` is the kinetic and the potential energy that it was given."""
    after = stored_energy(setup.model, setup.world, end)
    spent = {"kinetic": after[0] - before[0], "potential": after[1] - before[1]}
    spent |= {name: getattr(end.train, name) for name in LOSSES}
    if setup.model.constants.has_drive_losses:
        spent["drive_losses"] = end.train.drive_losses
    supplied = end.train.supplied
    return {"supplied": supplied, **spent, "residual": supplied - sum(spent.values())}


def drive_train_metrics(
    setup: Setup, state: PhysicsState, time: float, lap: float, driven: float
) -> dict[str, Any]:
    """`lap` is the path's length, and `driven` how much of it the train has covered."""
    metrics, constants = dict[str, Any](), setup.model.constants
    if constants.wear_rate:
        metrics["max_wear"] = max(column(state.wheels, "worn"))
    if duty := drive_duty(constants, state.train, time):
        metrics |= {"rms_drive_force": duty.rms_force, "derated_time": round(duty.derated_time, 9)}
    is_electric = constants.battery_capacity or constants.motor_gain or constants.has_drive_losses
    if constants.tracks_energy and is_electric:
        metrics["energy_wh"] = used = state.train.supplied / 3600
        metrics["wh_per_lap"] = (
            used * lap / driven if lap < math.inf and driven > 0.01 * lap else None
        )
        if constants.battery_capacity:
            metrics["final_charge"] = state.train.charge
    return metrics

"""Puts a train at another speed where it is, to try a stop from that speed."""

from __future__ import annotations

from ..kernels import entry_point
from ..vehicle.model import Model
from .drivetrain.drive import read_encoders
from .state import PhysicsState


@entry_point
def scale_speed(model: Model, state: PhysicsState, factor: float) -> None:
    """All that grows with the speed along a given track. Slip angles and leans stay as they are."""
    for index in range(len(state.bodies)):
        body = state.bodies[index]
        body.velocity_x, body.velocity_y = factor * body.velocity_x, factor * body.velocity_y
        body.yaw_rate, body.joint_rate = factor * body.yaw_rate, factor * body.joint_rate
        if model.constants.has_terrain:  # it climbs and pitches with the floor
            body.z_rate *= factor
            body.lean_rate_x *= factor
            body.lean_rate_y *= factor
    for number in range(len(state.wheels)):
        wheel = state.wheels[number]
        wheel.velocity_x, wheel.velocity_y = factor * wheel.velocity_x, factor * wheel.velocity_y
        wheel.rate, wheel.rise_rate = factor * wheel.rate, factor * wheel.rise_rate
    read_encoders(model, state, 0.0)

"""One time step of the multibody model."""

from __future__ import annotations

import math

from ..kernels import clamp, kernel
from .alarms import assess
from .contact import solve_contacts
from .floor import feel_floor
from .joint import prepare_joints
from .loads import adopt_loads, find_loads, loads_have_settled, relax_loads
from .model import DRIVEN, Model
from .motion import integrate, look_ahead, prediction_error
from .payload import weigh
from .state import State
from .tyre import prepare_tyres, turn_wheels

MAX_ROUNDS = 60
PREDICTION_TOLERANCE = 0.02  # rad/s²
MAX_TURN = 0.05  # rad of any body in one substep
MAX_SUBSTEPS = 1000


@kernel
def set_inputs(model: Model, state: State, left: float, right: float, brake: float) -> None:
    """Ask for wheel forces in N and a brake from 0 to 1; each is held within its range."""
    for index in range(len(model.wheels)):
        fixed, wheel = model.wheels[index], state.wheels[index]
        wheel.brake = clamp(brake, 0.0, 1.0)
        if fixed.kind == DRIVEN:
            force = left if fixed.y > 0.0 else right
            wheel.drive_force = clamp(force, -fixed.max_force, fixed.max_force)


@kernel
def stand(model: Model, state: State) -> None:
    """Give a train at rest its masses, its floor and its static loads."""
    for index in range(len(model.bodies)):
        weigh(model, state, index)
    feel_floor(model, state)
    look_ahead(state, 0.0)
    find_loads(model, state)
    adopt_loads(state)
    assess(model, state)


@kernel
def advance(model: Model, state: State, step: float) -> bool:
    """Move the train on by `step` seconds. False if the forces did not settle to tolerance."""
    settled, substeps = True, _substeps_needed(model, state, step)
    dt = step / substeps
    for _ in range(substeps):
        settled &= _find_forces(model, state, dt)
        integrate(model, state, dt)
    assess(model, state)
    return settled


@kernel
def _find_forces(model: Model, state: State, dt: float) -> bool:
    """Forces depend on loads and on the mid-step pose, which depend on the forces: iterate."""
    prepare_joints(model, state, dt)
    fraction = 1.0
    for round_ in range(MAX_ROUNDS):
        look_ahead(state, dt)
        prepare_tyres(model, state, dt)
        solved = solve_contacts(model, state, dt)
        find_loads(model, state)
        settled = (
            loads_have_settled(model, state) and prediction_error(state) < PREDICTION_TOLERANCE
        )
        if settled or round_ == MAX_ROUNDS - 1:
            break
        fraction = relax_loads(state, fraction, round_ == 0)
    turn_wheels(model, state, dt)
    if settled:  # otherwise keep the loads that the forces obey
        adopt_loads(state)
    return settled and solved


@kernel
def _substeps_needed(model: Model, state: State, step: float) -> int:
    """One, unless a body whips round or swings fast on a taut hitch."""
    fastest_squared = 0.0
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        tension = abs(body.joint_force_x) + abs(body.joint_force_y)
        swing_squared = 4.0 * tension * model.bodies[index].hitch / body.inertia
        turn = body.yaw_rate / MAX_TURN
        fastest_squared = max(fastest_squared, swing_squared, turn * turn)
    return 1 + int(min(step * math.sqrt(fastest_squared), MAX_SUBSTEPS))

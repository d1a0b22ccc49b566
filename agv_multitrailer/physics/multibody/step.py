"""One time step of the multibody model."""

from __future__ import annotations

import math

from ...kernels import kernel, rare_kernel
from ...vehicle.model import Model
from ..alarms import assess, is_calm
from ..drivetrain.drive import power_drives, read_encoders, share_drive, turn_wheels
from ..drivetrain.energy import keep_books, wear_wheels
from ..ground.friction import feel_floor
from ..ground.terrain import feel_relief
from ..motion import integrate, look_ahead, prediction_error
from ..payload import weigh
from ..state import State
from .contact import solve_contacts
from .joint import prepare_joints
from .loads import adopt_loads, find_loads, find_standing_loads, loads_have_settled, relax_loads
from .rolling import solve_rolling, still_grips
from .steadiness import note_motion
from .tyre import prepare_tyres

MAX_ROUNDS, ROLLING_ROUNDS = 60, 3
PREDICTION_TOLERANCE = 0.02  # rad/s²
MAX_TURN = 0.05  # rad of any body in one substep
MAX_SUBSTEPS = 1000


@kernel
def stand(model: Model, state: State, dt: float) -> None:
    """Give a train at its start its masses, its floor and its static loads."""
    for index in range(len(model.bodies)):
        weigh(model, state, index)
    look_ahead(state, 0.0)
    for _ in range(2 if len(model.strips) else 1):  # its attitude and its loads need each other
        if len(model.strips):
            feel_relief(model, state, dt, True)
        find_standing_loads(model, state)
        adopt_loads(state)
    feel_floor(model, state)
    read_encoders(model, state, 0.0)
    assess(model, state)


@kernel
def advance(model: Model, state: State, step: float) -> bool:
    """Move the train on by `step` seconds. False if the forces did not settle to tolerance."""
    settled, constants, train = True, model.constants[0], state.train[0]
    substeps = 1 if train.is_unchanged else _substeps_needed(model, state, step)
    dt = step if substeps == 1 else step / substeps
    for _ in range(substeps):
        power_drives(model, state, dt)
        prepare_joints(model, state, dt)
        if not (constants.is_plain and _roll_on(model, state, dt)):
            train.has_notes = train.is_unchanged = False
            settled &= _find_forces(model, state, dt)
        if constants.keeps_books:
            keep_books(model, state, dt)
        if constants.wear_rate > 0.0:
            wear_wheels(model, state, dt)
        integrate(model, state, dt)
    train.is_unchanged = train.is_unchanged and substeps == 1 and is_calm(model, state)
    if not train.is_unchanged:
        assess(model, state)
    return settled


@kernel
def _roll_on(model: Model, state: State, dt: float) -> bool:
    """Whether the step is an easy one, and so solved."""
    for _ in range(ROLLING_ROUNDS):
        look_ahead(state, dt)
        share_drive(model, state)
        if not solve_rolling(model, state, dt):
            return False
        if state.train[0].is_unchanged:
            turn_wheels(model, state, dt)
            return True
        find_loads(model, state)
        grips, loads_are_near = still_grips(model, state)
        if not grips:
            return False
        if loads_are_near and prediction_error(state) < PREDICTION_TOLERANCE:
            turn_wheels(model, state, dt)
            adopt_loads(state)
            note_motion(model, state)
            return True
        adopt_loads(state)
        state.train[0].has_notes = False
    return False


@rare_kernel
def _find_forces(model: Model, state: State, dt: float) -> bool:
    """Forces depend on loads and on the mid-step pose, which depend on the forces: iterate."""
    fraction = 1.0
    for round_ in range(MAX_ROUNDS):
        look_ahead(state, dt)
        share_drive(model, state)
        prepare_tyres(model, state, dt)
        settled = solved = solve_contacts(model, state, dt)
        if state.train[0].hits_wall:  # a blow, of which a static balance can say nothing
            break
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
        fastest_squared = max(
            fastest_squared, max(swing_squared, body.yaw_rate * body.yaw_rate * (1.0 / MAX_TURN**2))
        )
    if step * step * fastest_squared < 1.0:
        return 1
    return 1 + int(min(step * math.sqrt(fastest_squared), MAX_SUBSTEPS))

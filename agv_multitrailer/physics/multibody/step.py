"""One time step of the multibody model."""

from __future__ import annotations

import math

from ...kernels import entry_point, feature, kernel
from ...vehicle.model import Model
from ...world.world import World
from ..alarms import is_calm, update_alarms
from ..drivetrain.drive import power_drives, read_encoders, share_drive, turn_wheels
from ..drivetrain.energy import account_energy, wear_wheels
from ..ground.friction import sample_floor
from ..ground.terrain import sample_terrain
from ..motion import integrate, predict_mid_step, prediction_error
from ..payload import update_mass_properties
from ..scratch import Scratch
from ..state import PhysicsState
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


@entry_point
def stand(model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Give a train at its start its masses, its floor and its static loads."""
    for index in range(len(model.bodies)):
        update_mass_properties(model, state, index)
    predict_mid_step(state, scratch, 0.0)
    for _ in range(2 if len(world.strips) else 1):  # its attitude and its loads need each other
        if len(world.strips):
            sample_terrain(model, world, state, dt, True)
        find_standing_loads(model, world, state, scratch)
        adopt_loads(state, scratch)
    sample_floor(model, world, state)
    read_encoders(model, state, 0.0)
    update_alarms(model, state)


@feature
def advance(model: Model, world: World, state: PhysicsState, scratch: Scratch, step: float) -> bool:
    """Move the train on by `step` seconds. False if the forces did not settle to tolerance."""
    settled, constants, train = True, model.constants, state.train
    substeps = 1 if train.is_unchanged else _substeps_needed(model, state, step)
    dt = step if substeps == 1 else step / substeps
    for _ in range(substeps):
        power_drives(model, state, dt)
        prepare_joints(model, state, scratch, dt)
        if not (
            constants.is_plain
            and len(world.strips) == 0
            and _roll_on(model, world, state, scratch, dt)
        ):
            train.has_notes = train.is_unchanged = False
            settled &= find_forces(model, world, state, scratch, dt)
        if constants.tracks_energy:
            account_energy(model, state, scratch, dt)
        if constants.wear_rate > 0.0:
            wear_wheels(model, state, dt)
        integrate(model, state, dt)
    train.is_unchanged = train.is_unchanged and substeps == 1 and is_calm(model, state)
    if not train.is_unchanged:
        update_alarms(model, state)
    return settled


@kernel
def _roll_on(model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Whether the step is an easy one, and so solved."""
    for _ in range(ROLLING_ROUNDS):
        predict_mid_step(state, scratch, dt)
        share_drive(model, state)
        if not solve_rolling(model, world, state, scratch, dt):
            return False
        if state.train.is_unchanged:
            turn_wheels(model, state, dt)
            return True
        find_loads(model, world, state, scratch)
        grips, loads_are_near = still_grips(model, state, scratch)
        if not grips:
            return False
        if loads_are_near and prediction_error(state, scratch) < PREDICTION_TOLERANCE:
            turn_wheels(model, state, dt)
            adopt_loads(state, scratch)
            note_motion(model, world, state)
            return True
        adopt_loads(state, scratch)
        state.train.has_notes = False
    return False


@entry_point
def find_forces(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float
) -> bool:
    """Forces depend on loads and on the mid-step pose, which depend on the forces: iterate."""
    fraction = 1.0
    for round_ in range(MAX_ROUNDS):
        predict_mid_step(state, scratch, dt)
        share_drive(model, state)
        prepare_tyres(model, state, scratch, dt)
        settled = solved = solve_contacts(model, state, scratch, dt)
        if state.train.hits_wall:  # a blow, of which a static balance can say nothing
            break
        find_loads(model, world, state, scratch)
        settled = (
            loads_have_settled(model, world, state, scratch)
            and prediction_error(state, scratch) < PREDICTION_TOLERANCE
        )
        if settled or round_ == MAX_ROUNDS - 1:
            break
        fraction = relax_loads(state, scratch, fraction, round_ == 0)
    turn_wheels(model, state, dt)
    if settled:  # otherwise keep the loads that the forces obey
        adopt_loads(state, scratch)
    return settled and solved


@kernel
def _substeps_needed(model: Model, state: PhysicsState, step: float) -> int:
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

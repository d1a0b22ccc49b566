"""One time step of the multibody model."""

from __future__ import annotations

import math

from ...kernels import entry_point, feature, kernel
from ...kernels.lanes import blocks, lanes, largest_lane, rarely, where
from ...vehicle.model import Model
from ...world.world import World
from ..alarms import update_alarms
from ..drivetrain.drive import power_drives, share_drive, turn_wheels
from ..drivetrain.energy import account_energy, wear_wheels
from ..ground.terrain import sample_terrain, watch_for_bumps
from ..motion import integrate, predict_mid_step, prediction_holds
from ..scratch import Scratch
from ..state import PhysicsState
from ..statics import adopt_loads
from .caster import swivel_casters
from .contact import solve_contacts
from .joint import prepare_joints
from .loads import find_joint_forces, find_loads, loads_have_settled, relax_loads
from .rolling import FAILS, SOLVED, solve_rolling
from .rollover import update_rollover
from .seated import prepare_seated_springs
from .suspension import prepare_leaning, prepare_wheel_springs
from .tyre import keep_for_next_step, prepare_tyres

MAX_ROUNDS, ROLLING_ROUNDS = 60, 3
MAX_TURN = 0.05  # rad of any body in one substep
BOUNCE_RATE = 999.0  # substeps a second, at least, while wheels bounce
MAX_SUBSTEPS = 1000


@feature
def advance(model: Model, world: World, state: PhysicsState, scratch: Scratch, step: float) -> bool:
    """Move the train on by `step` seconds. False if the forces did not settle to tolerance."""
    settled, constants = True, model.constants
    if constants.has_terrain:
        watch_for_bumps(model, world, state, step)
    substeps = _substeps_needed(model, state, step)
    dt = step if substeps == 1 else step / substeps
    for _ in range(substeps):
        settled &= substep(model, world, state, scratch, dt)
    update_rollover(model, state, scratch)
    update_alarms(model, state, step)
    return settled


@entry_point
def substep(model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """From the forces to the new poses. Within the caller's loop it would be slower."""
    constants = model.constants
    if constants.has_terrain:
        sample_terrain(model, world, state, dt, False)
    power_drives(model, state, dt)
    prepare_joints(model, state, scratch, dt)
    settled = _find_accelerations(model, state, scratch, dt)
    turn_wheels(model, state, dt)
    keep_for_next_step(model, state, scratch)
    find_joint_forces(model, state, scratch)
    if constants.tracks_energy:
        account_energy(model, state, scratch, dt)
    if constants.wear_rate > 0.0:
        wear_wheels(model, state, dt)
    integrate(model, state, scratch, dt)
    if constants.has_caster_trail:
        swivel_casters(model, state, dt)
    return settled


@kernel
def _find_accelerations(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """By the short cuts for seated springs and for rolling wheels, where they hold."""
    constants = model.constants
    is_seated = prepare_leaning(model, state, scratch, dt)
    is_seated &= constants.is_plain and not constants.tracks_energy
    if is_seated:
        prepare_seated_springs(model, state, scratch, dt)
    else:
        prepare_wheel_springs(model, state, scratch, dt)
    if constants.is_plain and _roll_on(model, state, scratch, dt, is_seated):
        return True
    if is_seated:
        prepare_wheel_springs(model, state, scratch, dt)
    return find_forces(model, state, scratch, dt)


@kernel
def _roll_on(
    model: Model, state: PhysicsState, scratch: Scratch, dt: float, is_seated: bool
) -> bool:
    """Whether the step is an easy one, and so solved."""
    for _ in range(ROLLING_ROUNDS):
        predict_mid_step(state, scratch, dt)
        share_drive(model, state)
        result = solve_rolling(model, state, scratch, dt, is_seated)
        if result == FAILS:
            return False
        if result == SOLVED and prediction_holds(model, state, scratch):
            state.train.has_new_loads = True
            return True
        adopt_loads(state, scratch)
    return False


@entry_point
def find_forces(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Fixed-point iteration: grip depends on the loads and the mid-step pose, and they on it."""
    fraction = 1.0
    for round_ in range(MAX_ROUNDS):
        predict_mid_step(state, scratch, dt)
        share_drive(model, state)
        prepare_tyres(model, state, scratch, dt)
        solved = solve_contacts(model, state, scratch, dt)
        find_loads(model, state, scratch)
        settled = loads_have_settled(model, state, scratch) and prediction_holds(
            model, state, scratch
        )
        if settled or round_ == MAX_ROUNDS - 1:
            break
        fraction = relax_loads(model, state, scratch, fraction, round_ == 0)
    state.train.has_new_loads = settled  # otherwise keep the loads that the forces obey
    return settled and solved


@kernel
def _substeps_needed(model: Model, state: PhysicsState, step: float) -> int:
    """One, unless a body bounces, whips round, or swings fast on a taut hitch: ω² = 4 J l / I."""
    fastest_squared = BOUNCE_RATE**2 if state.train.bounces_for > 0.0 else 0.0
    for block in blocks(model.bodies):
        fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
        tension = abs(body.joint_force_x) + abs(body.joint_force_y)
        swing = 4.0 * tension * fixed.hitch
        turning = body.yaw_rate * body.yaw_rate + body.lean_rate_x * body.lean_rate_x
        turning = (turning + body.lean_rate_y * body.lean_rate_y) * (1.0 / MAX_TURN**2)
        if rarely(max(swing, turning * body.inertia) * (step * step) > 0.5 * body.inertia):
            own = where(fixed.exists, max(swing / body.inertia, turning), 0.0)
            fastest_squared = max(fastest_squared, largest_lane(own))
    if step * step * fastest_squared < 1.0:
        return 1
    return 1 + int(min(step * math.sqrt(fastest_squared), MAX_SUBSTEPS))

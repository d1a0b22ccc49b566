"""Wheel loads and joint forces from a solved step, and the iteration between loads and grip."""

from __future__ import annotations

from ...kernels import kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    lanes_behind,
    plus_lanes,
    where,
)
from ...vehicle.model import CASTER, Model
from ..lean import uprightness
from ..motion import acceleration_terms
from ..scratch import Scratch
from ..state import PhysicsState
from .inertia import forward_mass

LOAD_TOLERANCE = 1e-5  # of a body's weight
FRICTION_TOLERANCE = 1e-6
MOST_CLIMBING = 0.2  # g; more is a blow, not a drive along a slope


@kernel
def find_loads(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """N = max(press, 0) cos θ g / (g + a sin θ), where the floor under the body slopes by θ.

    The last factor takes out the upward part of an acceleration a along that slope.
    """
    for block in blocks(model.bodies):
        body, normal = lanes(state.bodies, block), 1.0
        if model.constants.has_terrain:
            climbing = body.rise_x * body.acceleration_x + body.rise_y * body.acceleration_y
            climbing = min(max(climbing / model.constants.gravity_z, -MOST_CLIMBING), MOST_CLIMBING)
            normal = uprightness(body.rise_x, body.rise_y) / (1.0 + climbing)
        for group in groups(model.wheels, block):
            press = lanes(state.wheels, group).press
            lanes(scratch.wheels, group).new_load = max(press, 0.0) * normal


@kernel
def find_joint_forces(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """Newton's law for each body from the rear: J = m (a_c - g) - Σ F + the next body's J."""
    for block in blocks(model.bodies):
        _set_own_joint_forces(model, state, scratch, block)
    force_x = force_y = load = 0.0
    for index in range(len(model.bodies) - 1, -1, -1):
        body = state.bodies[index]
        body.joint_force_x = force_x = force_x + body.joint_force_x
        body.joint_force_y = force_y = force_y + body.joint_force_y
        body.joint_load = load = load + body.joint_load
        cos, sin = body.turn_cos, body.turn_sin
        force_x, force_y = cos * force_x - sin * force_y, sin * force_x + cos * force_y


@kernel
def _set_own_joint_forces(model: Model, state: PhysicsState, scratch: Scratch, block: int) -> None:
    """As if nothing were hitched to each body."""
    body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
    x, y, z = acceleration_terms(body, body.cm_x, body.cm_y, body.cm_z)
    force_x, force_y = forward_mass(body) * x - work.free_x, body.mass * y - work.free_y
    load = body.mass * z - work.free_z
    for group in groups(model.wheels, block):
        wheel = lanes(state.wheels, group)
        press = max(wheel.press, 0.0)
        force_x, force_y, load = force_x - wheel.force_x, force_y - wheel.force_y, load - press
        if model.constants.has_terrain:
            force_x += press * wheel.gradient_x
            force_y += press * wheel.gradient_y
    body.joint_force_x, body.joint_force_y, body.joint_load = force_x, force_y, load


@kernel
def loads_have_settled(model: Model, state: PhysicsState, scratch: Scratch) -> bool:
    """Whether the forces found at the old loads are also right for the new ones."""
    for block in blocks(model.bodies):
        own, behind = lanes(state.bodies, block).mass, lanes_behind(state.bodies, block).mass
        carried = where(lanes(model.bodies, block).is_part_of_next, behind, own)
        weight = carried * model.constants.gravity_z
        for group in groups(model.wheels, block):
            place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            new_load = lanes(scratch.wheels, group).new_load
            has_moved = abs(new_load - wheel.load) > LOAD_TOLERANCE * weight
            is_overdrawn = wheel.usage * wheel.load - new_load > FRICTION_TOLERANCE * weight
            if any_lane(place.exists & (has_moved | is_overdrawn & (place.kind != CASTER))):
                return False
    return True


@kernel
def relax_loads(
    model: Model, state: PhysicsState, scratch: Scratch, fraction: float, is_first: bool
) -> float:
    """Go part of the way to the new loads, and return the part.

    A wheel about to spin gains side force steeply with load and loses load to that force, so full
    steps can swing for ever. Aitken's method sizes each step from the last two.
    """
    agreement = swing = 0.0
    for block in blocks(model.bodies):
        own_agreement = own_swing = 0.0
        for group in groups(model.wheels, block):
            work = lanes(scratch.wheels, group)
            gap = work.new_load - lanes(state.wheels, group).load
            gap = where(lanes(model.wheels, group).exists, gap, 0.0)
            own_agreement += work.load_gap * (work.load_gap - gap)
            own_swing += (work.load_gap - gap) * (work.load_gap - gap)
            work.load_gap = gap
        agreement, swing = plus_lanes(agreement, own_agreement), plus_lanes(swing, own_swing)
    if not is_first and swing > 0.0:
        fraction = min(1.0, fraction * (agreement / swing if agreement > 0.0 else 2.0))
    for block in blocks(model.bodies):
        for group in groups(model.wheels, block):
            lanes(state.wheels, group).load += fraction * lanes(scratch.wheels, group).load_gap
    return fraction

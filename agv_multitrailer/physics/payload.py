"""What each body carries: its mass properties, and whether an unsecured package stays put."""

from __future__ import annotations

from ..kernels import entry_point, feature
from ..vehicle.model import Model
from .motion import felt_gravity
from .state import PhysicsState


@entry_point
def update_mass_properties(model: Model, state: PhysicsState, index: int) -> None:
    """Mass, centre of mass and inertias, by the parallel-axis theorem (equations 16 to 18)."""
    fixed, body = model.bodies[index], state.bodies[index]
    mass = sum_x = sum_y = sum_z = 0.0
    for number in range(fixed.first_part, fixed.end_part):
        part, own = model.parts[number], state.parts[number].mass
        mass += own
        sum_x += own * part.x
        sum_y += own * part.y
        sum_z += own * part.z
    body.mass, body.cm_x, body.cm_y, body.cm_z = mass, sum_x / mass, sum_y / mass, sum_z / mass
    body.inertia = body.roll_inertia = body.pitch_inertia = 0.0
    body.product_xy = body.product_xz = body.product_yz = 0.0
    for number in range(fixed.first_part, fixed.end_part):
        part, own = model.parts[number], state.parts[number].mass
        x, y, z = part.x - body.cm_x, part.y - body.cm_y, part.z - body.cm_z
        body.inertia += own * (part.inertia_per_mass + x * x + y * y)
        body.roll_inertia += own * (part.roll_inertia_per_mass + y * y + z * z)
        body.pitch_inertia += own * (part.pitch_inertia_per_mass + x * x + z * z)
        body.product_xy += own * x * y
        body.product_xz += own * x * z
        body.product_yz += own * y * z


@feature
def sheds_load(model: Model, state: PhysicsState, index: int) -> bool:
    """Whether an unsecured package topples, or slides: |g - a| along the deck > μ times into it."""
    fixed = model.bodies[index]
    for number in range(fixed.first_part, fixed.end_part):
        part = model.parts[number]
        if not part.is_loose or state.parts[number].mass == 0.0:
            continue
        x, y, down = felt_gravity(model, state.bodies[index], part.x, part.y, part.z)
        grip = part.deck_friction * down
        if x * x + y * y > grip * grip + 1e-12:
            return True
        if abs(x) > part.steadiness_x * down or abs(y) > part.steadiness_y * down:
            return True
    return False

"""What each body carries: its mass properties, and whether an unsecured package stays put."""

from __future__ import annotations

from ..kernels import kernel
from ..vehicle.model import Model
from .motion import felt_gravity
from .state import State


@kernel
def weigh(model: Model, state: State, index: int) -> None:
    """Combine a body's parts into its mass, centre of mass and inertias (equations 16 to 18)."""
    fixed, body = model.bodies[index], state.bodies[index]
    state.train[0].has_notes = False
    mass = sum_x = sum_y = sum_z = 0.0
    for number in range(fixed.first_part, fixed.end_part):
        part = state.parts[number]
        mass += part.mass
        sum_x += part.mass * part.x
        sum_y += part.mass * part.y
        sum_z += part.mass * part.z
    body.mass, body.cm_x, body.cm_y, body.cm_z = mass, sum_x / mass, sum_y / mass, sum_z / mass
    body.inertia = body.product_xz = body.product_yz = 0.0
    for number in range(fixed.first_part, fixed.end_part):
        part = state.parts[number]
        x, y, z = part.x - body.cm_x, part.y - body.cm_y, part.z - body.cm_z
        body.inertia += part.mass * (part.inertia_per_mass + x * x + y * y)
        body.product_xz += part.mass * x * z
        body.product_yz += part.mass * y * z


@kernel
def sheds_load(model: Model, state: State, index: int) -> bool:
    """Whether an unsecured package would slide on its deck, or topple."""
    fixed, down = model.bodies[index], state.bodies[index].gravity_z
    for number in range(fixed.first_part, fixed.end_part):
        part = state.parts[number]
        if not part.is_loose or part.mass == 0.0:
            continue
        x, y = felt_gravity(state, index, part.x, part.y)
        grip = part.deck_friction * down
        if x * x + y * y > grip * grip + 1e-12:
            return True
        if abs(x) > part.steadiness_x * down or abs(y) > part.steadiness_y * down:
            return True
    return False

"""What the floor is like under each wheel: its own values, zones on top, and a smooth factor."""

from __future__ import annotations

import math

from ...kernels import clamp, entry_point, feature, kernel
from ...vehicle.model import Model
from ...world.friction_field import friction_factor, mix
from ...world.world import SurfaceArea, World
from ..motion import wheel_place
from ..multibody.tyre import in_wheel_axes
from ..state import PhysicsState, WheelState
from .soil import strength_used

MOST_ADHESION = 10.0  # of a wheel's load
STALLED = 1e-4  # m/s


@entry_point
def sample_floor(model: Model, world: World, state: PhysicsState) -> None:
    """Give each wheel the friction and rolling resistance of the place where it stands."""
    if not world.floor.is_uniform:
        sample_varied_floor(model, world, state)
        return
    floor = state.surfaces[0]
    for index in range(len(state.wheels)):
        wheel = state.wheels[index]
        wheel.friction, wheel.lateral_friction = floor.friction, floor.lateral_friction
        wheel.rolling_resistance = floor.rolling_resistance


@feature
def sample_varied_floor(model: Model, world: World, state: PhysicsState) -> None:
    """Blend each zone in turn over the floor's values, then apply the friction field."""
    for index in range(len(model.wheels)):
        wheel, (x, y) = state.wheels[index], wheel_place(model, state, index)
        floor = state.surfaces[0]
        along, across, rolling = floor.friction, floor.lateral_friction, floor.rolling_resistance
        cohesion = modulus = sinkage = 0.0
        for number in range(1, len(state.surfaces)):
            zone, area = state.surfaces[number], world.surfaces[number]
            cover = _cover(area, x, y)
            along = mix(along, zone.friction, cover)
            across = mix(across, zone.lateral_friction, cover)
            rolling = mix(rolling, zone.rolling_resistance, cover)
            cohesion = mix(cohesion, area.cohesion, cover)
            modulus = mix(modulus, area.shear_modulus, cover)
            own_sinkage = 0.0 if area.shear_modulus == 0.0 else zone.rolling_resistance
            sinkage = mix(sinkage, own_sinkage, cover)
        factor = friction_factor(world, x, y)
        wheel.friction, wheel.lateral_friction = factor * along, factor * across
        wheel.rolling_resistance = rolling
        if world.floor.has_soil:
            _stand_in_soil(model, state, index, cohesion, modulus)
            _subtract_sinkage(wheel, sinkage if modulus > 0.0 else 0.0)


@kernel
def _stand_in_soil(
    model: Model, state: PhysicsState, index: int, cohesion: float, modulus: float
) -> None:
    """Mohr-Coulomb strength: cohesion c on a patch of area A adds c A / F_z to the friction.

    Sideways, Janosi's law counts as its secant at the last step's slip.
    """
    fixed, wheel = model.wheels[index], state.wheels[index]
    wheel.shear_modulus, wheel.lateral_slip = modulus, model.constants.lateral_slip
    if modulus > 0.0:
        adhesion = min(cohesion * fixed.patch_area / max(wheel.load, 1e-9), MOST_ADHESION)
        wheel.friction = wheel.friction + adhesion
        wheel.lateral_friction = wheel.lateral_friction + adhesion
        along, across = in_wheel_axes(state.wheels[index], wheel.velocity_x, wheel.velocity_y)
        slip = clamp(abs(across) / max(abs(along), 1e-9), 1e-9, 1.0)
        used = strength_used(slip * fixed.patch_length / modulus)
        wheel.lateral_slip = max(
            wheel.lateral_slip, slip / (used * max(wheel.lateral_friction, 1e-9))
        )


@kernel
def _subtract_sinkage(wheel: WheelState, sinkage: float) -> None:
    """Drawbar pull is thrust less compaction resistance: μ falls by `sinkage` while a wheel pulls.

    Unlike a bearing's drag, sinkage is outside the wheel: the soil's thrust must overcome it.
    """
    is_pulling = wheel.drive_force * wheel.velocity_x > -STALLED * abs(wheel.drive_force)
    wheel.sinkage_grip = min(sinkage, wheel.friction) if is_pulling else 0.0
    wheel.friction -= wheel.sinkage_grip


@kernel
def _cover(zone: SurfaceArea, x: float, y: float) -> float:
    """1 inside the zone, then the smoothstep 3 n² - 2 n³, with n = 1 - distance / blend, to 0."""
    east, north = x - zone.x, y - zone.y
    beyond_x = max(0.0, abs(zone.cos_yaw * east + zone.sin_yaw * north) - zone.half_length)
    beyond_y = max(0.0, abs(zone.cos_yaw * north - zone.sin_yaw * east) - zone.half_width)
    distance = math.sqrt(beyond_x * beyond_x + beyond_y * beyond_y) - zone.radius
    if distance <= 0.0:
        return 1.0
    if distance >= zone.blend:
        return 0.0
    nearness = 1.0 - distance / zone.blend
    return nearness * nearness * (3.0 - 2.0 * nearness)

"""What the floor is like under each wheel: its own values, zones on top, and a smooth factor."""

from __future__ import annotations

import math

from ...kernels import clamp, kernel, rare_kernel
from ...vehicle.model import Model
from ..motion import wheel_place
from ..multibody.tyre import in_wheel_axes
from ..state import State, Surface, WheelState
from .soil import strength_used

UNCHANGED = -1.0  # in a zone's value
MOST_ADHESION = 10.0  # of a wheel's load
STALLED = 1e-4  # m/s


@rare_kernel
def feel_floor(model: Model, state: State) -> None:
    """Give each wheel the friction and rolling resistance of the place where it stands."""
    for index in range(len(model.wheels)):
        wheel, (x, y) = state.wheels[index], wheel_place(model, state, index)
        floor = state.surfaces[0]
        along, across, rolling = floor.friction, floor.lateral_friction, floor.rolling_resistance
        cohesion = modulus = sinkage = 0.0
        for number in range(1, len(state.surfaces)):
            zone = state.surfaces[number]
            cover = _cover(zone, x, y)
            along = _mix(along, zone.friction, cover)
            across = _mix(across, zone.lateral_friction, cover)
            rolling = _mix(rolling, zone.rolling_resistance, cover)
            cohesion = _mix(cohesion, zone.cohesion, cover)
            modulus = _mix(modulus, zone.shear_modulus, cover)
            own_sinkage = 0.0 if zone.shear_modulus == 0.0 else zone.rolling_resistance
            sinkage = _mix(sinkage, own_sinkage, cover)
        factor = friction_factor(model, x, y)
        wheel.friction, wheel.lateral_friction = factor * along, factor * across
        wheel.rolling_resistance = rolling
        if model.constants[0].has_soil:
            _stand_in_soil(model, state, index, cohesion, modulus)
            _plough(wheel, sinkage if modulus > 0.0 else 0.0)


@kernel
def _stand_in_soil(model: Model, state: State, index: int, cohesion: float, modulus: float) -> None:
    """Cohesion counts as more friction, and Janosi's law as its secant at the last step's slip."""
    fixed, wheel = model.wheels[index], state.wheels[index]
    wheel.shear_modulus, wheel.lateral_slip = modulus, model.constants[0].lateral_slip
    if modulus > 0.0:
        adhesion = min(cohesion * fixed.patch_area / max(wheel.load, 1e-9), MOST_ADHESION)
        wheel.friction = wheel.friction + adhesion
        wheel.lateral_friction = wheel.lateral_friction + adhesion
        along, across = in_wheel_axes(state.wheel_work[index], wheel.velocity_x, wheel.velocity_y)
        slip = clamp(abs(across) / max(abs(along), 1e-9), 1e-9, 1.0)
        used = strength_used(slip * fixed.patch_length / modulus)
        wheel.lateral_slip = max(
            wheel.lateral_slip, slip / (used * max(wheel.lateral_friction, 1e-9))
        )


@kernel
def _plough(wheel: WheelState, sinkage: float) -> None:
    """Unlike a bearing's drag, sinkage is outside the wheel: the soil's thrust must overcome it."""
    is_pulling = wheel.drive_force * wheel.velocity_x > -STALLED * abs(wheel.drive_force)
    wheel.sinkage_grip = min(sinkage, wheel.friction) if is_pulling else 0.0
    wheel.friction -= wheel.sinkage_grip


@kernel
def _cover(zone: Surface, x: float, y: float) -> float:
    """1 inside the zone, falling smoothly to 0 across its blend."""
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


@kernel
def _mix(below: float, above: float, cover: float) -> float:
    return below if above == UNCHANGED else (1.0 - cover) * below + cover * above


@kernel
def friction_factor(model: Model, x: float, y: float) -> float:
    factor, constants = 1.0, model.constants[0]
    for index in range(len(model.waves)):
        wave = model.waves[index]
        factor += wave.amplitude * math.cos(wave.rate_x * x + wave.rate_y * y + wave.phase)
    if len(model.grid) == 0:
        return factor
    columns = constants.grid_columns
    rows = len(model.grid) // columns
    across = clamp((x - constants.grid_x) / constants.grid_spacing, 0.0, columns - 1.0)
    up = clamp((y - constants.grid_y) / constants.grid_spacing, 0.0, rows - 1.0)
    left, low = int(across), int(up)
    right, high = min(left + 1, columns - 1), min(low + 1, rows - 1)
    grid, across, up = model.grid, across - left, up - low
    lower = _mix(grid[low * columns + left].factor, grid[low * columns + right].factor, across)
    upper = _mix(grid[high * columns + left].factor, grid[high * columns + right].factor, across)
    return _mix(lower, upper, up)

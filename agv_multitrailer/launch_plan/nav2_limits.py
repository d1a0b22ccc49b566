"""What a navigation stack must know of the train: its room, its curves and its speeds."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..analysis import off_tracking
from ..analysis.limits.formulas import least_stability
from ..analysis.safety.steady_trains import worst_floor
from ..inputs.fields import refuse
from ..scenario import train
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import highest, largest_size
from ..scenario.schema.vehicle import SWIVELLING
from ..vehicle.layout import lay_out

LATERAL_SHARE = 0.25  # of what would make a point mass skid or tip; a planned path has jumps
USUAL_SPEED = 0.5  # m/s, where the scenario's is zero


@dataclass(frozen=True)
class NavigationLimits:
    front: float  # these three are the tractor's outline
    rear: float
    half_width: float
    swept_half_width: float
    turning_radius: float
    turns_on_the_spot: bool
    speed: float
    full_speed_radius: float  # in tighter curves it slows
    acceleration: float
    deceleration: float


def navigation_limits(scenario: Scenario, radius: float | None = None) -> NavigationLimits:
    least = math.ceil(100 * off_tracking.least_radius(scenario)) / 100
    if radius is None:
        radius = math.ceil(100 * off_tracking.best_radius(scenario)) / 100
    elif radius < least:
        refuse("turning_radius", radius, f"this train needs at least {least:g} m")
    links = lay_out(scenario)
    shapes = [shape for shape in links[1].footprint() if shape.kind != "bar"]
    shapes += [shape._replace(x=shape.x + links[1].length) for shape in links[0].footprint()]
    speed = min(largest_size(wanted_speed(scenario)) or USUAL_SPEED, scenario.safety.top_speed)
    stability = min(map(least_stability, (scenario, train.with_payload(scenario, highest))))
    grip = worst_floor(scenario.floor)["lateral_friction"]
    lateral = LATERAL_SHARE * train.GRAVITY * max(min(grip, stability), 1e-3)
    # Its path is straight between the curves, where a wide load matters most.
    swept = max(off_tracking.half_width(scenario, r) for r in (radius, 1e6))
    for pace in (0.0, min(speed, radius * lateral / speed)):  # as Nav2 slows in a curve
        swept = max(swept, off_tracking.half_width_in_s_bends(scenario, radius, pace))
    return NavigationLimits(
        front=max(shape.x + shape.length / 2 for shape in shapes),
        rear=max(shape.length / 2 - shape.x for shape in shapes),
        half_width=max(abs(shape.y) + shape.width / 2 for shape in shapes),
        swept_half_width=swept,
        turning_radius=radius,
        turns_on_the_spot=scenario.tractor.type not in SWIVELLING and len(links) == 2,
        speed=speed,
        full_speed_radius=speed**2 / lateral,
        acceleration=scenario.controller.max_acceleration,
        deceleration=scenario.controller.max_deceleration,
    )

"""The straight and the corner on which `limits` and `proving-ground` try emergency stops."""

from __future__ import annotations

import cmath
import math

from ...scenario import train
from ...scenario.schema.root import Scenario
from ...scenario.turning import train_length
from ..safety.drives import Drive
from .attempts import LACKS_PULL, TWO_STOPS, Shortfall, Trial, between, keeps, rolling

LONGEST_RUN_UP = 300.0  # s
# A U-turn bends the train most. In a short bend, a stop holds the steering as the line straightens.
RIGHT_ANGLE, U_TURN, SHORT_BENDS = math.pi / 2, math.pi, (1.2, 1.7, 2.4)  # rad, and m of arc
STEADY_TIME = 60.0  # s, in which the waves of the disturbance nearly all meet
NEARLY = 0.97  # of the speed
LEAD, LEAD_TIME = 2.0, 1.5  # m and s before a curve, from which a stop may end in it
LANE_TIME, WEAKEST_BRAKES = 5.0, 0.2  # s and m/s²


def lane(speed: float) -> float:
    """How far to drive beyond the last stop, which is measured against that lane."""
    return speed * max(LANE_TIME, speed / (2 * WEAKEST_BRAKES))


def straights(scenario: Scenario, speed: float, yaw: float = 0.0) -> list[Trial]:
    """From rest, so that a snatch or an overshoot counts, and a stop while it gathers speed."""
    may_fade = scenario.tractor.drive_unit.motor or train.sustained_force(scenario) < math.inf
    run_up = (4 if may_fade else 1.5) * speed / scenario.controller.max_acceleration
    settled = min(run_up, LONGEST_RUN_UP) + (train_length(scenario) + TWO_STOPS) / speed
    keys = {"path": {"type": "line"}, "start": {"yaw": yaw}, "speed": speed}
    keys["duration"] = settled + LANE_TIME

    def shortfall(driven: Drive) -> Shortfall | None:
        own = driven.engine.scenario
        if train.rolling_force(own) + train.climbing_force(own, yaw) > train.sustained_force(own):
            return LACKS_PULL._replace(cure="Tow less: its rated pull does not keep it moving.")
        return keeps(NEARLY * speed)(driven)

    def nearly_there(driven: Drive) -> tuple[float, float]:
        entry = (driven.log["speed"][:, 0] >= NEARLY * speed).argmax()
        place = float(driven.course.progress(driven.log)[entry])
        return max(place - TWO_STOPS, 0.0), place + TWO_STOPS

    longer = keys | {"duration": settled + STEADY_TIME + LANE_TIME}
    return [
        Trial(longer, between(settled, settled + STEADY_TIME), shortfall, is_steady=True),
        Trial(keys, nearly_there, shortfall),
        Trial(keys, lambda _: (0.0, TWO_STOPS), shortfall),
    ]


def corners(
    scenario: Scenario, speed: float, radius: float, side: int, yaw: float = 0.0
) -> list[Trial]:
    """The first is a right angle, at speed. `side` is 1 for left and -1 for right."""
    angles = [RIGHT_ANGLE, *(arc / radius for arc in SHORT_BENDS if arc < radius), U_TURN]
    flying = [_corner(scenario, speed, radius, side * angle, yaw) for angle in angles]
    square = flying[0]
    run_up = min(speed / scenario.controller.max_acceleration, LONGEST_RUN_UP)
    keys = square.keys | {"start": {"yaw": yaw}, "duration": square.keys["duration"] + run_up}
    return [*flying, Trial(keys, square.stretch, keeps(0.0), name=f"{square.name} from rest")]


def _corner(scenario: Scenario, speed: float, radius: float, turn: float, yaw: float) -> Trial:
    """Straight, round by `turn` rad (to the left if positive), and straight until it is in line."""
    lead, length = LEAD + LEAD_TIME * speed, train_length(scenario)
    end = lead + radius * abs(turn) + length + LEAD
    way = end + lane(speed)
    parts = math.ceil(abs(turn) / (math.pi / 2))
    tangent = radius * math.tan(abs(turn) / parts / 2)
    legs = [lead + tangent, *[2 * tangent] * (parts - 1), tangent + 2 * way + 50]
    points = [0j]
    for number, leg in enumerate(legs):
        points.append(points[-1] + cmath.rect(leg, yaw + number * turn / parts))
    path = {"type": "waypoints", "points": [[p.real, p.imag] for p in points]}
    keys = rolling(speed, way) | {"path": path | {"corner_radius": (1 - 1e-6) * radius}}
    keys["start"] |= {"yaw": yaw}
    name = f"{math.degrees(abs(turn)):.0f}° {'left' if turn > 0 else 'right'}"
    return Trial(keys, lambda _: (0.0, end), keeps(0.9 * speed), name=name)

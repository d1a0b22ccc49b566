"""The rounded line along a way, under its speed limits."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...errors import InputError
from ...inputs.fields import show
from ..rounding.corners import CLOSING_GAP, REVERSAL, round_corners
from ..route import MAX_WAYPOINTS, Remark, Route, RouteLeg, Waypoint
from .parts import SPEED_LIMIT
from .request import Request
from .steps import Step
from .turns import swing


def legs_along(way: Sequence[Step], request: Request) -> list[RouteLeg]:
    """One for each run of edges in one direction."""
    for step in way:
        if step.track.fault:
            ends = f"from node {show(step.edge.start)} to {show(step.edge.end)}"
            raise InputError(f"{step.edge.name}, {ends}: {step.track.fault}")
    if not (moving := [step for step in way if step.segments]):
        raise InputError("the way has no length; list at least two nodes at different places")
    check_size(sum(len(step.segments) for step in moving) + 1)
    runs = groupby(moving, lambda step: step.is_reverse)
    return [RouteLeg(_rounded([*steps], request), is_reverse) for is_reverse, steps in runs]


def check_size(points: int) -> None:
    if points > MAX_WAYPOINTS:
        raise InputError(f"the way has more than {MAX_WAYPOINTS} points; list a shorter one")


def speed_limit(step: Step, request: Request) -> float:
    return min(step.track.speed_limit, shared_speed(step, request))


def shared_speed(step: Step, request: Request) -> float:
    """The limit that is given as a share of the full speed."""
    share = step.track.speed_share
    return max(share * request.train.full_speed, SPEED_LIMIT.low) if share < 1 else math.inf


def returns_reversed(way: Sequence[Step]) -> bool:
    """It comes back to its beginning by the way that it left, so no lap can follow."""
    is_back = math.dist(way[0].points[0], way[-1].points[-1]) <= CLOSING_GAP
    is_one_leg = len({step.is_reverse for step in way}) == 1
    return is_back and is_one_leg and swing(way[-1], way[0]) >= REVERSAL


def _rounded(way: Sequence[Step], request: Request) -> Route:
    pairs = [(speed_limit(step, request), step.track.rotation_limit) for step in way]
    limits = sorted(set(pairs))
    # Rounding carries one number along the line: here, the place of an edge's pair of limits.
    numbers = {pair: number for number, pair in enumerate(limits, 1)}
    points = [
        Waypoint(*point, numbers[pair])
        for step, pair in zip(way, pairs, strict=True)
        for point in step.points[:-1]
    ]
    (x, y), (length, heading) = way[-1].points[-1], way[-1].segments[-1]
    if returns_reversed(way) and not request.closed:  # ends that meet would be joined
        short = min(3 * CLOSING_GAP, length / 2)
        x, y = x - short * math.cos(heading), y - short * math.sin(heading)
    limits.append((math.inf, math.inf))
    points.append(Waypoint(x, y, len(limits)))
    route = round_corners(points, request.corner_radius, request.closed)
    stretches = []
    for stretch in route.stretches:
        speed, rate = limits[int(stretch.speed_limit) - 1]
        if abs(stretch.turn) > 1e-9 and rate:
            speed = min(speed, max(rate * stretch.length / abs(stretch.turn), SPEED_LIMIT.low))
        stretches.append(stretch._replace(speed_limit=speed))
    remarks = [*_rotation_remarks(route, [rate for _, rate in limits])]
    remarks.sort(key=lambda remark: not remark.fails)
    return route._replace(stretches=tuple(stretches), remarks=(*route.remarks, *remarks[:1]))


def _rotation_remarks(route: Route, rates: Sequence[float]) -> Iterator[Remark]:
    """Where no speed keeps the limit on the rate of turn."""
    yaw = route.stretches[0].yaw
    for stretch in route.stretches:
        rate, place = rates[int(stretch.speed_limit) - 1], (stretch.x, stretch.y)
        if rate == 0 and abs(stretch.turn) + abs(stretch.yaw - yaw) > 0.01:
            text = "The line turns on an edge whose highest rotation speed is 0."
            yield Remark(True, "rotation", text, "Give it a higher one, or none.", *place)
        elif rate < math.inf and abs(stretch.yaw - yaw) > 0.01:
            text = f"A rotation speed of {rate:g} rad/s is not kept where the line is not rounded."
            yield Remark(False, "rotation", text, "Set `path.corner_radius` above 0.", *place)
        yaw = stretch.yaw + stretch.turn

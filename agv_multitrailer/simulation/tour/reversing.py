"""Makes the plan for backing along the line, from how the train stands."""

from __future__ import annotations

import math

import numpy as np

from ...kernels import numbers_of, row, table
from ...scenario.guide_line import LegLine, passes_by
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import highest, lowest
from ...scenario.tour.reversing import Chain, chain_of
from ...scenario.train import swivel_lead
from ...scenario.turning import to_last_frame
from ...sensors.guide import GuideSensor, GuideState, pose_at
from ...sensors.tail import CORRIDOR, Guard, PlanSettings, ReversePlan, against_line
from ..readout.unit_state import UnitState
from ..rows import Array

ROWS_IN_ARM, MOST_ROWS = 6, 20_000
RUN_ON, SETTLING = 1.5, 8.0  # train lengths
CLEARLY_NEARER = 0.5  # m


def tail_station(
    scenario: Scenario, leg: LegLine, guide: GuideState, tail: UnitState, is_new_leg: bool
) -> tuple[float, float]:
    """A station near the last frame, and 1 if the train faces along the line, else -1."""
    if not is_new_leg:
        return guide.pivot_station - guide.direction * to_last_frame(scenario), guide.direction
    near = passes_by(leg.pieces, tail.x, tail.y, CORRIDOR)
    backing = [one for one in near if math.cos(one.heading - tail.yaw) < 0]
    found = backing or passes_by(leg.pieces, tail.x, tail.y, math.inf)
    least = min(one.distance for one in found)
    return next(one.station for one in found if one.distance < least + CLEARLY_NEARER), -1.0


def reverse_plan(
    scenario: Scenario,
    sensor: GuideSensor,
    near: tuple[float, float],
    tail: UnitState,
    joints: list[float],
    ends: tuple[float | None, float],
) -> ReversePlan:
    """`near` is as from `tail_station`. `ends` are the stations of the halt and the line's end."""
    from ...control.reverse_plan import plan_states  # scipy is slow to import

    chain, (station, facing), (halt, end) = chain_of(scenario), near, ends
    for _ in range(3):
        station, offset, angle = against_line(sensor, facing, station, tail.x, tail.y, tail.yaw)
    perimeter, spacing = sensor.bar.perimeter, chain.arms.min(initial=chain.wheelbase) / ROWS_IN_ARM
    exact = perimeter if halt is None else max(-facing * (halt - station), 0.0)
    way = exact + SETTLING * chain.length * (halt is None)
    if halt is None and not perimeter and abs(end) < math.inf:
        way = max(-facing * (end - station), 0.0) + chain.length
    spacing = max(spacing, way / MOST_ROWS)
    rows = round(exact / spacing)
    spacing = exact / rows if rows else spacing
    count = math.ceil(way / spacing) + 2
    stations = station - facing * spacing * np.arange(
        count + round(RUN_ON * chain.length / spacing)
    )
    curvatures = facing * _mean_curvatures(sensor, stations)
    first = np.array([offset, angle, *joints[1:], joints[0] if swivel_lead(scenario) else 0.0])
    # A train that also drives forward on this line must leave its pivot there.
    shunts = lowest(speed := wanted_speed(scenario)) < 0 < highest(speed)
    offsets = _off_tracking(scenario, chain, curvatures, spacing) if shunts else 0 * curvatures
    states = plan_states(chain, first, curvatures, offsets, spacing, None if halt is None else rows)
    settings = {"facing": facing, "length": to_last_frame(scenario), "first_station": station}
    settings |= {"spacing": spacing, "count": count, "lap": rows * (halt is None)}
    guards = table(Guard, [{"angle": angle} for angle in chain.guards])
    return ReversePlan(row(PlanSettings, settings), numbers_of(states[:count]), guards)


def _mean_curvatures(sensor: GuideSensor, stations: Array) -> Array:
    """Over each row's own part of the line, so that they add up to its true turn."""
    edges = np.append(stations, 2 * stations[-1] - stations[-2]) - (stations[1] - stations[0]) / 2
    headings = np.array([complex(*pose_at(sensor, edge)[2:4]) for edge in edges.tolist()])
    return np.angle(headings[1:] / headings[:-1]) / np.diff(edges)


def _off_tracking(scenario: Scenario, chain: Chain, curvatures: Array, spacing: float) -> Array:
    """Of the last frame in a forward drive: κ S / 2 for the curvature κ over the train's length."""
    from scipy.ndimage import gaussian_filter1d

    squares = swivel_lead(scenario) ** 2 + scenario.sensors.guide_offset**2
    squares += float((chain.arms**2 - chain.pins**2).sum()) - chain.overhang**2
    mean = gaussian_filter1d(curvatures, chain.length / 4 / spacing, mode="nearest")
    return mean * squares / (1 + np.sqrt((1 - mean**2 * squares).clip(0.1)))

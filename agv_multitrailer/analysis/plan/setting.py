"""The planner's task, from a scenario's train, map and speed."""

from __future__ import annotations

import numpy as np

from ...scenario import train, turning
from ...scenario.schema.path import RoutePath
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import Safe, largest_size, lowest
from ...scenario.tour.makeup import first_makeup, parked_one_by_one, whole_fleet
from ...scenario.tour.stretches import planned_trains
from ...simulation.rows import Array
from ...simulation.tour.coupling import parked_boxes
from ...vehicle.layout import lay_out
from ...world.occupancy import is_unmapped
from ...world.site import boxes_of, read_site
from ..envelope import Places
from .bad_floor import Patch
from .geometry.chain import Chain
from .geometry.surroundings import Surroundings
from .task import Task

LEAST_CLEARANCE, RESERVE, ROOMY = 0.02, 0.03, 0.15  # m; beyond the clearance, to mend and to search
GRIP_SHARE, MOST_LATERAL = 0.6, 3.0  # of the friction, and m/s², before any drive says more
TIGHTEST_SHARE = 0.6  # of the radius that the train can circle on, for a short turn
SAFE_SPEED_GUESS = 1.0  # m/s in curves
DETOUR = 25.0  # m beyond the places given, to which the floor is searched at least


def task_for(scenario: Scenario, places: Places, mends: bool, shunned: frozenset[Patch]) -> Task:
    """`places` are those of the route, or of its ends and stops."""
    safety, is_safe = scenario.safety, isinstance(scenario.speed, Safe)
    speed = largest_size(wanted_speed(scenario))
    speed = min(speed, SAFE_SPEED_GUESS) if is_safe else speed
    longest = max((one for _, one in planned_trains(scenario)), key=turning.train_length)
    chain = Chain(
        longest if longest is not scenario or not scenario.stops else _laden(scenario), speed
    )
    tightest = turning.tightest_line(longest)
    lateral = min(
        GRIP_SHARE * train.GRAVITY * lowest(scenario.floor.lateral_friction), MOST_LATERAL
    )
    radius = max(TIGHTEST_SHARE * tightest, 2 * chain.offset, 0 if is_safe else speed**2 / lateral)
    easy = scenario.path.corner_radius if isinstance(scenario.path, RoutePath) else 0.0
    may_crawl = is_safe or speed <= safety.crawl_speed
    required = min(safety.crawl_clearance, safety.clearance) if may_crawl else safety.clearance
    return Task(
        chain=chain,
        around=_surroundings(scenario, places, chain.length, shunned),
        required=max(required, LEAST_CLEARANCE) + 0.004,
        wanted=max(safety.clearance, LEAST_CLEARANCE) + (RESERVE if mends else ROOMY),
        spacing=float(np.clip(0.35 * max(radius, chain.length / 4, chain.half_width), 0.12, 0.7)),
        easy_curvature=1 / max(easy, 1.25 * tightest, radius),
        most_curvature=1 / radius,
        is_bound_by_speed=radius == speed**2 / lateral,
    )


def _laden(scenario: Scenario) -> Scenario:
    """A load that a stop adds may overhang."""
    fleet = whole_fleet(scenario)
    return fleet if len(fleet.trailers) == len(first_makeup(scenario).trailers) else scenario


def _surroundings(
    scenario: Scenario, places: Places, length: float, shunned: frozenset[Patch]
) -> Surroundings:
    site = read_site(scenario)
    boxes = np.concatenate(
        [*map(boxes_of, site), _standing_trailers(scenario), np.reshape(sorted(shunned), (-1, 5))]
    )
    border = (1 + 1j) * (max(DETOUR, np.ptp(places.real) / 2, np.ptp(places.imag) / 2) + length)
    low = complex(places.real.min(), places.imag.min()) - border
    high = complex(places.real.max(), places.imag.max()) + border
    if site.map is None or is_unmapped(site.map, places.real, places.imag).any():
        return Surroundings(boxes, None, low, high)
    rows, columns = site.map.cells.shape
    corners = site.map.resolution * np.array([0, columns, 1j * rows, columns + 1j * rows])
    corners = complex(*site.map.origin[:2]) + np.exp(1j * site.map.origin[2]) * corners
    # A drawing of a few obstacles says nothing of the floor around them, so the border stays.
    room = length + 5.0
    low = complex(
        max(low.real, corners.real.min() - room), max(low.imag, corners.imag.min() - room)
    )
    high = complex(
        min(high.real, corners.real.max() + room), min(high.imag, corners.imag.max() + room)
    )
    return Surroundings(boxes, site.map, low, high)


def _standing_trailers(scenario: Scenario) -> Array:
    """Those that stay parked, since no stop picks any up."""
    if not scenario.parked or any(stop.pick_up for stop in scenario.stops):
        return np.zeros((0, 5))
    links, parked = lay_out(whole_fleet(scenario)), parked_one_by_one(scenario)
    bodies = [body for body, link in enumerate(links) if not link.is_drawbar][-len(parked) :]
    poses = np.zeros((len(links), 3))
    poses[bodies] = [(one.x, one.y, one.yaw) for one in parked]
    return parked_boxes(links, bodies, poses)

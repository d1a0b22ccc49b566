"""Which trailers are coupled and what they carry, and the scenario of just that train."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ..schema.root import Scenario
from ..schema.schedule import highest
from ..schema.tour import Parked
from ..schema.vehicle import Chassis, Trailer
from ..train import each_trailer

ChassisT = TypeVar("ChassisT", bound=Chassis)


class Makeup(NamedTuple):
    trailers: tuple[int, ...]  # their numbers, from the front
    loads: tuple[tuple[str, float], ...] = ()  # of the units that a stop has loaded

    @property
    def names(self) -> list[str]:
        return [f"trailer_{number}" for number in self.trailers]

    def loaded(self, loads: dict[str, float] | None) -> Makeup:
        return self._replace(loads=tuple(sorted((dict(self.loads) | (loads or {})).items())))


def first_makeup(scenario: Scenario) -> Makeup:
    return Makeup(tuple(range(1, len(each_trailer(scenario)) + 1)))


def all_trailers(scenario: Scenario) -> list[Trailer]:
    """One entry each, in the order of their numbers: the train's, and then the parked ones."""
    groups = [*scenario.trailers, *(parked.trailer for parked in scenario.parked)]
    return [replace(group, count=1) for group in groups for _ in range(group.count)]


def parked_one_by_one(scenario: Scenario) -> tuple[Parked, ...]:
    singles = []
    for parked in scenario.parked:
        one = replace(parked.trailer, count=1)
        for place in range(parked.trailer.count):
            behind = place * (one.length + one.hitch_offset)
            x, y = (
                parked.x - behind * math.cos(parked.yaw),
                parked.y - behind * math.sin(parked.yaw),
            )
            singles.append(Parked(x, y, parked.yaw, one))
    return tuple(singles)


def with_load(chassis: ChassisT, mass: float | None) -> ChassisT:
    """Its packages share the mass, in their own proportions."""
    if mass is None:
        return chassis
    shares = [highest(package.mass) for package in chassis.packages]
    shares = shares if any(shares) else [1.0] * len(shares)
    pairs = zip(chassis.packages, shares, strict=True)
    return replace(
        chassis, packages=tuple(replace(p, mass=mass * s / sum(shares)) for p, s in pairs)
    )


def heaviest_loads(scenario: Scenario) -> dict[str, float]:
    """The most that any stop puts on each unit."""
    loads: dict[str, float] = {}
    for stop in scenario.stops:
        for unit, mass in (stop.load or {}).items():
            loads[unit] = max(mass, loads.get(unit, 0.0))
    return loads


def at_least_loaded(chassis: ChassisT, mass: float | None) -> ChassisT:
    is_more = mass is not None and mass > sum(highest(package.mass) for package in chassis.packages)
    return with_load(chassis, mass) if is_more else chassis


def whole_fleet(scenario: Scenario) -> Scenario:
    """As one train: every unit that there is, at its heaviest."""
    if not (scenario.stops or scenario.parked):
        return scenario
    loads, numbered = heaviest_loads(scenario), enumerate(all_trailers(scenario), 1)
    trailers = tuple(at_least_loaded(one, loads.get(f"trailer_{n}")) for n, one in numbered)
    tractor = at_least_loaded(scenario.tractor, loads.get("tractor"))
    return replace(scenario, tractor=tractor, trailers=trailers, parked=())


def with_makeup(scenario: Scenario, makeup: Makeup) -> Scenario:
    """That train alone, its trailers numbered anew. Derived gains follow it; given ones stay."""
    from ..defaults.controller import tuned_controller, without_derived

    if makeup == first_makeup(scenario):
        return scenario
    fleet, loads = all_trailers(scenario), dict(makeup.loads)
    trailers = tuple(with_load(fleet[n - 1], loads.get(f"trailer_{n}")) for n in makeup.trailers)
    changed = replace(
        scenario,
        tractor=with_load(scenario.tractor, loads.get("tractor")),
        trailers=trailers,
        parked=(),
        start=replace(scenario.start, turn_radius=None, hitch_angles=(), speed=0.0),
        controller=without_derived(scenario),
    )
    return replace(changed, controller=tuned_controller(changed))

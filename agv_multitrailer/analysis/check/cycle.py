"""A tour's cycle time in its parts, and what a shift of such tours does to the battery."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

from ...scenario.schema.root import Scenario
from ...scenario.train import sustained_force
from ...simulation.tour.state import Visit
from ..safety.drives import Drive

HOUR = 3600.0  # s
MOST_TOURS = 100_000


@dataclass(frozen=True)
class ShiftCharge:
    used_wh: float  # in a tour
    offered_wh: float  # by its chargers; a full battery takes none of it
    least: float  # these are shares of the capacity
    final: float
    empty_after: float | None  # h


@dataclass(frozen=True)
class Cycle:
    """As summary.json's `tour`. Times are in s."""

    cycle_time: float
    forward: float
    reversing: float
    standing: float
    is_flying: bool  # one tour of many round a loop; else from the start to the end
    rest: float  # after each tour, to keep the drive within its rated pull
    gap: float  # m from where it ends to where it began, which no tour covers
    tours_per_shift: int
    charge: ShiftCharge | None


def cycle_of(scenario: Scenario, drive: Drive) -> Cycle | None:
    """None unless it is a tour that was driven in full."""
    visits = _tour_visits(drive)
    if not (drive.course.is_tour and drive.is_complete and visits):
        return None
    if (total := (visits[-1].left or 0.0) - (visits[0].left or 0.0)) <= 0:
        return None
    forward, reversing = (
        sum(b.arrived - (a.left or 0.0) for a, b in pairwise(visits) if b.is_reverse == backs)
        for backs in (False, True)
    )
    rest = drive.duty.rest_needed(sustained_force(scenario)) if drive.duty else 0.0
    moved = (drive.log[axis][-1, 0] - drive.log[axis][0, 0] for axis in "xy")
    return Cycle(
        cycle_time=round(total, 6),
        forward=round(forward, 6),
        reversing=round(reversing, 6),
        standing=round(total - forward - reversing, 6),
        is_flying=drive.is_flying,
        rest=round(rest, 6),
        gap=0.0 if drive.is_flying else round(math.hypot(*moved), 6),
        tours_per_shift=math.floor(scenario.shift * HOUR / (total + rest)),
        charge=_shift_charge(scenario, drive),
    )


def _shift_charge(scenario: Scenario, drive: Drive) -> ShiftCharge | None:
    """Tour after tour for the whole shift, each stretch and each dwell at its mean power."""
    if not (battery := scenario.battery):
        return None
    steps = _energy_steps(scenario, drive)
    capacity, end = battery.capacity * HOUR, scenario.shift * HOUR
    charge, least, time, empty_at = battery.charge, battery.charge, 0.0, None
    for duration, used, offered in steps * min(
        math.ceil(end / sum(s[0] for s in steps)), MOST_TOURS
    ):
        share = min(1.0, (end - time) / duration) if duration else 1.0
        change = share * (offered - used) / capacity
        if charge + change <= 0:
            empty_at = (time + duration * share * charge / max(-change, 1e-12)) / HOUR
            charge = least = 0.0
            break
        charge, time = min(charge + change, 1.0), time + share * duration
        least = min(least, charge)
    used, offered = (sum(step[part] for step in steps) / HOUR for part in (1, 2))
    return ShiftCharge(used, offered, least, charge, empty_at)


def _energy_steps(scenario: Scenario, drive: Drive) -> list[tuple[float, float, float]]:
    """Each stretch and dwell of a tour: how long it lasts, and the J used and offered."""
    visits, idle = _tour_visits(drive), scenario.battery.idle_power if scenario.battery else 0.0
    steps = []
    for before, visit in pairwise(visits):
        driven, stood = visit.arrived - (before.left or 0.0), (visit.left or 0.0) - visit.arrived
        used = visit.energy - before.energy - idle * ((before.left or 0.0) - before.arrived)
        power = scenario.stops[visit.stop - 1].charge if visit.stop else 0.0
        steps += [(driven, used, 0.0), (stood, idle * stood, power * stood)]
    return steps


def _tour_visits(drive: Drive) -> list[Visit]:
    """One tour's, after that from which it sets out."""
    visits = [visit for visit in drive.engine.visits if visit.left is not None]
    if drive.is_flying or not visits:
        return visits[-1 - len(drive.engine.itinerary.halts) :]
    return [visits[0]._replace(arrived=0.0, left=0.0, energy=0.0), *visits]

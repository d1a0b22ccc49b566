"""A verdict with all that its report tells: the room needed, the safe speed and other loads."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...simulation.engine import Engine
from ...simulation.rows import Array
from ..envelope import Area, swept_area, united
from ..findings import FAILURE, WARNING, Finding
from ..progress import Tick, part_of
from ..rounding import at_most
from ..safety.safe_speed import SafeSpeed
from ..safety.stops.lane import Stop
from .cycle import Cycle, cycle_of
from .listing import Listed, in_route_order, listed
from .other_loads import OtherLoad, gravest_warnings, try_other_loads
from .plain_run import run_unrecorded
from .protective_fields import ProtectiveField, protective_fields, widest_unit
from .stop_envelope import stop_envelope, stop_tracking
from .tracking import Tracking, track_along, widest
from .verdict import Judgement


@dataclass(frozen=True)
class Check:
    judgement: Judgement
    listing: list[Listed]
    safe: SafeSpeed
    safe_listing: list[Listed]  # of the drives and stops at that speed
    safe_run: Engine  # from rest to rest
    envelope: Area
    stop_envelope: Area
    tracking: Tracking
    swept_width: float
    stop_width: float
    other_loads: list[OtherLoad]
    fields: list[ProtectiveField]
    cycle: Cycle | None

    @property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.listing]

    @property
    def stops(self) -> list[Stop]:
        return [stop for stops in self.judgement.evidence.stops.values() for stop in stops]

    @property
    def worst_stop(self) -> Stop | None:
        return max(self.stops, key=lambda stop: stop.distance, default=None)

    @property
    def unsafe_at_any_speed(self) -> list[Finding]:
        return [entry.finding for entry in self.safe_listing if entry.finding.severity == FAILURE]

    def safe_speeds(self) -> Array:
        """At each station; 0 where no speed is safe, and on any part that was never reached."""
        course, speeds = self.safe.course, self.safe.speeds.copy()
        for fault in self.safe.evidence.failures:
            log, end = fault.drive.log, fault.span[1] if course.way > 0 else fault.span[0]
            stations = np.arange(
                fault.span[0] - 0.5, fault.span[1] + 0.5, course.samples.spacing / 2
            )
            if not fault.drive.is_complete and abs(end - log["station"][-1]) < 1:
                ahead = np.arange(0, min(course.length, 1e4), course.samples.spacing / 2)
                stations = np.append(stations, end + course.way * ahead)
            speeds[course.samples.index_of(stations)] = 0.0
        return speeds


def full_check(judgement: Judgement, tick: Tick) -> Callable[[SafeSpeed], Check]:
    """All that needs no safe speed, which is found meanwhile. What it gives adds that."""
    course, drives, evidence = judgement.course, judgement.drives, judgement.evidence
    others = [*try_other_loads(judgement, part_of(tick, 0, 0.7))]
    envelope = united(swept_area(one.engine.links, one.lap) for one in drives)
    tracking = widest([track_along(course, one.engine, one.lap) for one in drives])
    width = max(tracking.width, widest_unit(drives[0]))
    tick(0.8)
    fields = protective_fields(judgement, width)
    tick(0.9)
    warnings = gravest_warnings(others)
    is_the_run = judgement.speed_limits is not None and judgement.scenario.model == "multibody"
    cycle = cycle_of(judgement.scenario, drives[0])
    warnings += [*_worn_brakes(judgement, fields), *_empty_in_a_shift(judgement, cycle)]
    listing = in_route_order([*judgement.listing, *warnings])
    stopping = stop_envelope(evidence, envelope)
    stop_width = max(stop_tracking(evidence, tracking).width, width)

    def with_safe_speed(safe: SafeSpeed) -> Check:
        safe_scenario = replace(safe.scenario, model="multibody")
        return Check(
            judgement,
            listing,
            safe,
            listed(safe.evidence.faults),
            judgement.run if is_the_run else run_unrecorded(safe_scenario, safe.speeds),
            envelope,
            stopping,
            tracking,
            width,
            stop_width,
            others,
            fields,
            cycle,
        )

    return with_safe_speed


def _empty_in_a_shift(judgement: Judgement, cycle: Cycle | None) -> list[Listed]:
    if not (cycle and cycle.charge) or (hours := cycle.charge.empty_after) is None:
        return []
    scenario = judgement.scenario
    text = f"The battery is empty after {at_most(hours, 1)} h of a shift of {scenario.shift:g} h."
    cure = "Charge it longer or harder at a stop, or fit a larger one."
    return [
        Listed(Finding(WARNING, "shift_charge", text, cure, x=scenario.start.x, y=scenario.start.y))
    ]


def _worn_brakes(judgement: Judgement, fields: list[ProtectiveField]) -> list[Listed]:
    endless = [field for field in fields if field.length == math.inf]
    if not endless or any(finding.kind == "emergency_stop" for finding in judgement.findings):
        return []
    wear, first = judgement.scenario.safety.brake_wear, endless[0]
    text = (
        f"Brakes that have lost {wear:.0%} cannot stop and hold the train from "
        f"{at_most(first.speed)} m/s, so no protective field is long enough."
    )
    cure = "Fit stronger brakes, or lighten the train."
    return [Listed(Finding(WARNING, "worn_brakes", text, cure, x=first.x, y=first.y))]

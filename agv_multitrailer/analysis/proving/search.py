"""Takes a train through each course, ever harder, until something fails."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...simulation.log import Log
from ..limits.attempts import Attempt, Look, failure_data
from ..limits.ladder import Ladder
from ..limits.own_train import SetUp
from .courses import ProvingCourse

SETTLED = 0.02  # of the speed


@dataclass(frozen=True)
class Proof:
    course: ProvingCourse
    passed: list[Attempt]  # the hardest, with each load
    failed: Attempt | None  # the mildest

    @property
    def limit(self) -> float | None:
        return self.passed[0].severity if self.passed else None

    @property
    def suffices(self) -> bool:
        """For the scenario's own speed and gradient."""
        return (self.limit or 0.0) >= self.course.needed

    def measures(self) -> dict[str, Any]:
        """The worst of the hardest runs that passed."""
        if not self.passed:
            return {}
        drives, found = [attempt.drive for attempt in self.passed], dict[str, Any]()
        if "lane" in self.course.name and len(drives[0].engine.links) > 2:
            found["rearward_amplification"] = max(rearward_amplification(d.log) for d in drives)
        if "stop" in self.course.name:  # stops are tried from a little faster
            lasts = [max(one.stops, key=lambda stop: stop.t) for one in self.passed]
            speed = self.passed[0].severity
            settled = [stop for stop in lasts if abs(stop.speed / speed - 1) < SETTLED] or lasts
            found["stopping_distance"] = max(s.distance * (speed / s.speed) ** 2 for s in settled)
        jolts = any(event.kind == "jolt" for one in drives for event in one.engine.events)
        return found | {"beyond_model": jolts}


def prove(set_ups: list[SetUp], course: ProvingCourse) -> Proof:
    also = [course.needed] * (course.needed > 0)
    ladder = Ladder(set_ups, course.trials, course.least, also, course.is_rough)
    return Proof(course, *ladder.climb(course.most, Look(sway=True, stops=True)))


def rearward_amplification(log: Log) -> float:
    """The last unit's peak sideways acceleration over the tractor's."""
    place = (log["x"] + 1j * log["y"])[:, [1, -1]]
    acceleration = np.gradient(np.gradient(place, log["t"], axis=0), log["t"], axis=0)
    tractor, last = abs((acceleration * np.exp(-1j * log["yaw"][:, [1, -1]])).imag).max(axis=0)
    return float(last / tractor)


def proof_data(proof: Proof) -> dict[str, Any]:
    course = proof.course
    return {
        "name": course.name,
        "conditions": course.conditions,
        "unit": course.unit,
        "needed": course.needed,
        "passed": proof.limit,
        "failed": proof.failed and proof.failed.severity,
        **failure_data(proof.failed),
        **proof.measures(),
    }

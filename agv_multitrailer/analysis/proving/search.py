"""Takes a train through each course, ever harder, until something fails."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...physics.events import Event
from ...scenario.load import load_without_warnings
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...simulation.engine import Engine
from ...simulation.log import Log
from ..limits.trials import Data
from ..safety.steady_trains import steady_trains
from .courses import ProvingCourse

GROWTH, PRECISION = 1.6, 1.02
RECHECKS = (0.96, 0.92, 0.88)  # of a limit; a bouncing train may pass by luck above a failure


@dataclass(frozen=True)
class Attempt:
    severity: float
    engine: Engine
    event: Event | None  # the first that fails it
    fault: str | None  # or else what did

    @property
    def passes(self) -> bool:
        return not (self.event or self.fault)


@dataclass(frozen=True)
class Proof:
    course: ProvingCourse
    passed: Attempt | None  # the hardest
    failed: Attempt | None  # the mildest

    def measures(self) -> dict[str, Any]:
        """Of the hardest run that passed."""
        if self.passed is None:
            return {}
        engine, found = self.passed.engine, dict[str, Any]()
        if "lane" in self.course.name and len(engine.links) > 2:
            found["rearward_amplification"] = rearward_amplification(engine.log.whole())
        if "stop" in self.course.name:
            found["stopping_distance"] = engine.distance
        return found | {"beyond_model": any(event.kind == "jolt" for event in engine.events)}


def train_on_level_floor(scenario: Scenario) -> Data:
    """Fully loaded, on the worst of the scenario's floor."""
    data = {**steady_trains(scenario)[0], "step": scenario.step, "record_every": MAX_STEPS}
    data["floor"] = data["floor"] | {"slope": [0, 0]}
    return data | {
        "controller": {"type": "fuzzy" if scenario.controller.type == "fuzzy" else "pid"}
    }


def prove(train: Data, course: ProvingCourse) -> Proof:
    """Upward from the mildest, as a harder run can pass by luck or by momentum."""
    passes, failed, severity = list[Attempt](), None, min(course.least, course.most)
    while True:
        attempt = _attempt(train, course, severity)
        if attempt.passes:
            passes.append(attempt)
        else:
            passes, failed = [p for p in passes if p.severity < severity], attempt
        passed = max(passes, key=lambda p: p.severity, default=None)
        if passed is None or passed.severity >= course.most:
            return Proof(course, passed, failed)
        if failed is None:
            severity = min(GROWTH * passed.severity, course.most)
        elif failed.severity > PRECISION * passed.severity:
            severity = math.sqrt(passed.severity * failed.severity)
        elif untried := _untried_below(passed.severity, passes, course.least):
            severity = untried
        else:
            return Proof(course, passed, failed)


def _untried_below(limit: float, passes: list[Attempt], least: float) -> float | None:
    for severity in (share * limit for share in RECHECKS):
        if severity > least and all(abs(p.severity / severity - 1) > 0.01 for p in passes):
            return severity
    return None


def _attempt(train: Data, course: ProvingCourse, severity: float) -> Attempt:
    keys, fault, failing, is_misaligned = course.trial(severity)
    floor = train["floor"] | keys.get("floor", {})
    stop_on = [kind for kind in failing if kind != "jolt"]
    engine = Engine(
        load_without_warnings({**train, **keys, "floor": floor, "stop_on": stop_on}),
        keep_trace=False,
    )
    if is_misaligned:  # which bends the first hitch further in a left turn
        engine.misalign_trailers(-engine.scenario.safety.misalignment)
    engine.drive_to_end()
    event = next((event for event in engine.events if event.kind in failing), None)
    return Attempt(severity, engine, event, None if event else fault(engine.log.whole()))


def rearward_amplification(log: Log) -> float:
    """The last unit's peak sideways acceleration over the tractor's."""
    place = (log["x"] + 1j * log["y"])[:, [1, -1]]
    acceleration = np.gradient(np.gradient(place, log["t"], axis=0), log["t"], axis=0)
    tractor, last = abs((acceleration * np.exp(-1j * log["yaw"][:, [1, -1]])).imag).max(axis=0)
    return float(last / tractor)


def proof_data(proof: Proof) -> dict[str, Any]:
    course, passed, failed = proof.course, proof.passed, proof.failed
    return {
        "name": course.name,
        "conditions": course.conditions,
        "unit": course.unit,
        "passed": passed and passed.severity,
        "failed": failed and failed.severity,
        "failure": failed and (failed.event.kind if failed.event else failed.fault),
        "failed_unit": failed and failed.event and failed.event.unit,
        **proof.measures(),
    }

"""Whether a train passes on its route. See docs/safety.md."""

from __future__ import annotations

from dataclasses import dataclass

from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import Safe
from ...simulation.engine import Engine
from ...simulation.rows import Array
from ..findings import FAILURE, WARNING, Finding
from ..progress import Tick, ignore
from ..safety.course import Course, course_of
from ..safety.drive_faults import drive_faults, event_faults, undriven_speed
from ..safety.drives import ENDING_EVENTS, Drive, drive
from ..safety.evidence import Evidence, gather
from ..safety.faults import Fault
from ..safety.load_cases import AS_PLANNED, LoadCase, declared_loads
from ..safety.narrow_places import narrow_faults
from ..safety.safe_speed import SafeSpeed, safe_speed
from . import route_findings
from .listing import Listed, in_route_order, listed
from .misplaced import misplaced_findings
from .nav2_reading import with_nav2_reading
from .plain_run import run_unrecorded

RECORDED = f"{AS_PLANNED}, as in the trace"


@dataclass(frozen=True)
class Judgement:
    scenario: Scenario
    course: Course
    speed_limits: Array | None  # if it asks for its safe speed
    evidence: Evidence
    drives: list[Drive]  # that the figures come from: the evidence's first
    run: Engine  # undisturbed, from the scenario's start
    listing: list[Listed]

    @property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.listing]

    @property
    def passes(self) -> bool:
        return not any(finding.severity == FAILURE for finding in self.findings)


def judge(
    scenario: Scenario,
    safe: SafeSpeed | None = None,
    run: Engine | None = None,
    tick: Tick = ignore,
) -> Judgement:
    """Its `safe` speed and its plain `run` may be handed in, if they are known."""
    course, limits, evidence = course_of(scenario), None, None
    if isinstance(scenario.speed, Safe):
        safe = safe or safe_speed(scenario)
        limits, outcomes = safe.speeds, {one.engine.outcome for one in safe.evidence.drives}
        if scenario.controller.type != "forces" and outcomes.isdisjoint(ENDING_EVENTS):
            evidence = safe.evidence
    evidence = evidence or gather(declared_loads(scenario), course, limits, tick)
    drives, faults = [*evidence.drives], [*evidence.faults]
    for one in drives:
        faults += [*route_findings.margin_faults(one), *route_findings.creeping_faults(one)]
    faults += [*route_findings.map_faults(drives[0]), *route_findings.slow_faults(drives[0])]
    faults += route_findings.smoothing_faults(drives)
    if scenario.model != "multibody":
        load = LoadCase(f"{AS_PLANNED}, {scenario.model} model", scenario)
        drives.append(own := drive(load, course, limits, scenario.model))
        faults += [*drive_faults(own), *narrow_faults(own), *route_findings.steering_faults(own)]
    run = run or run_unrecorded(scenario, limits)
    faults += _run_faults(recorded := Drive(RECORDED, run, course))
    drives += [recorded] * (not course.run_in)
    others = [*with_nav2_reading([*route_findings.remark_findings(scenario)], scenario, limits)]
    others += [*misplaced_findings(scenario), *route_findings.corner_findings(scenario)]
    others += route_findings.repeat_findings(scenario, drives[0])
    listing = in_route_order([*listed(faults), *map(Listed, others)])
    return Judgement(scenario, course, limits, evidence, drives, run, listing)


def _run_faults(run: Drive) -> list[Fault]:
    """A verdict must never say less than the trace beside it."""
    undriven = undriven_speed(run, WARNING) if run.course.run_in else []
    return [*event_faults(run), *narrow_faults(run), *undriven]

"""Warnings for the loads that a scenario does not declare, with the speed that suits each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...scenario.tour.makeup import heaviest_loads
from ..findings import WARNING
from ..progress import Tick, part_of
from ..rounding import at_most
from ..safety.evidence import gather
from ..safety.faults import Fault
from ..safety.load_cases import other_loads
from ..safety.safe_speed import search_under
from ..safety.speed_search import speed_may_cure
from .listing import Listed, listed
from .verdict import Judgement

AS_A_TABLE = " If it can occur, declare it: give the package's `mass` as a table from full to 0."
AT_STOPS = " If it can occur, check the tour with that `load` at its stops too."


class OtherLoad(NamedTuple):
    name: str
    stops: int
    warning: Listed | None  # of a trouble that no declared load has
    passes: bool
    speed: float | None  # that suits it, if it has a warning and there is one


def try_other_loads(judgement: Judgement, tick: Tick) -> Iterator[OtherLoad]:
    loads, known = other_loads(judgement.scenario), set(map(_trouble, judgement.evidence.failures))
    safety = judgement.scenario.safety
    for number, load in enumerate(loads):
        show = part_of(tick, number / len(loads), (number + 1) / len(loads))
        evidence = gather(
            [load], judgement.course, judgement.speed_limits, part_of(show, 0, 0.3), False
        )
        stops = sum(map(len, evidence.stops.values()))
        if not (news := [fault for fault in evidence.failures if _trouble(fault) not in known]):
            yield OtherLoad(load.name, stops, None, not evidence.failures, None)
            continue
        speed, (finding, fault) = None, listed(news)[0]
        cure = finding.cure
        if any(map(speed_may_cure, news)):
            fastest = float(abs(evidence.drives[0].log["speed_reference"]).max())
            ceiling = min(max(fastest, safety.crawl_speed), safety.top_speed)
            safe = search_under(ceiling, judgement.scenario, [load], part_of(show, 0.3, 1))
            if all(_trouble(failure) in known for failure in safe.evidence.failures):
                speed = min(safe.lowest_own, float(safe.speeds.max()))
                cure = f"With that load, keep to {at_most(speed)} m/s."
        text = f"{finding.text} The scenario does not declare that load."
        cure += AT_STOPS if heaviest_loads(judgement.scenario) else AS_A_TABLE
        warning = replace(finding, severity=WARNING, kind="other_load", text=text, cure=cure)
        yield OtherLoad(load.name, stops, Listed(warning, fault), False, speed)


def gravest_warnings(loads: list[OtherLoad]) -> list[Listed]:
    """For each trouble, that of the load which calls for the lowest speed."""
    warnings: dict[str, Listed] = {}
    for load in sorted(loads, key=lambda load: load.speed or 0.0):
        if load.warning and load.warning.fault:
            warnings.setdefault(_trouble(load.warning.fault), load.warning)
    return [*warnings.values()]


def _trouble(fault: Fault) -> str:
    return fault.family or fault.finding.kind

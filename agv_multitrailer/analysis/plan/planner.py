"""Plans each leg, has `check`'s verdict judge the line, and goes on from what fails."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...inputs.fields import to_mapping
from ...scenario.files import route_of
from ...scenario.schema.path import RoutePath
from ...scenario.schema.root import wanted_speed
from ...scenario.schema.schedule import Safe, largest_size
from ..check.verdict import Judgement, judge
from ..findings import FAILURE
from ..safety.faults import Fault
from ..safety.narrow_places import is_narrow_place
from .bad_floor import patches_near
from .drafts import Drafts, Freedom
from .leg_planner import LegPlanner
from .legs import Leg, legs_in, path_of, route_csv
from .obstruction import Obstruction, at_the_start, in_between, of_a_line
from .request import Request
from .setting import SAFE_SPEED_GUESS, task_for

MOST_PROOFS, MOST_WIDENINGS = 7, 3
CURED_BY_WIDER_CURVES = (
    *("skid", "capsize", "side_lift", "jackknife", "guide_lost", "load_shift", "steering"),
    *("collision", "fold", "swing"),
)
CURED_BY_A_NEW_LINE = ("bent_edge",)  # of the remarks on a route
GROWTH = 0.006  # m more clearance, each time that a drive lacks some although the chain does not


@dataclass(frozen=True)
class Plan:
    """If it has an `obstruction`, its legs are the nearest miss, if there is any."""

    legs: list[Leg]
    keys: dict[str, Any]  # of the scenario that it changes, beside the path
    judgement: Judgement | None
    obstruction: Obstruction | None = None

    @property
    def passes(self) -> bool:
        return self.judgement is not None and self.judgement.passes


def plan_route(
    request: Request,
    before: Judgement | None,
    scratch: Path,
    say: Callable[[str], None] = lambda _: None,
    explains: bool = True,
) -> Plan:
    """`before` is the verdict on its own route. Unless it `explains`, it gives up sooner.

    The plan's judgement reads its route from `scratch` for as long as it is used.
    """
    return _Planner(request, Path(tempfile.mkdtemp(dir=scratch)), say).plan(before, explains)


class _Planner:
    def __init__(self, request: Request, folder: Path, say: Callable[[str], None]) -> None:
        self._request, self._folder, self._say, self._proofs = request, folder, say, 0
        scenario, mends = request.scenario, not request.places
        if mends:
            self._legs = legs_in(scenario, request.is_placed)
        else:
            places = np.array([pin.place for pin in request.places])
            pins = [pin._replace(station=index) for index, pin in enumerate(request.places)]
            self._legs = [Leg(places, np.full(len(places), math.inf), pins)]
        self._task = task_for(
            scenario, np.concatenate([leg.places for leg in self._legs]), mends, request.shunned
        )
        self._planners = {}
        for index, leg in enumerate(self._legs):
            is_open = mends and not leg.is_closed
            freedom = Freedom(
                is_open and index == 0 and not request.is_placed, is_open and leg is self._legs[-1]
            )
            if not leg.is_reverse:
                self._planners[index] = LegPlanner(
                    self._task, Drafts(self._task, leg.pins, leg if mends else None, freedom)
                )

    def plan(self, before: Judgement | None, explains: bool) -> Plan:
        scenario = self._request.scenario
        remarks = route_of(scenario.path).remarks if isinstance(scenario.path, RoutePath) else ()
        for remark in remarks:
            if remark.fails and remark.kind not in CURED_BY_A_NEW_LINE:
                text = f"{remark.text} No change of the line cures that."
                return Plan(
                    [], {}, None, Obstruction(text, complex(remark.x, remark.y), cure=remark.cure)
                )
        if before and before.passes and (same := self._proved(legs_in(scenario, False))).passes:
            return same
        if blocked := at_the_start(self._task, self._legs[0], self._request.is_placed):
            return Plan([], {}, None, blocked)
        if before and not self._request.places:
            self._learn_curves(_failures(before))
        tried = self._improved()
        if tried and tried[-1].passes:
            return tried[-1]
        if other := self._slower(tried) or self._round_bad_floor(tried):
            return other
        return self._nearest_miss(tried) if explains else Plan([], {}, None, self._lost())

    def _lost(self) -> Obstruction:
        missed = [place for one in self._planners.values() if one.fit for place in one.fit.missed]
        place = complex([*missed, self._legs[-1].places[-1]][0])
        return Obstruction("No way was found by which the train can pass this place.", place)

    def _improved(self) -> list[Plan]:
        """The lines that were judged, up to the first that passes."""
        tried: list[Plan] = []
        widenings = 0
        while self._proofs < MOST_PROOFS:
            self._say("fitting a line")
            if sum(not planner.settle() for planner in self._planners.values()):
                break
            tried.append(plan := self._proved(self._lines()))
            assert plan.judgement
            if plan.passes:
                break
            faults = _failures(plan.judgement)
            narrow = self._learn_gaps(faults, plan.judgement)
            if widenings < MOST_WIDENINGS and self._learn_curves(faults):
                widenings += 1
            elif not narrow:
                break
        return tried

    def _lines(self) -> list[Leg]:
        return [
            leg.moved_to(self._planners[index].places) if index in self._planners else leg
            for index, leg in enumerate(self._legs)
        ]

    def _proved(self, legs: list[Leg], **keys: Any) -> Plan:
        self._say("checking the line")
        self._proofs += 1
        file = self._folder / f"{self._proofs}.csv"
        file.write_text(route_csv(legs))
        return Plan(legs, keys, judge(self._request.with_keys(path=path_of(legs, file), **keys)))

    def _learn_gaps(self, faults: list[Fault], judgement: Judgement) -> bool:
        narrow = [fault for fault in faults if is_narrow_place(fault)]
        for planner in self._planners.values():
            planner.learn_gaps([*dict.fromkeys([*judgement.drives, *(f.drive for f in narrow)])])
            for fault in narrow:
                planner.mark(complex(fault.finding.x or 0, fault.finding.y or 0))
        self._task.around.allowances += GROWTH * (self._proofs - 1) * bool(narrow)
        return bool(narrow)

    def _learn_curves(self, faults: list[Fault]) -> bool:
        in_curves = [
            fault
            for fault in faults
            if fault.finding.kind.removeprefix("emergency_") in CURED_BY_WIDER_CURVES
            and not is_narrow_place(fault)
        ]
        planners = self._planners.values()
        return sum(planner.widen_curve(fault) for planner in planners for fault in in_curves) > 0

    def _slower(self, tried: list[Plan]) -> Plan | None:
        """The first line that has the room, at the safe speed, and never faster than asked."""
        scenario = self._request.scenario
        if isinstance(scenario.speed, Safe):
            return None
        self._say("trying a lower speed")
        safety = to_mapping(self._request.data.get("safety") or {})
        top = max(largest_size(wanted_speed(scenario)), 0.01)
        keys = {"speed": {"type": "safe"}, "safety": safety | {"top_speed": top}}
        clear = [
            p
            for p in tried
            if p.judgement and not any(map(is_narrow_place, _failures(p.judgement)))
        ]
        is_roomy = bool(clear) and self._has_room_when_slow(clear[0].legs, top)
        if is_roomy and (plan := self._proved(clear[0].legs, **keys)).passes:
            return plan
        if not (self._task.caps or self._task.is_bound_by_speed or (clear and not is_roomy)):
            return None
        data = self._request.data | keys
        slowed = replace(
            self._request,
            data=data,
            scenario=replace(
                scenario, speed=Safe(), safety=replace(scenario.safety, top_speed=top)
            ),
        )
        plan = plan_route(slowed, None, self._folder, self._say, explains=False)
        return None if plan.obstruction else replace(plan, keys=keys)

    def _has_room_when_slow(self, legs: list[Leg], top: float) -> bool:
        """Fast trailers slip outward, so a line fitted to them may lack room at a lower speed."""
        if top <= SAFE_SPEED_GUESS or not len(self._task.around.points):
            return True
        slow = self._proved(legs, speed=SAFE_SPEED_GUESS / 2).judgement
        return bool(slow and not any(map(is_narrow_place, _failures(slow))))

    def _round_bad_floor(self, tried: list[Plan]) -> Plan | None:
        """A line that keeps off the ramps and zones near which these have failed."""
        request = self._request
        places = [
            complex(fault.finding.x or 0, fault.finding.y or 0)
            for plan in tried
            if plan.judgement
            for fault in _failures(plan.judgement)
            if not is_narrow_place(fault)
        ]
        near = patches_near(request.scenario, places, self._task.chain.length)
        if near <= request.shunned:
            return None
        self._say("going round a part of the floor")
        wider = replace(request, shunned=request.shunned | near)
        plan = plan_route(wider, None, self._folder, self._say, explains=False)
        return None if plan.obstruction else plan

    def _nearest_miss(self, tried: list[Plan]) -> Plan:
        self._say("measuring what is missing")
        planners, task = [*self._planners.values()], self._task
        for plan in reversed(tried):
            assert plan.judgement
            if not any(map(is_narrow_place, _failures(plan.judgement))):
                return replace(plan, obstruction=of_a_line(plan.judgement, None))
        for planner in planners:
            if not (planner.fit and planner.fit.is_drivable):
                planner.settle_for_less()
        pins = [self._legs[index].pins for index in self._planners]
        gaps = (in_between(task, a, b) for own in pins for a, b in task.openings(own))
        too_narrow = next(filter(None, gaps), None)
        if not all(planner.fit and not planner.fit.missed for planner in planners):
            return Plan([], {}, None, too_narrow or self._lost())
        plan = self._proved(self._lines())
        assert plan.judgement
        if plan.judgement.passes:
            return plan
        worst = max((p.fit.shortage for p in planners if p.fit), key=lambda s: s.size, default=None)
        return replace(plan, obstruction=too_narrow or of_a_line(plan.judgement, worst))


def _failures(judgement: Judgement) -> list[Fault]:
    return [fault for finding, fault in judgement.listing if fault and finding.severity == FAILURE]

"""Why there is no line: where, and by how much."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..check.verdict import Judgement
from ..findings import FAILURE
from ..rounding import at_least, at_most
from ..safety.drives import least_clearance
from ..safety.faults import Fault
from .drafts import ANY_HEADING
from .geometry.gaps import gaps_of, joined
from .geometry.ways import narrowest_opening
from .legs import Leg
from .refining.trial import Shortage
from .task import Task

SLACK = 0.01  # m by which the planner's own measures may be out
MORE_ROOM = "Make room there, tow fewer trailers, or lower `safety.clearance`."


class Obstruction(NamedTuple):
    text: str
    place: complex
    missing: float | None = None  # m
    cure: str = MORE_ROOM


def at_the_start(task: Task, leg: Leg, is_placed: bool) -> Obstruction | None:
    """If the train cannot even stand at its start."""
    if leg.is_closed or leg.is_reverse:
        return None
    chain, (start, facing, _) = task.chain, leg.pins[0]
    facings = np.array([facing]) if is_placed else np.array([facing or 1, *ANY_HEADING])
    middles, turned = chain.rectangles(chain.standing(start, facings))
    best = None
    for pose in range(len(facings)):
        found = [
            gaps_of(middles[[pose], shape], turned[[pose], shape], half, task.around, task.required)
            for shape, half in enumerate(chain.halves)
        ]
        _, points, sizes, _, _ = joined(found)
        if (missing := task.required - sizes.min(initial=math.inf)) <= SLACK:
            return None
        if best is None or missing < best.size:
            best = Shortage(missing, task.around.points[points[sizes.argmin()]])
    assert best
    text = f"Standing straight at its start, the train lacks {at_least(best.size)} m of clearance."
    cure = (
        f"Move the start: the train reaches {chain.length:.1f} m behind it. Or tow fewer trailers."
    )
    return Obstruction(text, best.place, best.size, cure)


def in_between(task: Task, start: complex, goal: complex) -> Obstruction | None:
    """If no way between two places is wide enough, even for a train that drives straight."""
    needed = task.chain.half_width + task.required
    width, place = narrowest_opening(task.around, start, goal, task.half_aisle)
    if width == math.inf:
        return None
    between = f"from ({start.real:.1f}, {start.imag:.1f}) to ({goal.real:.1f}, {goal.imag:.1f})"
    cure = "Make room there, or lower `safety.clearance`."
    if width == 0 and place not in (start, goal):
        text = f"Obstacles, or floor that is not mapped, close every way {between}."
        return Obstruction(text, place, 2 * needed, "Open a way, or move the goal.")
    if place in (start, goal):
        missing = needed - width / 2
        text = f"This place is {at_most(width / 2)} m from an obstacle's edge; "
        text += f"the train needs {at_least(needed)} m."
        return Obstruction(text, place, missing, "Move that place, or make room there.")
    text = (
        f"The widest way {between} narrows to {at_most(width)} m. With its clearance the train "
        f"needs {at_least(2 * needed)} m: {at_least(2 * needed - width)} m is missing."
    )
    return Obstruction(text, place, 2 * needed - width, cure)


def of_a_line(judgement: Judgement, shortage: Shortage | None) -> Obstruction:
    """Of the best line found, which fails."""
    if shortage and shortage.size > SLACK:
        text = f"The best line found lacks {at_least(shortage.size)} m of clearance."
        return Obstruction(text, shortage.place, shortage.size)
    first, fault = next(entry for entry in judgement.listing if entry.finding.severity == FAILURE)
    least = least_clearance(judgement.drives)
    missing = judgement.scenario.safety.clearance - least if first.kind == "clearance" else None
    place = complex(first.x or 0, first.y or 0)
    if fault and _is_in_reverse(fault):
        text = f"A reverse leg fails, and those are kept as they are: {first.text}"
        return Obstruction(text, place, missing, f"Change that leg yourself. {first.cure}")
    return Obstruction(
        f"The best line found fails: {first.text}",
        place,
        missing,
        MORE_ROOM if missing else first.cure,
    )


def _is_in_reverse(fault: Fault) -> bool:
    run = fault.drive.engine
    stage = run.stages[int(fault.drive.log["stage"][fault.entries[0]])]
    return run.itinerary.legs[stage.leg].is_reverse

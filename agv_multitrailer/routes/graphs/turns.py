"""Whether arcs of a radius fit between the edges of a way."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..rounding.corners import REVERSAL
from ..rounding.reversals import NEARLY_BACK
from .parts import ANGLE_TOLERANCE, wrapped
from .steps import Step

CUSP_TOLERANCE = 2 * ANGLE_TOLERANCE  # of the vehicle's heading, where it changes direction
COLLINEAR, GENTLE = 0.002, 0.2  # rad: a turn that is no corner, at a node and within a curve
MOST_SLACK = 4.0  # radii; more than any turn short of NEARLY_BACK takes
SPARE = 0.02  # radii


class Run(NamedTuple):
    """How a train arrives at a node."""

    step: Step | None = None  # the last one that has a length
    slack: float = 0.0  # m of straight line behind it, which no arc has taken


def run_after(run: Run, step: Step, radius: float) -> Run | None:
    """None if a turn into the step or within it does not fit: each takes R tan(turn / 2)."""
    if not step.segments:
        return run
    slack, before = run.slack, run.step.segments[-1] if run.step else None
    if run.step and run.step.is_reverse != step.is_reverse:
        if not ends_clear(run, radius) or swing(run.step, step) > CUSP_TOLERANCE:
            return None
        slack, before = 0.0, None
    for index, (length, heading) in enumerate(step.segments):
        turn = abs(wrapped(heading - before[1])) if before else 0.0
        need = radius * math.tan(turn / 2)
        if before and index and turn < GENTLE and 1.8 * need <= (before[0] + length) / 2:
            slack -= 2 * need
        elif turn > COLLINEAR:
            if turn >= (NEARLY_BACK if radius else REVERSAL) or need > slack + SPARE * radius:
                return None
            slack = -need
        slack, before = slack + length, (length, heading)
    return Run(step, min(slack, MOST_SLACK * radius))


def run_along(run: Run | None, way: Iterable[Step], radius: float) -> Run | None:
    for step in way:
        run = run and run_after(run, step, radius)
    return run


def ends_clear(run: Run, radius: float) -> bool:
    return run.slack >= -SPARE * radius


def swing(before: Step, after: Step) -> float:
    """By how much the vehicle's heading changes at the node between them."""
    return abs(wrapped(after.facing(0) - before.facing(-1)))

"""One step for a controller in Python. Nearly always, this one call is all that it takes."""

from __future__ import annotations

import math

from ..kernels import entry_point, kernel
from ..sensors.joint_angles import JointAngles, measure_joints
from .loop import drive
from .rows import is_full
from .tables import Progress, RunState, Setup, Workspace

STEPPED, NEEDS_ATTENTION, NO_ROOM = range(3)


@entry_point
def step_and_measure(setup: Setup, state: RunState, work: Workspace, joints: JointAngles) -> int:
    """Hold the state's command for a step. With NO_ROOM for its rows, it has taken none."""
    if is_full(work.trace) or is_full(work.log):
        return NO_ROOM
    drive(setup, state, work, 1, math.inf, False)
    measure_joints(state.physics, state.samples, joints)
    return NEEDS_ATTENTION if needs_attention(state.progress) else STEPPED


@kernel
def needs_attention(progress: Progress) -> bool:
    """Whether there is news, or the run has ended or diverged."""
    return (
        progress.has_news
        or progress.stopped_by != 0
        or progress.has_arrived
        or progress.step >= progress.last_step
        or not math.isfinite(progress.distance)
    )

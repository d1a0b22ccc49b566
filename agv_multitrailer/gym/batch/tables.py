"""The tables of a batch of trains."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass

from ...kernels import Numbers, Tables
from ...kernels.copying import Span
from ...kernels.parallel import Counter
from ...physics.events import EVENT_KINDS
from ...sensors.joint_angles import JointAngles
from ...simulation.tables import RunState, Setup, Workspace

# A train's status. From OUT_OF_TIME on its episode has ended, and below 0 it waits for Python.
OUTCOMES = (None, "out_of_time", "arrived", "diverged", *EVENT_KINDS)
RUNNING, OUT_OF_TIME, ARRIVED, DIVERGED, FIRST_EVENT = range(5)
NEEDS_ENGINE, NEEDS_START = -1, -2
CUT_SHORT = 64  # added to any status after the last action that is allowed, as `TimeLimit` would


class Options:
    """For all trains."""

    takes_velocity: bool
    action_size: int
    action_repeat: int
    most_actions: int  # in an episode


class Task:
    """What a scenario adds to its `Setup`."""

    top_speed: float  # that an action of 1 asks for
    has_noise: bool
    guide_noise: float
    speed_noise: float


class Episode:
    seed: int
    number: int  # since it was seeded
    noise_seed: int
    status: int
    actions: int
    steps_left: int  # of this action
    reward: float  # for this action so far
    starts_alike: bool  # the next episode needs no other tables, only a copy of `Train.start`


@dataclass(frozen=True)
class Train(Tables):
    setup: Setup
    state: RunState
    start: RunState
    spans: Sequence[Span]  # of those two; none once the engine has changed the state
    task: Task
    joints: JointAngles
    episode: Episode


@dataclass(frozen=True)
class Batch(Tables):
    options: Options
    trains: MutableSequence[Train]
    workspaces: MutableSequence[Workspace]  # at worker * trains + train; like trains share them
    counters: Sequence[Counter]
    limits: Numbers  # of each value in an observation
    # A row for each train.
    actions: Numbers
    observations: Numbers
    rewards: Numbers
    statuses: Numbers

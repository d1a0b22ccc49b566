"""The tables of a run: what is constant, what changes, and what the loop only works in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..control.command import CommandRow
from ..control.tables import ControllerState, ControllerTables
from ..kernels import InLanes, Numbers, Tables
from ..physics.scratch import Scratch
from ..physics.state import PhysicsState
from ..scenario.schema.root import MODEL
from ..sensors.channels import Channels, Samples
from ..sensors.guide import GuideSensor, GuideState
from ..sensors.odometer import Odometer, OdometerState
from ..sensors.reading import ReadingRow
from ..sensors.tail import Guidance, ReversePlan
from ..vehicle.model import Model
from ..world.signals import Signals
from ..world.world import Parked, World
from .disturbances import Disturbances
from .rows import RowBuffer

NOISE_BLOCK = 4096  # steps
MULTIBODY, ITERATIVE, KINEMATIC = map(MODEL.choices.index, ("multibody", "iterative", "kinematic"))


class RunSettings:
    dt: float
    physics: int  # MULTIBODY, ITERATIVE or KINEMATIC
    record_every: int
    records_all: bool
    records_heights: bool
    records_lean: bool  # the same columns on a level floor, where they come last
    records_power: bool
    stopping_alarms: int
    start_speed: float
    start_yaw_rate: float


class Stretch:
    """From one halt of a tour to the next. A run with no halts is one."""

    sign: float  # of the speed on this leg
    may_reverse: bool  # under the regulator
    has_stop: bool
    stop_station: float  # of the pivot
    way: float  # 1 if stations rise toward it, else -1
    deceleration: float
    picks_up: bool  # at its end
    has_dropped: bool  # with the pivot here
    drop_x: float
    drop_y: float
    coupling_reach: float  # from both, within which parked trailers need no clearance


@dataclass(frozen=True)
class Setup(Tables):
    settings: RunSettings
    model: Model
    world: World
    sensor: GuideSensor
    odometer: Odometer
    channels: Channels
    controller: ControllerTables
    speed: Signals  # see `Mission`
    disturbances: Disturbances
    stretch: Stretch
    plan: ReversePlan
    parked: Parked


class Progress:
    step: int
    last_step: int
    stops_at_end: bool
    skips_odometer: bool
    skips_delay: bool  # as an emergency stop does
    has_news: bool  # an event has begun, or the train has arrived
    has_arrived: bool
    has_last_row: bool
    creep_speed: float  # m/s; the loop returns once no body is faster. 0 for never
    stopped_by: int  # alarm bits
    guide_error: float  # without noise; it holds while the line is lost
    unsettled_steps: int
    # At the halts of a tour.
    is_stopping: bool  # it has come far enough
    steps_at_rest: int
    is_at_stop: bool  # news
    is_held: bool
    wakes_at: int  # the step at which there is news again
    charging: float  # share of the battery a second
    # Over all steps, whatever is recorded.
    squared_guide_error: float
    squared_speed_error: float
    squared_force: float
    distance: float
    last_speed: float
    max_guide_error: float
    max_hitch_angle: float


class Watch:
    """One kind of event on one body, at index body * kinds + kind."""

    showing_until: float  # s
    is_new: bool


class LogState:
    stage: int  # counts each new stretch and each change of the train
    spacing: float
    moved_due: float
    time_due: float
    has_extremes: bool  # of at least one step
    guide_error: float  # the largest since the last entry


class Extremes(InLanes):
    """Of a body, since the log's last entry."""

    skid_margin: float
    capsize_margin: float
    squared_force: float


@dataclass(frozen=True)
class RunState(Tables):
    """All that changes. Noise needs no state: it follows from the seed and the step."""

    physics: PhysicsState
    guide: GuideState
    odometer: OdometerState
    samples: Samples
    reading: ReadingRow
    guidance: Guidance
    controller: ControllerState
    command: CommandRow
    commands_under_way: Sequence[CommandRow]  # empty without a `command_delay`
    progress: Progress
    watches: Sequence[Watch]
    log: LogState
    extremes: Sequence[Extremes]


@dataclass(frozen=True)
class Workspace(Tables):
    scratch: Scratch
    noise: Numbers  # a block each for the guide error, the left speed and the right speed
    trace: RowBuffer
    log: RowBuffer

"""All the tables of one run, apart from the controller's."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..control.signals import Signals
from ..kernels import assign, table, table_of
from ..physics.build import build_physics
from ..physics.build_collision import build_surroundings
from ..physics.collision import Surroundings
from ..physics.events import EVENT_KINDS
from ..physics.state import State
from ..scenario.schema.root import MODEL, Scenario
from ..sensors.guide import GuideSensor
from ..sensors.odometer import Odometer, build_odometer
from ..sensors.reading import ReadingRow
from ..vehicle.links import Link
from ..vehicle.model import Model
from ..world.site import obstacles_of, read_site
from .disturbances import Disturbances, build_disturbances
from .log import Logbook, build_logbook
from .mission import Journey

NOISE_BLOCK = 4096  # steps
BUFFER_CELLS = 40_000
MULTIBODY, ITERATIVE, KINEMATIC = map(MODEL.choices.index, ("multibody", "iterative", "kinematic"))


class Run:
    dt: float
    model: int
    record_every: int
    records_all: bool
    records_heights: bool
    records_power: bool
    skips_odometer: bool
    stopping_alarms: int
    stops_at_end: bool
    start_speed: float
    start_yaw_rate: float

    step: int
    has_news: bool  # an event has begun, or the train has arrived
    has_arrived: bool
    stopped_by: int  # alarm bits
    rows_used: int
    guide_error: float  # without noise; it holds while the line is lost
    unsettled_steps: int

    # Over all steps, whatever is recorded.
    squared_guide_error: float
    squared_speed_error: float
    squared_force: float
    distance: float
    last_speed: float
    max_guide_error: float
    max_hitch_angle: float


class Noise:
    guide: float
    left_speed: float
    right_speed: float


class Watch:
    """One kind of event on one body, at index body * kinds + kind."""

    showing_until: float  # s
    is_new: bool


class Plant(NamedTuple):
    model: Model
    state: State
    sensor: GuideSensor
    odometer: Sequence[Odometer]  # one row
    speed: Signals  # over time, and perhaps a limit over the line's stations
    world: Surroundings
    logbook: Logbook
    disturbances: Disturbances
    run: Sequence[Run]  # one row
    reading: Sequence[ReadingRow]  # one row
    noise: Sequence[Noise]
    watches: Sequence[Watch]
    rows: NDArray[np.float64]  # of the trace, waiting to be written


def recorded(scenario: Scenario) -> tuple[bool, bool, bool]:
    """Which further columns the trace has: the full ones, heights, and the power supply."""
    has_heights = any(scenario.floor.slope) or bool(scenario.floor.relief)
    return (
        scenario.record == "full",
        has_heights,
        any((scenario.battery, scenario.tractor.drive_unit.motor)),
    )


def build_plant(scenario: Scenario, links: list[Link], journey: Journey, trace_width: int) -> Plant:
    stopping = [bit for bit, kind in enumerate(EVENT_KINDS) if kind in scenario.stop_on]
    records_all, records_heights, records_power = recorded(scenario)
    run = {
        "dt": scenario.step,
        "model": MODEL.choices.index(scenario.model),
        "stops_at_end": scenario.stop_at_end,
        "record_every": scenario.record_every,
        "records_all": records_all,
        "records_heights": records_heights,
        "records_power": records_power,
        "start_speed": scenario.start.speed,
        "last_speed": scenario.start.speed,
        "start_yaw_rate": scenario.start.speed / (scenario.start.turn_radius or math.inf),
        "stopping_alarms": sum(1 << bit for bit in stopping),
    }
    model, state = build_physics(scenario, links)
    return Plant(
        model=model,
        state=state,
        sensor=journey.sensor,
        odometer=build_odometer(scenario),
        speed=journey.speed,
        world=build_surroundings(links, obstacles_of(read_site(scenario))),
        logbook=build_logbook(len(links)),
        disturbances=build_disturbances(scenario, links),
        run=table(Run, [run]),
        reading=table(ReadingRow),
        noise=table_of(Noise, np.zeros((NOISE_BLOCK, 3))),
        watches=table(Watch, [{"showing_until": -1.0}] * (len(links) * len(EVENT_KINDS))),
        rows=np.zeros((max(8, BUFFER_CELLS // trace_width), trace_width)),
    )


def draw_noise(plant: Plant, scenario: Scenario, block: int) -> None:
    """Fill in the noise for one block of steps. It depends on the seed and the step alone."""
    guide, speed = scenario.sensors.guide_noise, scenario.sensors.speed_noise
    if guide or speed:
        # Unlike Generator, RandomState gives the same numbers in every numpy version.
        draws = np.random.RandomState([scenario.seed, block]).standard_normal((3, NOISE_BLOCK))
        assign(plant.noise, "guide", guide * draws[0])
        assign(plant.noise, "left_speed", speed * draws[1])
        assign(plant.noise, "right_speed", speed * draws[2])

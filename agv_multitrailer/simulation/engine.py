"""Runs the loop's kernels and sees to what they cannot: noise, events and output."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..control.build import build_controller
from ..control.line_follower import control
from ..kernels import COMPILED, announce, assign, column, fields_of
from ..output.trace import FolderOutput, MemoryOutput
from ..physics.events import EVENT_KINDS
from ..physics.misalignment import set_askew
from ..physics.payload import weigh
from ..scenario import train
from ..scenario.load import load_scenario
from ..scenario.schema.root import Scenario
from ..sensors.odometer import reckoned_tractor
from ..sensors.reading import Command, Reading
from ..vehicle.layout import lay_out
from ..world.site import read_site
from ..world.terrain import floor_height
from . import loop
from .columns import column_names, locate_units, record
from .energy import Accounts
from .log import Array, Event, Log, LogKeeper
from .mission import plan_journey
from .plant import NOISE_BLOCK, build_plant, draw_noise, recorded
from .result import Result, summarise

RUNNING, COMPLETED, INTERRUPTED = "running", "completed", "interrupted"
DECIMALS = 10  # of the trace's numbers
BODY_STEPS_PER_CALL = 500_000 if COMPILED else 2_000  # about a tenth of a second
LOG_CELLS = 500_000
BRAKING_GRIP_SHARE = 0.7
STANDING = 0.005  # m/s

Folder = str | os.PathLike[str] | None


class Unit(NamedTuple):
    """The pose of a unit's frame on the floor, and its velocity in that frame."""

    x: float
    y: float
    yaw: float
    speed: float
    lateral_speed: float
    yaw_rate: float
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0


class Engine:
    """One run. `Simulation` is its public face."""

    def __init__(
        self,
        scenario: Scenario,
        out: Folder = None,
        force: bool = False,
        keep_trace: bool = True,
        speeds: Array | None = None,
        log_cells: float = LOG_CELLS,
    ) -> None:
        """`speeds` are limits along the path, in place of its own or the safe ones."""
        if not isinstance(scenario, Scenario):
            raise TypeError(f"expected what load_scenario returns, not {type(scenario).__name__}")
        self._keep_trace, self._log_cells = keep_trace, log_cells
        self.start(scenario, out, force, speeds)

    def start(
        self,
        scenario: Scenario,
        out: Folder = None,
        force: bool = False,
        speeds: Array | None = None,
    ) -> None:
        """Begin a run; once one has finished, another with the same train may follow."""
        self.scenario, self.links = scenario, lay_out(scenario)
        self._names = column_names(self.links, *recorded(scenario))
        read_site(scenario)  # a bad image is refused before the wait for compiling
        announce(loop.drive)
        self.journey = plan_journey(scenario, trial_drive, speeds)
        self.plant = build_plant(scenario, self.links, self.journey, len(self._names))
        self.controller = build_controller(scenario)
        self.log = LogKeeper(self.plant.logbook, self._log_cells)
        self._units = np.zeros((len(self.links), len(Unit._fields)))
        self.run, self._pen = self.plant.run[0], self.plant.logbook.pen[0]
        self.outcome, self.time, self._steps = RUNNING, 0.0, 0
        self._last_step = train.step_count(scenario)
        self.events: list[Event] = []
        self._result: Result | None = None
        self._output = (
            MemoryOutput(len(self._names), self._keep_trace)
            if out is None
            else FolderOutput(out, self._names, force)
        )
        draw_noise(self.plant, scenario, 0)
        loop.begin(self.plant)
        self._accounts = Accounts(self.plant)
        self._after_steps()

    def change_path(self, scenario: Scenario) -> bool:
        """Take the path of a scenario that starts where the train is, if the sensor sees it."""
        journey = plan_journey(scenario, trial_drive)
        if not journey.sensor.bar[0].sees_line:
            return False
        self.journey = journey
        self.plant = self.plant._replace(sensor=journey.sensor, speed=journey.speed)
        if self.scenario.stop_at_end:
            self._last_step = self._steps + train.step_count(scenario)
        return True

    def reading(self) -> Reading:
        hitches, drawbars = list[float](), list[float]()
        for ahead, angle in zip(self.links[1:], self.joint_angles()[1:], strict=False):
            if ahead.is_drawbar:
                drawbars[-1] = angle
            else:
                hitches.append(angle)
                drawbars.append(0.0)
        row = fields_of(self.plant.reading)
        return Reading(**row, hitch_angles=tuple(hitches), drawbar_angles=tuple(drawbars))

    def joint_angles(self) -> list[float]:
        return [
            ahead - behind for ahead, behind in pairwise(column(self.plant.state.bodies, "yaw"))
        ]

    def units(self) -> list[Unit]:
        locate_units(self.plant, self._units)
        return [Unit(*row) for row in self._units.tolist()]

    def floor_height(self, x: float, y: float) -> float:
        return (
            floor_height(self.plant.model, float(x), float(y)) if self.run.records_heights else 0.0
        )

    def wheel_angles(self) -> list[float]:
        """Of the left and the right drive wheel."""
        return column(self.plant.state.drives, "angle")

    def set_payload(self, unit: str, mass: float) -> None:
        """Put this many kg on the middle of a unit's deck, beside the scenario's packages."""
        body = [link.name for link in self.links].index(unit)
        self.plant.state.parts[self.plant.model.bodies[body].end_part - 1].mass = mass
        weigh(self.plant.model, self.plant.state, body)

    def reckoned_tractor(self) -> Unit:
        """Where the encoders put the tractor."""
        x, y, yaw, speed, rate = reckoned_tractor(self.plant.odometer[0])
        return Unit(x, y, yaw, speed, 0.0, rate)

    def safe_brake(self) -> float:
        """The brake that stops the train without locking a wheel, and full once it stands."""
        if all(abs(speed) < STANDING for speed in column(self.plant.state.drives, "speed")):
            return 1.0
        wheels = self.plant.state.wheels
        brakes = zip(
            column(self.plant.model.wheels, "brake_force"),
            column(wheels, "friction"),
            column(wheels, "load"),
            strict=True,
        )
        return min(
            [
                1.0,
                *(
                    BRAKING_GRIP_SHARE * mu * load / full
                    for full, mu, load in brakes
                    if full and load
                ),
            ]
        )

    def alarms(self) -> list[list[str]]:
        """For each unit, the kinds of event that hold now or did a moment ago, gravest first."""
        until = column(self.plant.watches, "showing_until")
        time = self.time
        kinds = len(EVENT_KINDS)
        showing: list[list[str]] = [[] for _ in self.links]
        for index, end in enumerate(until if time <= max(until) else ()):
            if time <= end:
                showing[index // kinds].append(EVENT_KINDS[index % kinds])
        return showing

    def step(self, command: Command) -> None:
        self._prepare_steps()
        steering = math.nan if command.steering is None else command.steering
        inputs = float(command.left), float(command.right), float(command.brake), float(steering)
        loop.drive(self.plant, self.controller, 1, math.inf, inputs)
        self._after_steps()

    def drive_to_end(
        self,
        interrupted: Callable[[], bool] = lambda: False,
        progress: Callable[[float], None] | None = None,
    ) -> Result:
        """Run under the scenario's controller."""
        self.run.skips_odometer = not self.run.records_all  # nothing else could look at it
        while self.outcome == RUNNING and not interrupted():
            self.drive_on()
            if progress:
                progress(self.time)
        return self.finish()

    def drive_on(self, until_distance: float = math.inf) -> None:
        """For a fraction of a second of real time at most."""
        steps = min(self._prepare_steps(), BODY_STEPS_PER_CALL // len(self.links))
        loop.drive(self.plant, self.controller, steps, until_distance, loop.CLOSED_LOOP)
        self._after_steps()

    def finish(self) -> Result:
        """Write the last row and the summary. A run that is still going counts as interrupted."""
        if self._result is None:
            if self.outcome == RUNNING:
                self.outcome = INTERRUPTED
            record(self.plant)
            self._flush()
            self.log.collect()
            if self.log.whole()["t"][-1] < self.time:
                loop.log_instant(self.plant)
                self.log.collect()
            log = self.log.whole()
            books = self._accounts.close(
                self.plant, self.journey.line.length, float(abs(np.diff(log["station"])).sum())
            )
            summary = summarise(self.scenario, self.run, log, self.outcome, self.events, books)
            self._output.close(summary)
            self._result = Result(summary, self._names, self._output.read)
        return self._result

    def _prepare_steps(self) -> int:
        """Have noise ready for the next reading, and say for how many steps it lasts."""
        if not (self.scenario.sensors.guide_noise or self.scenario.sensors.speed_noise):
            return self._last_step - self._steps
        block, position = divmod(self._steps + 1, NOISE_BLOCK)
        if position == 0:
            draw_noise(self.plant, self.scenario, block)
        return min(NOISE_BLOCK - position, self._last_step - self._steps)

    def _after_steps(self) -> None:
        run = fields_of(self.plant.run)
        self._steps, self.time = run["step"], run["step"] * run["dt"]
        if not math.isfinite(run["distance"]):
            raise ArithmeticError(f"the solver diverged before t = {self.time:g} s")
        if run["rows_used"] == len(self.plant.rows):
            self._flush()
        if self._pen.rows_used == len(self.plant.logbook.rows):
            self.log.collect()
        if run["has_news"]:
            self._collect_events()
        if run["stopped_by"]:
            kinds = enumerate(EVENT_KINDS)
            self.outcome = next(kind for bit, kind in kinds if run["stopped_by"] & (1 << bit))
        elif self._steps >= self._last_step or run["has_arrived"]:
            self.outcome = COMPLETED

    def _collect_events(self) -> None:
        is_new, time = column(self.plant.watches, "is_new"), round(self.time, 9)
        for bit, kind in enumerate(EVENT_KINDS):
            flags = zip(self.links, is_new[bit :: len(EVENT_KINDS)], strict=True)
            self.events += [Event(time, kind, link.name) for link, flag in flags if flag]
        assign(self.plant.watches, "is_new", [False] * len(is_new))
        self.run.has_news = False

    def _flush(self) -> None:
        # Adding zero turns -0.0 into 0.0.
        self._output.add(np.round(self.plant.rows[: self.run.rows_used], DECIMALS) + 0.0)
        self.run.rows_used = 0


def trial_drive(scenario: Scenario, speeds: Array) -> tuple[Log, list[Event]]:
    engine = Engine(scenario, keep_trace=False, speeds=speeds, log_cells=math.inf)
    engine.drive_to_end()
    return engine.log.whole(), engine.events


def compile_kernels() -> None:
    """Compile or load every kernel now, rather than in the middle of a run."""
    engine = Engine(load_scenario({"duration": 0.02, "record": "full"}))
    engine.step(Command(0.0, 0.0))
    engine.units()
    control(engine.controller, engine.plant.reading[0], 0.01)
    floor_height(engine.plant.model, 0.0, 0.0)
    set_askew(engine.plant.model, engine.plant.state, 0.0)
    engine.drive_to_end()

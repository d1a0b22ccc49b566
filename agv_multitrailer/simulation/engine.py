"""Runs the loop's kernels and sees to what they cannot: noise, events and output."""

from __future__ import annotations

import math
import os

import numpy as np

from ..guidance.control import Controller
from ..guidance.exchange import Command, Reading
from ..kernels import COMPILED, announce, assign, column
from ..physics.alarms import EVENT_KINDS
from ..physics.layout import lay_out
from ..scenario.keys import Scenario
from . import loop
from .columns import column_names, record
from .output import FolderOutput, MemoryOutput
from .plant import NOISE_BLOCK, build_plant, draw_noise
from .result import Event, Result, summarise

RUNNING, COMPLETED, INTERRUPTED = "running", "completed", "interrupted"
DECIMALS = 10  # of the trace's numbers
BODY_STEPS_PER_CALL = 200_000 if COMPILED else 2_000  # about a tenth of a second

Folder = str | os.PathLike[str] | None


class Engine:
    """One run. `Simulation` is its public face."""

    def __init__(
        self, scenario: Scenario, out: Folder = None, force: bool = False, keep_trace: bool = True
    ) -> None:
        if not isinstance(scenario, Scenario):
            raise TypeError(f"expected what load_scenario returns, not {type(scenario).__name__}")
        self.scenario, self.links = scenario, lay_out(scenario)
        self._names = column_names(self.links, scenario.record == "full")
        self.plant = build_plant(scenario, self.links, len(self._names))
        self.run = self.plant.run[0]
        self.outcome = RUNNING
        self.events: list[Event] = []
        self._result: Result | None = None
        self._output = (
            MemoryOutput(len(self._names), keep_trace)
            if out is None
            else FolderOutput(out, self._names, force)
        )
        announce(loop.take_step)
        draw_noise(self.plant, scenario, 0)
        loop.begin(self.plant)
        self._after_steps()

    @property
    def time(self) -> float:
        return float(self.plant.reading[0].time)

    def reading(self) -> Reading:
        row, yaws = self.plant.reading[0], column(self.plant.state.bodies, "yaw")
        angles = [yaws[index - 1] - yaws[index] for index in range(1, len(yaws))]
        return Reading(
            time=float(row.time),
            guide_error=float(row.guide_error),
            guide_heading=float(row.guide_heading),
            speed_reference=float(row.speed_reference),
            left_wheel_rate=float(row.left_wheel_rate),
            right_wheel_rate=float(row.right_wheel_rate),
            steering_angle=angles[0],
            hitch_angles=tuple(angles[1:]),
        )

    def alarms(self) -> list[list[str]]:
        """For each unit, the kinds of event that hold now or did a moment ago, gravest first."""
        until, time, kinds = (
            column(self.plant.watches, "showing_until"),
            self.time,
            len(EVENT_KINDS),
        )
        showing: list[list[str]] = [[] for _ in self.links]
        for index in (index for index, end in enumerate(until) if time <= end):
            showing[index // kinds].append(EVENT_KINDS[index % kinds])
        return showing

    def step(self, command: Command) -> None:
        self._prepare_steps()
        loop.take_step(self.plant, float(command.left), float(command.right), float(command.brake))
        self._after_steps()

    def drive(self, controller: Controller) -> None:
        """Go on in closed loop for a fraction of a second of real time."""
        steps = min(self._prepare_steps(), BODY_STEPS_PER_CALL // len(self.links))
        loop.drive(self.plant, controller, steps)
        self._after_steps()

    def finish(self) -> Result:
        """Write the last row and the summary. A run that is still going counts as interrupted."""
        if self._result is None:
            if self.outcome == RUNNING:
                self.outcome = INTERRUPTED
            record(self.plant)
            self._flush()
            summary = summarise(self.scenario, self.run, self.outcome, self.events)
            self._output.close(summary)
            self._result = Result(summary, self._names, self._output.read)
        return self._result

    def _prepare_steps(self) -> int:
        """Have noise ready for the next reading, and say for how many steps it lasts."""
        step = int(self.run.step)
        block, position = divmod(step + 1, NOISE_BLOCK)
        if position == 0:
            draw_noise(self.plant, self.scenario, block)
        return min(NOISE_BLOCK - position, int(self.run.last_step) - step)

    def _after_steps(self) -> None:
        run = self.run
        if not math.isfinite(run.distance):
            raise ArithmeticError(f"the solver diverged before t = {self.time:g} s")
        if run.rows_used == len(self.plant.rows):
            self._flush()
        if run.has_news:
            self._collect_events()
        if run.stopped_by:
            kinds = enumerate(EVENT_KINDS)
            self.outcome = next(kind for bit, kind in kinds if run.stopped_by & (1 << bit))
        elif run.step >= run.last_step:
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

"""A scenario made ready for episodes: the train at its start, and an engine for its halts."""

from __future__ import annotations

import math
from dataclasses import replace

from ...analysis.safety.safe_speed import speed_limits_for
from ...errors import InputError
from ...kernels import row
from ...physics.events import MISSED_STOP
from ...scenario.schema.root import MAX_STEPS, Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size
from ...simulation.engine import Engine
from ...simulation.tables import RunState
from ...simulation.tour.state import Tour
from .tables import Task

SPARE_SPEED = 1.25  # times the highest wanted speed, so that an action can always exceed it


class Course:
    """Any number of trains may share it."""

    def __init__(self, scenario: Scenario) -> None:
        if scenario.model == "kinematic":
            raise InputError("model kinematic ignores commands; use multibody")
        unrecorded = replace(scenario, record="standard", record_every=MAX_STEPS)
        engine = Engine(unrecorded, speed_limits_for(scenario), keep_trace=False)
        self.scenario, self._first = scenario, engine.first_state
        self.tour, self.start = self._first._tour, self._first._tables
        setup, log = self.tour.setup, self.start.log
        log.spacing = log.moved_due = log.time_due = math.inf
        self.start.progress.skips_odometer = len(setup.channels.channels) == 0
        has_halts = engine.itinerary.halts or len(setup.controller.reverse.gains)
        self._engine = engine if has_halts else None  # its buffers are large

    def task(self) -> Task:
        scenario, sensors = self.scenario, self.scenario.sensors
        fastest = SPARE_SPEED * largest_size(wanted_speed(scenario))
        task = {
            "top_speed": max(scenario.safety.top_speed, fastest),
            "has_noise": bool(sensors.guide_noise or sensors.speed_noise),
            "guide_noise": sensors.guide_noise,
            "speed_noise": sensors.speed_noise,
        }
        return row(Task, task)

    def attend(self, state: RunState, tour: Tour) -> tuple[RunState, Tour]:
        """Arrive, load, couple, leave or plan to reverse, as in any run. A missed stop ends it."""
        engine = self._engine
        assert engine
        engine.set_state(replace(self._first, _tables=state, _tour=tour, _events=()))
        engine._after_steps()
        after = engine.get_state()
        if any(event.kind == "missed_stop" for event in after._events):
            after._tables.progress.stopped_by |= MISSED_STOP
        return after._tables, after._tour

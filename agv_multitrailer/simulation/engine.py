"""Runs the loop's kernels and sees to what they cannot: noise, events, snapshots and output."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..control.build import build_controller_state
from ..control.command import Command, VelocityCommand, command_of
from ..control.line_follower import control
from ..control.velocity import follow_velocity
from ..kernels import COMPILED, as_array, load
from ..output.folder import Folder
from ..output.trace import FolderOutput
from ..physics.events import EVENT_KINDS, Event
from ..physics.misalignment import gentle_angle, misalign_trailers
from ..physics.payload import update_mass_properties
from ..physics.speed_change import scale_speed
from ..physics.statics import find_static_loads
from ..scenario import train
from ..scenario.checks.warnings import TOO_SOFT
from ..scenario.schema.root import Scenario
from ..sensors.measurements import Measurements
from ..vehicle.layout import lay_out
from ..world.terrain import floor_height
from . import loop
from .build import build_run, build_workspace, kernels_for
from .columns import column_names, record
from .line_motion import advance_kinematic, stand_on_line
from .log import Log, LogHistory, log_instant
from .mission import plan_mission
from .noise import noise_block
from .result import Result, summarise
from .rows import Array, History, is_full
from .standstill import Standstill
from .state import State
from .tables import NOISE_BLOCK
from .view import COMPLETED, INTERRUPTED, RUNNING, RunView, locate_units

DECIMALS = 10  # of the trace's numbers
BODY_STEPS_PER_CALL = 500_000 if COMPILED else 2_000  # about a tenth of a second
LOG_CELLS = 500_000
STEPS_PER_LOOK = 25  # while braking to rest
FULL_BRAKE = Command(0.0, 0.0, 1.0)

logger = logging.getLogger(__name__)


class Engine(RunView):
    """One run. `Simulation` is its public face."""

    def __init__(
        self,
        scenario: Scenario,
        speed_limits: Array | None = None,
        out: Folder | None = None,
        keep_trace: bool = True,
        log_cells: float = LOG_CELLS,
        is_disturbed: bool = False,
    ) -> None:
        """`speed_limits` are as for `plan_mission`. Beyond `log_cells` the log is thinned.

        In a disturbed run the line seems to waver, by `safety.disturbance`.
        """
        self._keep_trace, self._log_cells = keep_trace, log_cells
        self._waver = scenario.safety.disturbance if is_disturbed else 0.0
        self.start(scenario, speed_limits, out)

    def start(self, scenario: Scenario, speed_limits: Array | None, out: Folder | None) -> None:
        """Begin a run; once one has finished, another with the same train may follow."""
        self.scenario, self.links = scenario, lay_out(scenario)
        self.mission, self._setup, self._state = build_run(scenario, self.links, speed_limits)
        self.measurements = Measurements(scenario, self.links, self._setup.channels)
        self._names = column_names(self.links, self._setup.settings)
        self._work = build_workspace(self._setup, len(self._names))
        load(*kernels_for(self._setup))
        self._output = None if out is None else FolderOutput(out, self._names)
        self.outcome, self.events, self._noise_block = RUNNING, (), -1
        self._trace = History(self._work.trace.take())
        self.log = LogHistory(History(self._work.log.take()))
        self._result: Result | None = None
        self._draw_noise(0)
        loop.begin(self._setup, self._state, self._work)
        self._after_steps()
        self.first_state = self.get_state()

    def get_state(self) -> State:
        self._take_trace()
        self._take_log()
        return State(
            self.outcome, self.scenario, self._state.copy(), self.events, self._trace, self.log
        )

    def set_state(self, state: State) -> None:
        """To one of this scenario's. Rows that have gone to a folder stay there."""
        self._work.trace.take()
        self._work.log.take()
        self._state, self._trace, self.log = state._tables.copy(), state._trace, state._log
        self.outcome, self.events, self._result = state.outcome, state._events, None
        self._take_log()
        self._load_for_commands()

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        load(*kernels_for(self._setup))  # a pickle may be opened by another process
        self._load_for_commands()

    def _load_for_commands(self) -> None:
        """A state from elsewhere may be in the middle of following a velocity."""
        if any(one.is_velocity for one in (self._state.command, *self._state.commands_under_way)):
            load(follow_velocity)

    def change_path(self, scenario: Scenario, speed_limits: Array | None) -> bool:
        """Take the path of a scenario that starts where the train is, if the sensor sees it."""
        mission, guide = plan_mission(scenario, speed_limits)
        if guide.sees_line:
            self.mission, progress = mission, self._state.progress
            self._setup = replace(self._setup, sensor=mission.sensor, speed=mission.speed)
            self._state = replace(self._state, guide=guide)
            if self.scenario.stop_at_end:
                progress.last_step = progress.step + train.step_count(scenario)
        return guide.sees_line

    def set_payload(self, unit: str, mass: float) -> None:
        """Put this many kg on the middle of a unit's deck, beside the scenario's packages."""
        model, body = self._setup.model, [link.name for link in self.links].index(unit)
        self._state.physics.parts[model.bodies[body].end_part - 1].mass = mass
        update_mass_properties(model, self._state.physics, body)
        laden = self._state.physics.bodies[body]
        toppling = train.GRAVITY * laden.mass * laden.cm_z
        if model.constants.leans and toppling > TOO_SOFT * model.bodies[body].roll_stiffness:
            logger.warning("with %g kg, %s can hardly stand on its wheel_stiffness", mass, unit)

    def misalign_trailers(self, angle: float) -> None:
        model, physics = self._setup.model, self._state.physics
        angle = gentle_angle(model, self._setup.world, physics, angle, self.scenario.step)
        misalign_trailers(model, physics, angle)

    def scale_speed(self, factor: float) -> None:
        scale_speed(self._setup.model, self._state.physics, factor)

    def ignore_clearance_beyond(self, distance: float) -> None:
        """Saves time: a clearance is then exact only below this distance. Part of the state."""
        self._state.physics.proximity.exact_within = distance

    def own_command(self) -> Command:
        """The scenario's controller's answer to the reading. Ask once for each step."""
        state = self._state
        control(
            self._setup.controller,
            state.controller,
            state.reading,
            state.command,
            self.scenario.step,
        )
        return command_of(state.command)

    def step(self, command: Command, steps: int = 1) -> None:
        """Hold the command for up to this many steps."""
        self._hold(command, skips_delay=False)
        self._drive(steps, math.inf, False)

    def step_at(self, velocity: VelocityCommand, rolls_free: bool = False) -> None:
        """With `rolls_free` it steers, but neither drives nor brakes."""
        if not self._state.command.is_velocity:  # it takes over with no earlier targets
            load(follow_velocity)
            self._state = replace(self._state, controller=build_controller_state(self.scenario))
        held = self._state.command
        held.speed, held.yaw_rate = float(velocity.speed), float(velocity.yaw_rate)
        held.is_velocity, held.rolls_free, self._state.progress.skips_delay = (
            True,
            rolls_free,
            False,
        )
        self._drive(1, math.inf, False)

    def step_in_emergency_stop(self, steps: int = 1) -> None:
        """No drive force, no steering, and all brakes on, whatever `command_delay` is."""
        self._hold(FULL_BRAKE, skips_delay=True)
        self._drive(steps, math.inf, False)

    def _hold(self, command: Command, skips_delay: bool) -> None:
        held, self._state.progress.skips_delay = self._state.command, skips_delay
        held.left, held.right = float(command.left), float(command.right)
        held.brake, held.is_velocity = float(command.brake), False
        held.steering = math.nan if command.steering is None else float(command.steering)

    def drive_on(self, until_distance: float = math.inf) -> None:
        """Under the scenario's controller, for a fraction of a second of real time at most."""
        progress = self._state.progress
        steps = min(progress.last_step - progress.step, BODY_STEPS_PER_CALL // len(self.links))
        self._drive(steps, until_distance, True)

    def drive_until(self, time: float) -> None:
        while (
            self.outcome == RUNNING
            and (steps := round((time - self.time) / self.scenario.step)) > 0
        ):
            self._drive(min(steps, BODY_STEPS_PER_CALL // len(self.links)), math.inf, True)

    def brake_to_rest(self, longest: float, fastest: float) -> tuple[float, Log]:
        """With no drive force and all brakes on, through any event.

        Gives the pivot's way and the log of the stop. The way is inf if the train still moves
        after `longest` s, or all of it passes `fastest`. Go back to an earlier state afterwards.
        """
        state, pivot = self._state, self._state.physics.bodies[0]
        self._take_log()
        self.log, until = LogHistory(History(self._work.log.take())), self.time + longest
        state.progress.distance, state.progress.stops_at_end = 0.0, False
        first = self.first_state._tables.physics
        standstill = Standstill(self._setup.model, self.scenario.floor, state, first)
        self._log_until_now()
        while self.time < until:
            self.step_in_emergency_stop(STEPS_PER_LOOK)
            speed = math.hypot(pivot.velocity_x, pivot.velocity_y)
            if speed > fastest and min(map(abs, self.speeds())) > fastest:
                break
            if standstill.is_reached(self._log_until_now):
                return state.progress.distance, self._log_until_now()
        return math.inf, self._log_until_now()

    def _log_until_now(self) -> Log:
        self._make_room()
        log_instant(self._setup.model, self._setup.world, self._state, self._work.log)
        self._take_log()
        return self.log.whole()

    def drive_to_end(
        self,
        interrupted: Callable[[], bool] = lambda: False,
        progress: Callable[[float], None] | None = None,
    ) -> Result:
        # Nothing but the trace could look at the odometer.
        self._state.progress.skips_odometer = not self._setup.settings.records_all
        while self.outcome == RUNNING and not interrupted():
            self.drive_on()
            if progress:
                progress(self.time)
        return self.finish()

    def finish(self) -> Result:
        """Write the last row and the summary. A run that is still going counts as interrupted."""
        if self._result is None:
            setup, state = self._setup, self._state
            if self.outcome == RUNNING:
                self.outcome = INTERRUPTED
            if not state.progress.has_last_row:
                self._make_room()
                state.progress.has_last_row = True
                record(setup, state, self._work.trace)
                if state.log.has_extremes:  # of steps since its last entry
                    log_instant(setup.model, setup.world, state, self._work.log)
            start = self.first_state._tables.physics
            summary = summarise(setup, start, self.get_state(), self.mission.length)
            if self._output:
                self._output.close(summary)
            read = self._output.read if self._output else self._trace.whole
            self._result = Result(summary, self._names, read)
        return self._result

    def _drive(self, steps: int, until_distance: float, is_closed_loop: bool) -> None:
        if self._has_noise:
            block, position = divmod(self._state.progress.step + 1, NOISE_BLOCK)
            self._draw_noise(block)
            steps = min(steps, NOISE_BLOCK - position)
        self._make_room()
        loop.drive(self._setup, self._state, self._work, steps, until_distance, is_closed_loop)
        self._after_steps()

    def _make_room(self) -> None:
        """Right before a kernel writes: it checks no bounds, and Ctrl-C may have come anywhere."""
        if is_full(self._work.trace):
            self._take_trace()
        if is_full(self._work.log):
            self._take_log()

    @property
    def _has_noise(self) -> bool:
        sensors = self.scenario.sensors
        return bool(sensors.guide_noise or sensors.speed_noise or self._waver)

    def _draw_noise(self, block: int) -> None:
        if self._has_noise and block != self._noise_block:
            as_array(self._work.noise)[:] = noise_block(self.scenario, block, self._waver).ravel()
            self._noise_block = block

    def _after_steps(self) -> None:
        progress = self._state.progress
        if not math.isfinite(progress.distance):
            raise ArithmeticError(f"the solver diverged before t = {self.time:g} s")
        if progress.has_news:
            self._collect_events()
        if progress.stopped_by:
            kinds = enumerate(EVENT_KINDS)
            self.outcome = next(kind for bit, kind in kinds if progress.stopped_by & (1 << bit))
        elif progress.step >= progress.last_step or progress.has_arrived:
            self.outcome = COMPLETED

    def _collect_events(self) -> None:
        watches, time = self._state.watches, round(self.time, 9)
        for bit, kind in enumerate(EVENT_KINDS):
            for link, watch in zip(self.links, watches[bit :: len(EVENT_KINDS)], strict=True):
                if watch.is_new:
                    self.events += (Event(time, kind, link.name),)
                    watch.is_new = False
        self._state.progress.has_news = False

    def _take_trace(self) -> None:
        rows = np.round(self._work.trace.take(), DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0
        if self._output:
            self._output.add(rows)
        elif self._keep_trace:
            self._trace = self._trace.plus(rows)

    def _take_log(self) -> None:
        """The loop stops where the log is to be thinned, so snapshots do not move that place."""
        buffer = self._work.log
        self.log, most = (
            self.log.plus(buffer.take()),
            max(200, self._log_cells / buffer.cursor.width),
        )
        if len(self.log.rows) >= most:
            self.log = self.log.halved()
            self._state.log.spacing *= 2
        buffer.limit_to(most - len(self.log.rows))


def compile_kernels(scenario: Scenario | None = None) -> None:
    """Now rather than in the middle of a run: all, or those for a live run of a scenario."""
    if scenario is None:
        return load()
    _, setup, _ = build_run(replace(scenario, speed=0.0), lay_out(scenario), None)
    # The kinematic model predicts the envelope that is drawn.
    load(
        *kernels_for(setup),
        follow_velocity,
        locate_units,
        floor_height,
        advance_kinematic,
        stand_on_line,
        find_static_loads,
    )

"""Runs the loop's kernels and sees to what they cannot: noise, events, snapshots and output."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from ..control.build import build_controller_state
from ..control.command import Command, VelocityCommand, command_of
from ..control.velocity import follow_velocity
from ..kernels import COMPILED, as_array, load
from ..output.folder import Folder
from ..output.trace import FolderOutput
from ..physics.collision import check_parked
from ..physics.events import EVENT_KINDS
from ..physics.misalignment import gentle_angle, misalign_trailers
from ..physics.speed_change import scale_speed
from ..physics.statics import find_static_loads
from ..scenario import train
from ..scenario.checks.warnings import TOO_SOFT
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.tour.halts import itinerary_of
from ..scenario.tour.makeup import whole_fleet
from ..sensors.measurements import Measurements
from ..sensors.reading import Reading
from ..vehicle.layout import lay_out
from ..world.terrain import floor_height
from . import loop
from .build import build_run, kernels_for
from .columns import record
from .driving.line_motion import advance_kinematic, stand_on_line
from .driving.mission import plan_mission
from .driving.standstill import Standstill
from .log import Log, LogHistory, log_instant, log_width
from .noise import noise_block
from .readout.view import COMPLETED, INTERRUPTED, RUNNING, locate_units
from .result import Result, summarise
from .rows import Array, History
from .single_step import NO_ROOM, STEPPED, needs_attention, step_and_measure
from .state import State
from .tables import NOISE_BLOCK
from .tour.touring import Touring

BODY_STEPS_PER_CALL = 500_000 if COMPILED else 2_000  # about a tenth of a second
LOG_CELLS = 500_000
STEPS_PER_LOOK = 25  # while braking to rest
FULL_BRAKE = Command(0.0, 0.0, 1.0)

logger = logging.getLogger(__name__)


class Engine(Touring):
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
        self.scenario, self.speed_limits = scenario, speed_limits
        sensors = scenario.sensors
        self._has_noise = bool(sensors.guide_noise or sensors.speed_noise or self._waver)
        self.itinerary = itinerary_of(scenario)
        self._assemble(scenario, speed_limits)
        self._load_kernels_of_fleet()
        self.measurements = Measurements(scenario, self.links, self._setup.channels)
        names = self._columns.names
        self._output = None if out is None else FolderOutput(out, names)
        self.outcome, self.events = RUNNING, ()
        self._trace = History(np.zeros((0, len(names))))
        self.log = LogHistory(History(np.zeros((0, log_width(len(self.links))))))
        self._result: Result | None = None
        self._begin_stretch(is_new_leg=True)
        self._sense()
        self._after_steps()
        self.first_state = self.get_state()

    def get_state(self) -> State:
        self._take_trace()
        self._take_log()
        tables = self._state.copy()
        return State(
            self.outcome, self.scenario, tables, self.events, self._trace, self.log, self._tour
        )

    def set_state(self, state: State) -> None:
        """To one of this scenario's. Rows that have gone to a folder stay there."""
        self._work.trace.take()
        self._work.log.take()
        self._use(state._tour)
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
        if self.itinerary.halts or self.guidance.row.is_reversing:
            return False
        mission, guide = plan_mission(scenario, speed_limits)
        if guide.sees_line:
            setup = replace(self._setup, sensor=mission.sensor, speed=mission.speed)
            self._use(replace(self._tour, setup=setup, mission=mission))
            self._state, self.itinerary = replace(self._state, guide=guide), itinerary_of(scenario)
            if self.scenario.stop_at_end:
                self._state.progress.last_step = self._state.progress.step + train.step_count(
                    scenario
                )
        return guide.sees_line

    def set_payload(self, unit: str, mass: float) -> None:
        """Put this many kg on the middle of a unit's deck; on a parked one, once it is coupled."""
        payloads = dict(self._tour.payloads) | {unit: mass}
        self._tour = replace(self._tour, payloads=tuple(payloads.items()))
        if (body := self._put_payload(unit, mass)) is None:
            return
        model, laden = self._setup.model, self._state.physics.bodies[body]
        toppling = train.GRAVITY * laden.mass * laden.cm_z
        if model.constants.leans and toppling > TOO_SOFT * model.bodies[body].roll_stiffness:
            logger.warning("with %g kg, %s can hardly stand on its wheel_stiffness", mass, unit)

    def misalign_trailers(self, angle: float) -> None:
        model, physics = self._setup.model, self._state.physics
        angle = gentle_angle(model, self._setup.world, physics, angle, self.scenario.step)
        misalign_trailers(model, physics, angle)

    def scale_speed(self, factor: float) -> None:
        scale_speed(self._setup.model, self._state.physics, factor)

    @contextmanager
    def loose_loads_holding(self, share: float) -> Iterator[None]:
        """Meanwhile, unsecured packages slide and topple at this share of the usual force."""
        loose = [part for part in self._setup.model.parts if share != 1 and part.is_loose]
        usual = [(part.deck_friction, part.steadiness_x, part.steadiness_y) for part in loose]

        def hold(factor: float) -> None:
            for part, own in zip(loose, usual, strict=True):
                part.deck_friction, part.steadiness_x, part.steadiness_y = (factor * v for v in own)

        hold(share)
        try:
            yield
        finally:
            hold(1.0)

    def ignore_clearance_beyond(self, distance: float) -> None:
        """Saves time: a clearance is then exact only below this distance. Part of the state."""
        self._state.physics.proximity.exact_within = distance

    def own_command(self) -> Command:
        """The scenario's controller's answer to the reading. Ask once for each step."""
        loop.decide(self._setup, self._state)
        return command_of(self._state.command)

    def step(self, command: Command, steps: int = 1) -> None:
        """Hold the command for up to this many steps."""
        self.hold(command)
        self._drive(steps, math.inf, False)

    def step_at(self, velocity: VelocityCommand, rolls_free: bool = False) -> None:
        """With `rolls_free` it steers, but neither drives nor brakes."""
        self.hold_velocity(velocity, rolls_free)
        self._drive(1, math.inf, False)

    def step_in_emergency_stop(self, steps: int = 1) -> None:
        """No drive force, no steering, and all brakes on, whatever `command_delay` is."""
        self.hold(FULL_BRAKE, skips_delay=True)
        self._drive(steps, math.inf, False)

    def hold(self, command: Command, skips_delay: bool = False) -> None:
        """Make it the command of the steps to come."""
        held, self._state.progress.skips_delay = self._state.command, skips_delay
        held.left, held.right = float(command.left), float(command.right)
        held.brake, held.is_velocity = float(command.brake), False
        held.steering = math.nan if command.steering is None else float(command.steering)

    def hold_velocity(self, velocity: VelocityCommand, rolls_free: bool = False) -> None:
        held = self._state.command
        if not held.is_velocity:  # it takes over with no earlier targets
            load(follow_velocity)
            self._state = replace(self._state, controller=build_controller_state(self.scenario))
        held.speed, held.yaw_rate = float(velocity.speed), float(velocity.yaw_rate)
        held.is_velocity, held.rolls_free = True, rolls_free
        self._state.progress.skips_delay = False

    def step_and_read(self) -> Reading:
        """One step with the command that is held, and then `reading`, with the least overhead."""
        if self._has_noise:
            self._draw_noise((self._state.progress.step + 1) // NOISE_BLOCK)
        status = step_and_measure(self._setup, self._state, self._work, self._joint_angles)
        if status == STEPPED:
            return self._reading_as_measured()
        if status == NO_ROOM:
            self._drive(1, math.inf, False)
        else:
            self._after_steps()
        return self.reading()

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
        self.log, until = LogHistory(History(self.log.rows.newest[:0])), self.time + longest
        state.progress.distance, state.progress.stops_at_end = 0.0, False
        standstill = Standstill(
            self._setup.model, self.scenario.floor, state, self._tour.rest_margins
        )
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
        self._log_now()
        self._take_log()
        return self.log.whole()

    def drive_to_end(
        self,
        interrupted: Callable[[], bool] = lambda: False,
        progress: Callable[[float], None] | None = None,
    ) -> Result:
        # Nothing but the trace and the sensors' channels could look at the odometer.
        is_read = self._setup.settings.records_all or len(self._setup.channels.channels) > 0
        self._state.progress.skips_odometer = not is_read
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
            summary = summarise(self.get_state())
            if self._output:
                self._output.close(summary)
            read = self._output.read if self._output else self._trace.whole
            self._result = Result(summary, self._columns.names, read)
        return self._result

    def _drive(self, steps: int, until_distance: float, is_closed_loop: bool) -> None:
        if self._has_noise:
            block, position = divmod(self._state.progress.step + 1, NOISE_BLOCK)
            self._draw_noise(block)
            steps = min(steps, NOISE_BLOCK - position)
        self._make_room()
        loop.drive(self._setup, self._state, self._work, steps, until_distance, is_closed_loop)
        self._after_steps()

    def _sense(self) -> None:
        self._draw_noise(self._state.progress.step // NOISE_BLOCK)
        self._make_room()
        loop.sense(self._setup, self._state, self._work)

    def _draw_noise(self, block: int) -> None:
        if self._has_noise and block != self._noise_block:
            as_array(self._work.noise)[:] = noise_block(self.scenario, block, self._waver).ravel()
            self._noise_block = block

    def _after_steps(self) -> None:
        progress = self._state.progress
        if not needs_attention(progress):
            return
        if not math.isfinite(progress.distance):
            raise ArithmeticError(f"the solver diverged before t = {self.time:g} s")
        while progress.has_news:
            progress.has_news = False
            self._collect_events()
            if not progress.stopped_by:
                self._attend()
        if progress.stopped_by:
            kinds = enumerate(EVENT_KINDS)
            self.outcome = next(kind for bit, kind in kinds if progress.stopped_by & (1 << bit))
        elif progress.step >= progress.last_step or progress.has_arrived:
            self.outcome = COMPLETED


def compile_kernels(scenario: Scenario | None = None) -> None:
    """Now rather than in the middle of a run: all, or those for a live run of a scenario."""
    if scenario is None:
        return load()
    fleet = whole_fleet(replace(scenario, speed=wanted_speed(scenario)))
    _, setup, _ = build_run(fleet, links := lay_out(fleet), links, None)
    # The kinematic model predicts the envelope that is drawn.
    load(
        *kernels_for(setup),
        follow_velocity,
        check_parked,
        locate_units,
        floor_height,
        advance_kinematic,
        stand_on_line,
        find_static_loads,
    )

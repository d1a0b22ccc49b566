"""The simulator node: paces the engine and connects it to the topics."""

from __future__ import annotations

import math
import time

from ...api import PAYLOAD
from ...launch_plan.arguments import PAYLOAD_PREFIX, SIMULATOR
from ...output.folder import run_folder
from ...report.text import event_line, progress_line, visit_line
from ...scenario import train
from ...scenario.input_files import input_files
from ...scenario.schema.root import Scenario
from ...scenario.tour.makeup import whole_fleet
from ...simulation.engine import Engine, compile_kernels
from ...simulation.readout.view import COMPLETED, INTERRUPTED, RUNNING
from ...topics.conventions import SECOND, START, nanoseconds, stamp_at
from ...topics.diagnostics import OK, LinkState
from ...topics.displays import Displays
from ...topics.markers.status import startup_notice
from ...topics.markers.view import view_for
from ...topics.motion import Motion
from ...topics.publishers.reading import ReadingTopics
from ...topics.timers import Every
from ..parameters import LiveParameters
from ..subscriptions import ServedNode
from ..throttle import Warnings
from ..transport import RosBus
from .command_link import WAITING, CommandLink
from .pacing import Pace
from .run_control import RunControl
from .simulator_settings import SimulatorSettings
from .speed_limits import find_speed_limits

# In seconds of real time.
PATIENCE = 2.0  # before the log says what the simulator is waiting for
LINGER = 0.5  # after the end, so that the last messages arrive
PROGRESS_PERIOD = 5.0
GRAPH_PERIOD = 1.0
LAST_READING_PERIOD = 0.5

LOG_CELLS = 50_000  # it makes no report, so the summary's extremes are all it needs


class SimulatorNode(ServedNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._engine: Engine | None = None
        self._bus, self._warn, self._live = RosBus(self), Warnings(self), LiveParameters(self)
        self._progress, self._graph_timer = Every(PROGRESS_PERIOD), Every(GRAPH_PERIOD)
        self._last_reading_timer = Every(LAST_READING_PERIOD)
        self._first_stamp, self._events_logged, self._exit_due = START, 0, math.inf
        self._stamp = stamp_at(self._bus, 0.0)

    def prepare(self) -> None:
        settings = self._settings = SimulatorSettings(self)
        scenario = self._scenario = settings.scenario
        self._link = CommandLink(self, self._live, settings)
        self._live.declare("real_time_factor", *SIMULATOR["real_time_factor"])
        for unit in train.unit_names(whole_fleet(scenario))[1:]:
            self._live.declare(PAYLOAD_PREFIX + unit, PAYLOAD, 0.0, "On the middle of its deck")
        inputs = input_files(scenario, self.get_parameter("scenario").value)
        # Held until the node ends, since a reset may come at any time.
        self._folder = run_folder(settings.out, settings.force, inputs) if settings.out else None
        self._notice = self._bus.publisher(self._bus.msg.MarkerArray, "startup_markers", True)
        self._show_startup(is_over=False)
        compile_kernels(scenario)

    def work(self) -> float | None:
        engine, now = self._engine or self._connect(), time.monotonic()
        if now >= self._exit_due:
            return None
        if self._live.take_changes():
            self._apply_parameters(engine)
        if self._graph_timer.is_due(now):
            self._check_graph()
        if engine.outcome != RUNNING:
            self._linger(now)
        elif self._is_held():
            self._hold(engine, now)
        elif now >= self._step_due():
            self._step(engine, now)
        self._show(now)
        is_held = engine.outcome != RUNNING or self._is_held()
        due = min(self._displays.next_due, self._pace.repeat_due if is_held else self._step_due())
        return max(0.0, due - time.monotonic())

    def close(self) -> None:
        if self._engine and self._engine.outcome == RUNNING:
            self._end(self._engine)
            self._motion.repeat(self._stamp)
            self._show(time.monotonic())

    def _show_startup(self, is_over: bool) -> None:
        view, frame = view_for(self._scenario), self._settings.frames.floor
        self._notice.publish(startup_notice(self._bus, view, frame, is_over))

    def _connect(self) -> Engine:
        bus, settings, frames = self._bus, self._settings, self._settings.frames
        limits = find_speed_limits(self._scenario)
        engine = self._engine = Engine(
            self._scenario, limits, out=self._folder, keep_trace=False, log_cells=LOG_CELLS
        )
        name = self.get_fully_qualified_name()[1:]
        self._readings = ReadingTopics(bus, engine, frames)
        self._motion = Motion(bus, engine, frames, settings.has_clock, settings.pose_steps)
        self._displays = Displays(bus, name, engine, frames, settings.muted_alarm)
        if settings.is_localised:
            self._displays.site.publish_map_with_keep_out(engine)
        self._control = RunControl(
            self,
            engine,
            settings,
            lambda scenario: self._restart(engine, scenario),
            self._displays.show_path,
            lambda: self._announce_state(engine),
        )
        self._link.connect(engine)
        self._show_startup(is_over=True)
        self._begin(engine)
        return engine

    def _restart(self, engine: Engine, scenario: Scenario) -> None:
        engine.finish()
        if self._folder and engine.time > 0:
            self.get_logger().info(f"the run so far is in {self._folder.set_aside()}")
        self._scenario = scenario
        engine.start(scenario, find_speed_limits(scenario), self._folder)
        self._displays.restart()
        self._motion.sensors.restart()
        # Forward, as a clock that jumps back wipes TF; by a gap that makes controllers forget.
        self._first_stamp = (self._stamp.sec + 2) * SECOND
        self._events_logged, self._exit_due = 0, math.inf
        self._link.forget()
        self._begin(engine)

    def _begin(self, engine: Engine) -> None:
        self._pace, self._visits_logged = Pace(time.monotonic()), 0
        self._apply_parameters(engine)
        mass, duration = train.total_mass(self._scenario), self._scenario.duration
        count = len(train.each_trailer(self._scenario))
        at_most = "up to " * self._scenario.stop_at_end
        self.get_logger().info(f"trailers: {count}, {mass:g} kg, {at_most}{duration:g} s to run")
        self._announce_state(engine)

    def _apply_parameters(self, engine: Engine) -> None:
        factor = self._live["real_time_factor"]
        self._pace.period = self._scenario.step / factor if factor else 0.0
        self._pace.held(time.monotonic())
        for unit in train.unit_names(whole_fleet(self._scenario))[1:]:
            engine.set_payload(unit, self._live[PAYLOAD_PREFIX + unit])

    def _check_graph(self) -> None:
        self._link.check_cmd_vel_type()
        if self._settings.has_clock and self.count_publishers("/clock") > 1:
            self._warn(
                "clock", "another node publishes /clock too; set publish_clock:=false on one"
            )

    def _is_waiting(self) -> bool:
        if self._settings.lockstep:
            return not self._link.is_answered
        is_silent = self._link.status == WAITING
        return self._settings.waits and is_silent and not self._control.steps_asked

    def _is_held(self) -> bool:
        return self._is_waiting() or (self._control.is_paused and not self._control.steps_asked)

    def _step_due(self) -> float:
        link = self._link
        return self._pace.step_due(
            link.answers_every_reading and not link.is_answered and link.status == OK
        )

    def _hold(self, engine: Engine, now: float) -> None:
        if now < self._pace.repeat_due:
            return
        self._pace.held(now)
        self._motion.repeat(self._stamp)
        if self._is_waiting():
            self._readings.publish(self._stamp)
        if self._control.is_paused:
            self._pace.reading_at = now
        waited = now - self._pace.reading_at
        if waited >= PATIENCE:
            self._warn("waiting", self._link.what_is_awaited())
        if 0 < (patience := self._settings.give_up_after) <= waited:
            self.get_logger().error(f"giving up: no command for {patience:g} s")
            self._end(engine)

    def _step(self, engine: Engine, now: float) -> None:
        self._link.step(is_hurried=self._pace.period < self._scenario.step)
        self._control.steps_asked = max(0, self._control.steps_asked - 1)
        self._pace.stepped(now)
        self._announce_state(engine)
        if self._progress.is_due(now):
            self.get_logger().info(self._progress_line(engine))

    def _progress_line(self, engine: Engine) -> str:
        when, speed = f"t = {engine.time:.1f} s", f"{engine.units()[0].speed:.2f} m/s"
        if self._settings.is_localised:
            return f"{when}, {speed}"
        if not self._scenario.stop_at_end:  # otherwise its duration is only a bound
            when = progress_line(engine.time, self._scenario.duration)
        if "guide_lost" in engine.alarms()[0]:
            return f"{when}, {speed}, the line is lost"
        return f"{when}, {speed}, {round(1000 * engine.guide_error, 1) + 0.0:+.1f} mm off the line"

    def _linger(self, now: float) -> None:
        """After the end, for listeners that come late."""
        if now >= self._pace.repeat_due:
            self._pace.held(now)
            self._motion.repeat(self._stamp)
            if self._last_reading_timer.is_due(now):
                self._readings.publish(self._stamp)

    def _announce_state(self, engine: Engine) -> None:
        self._stamp = stamp_at(self._bus, engine.time, self._first_stamp)
        self._motion.publish(self._stamp, time.monotonic())
        step = round(engine.time / self._scenario.step)
        if step % self._settings.control_steps == 0 or engine.outcome != RUNNING:
            self._link.expect(nanoseconds(self._stamp))
            self._readings.publish(self._stamp)
            self._pace.published(time.monotonic())
        for visit in engine.visits[self._visits_logged :]:
            self.get_logger().info(visit_line(visit._asdict()))
        self._visits_logged = len(engine.visits)
        for event in engine.events[self._events_logged :]:
            if event.kind != self._settings.muted_alarm:
                self.get_logger().warning(event_line(vars(event)))
        self._events_logged = len(engine.events)
        if engine.outcome != RUNNING:
            self._end(engine)

    def _show(self, now: float) -> None:
        link = LinkState(self._link.shown_status, self._link.age, self._control.is_paused)
        self._displays.publish(self._stamp, now, link)

    def _end(self, engine: Engine) -> None:
        engine.finish()
        settings = self._settings
        saved = f"; results are in {settings.out}" if settings.out else ""
        self.get_logger().info(f"outcome: {engine.outcome} at t = {engine.time:.2f} s{saved}")
        if settings.exits:
            delay = settings.exit_delay if engine.outcome not in (COMPLETED, INTERRUPTED) else 0.0
            self._exit_due = time.monotonic() + max(LINGER, delay)

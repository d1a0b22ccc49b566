"""The simulator node: paces the engine and connects it to the topics."""

from __future__ import annotations

import math
import time

from ...analysis.safety.safe_speed import speed_limits_for, start_run
from ...api import PAYLOAD
from ...inputs.fields import Flag, Name, Number
from ...launch_plan import FRAME_PREFIX, ON_END, REAL_TIME_FACTOR
from ...output.folder import run_folder
from ...report.text import event_line, progress_line
from ...scenario import train
from ...scenario.input_files import input_files
from ...scenario.schema.root import Scenario
from ...simulation.engine import Engine, compile_kernels
from ...simulation.view import RUNNING
from ...topics.conventions import SECOND, START, nanoseconds, stamp_at
from ...topics.diagnostics import OK, LinkState
from ...topics.displays import Displays, Every
from ...topics.frames import Frames
from ...topics.reading_topics import ReadingTopics
from ..parameters import LiveParameters, declare, declare_fact, declare_scenario
from ..subscriptions import ServedNode
from ..throttle import Warnings
from ..transport import RosBus
from .command_link import WAITING, CommandLink
from .pacing import Pace
from .run_control import RunControl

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
        scenario = self._scenario = declare_scenario(self, warn=True)
        self._lockstep = declare(self, "lockstep", Flag(), False, "Each step waits for its command")
        self._waits = declare(self, "wait_for_controller", Flag(), True, "Hold time at the start")
        self._give_up = declare(
            self, "give_up_after", Number("s", 0, 1e9), 0.0, "Of waiting; 0: never"
        )
        self._out = declare(self, "out", Name(), "", "A folder for trace.csv and summary.json")
        force = declare(self, "force", Flag(), False, "Replace an earlier result in `out`")
        self._on_end = declare(self, "on_end", ON_END, "exit" if self._out else "hold", "Or hold")
        self._frames = Frames(
            declare(self, "frame_prefix", FRAME_PREFIX, "", "Starts every frame's name but `map`"),
            declare(self, "publish_map_tf", Flag(), True, "Publish map -> odom"),
        )
        self._has_clock = declare(self, "publish_clock", Flag(), True, "Publish /clock")
        self._link = CommandLink(self, self._live, self._lockstep)
        self._live.declare("real_time_factor", REAL_TIME_FACTOR, 1.0, "0: as fast as it can")
        for unit in train.unit_names(scenario)[1:]:
            self._live.declare(f"payload.{unit}", PAYLOAD, 0.0, "Added on the middle of its deck")
        drive = scenario.tractor.drive_unit
        declare_fact(self, "wheel_radius", drive.wheel_radius, "Of the drive wheels, in m")
        declare_fact(self, "drive_track", drive.track, "Between the drive wheels, in m")
        declare_fact(self, "max_force", drive.max_force, "Per wheel, in N")
        declare_fact(self, "total_mass", train.total_mass(scenario), "Of the whole train, in kg")
        declare_fact(self, "step", scenario.step, "Time step and control period, in s")
        inputs = input_files(scenario, self.get_parameter("scenario").value)
        # Held until the node ends, since a reset may come at any time.
        self._folder = run_folder(self._out, force, inputs) if self._out else None
        compile_kernels(scenario)

    def work(self) -> float | None:
        engine, now = self._engine or self._connect(), time.monotonic()
        if now >= self._exit_due:
            return None
        if self._live.take_changes():
            self._apply_parameters(engine)
        if self._graph_timer.is_due(now):
            self._check_graph()
        if engine.outcome == RUNNING:
            if self._is_held():
                self._hold(engine, now)
            elif now >= self._step_due():
                self._step(engine, now)
        elif self._last_reading_timer.is_due(now):  # for listeners that come after the end
            self._readings.publish(self._stamp)
        self._show(now)
        due = self._displays.next_due
        if engine.outcome == RUNNING:
            due = min(due, self._pace.repeat_due if self._is_held() else self._step_due())
        return max(0.0, due - time.monotonic())

    def close(self) -> None:
        if self._engine and self._engine.outcome == RUNNING:
            self._end(self._engine)
            self._show(time.monotonic())

    def _connect(self) -> Engine:
        engine = self._engine = start_run(
            self._scenario,
            out=self._folder,
            keep_trace=False,
            log_cells=LOG_CELLS,
        )
        name = self.get_fully_qualified_name()[1:]
        self._readings = ReadingTopics(self._bus, engine, self._frames)
        self._displays = Displays(self._bus, name, engine, self._frames, self._has_clock)
        self._control = RunControl(
            self,
            engine,
            self._frames,
            lambda scenario: self._restart(engine, scenario),
            self._displays.show_path,
        )
        self._link.connect(engine)
        self._begin(engine)
        return engine

    def _restart(self, engine: Engine, scenario: Scenario) -> None:
        engine.finish()
        if self._folder and engine.time > 0:
            self.get_logger().info(f"the run so far is in {self._folder.set_aside()}")
        self._scenario = scenario
        engine.start(scenario, speed_limits_for(scenario), self._folder)
        self._displays.show_path(scenario)
        # Forward, as a clock that jumps back wipes TF; by a gap that makes controllers forget.
        self._first_stamp = (self._stamp.sec + 2) * SECOND
        self._events_logged, self._exit_due = 0, math.inf
        self._link.forget()
        self._begin(engine)

    def _begin(self, engine: Engine) -> None:
        self._pace = Pace(time.monotonic())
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
        for unit in train.unit_names(self._scenario)[1:]:
            engine.set_payload(unit, self._live[f"payload.{unit}"])

    def _check_graph(self) -> None:
        self._link.check_cmd_vel_type()
        if self._has_clock and self.count_publishers("/clock") > 1:
            self._warn(
                "clock", "another node publishes /clock too; set publish_clock:=false on one"
            )

    def _is_waiting(self) -> bool:
        if self._lockstep:
            return not self._link.is_answered
        return self._waits and self._link.status == WAITING and not self._control.steps_asked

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
        if self._is_waiting():
            self._readings.publish(self._stamp)
        if self._control.is_paused:
            self._pace.reading_at = now
        waited = now - self._pace.reading_at
        if waited >= PATIENCE:
            self._warn("waiting", self._link.what_is_awaited())
        if 0 < self._give_up <= waited:
            self.get_logger().error(f"giving up: no command for {self._give_up:g} s")
            self._end(engine)

    def _step(self, engine: Engine, now: float) -> None:
        self._link.step(is_hurried=self._pace.period < self._scenario.step)
        self._control.steps_asked = max(0, self._control.steps_asked - 1)
        self._pace.stepped(now)
        self._announce_state(engine)
        if self._progress.is_due(now):
            speed, error = engine.units()[0].speed, 1000 * engine.guide_error
            where = f", {speed:.2f} m/s, {round(error, 1) + 0.0:+.1f} mm off the line"
            self.get_logger().info(progress_line(engine.time, self._scenario.duration) + where)

    def _announce_state(self, engine: Engine) -> None:
        self._stamp = stamp_at(self._bus, engine.time, self._first_stamp)
        self._link.expect(nanoseconds(self._stamp))
        self._readings.publish(self._stamp)
        self._pace.published(time.monotonic())
        for event in engine.events[self._events_logged :]:
            self.get_logger().warning(event_line(vars(event)))
        self._events_logged = len(engine.events)
        if engine.outcome != RUNNING:
            self._end(engine)

    def _show(self, now: float) -> None:
        link = LinkState(self._link.status, self._link.age, self._control.is_paused)
        self._displays.publish(self._stamp, now, link)

    def _end(self, engine: Engine) -> None:
        engine.finish()
        saved = f"; results are in {self._out}" if self._out else ""
        self.get_logger().info(f"outcome: {engine.outcome} at t = {engine.time:.2f} s{saved}")
        if self._on_end == "exit":
            self._exit_due = time.monotonic() + LINGER

"""The simulator node: paces the engine and connects it to the topics."""

from __future__ import annotations

import math
import time

from rclpy.node import Node
from sensor_msgs.msg import JointState

from ..guidance.exchange import Command
from ..launch_plan import FRAME_PREFIX, ON_END, REAL_TIME_FACTOR
from ..output_folder import check_output_folder
from ..report.text import event_line, progress_line
from ..scenario import train
from ..scenario.fields import Name
from ..simulation.engine import RUNNING, Engine, compile_kernels
from .command_link import DRIVING, TIMED_OUT, TIMEOUT, CommandLink
from .displays import Displays, Every
from .frames import Frames
from .messages import FROM_ANYONE, SECOND, nanoseconds, stamp_at
from .parameters import Flag, declare, declare_fact, declare_scenario
from .reading_topics import ReadingTopics

# In seconds of real time.
REPEAT_PERIOD = 0.05  # of a reading that has no answer yet
PATIENCE = 2.0  # before the log says what the simulator is waiting for
GRACE = 0.005  # for a controller that has been keeping up, when steps come fast
MAX_BACKLOG = 0.25  # that is made up after a stall
LINGER = 0.5  # after the end, so that the last messages arrive
WARNING_PERIOD = 5.0
PROGRESS_PERIOD = 5.0


class SimulatorNode(Node):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._engine: Engine | None = None
        self._repeat_due = 0.0

    def prepare(self) -> None:
        scenario = self._scenario = declare_scenario(self, warn=True)
        factor = declare(self, "real_time_factor", REAL_TIME_FACTOR, 1.0, "0: as fast as it can")
        self._lockstep = declare(self, "lockstep", Flag(), False, "Each step waits for its command")
        self._waits = declare(
            self, "wait_for_controller", Flag(), True, "Hold time until a command"
        )
        self._out = declare(self, "out", Name(), "", "A folder for trace.csv and summary.json")
        self._force = declare(self, "force", Flag(), False, "Replace an earlier result in `out`")
        self._on_end = declare(
            self, "on_end", ON_END, "exit" if self._out else "hold", "hold, exit"
        )
        self._frames = Frames(
            declare(self, "frame_prefix", FRAME_PREFIX, "", "Starts every frame's name but `map`"),
            declare(self, "publish_map_tf", Flag(), True, "Publish map -> odom"),
        )
        self._has_clock = declare(self, "publish_clock", Flag(), True, "Publish /clock")
        drive = scenario.tractor.drive_unit
        declare_fact(self, "wheel_radius", drive.wheel_radius, "Of the drive wheels, in m")
        declare_fact(self, "drive_track", drive.track, "Between the drive wheels, in m")
        declare_fact(self, "max_force", drive.max_force, "Per wheel, in N")
        declare_fact(self, "total_mass", train.total_mass(scenario), "Of the whole train, in kg")
        declare_fact(self, "step", scenario.step, "Time step and control period, in s")
        self._period = scenario.step / factor if factor else 0.0
        if self._out:
            check_output_folder(self._out, self._force)
        compile_kernels()

    def _start(self) -> Engine:
        engine = self._engine = Engine(
            self._scenario, self._out or None, self._force, keep_trace=False
        )
        max_force = self._scenario.tractor.drive_unit.max_force
        self._link = CommandLink(
            max_force, self._scenario.step, self._lockstep, self._warn_of_command
        )
        self._readings = ReadingTopics(self, engine, self._frames)
        self._displays = Displays(self, engine, self._link, self._frames, self._has_clock)
        self.create_subscription(
            JointState,
            "wheel_forces",
            lambda message: self._link.receive(message, engine.time),
            FROM_ANYONE,
        )
        self._throttles: dict[str, Every] = {}
        self._progress = Every(PROGRESS_PERIOD)
        self._events_logged, self._is_timed_out = 0, False
        self._step_due, self._exit_due = time.monotonic(), math.inf
        self.get_logger().info(
            f"{len(engine.links) - 2} trailers, {train.total_mass(self._scenario):g} kg, "
            f"{self._scenario.duration:g} s to run"
        )
        self._announce_state(engine)
        return engine

    def work(self) -> float | None:
        """Do what is due. Returns the seconds until more will be, or None to exit."""
        engine, now = self._engine or self._start(), time.monotonic()
        if now >= self._exit_due:
            return None
        if engine.outcome == RUNNING:
            if self._is_waiting():
                self._remind(now)
            elif now >= self._next_step():
                self._step(engine, now)
        self._displays.publish(self._stamp, now)
        due = self._displays.next_due
        if engine.outcome == RUNNING:
            due = min(due, self._repeat_due if self._is_waiting() else self._next_step())
        return max(0.0, due - time.monotonic())

    def close(self) -> None:
        if self._engine and self._engine.outcome == RUNNING:
            self._end(self._engine)
            self._displays.publish(self._stamp, time.monotonic())

    def _is_waiting(self) -> bool:
        if self._lockstep:
            return not self._link.is_answered
        return self._waits and self._link.command is None

    def _next_step(self) -> float:
        if self._link.answers_every_reading and not (self._link.is_answered or self._is_timed_out):
            return max(self._step_due, self._reading_at + GRACE)
        return self._step_due

    def _remind(self, now: float) -> None:
        if now < self._repeat_due:
            return
        self._readings.publish(self._stamp)
        self._repeat_due, self._step_due = now + REPEAT_PERIOD, now
        if now - self._reading_at >= PATIENCE and self._is_allowed("waiting"):
            last, text = self._link.last_stamp, "waiting for a controller to publish wheel_forces"
            if self._lockstep:
                received = "none" if last is None else f"{last / SECOND:.9f}"
                awaited = f"{self._link.awaited_stamp / SECOND:.9f}"
                text = f"lockstep: {text} with stamp {awaited}; last stamp received: {received}"
            self.get_logger().warning(text)

    def _step(self, engine: Engine, now: float) -> None:
        status = self._link.status(engine.time)
        if status == TIMED_OUT and not self._is_timed_out:
            advice = "" if 0 < self._scenario.step <= self._period else "; try lockstep:=true"
            self.get_logger().warning(
                f"command timeout: no wheel_forces for {TIMEOUT} s, braking{advice}"
            )
        elif status == DRIVING and self._is_timed_out:
            self.get_logger().info("wheel_forces are back")
        self._is_timed_out = status == TIMED_OUT
        command = self._link.command if status == DRIVING else None
        engine.step(command or Command(0.0, 0.0, engine.safe_brake()))
        self._step_due = max(self._step_due + self._period, now - MAX_BACKLOG)
        self._announce_state(engine)
        self._displays.markers.note_progress()
        if self._progress.is_due(now):
            speed, error = engine.units()[0].speed, 1000 * engine.run.guide_error
            where = f", {speed:.2f} m/s, {error:+.1f} mm off the line"
            self.get_logger().info(progress_line(engine.time, self._scenario.duration) + where)

    def _announce_state(self, engine: Engine) -> None:
        self._stamp = stamp_at(engine.time)
        self._link.expect(nanoseconds(self._stamp))
        self._readings.publish(self._stamp)
        self._reading_at = time.monotonic()
        self._repeat_due = self._reading_at + REPEAT_PERIOD
        for event in engine.events[self._events_logged :]:
            self.get_logger().warning(event_line(vars(event)))
        self._events_logged = len(engine.events)
        if engine.outcome != RUNNING:
            self._end(engine)

    def _end(self, engine: Engine) -> None:
        engine.finish()
        saved = f"; results are in {self._out}" if self._out else ""
        self.get_logger().info(f"outcome: {engine.outcome} at t = {engine.time:.2f} s{saved}")
        if self._on_end == "exit":
            self._exit_due = time.monotonic() + LINGER

    def _warn_of_command(self, topic: str, text: str) -> None:
        if self._is_allowed(topic):
            self.get_logger().warning(f"wheel_forces: {text}")

    def _is_allowed(self, topic: str) -> bool:
        return self._throttles.setdefault(topic, Every(WARNING_PERIOD)).is_due(time.monotonic())

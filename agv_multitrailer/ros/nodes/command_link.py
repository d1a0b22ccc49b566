"""Receives commands on every way in, and decides what the next step does."""

from __future__ import annotations

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from ...api import IGNORES_COMMANDS
from ...control.command import Command, VelocityCommand
from ...launch_plan.arguments import SIMULATOR
from ...simulation.engine import Engine
from ...topics.conventions import SECOND, nanoseconds
from ...topics.diagnostics import OK
from ..parameters import LiveParameters, declare_setting
from ..subscriptions import ServedNode
from ..throttle import Warnings
from ..transport import FROM_ANYONE, LATCHED, RELIABLE
from .command_messages import Warn, read_efforts, read_twist
from .simulator_settings import SimulatorSettings

TIMEOUT = 0.5  # simulated s for which a command holds
WAITING, TIMED_OUT, STOPPED = "no command yet", "timed out, braking", "emergency stop"


class CommandLink:
    def __init__(self, node: ServedNode, live: LiveParameters, settings: SimulatorSettings) -> None:
        self._node, self._live, self._warn = node, live, Warnings(node)
        self._lockstep = settings.lockstep
        self._period = settings.control_steps * settings.scenario.step
        self._twist_type = (
            TwistStamped if declare_setting(node, "enable_stamped_cmd_vel") else Twist
        )
        for name in ("max_speed", "free_rolling"):
            live.declare(name, *SIMULATOR[name])
        self._is_stopped = self._has_told_of_model = False
        self._awaited = 0
        self.is_answered = False
        self.forget()

    def connect(self, engine: Engine) -> None:
        self._engine, subscribe = engine, self._node.direct_subscriptions.subscribe
        # `ros2 topic pub --once` waits for one subscriber only, so controllers get another topic.
        subscribe(Bool, "emergency_stop", self._on_emergency_stop, RELIABLE)
        self._stop_state = self._node.create_publisher(Bool, "emergency_stop_active", LATCHED)
        self._stop_state.publish(Bool(data=self._is_stopped))
        subscribe(JointState, "wheel_forces", self._on_forces, FROM_ANYONE)
        subscribe(JointState, "joint_commands", self._on_torques, FROM_ANYONE)
        subscribe(self._twist_type, "cmd_vel", self._on_twist, FROM_ANYONE)

    def forget(self) -> None:
        self._command: Command | VelocityCommand | None = None
        self._topic, self._received_at, self._has_timed_out = "", 0.0, False
        self._last_stamp: int | None = None
        self.answers_every_reading = False

    def expect(self, stamp: int) -> None:
        self._awaited, self.is_answered = stamp, False

    @property
    def age(self) -> float:
        return self._engine.time - self._received_at

    @property
    def status(self) -> str:
        if self._command is None:
            return WAITING
        return OK if self._lockstep or self.age < TIMEOUT - 1e-9 else TIMED_OUT

    @property
    def shown_status(self) -> str:
        return STOPPED if self._is_stopped else self.status

    def what_is_awaited(self) -> str:
        text = "waiting for a controller to publish wheel_forces"
        if not self._lockstep:
            return f"{text}, joint_commands or cmd_vel"
        received = "none" if self._last_stamp is None else f"{self._last_stamp / SECOND:.9f}"
        awaited = f"{self._awaited / SECOND:.9f}"
        text = f"lockstep: {text} with stamp {awaited}; last stamp received: {received}"
        is_slower = self._last_stamp is not None and self._last_stamp < self._awaited
        return text + "; if it answers less often, set control_period" * is_slower

    def step(self, is_hurried: bool) -> None:
        """Take a step under the latest command. `is_hurried` says that time is sped up."""
        engine = self._engine
        if self._is_stopped:
            return engine.step_in_emergency_stop()
        status = self.status
        if (status == TIMED_OUT) != self._has_timed_out:
            self._has_timed_out = status == TIMED_OUT
            self._tell_of_timeout(is_hurried)
        command = self._command if status == OK else None
        if isinstance(command, VelocityCommand):
            engine.step_at(command, self._live["free_rolling"])
        else:
            engine.step(command or Command(0.0, 0.0, engine.safe_brake()))

    def _tell_of_timeout(self, is_hurried: bool) -> None:
        logger = self._node.get_logger()
        if not self._has_timed_out:
            logger.info(f"{self._topic} is back")
        elif self._command != VelocityCommand(0.0, 0.0):  # as Nav2 ends each goal
            # What publishes cmd_vel on a timer would wait in lockstep for time that waits for it.
            cure = "lower real_time_factor" if self._topic == "cmd_vel" else "try lockstep:=true"
            advice = f"; {cure}" * is_hurried
            logger.warning(f"command timeout: no {self._topic} for {TIMEOUT} s, braking{advice}")

    def check_cmd_vel_type(self) -> None:
        """DDS drops messages of the other type without a word."""
        wanted = self._twist_type.__name__
        for publisher in self._node.get_publishers_info_by_topic(
            self._node.resolve_topic_name("cmd_vel")
        ):
            if (sent := publisher.topic_type.rpartition("/")[2]) != wanted:
                cure = f"set enable_stamped_cmd_vel:={str(wanted == 'Twist').lower()}"
                self._warn("type", f"cmd_vel is published as {sent}, but heard as {wanted}; {cure}")

    def _on_emergency_stop(self, message: Bool) -> None:
        self._tell_of_model()
        if message.data != self._is_stopped:
            self._is_stopped, what = message.data, "begins" if message.data else "is released"
            self._stop_state.publish(message)
            self._node.get_logger().warning(
                f"emergency stop {what} at t = {self._engine.time:.2f} s"
            )

    def _tell_of_model(self) -> None:
        if self._engine.scenario.model == "kinematic" and not self._has_told_of_model:
            self._has_told_of_model = True
            self._node.get_logger().warning(IGNORES_COMMANDS)

    def _on_forces(self, message: JointState) -> None:
        self._on_efforts("wheel_forces", message, (1.0, 1.0))

    def _on_torques(self, message: JointState) -> None:
        left, right = self._engine.drive_wheel_radii()
        self._on_efforts("joint_commands", message, (left, right))

    def _on_efforts(self, topic: str, message: JointState, radii: tuple[float, float]) -> None:
        command = read_efforts(message, radii, self._engine.scenario.tractor, self._warner(topic))
        self._accept(topic, command, nanoseconds(message.header.stamp))

    def _on_twist(self, message: Any) -> None:
        is_stamped = self._twist_type is TwistStamped
        twist = message.twist if is_stamped else message
        command = read_twist(
            twist, self._live["max_speed"], self._engine.scenario.tractor, self._warner("cmd_vel")
        )
        self._accept("cmd_vel", command, nanoseconds(message.header.stamp) if is_stamped else None)

    def _warner(self, topic: str) -> Warn:
        return lambda fault, text: self._warn(f"{topic} {fault}", f"{topic}: {text}")

    def _accept(
        self, topic: str, command: Command | VelocityCommand | None, stamp: int | None
    ) -> None:
        """With no stamp to give, a command answers whichever reading is waiting."""
        if command is None:
            return
        self._tell_of_model()
        gap = (stamp or 0) - (self._last_stamp or 0)
        self.answers_every_reading = abs(gap - self._period * SECOND) < 2
        self._last_stamp, is_answer = stamp, stamp in (None, self._awaited)
        if self._lockstep and (self.is_answered or not is_answer):
            return
        if topic != self._topic and self.status == OK:
            self._warn("rivals", f"both {self._topic} and {topic} are driving; the latest counts")
        self._command, self._topic, self._received_at = command, topic, self._engine.time
        self.is_answered |= is_answer

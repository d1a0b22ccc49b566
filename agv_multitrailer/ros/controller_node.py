"""The controller node: answers each reading with wheel forces, as any outside controller would."""

from __future__ import annotations

import math
from typing import Any

from geometry_msgs.msg import PoseStamped, TwistStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState

from ..guidance.build_controller import build_controller
from ..guidance.control import control
from ..guidance.exchange import ReadingRow
from ..kernels import table
from .messages import RELIABLE, SECOND, START, WHEELS, nanoseconds, yaw_of
from .parameters import declare_scenario

READING = {"guide": PoseStamped, "joint_states": JointState, "speed_reference": TwistStamped}
MAX_INCOMPLETE = 20
MAX_GAP = 0.5  # s between readings, beyond which its memory is of no use
IDLE = 0.1  # s; how soon it notices a signal


class ControllerNode(Node):
    def __init__(self) -> None:
        super().__init__("controller")

    def prepare(self) -> None:
        self._scenario = declare_scenario(self, warn=False)
        self._reading = table(ReadingRow)[0]
        control(build_controller(self._scenario), self._reading, self._scenario.step)  # compiles
        self._controller = build_controller(self._scenario)
        self._incomplete: dict[int, dict[str, Any]] = {}
        self._answer = JointState(name=[*WHEELS, "brake"])
        self._answered: int | None = None
        self._publisher = self.create_publisher(JointState, "wheel_forces", RELIABLE)
        for topic, kind in READING.items():
            self.create_subscription(
                kind, topic, lambda message, topic=topic: self._collect(topic, message), RELIABLE
            )
        self.get_logger().info(f"ready, type {self._scenario.controller.type}")

    def work(self) -> float:
        return IDLE

    def close(self) -> None:
        """Nothing to save; the simulator brakes when commands stop."""

    def _collect(self, topic: str, message: Any) -> None:
        if topic == "joint_states" and not set(WHEELS) <= set(
            message.name[: len(message.velocity)]
        ):
            return  # some other robot's joints
        stamp = nanoseconds(message.header.stamp)
        parts = self._incomplete.setdefault(stamp, {})
        parts[topic] = message
        if len(parts) == len(READING):
            del self._incomplete[stamp]
            # A repeated reading gets the same answer, and leaves the controller's memory alone.
            if stamp == self._answered or self._decide(stamp, **parts):
                self._answer.header.stamp = message.header.stamp
                self._publisher.publish(self._answer)
        elif len(self._incomplete) > MAX_INCOMPLETE:
            del self._incomplete[next(iter(self._incomplete))]

    def _decide(
        self,
        stamp: int,
        guide: PoseStamped,
        joint_states: JointState,
        speed_reference: TwistStamped,
    ) -> bool:
        left, right = (joint_states.velocity[joint_states.name.index(name)] for name in WHEELS)
        if not math.isfinite(left + right + speed_reference.twist.linear.x):
            return False
        dt = (
            self._scenario.step if self._answered is None else self._seconds(stamp - self._answered)
        )
        if not 0 < dt <= MAX_GAP:
            self._controller, dt = build_controller(self._scenario), self._scenario.step
        reading, error, heading = (
            self._reading,
            guide.pose.position.y,
            yaw_of(guide.pose.orientation),
        )
        reading.time = self._seconds(stamp - START)
        reading.guide_error = error if math.isfinite(error + heading) else math.nan
        reading.guide_heading = heading
        reading.speed_reference = speed_reference.twist.linear.x
        reading.left_wheel_rate, reading.right_wheel_rate = left, right
        self._answer.effort = list(control(self._controller, reading, dt))
        self._answered = stamp
        return True

    def _seconds(self, duration: int) -> float:
        """Undoes the stamps' rounding to nanoseconds, so that a run repeats one without ROS."""
        step = self._scenario.step
        whole_steps = round(duration / SECOND / step) * step
        return (
            whole_steps if abs(whole_steps - duration / SECOND) < 2 / SECOND else duration / SECOND
        )

"""Your own controller as a ROS node. It needs nothing from agv_multitrailer.

Start the simulator with `controller:=none`, then run this file.
"""

import contextlib
import math
from typing import Any

import rclpy
from geometry_msgs.msg import PoseStamped, TwistStamped
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import JointState

WHEEL_RADIUS = 0.1  # m; the simulator's parameter `wheel_radius`
READING = {"guide": PoseStamped, "joint_states": JointState, "speed_reference": TwistStamped}


class LineFollower(Node):
    def __init__(self) -> None:
        super().__init__("line_follower")
        self.latest: dict[str, Any] = {}
        self.publisher = self.create_publisher(JointState, "wheel_forces", 10)
        for topic, kind in READING.items():
            self.create_subscription(kind, topic, lambda m, topic=topic: self.hear(topic, m), 10)

    def hear(self, topic: str, message: Any) -> None:
        """A reading is the three topics under one stamp."""
        self.latest[topic] = message
        stamps = [part.header.stamp for part in self.latest.values()]
        if stamps == 3 * [message.header.stamp]:
            self.answer(**self.latest)
            self.latest = {}

    def answer(
        self, guide: PoseStamped, joint_states: JointState, speed_reference: TwistStamped
    ) -> None:
        speed = WHEEL_RADIUS * (joint_states.velocity[0] + joint_states.velocity[1]) / 2
        push = max(-200.0, min(200.0, 2000 * (speed_reference.twist.linear.x - speed)))
        heading = 2 * math.atan2(guide.pose.orientation.z, guide.pose.orientation.w)
        turn = 1500 * guide.pose.position.y + 100 * heading
        command = JointState(name=["left_wheel", "right_wheel", "brake"])
        command.header.stamp = guide.header.stamp
        command.effort = [0.0, 0.0, 1.0] if math.isnan(turn) else [push - turn, push + turn, 0.0]
        self.publisher.publish(command)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        executor = SingleThreadedExecutor()
        executor.add_node(LineFollower())
        while rclpy.ok():  # an endless wait, as in `spin`, can sleep through a signal
            executor.spin_once(timeout_sec=0.5)
    rclpy.try_shutdown()

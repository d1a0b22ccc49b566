"""Drives a lap along the wall on its right, with nothing but `scan` and `odom`.

Each answer carries the stamp of its two inputs, so in lockstep every run is the same.
"""

import contextlib
import math
from typing import Any

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

SPEED = 1.0  # m/s
GAP, LOOKAHEAD, LIDAR_AHEAD = 1.5, 2.5, 1.2  # m
ARRIVED, LEFT_START = 0.5, 3.0  # m from where it began


class WallFollower(Node):
    def __init__(self) -> None:
        super().__init__("wall_follower")
        self.latest: dict[type, Any] = {}
        self.start: complex | None = None
        self.has_left = self.is_back = False
        self.publisher = self.create_publisher(TwistStamped, "cmd_vel", 10)
        self.create_subscription(LaserScan, "scan", self.hear, 10)
        self.create_subscription(Odometry, "odom", self.hear, 10)

    def hear(self, message: Any) -> None:
        self.latest[type(message)] = message
        if [part.header.stamp for part in self.latest.values()] != 2 * [message.header.stamp]:
            return
        self.note_place(self.latest[Odometry].pose.pose.position)
        command = TwistStamped()
        command.header.stamp = message.header.stamp
        if not self.is_back:
            command.twist.linear.x = SPEED
            command.twist.angular.z = SPEED * curvature(self.latest[LaserScan])
        self.publisher.publish(command)

    def note_place(self, position: Any) -> None:
        place = complex(position.x, position.y)
        self.start = place if self.start is None else self.start
        self.has_left |= abs(place - self.start) > LEFT_START
        self.is_back |= self.has_left and abs(place - self.start) < ARRIVED


def curvature(scan: LaserScan) -> float:
    """Pure pursuit of the point farthest to the right that is GAP from all that it sees."""
    ranges = np.array(scan.ranges)
    angles = scan.angle_min + scan.angle_increment * np.flatnonzero(np.isfinite(ranges))
    seen = LIDAR_AHEAD + ranges[np.isfinite(ranges)] * np.exp(1j * angles)
    bearings = np.linspace(-0.6, 0.6, 241)
    room = abs(LOOKAHEAD * np.exp(1j * bearings[:, None]) - seen).min(axis=1, initial=math.inf)
    return float(2 * math.sin(bearings[np.argmax(np.minimum(room, GAP))]) / LOOKAHEAD)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        executor = SingleThreadedExecutor()
        executor.add_node(WallFollower())
        while rclpy.ok():  # an endless wait, as in `spin`, can sleep through a signal
            executor.spin_once(timeout_sec=0.5)
    rclpy.try_shutdown()

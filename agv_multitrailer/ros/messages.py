"""Conventions that both nodes share: time stamps, rotations, names and QoS."""

from __future__ import annotations

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Quaternion
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from transforms3d.euler import euler2quat, quat2euler

SECOND = 1_000_000_000  # ns
START = SECOND  # the stamp of t = 0, since to ROS a stamp of zero means "no time yet"
WHEELS = ("left_wheel", "right_wheel")

RELIABLE = QoSProfile(depth=10)
# A best-effort subscription hears reliable and best-effort publishers alike.
FROM_ANYONE = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TF = QoSProfile(depth=100)


def stamp_at(time: float) -> Time:
    seconds, rest = divmod(START + round(time * SECOND), SECOND)
    return Time(sec=seconds, nanosec=rest)


def nanoseconds(stamp: Time) -> int:
    return stamp.sec * SECOND + stamp.nanosec


def set_rotation(target: Quaternion, yaw: float, roll: float = 0.0) -> None:
    target.w, target.x, target.y, target.z = euler2quat(roll, 0.0, yaw).tolist()


def yaw_of(rotation: Quaternion) -> float:
    return quat2euler((rotation.w, rotation.x, rotation.y, rotation.z))[2]

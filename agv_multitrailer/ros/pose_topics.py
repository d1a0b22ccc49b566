"""Publishes where things are: TF, each unit's odometry, and the guide line."""

from __future__ import annotations

import math

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from ..guidance.paths import Pose
from ..simulation.engine import Engine
from .frames import Frames
from .messages import LATCHED, RELIABLE, TF, set_rotation, stamp_at

TRACTOR = 1


class PoseTopics:
    def __init__(self, node: Node, engine: Engine, frames: Frames, guide_line: list[Pose]) -> None:
        self._engine = engine
        names = [link.name for link in engine.links]
        # The tractor is the root; the drive unit hangs on it, and each trailer on the unit ahead.
        self._parents = [TRACTOR, None, *range(TRACTOR, len(names) - 1)]
        self._transforms = TFMessage()
        self._odometry = []
        for name, parent in zip(names, self._parents, strict=True):
            parent_frame = frames.odom if parent is None else frames.of(names[parent])
            self._transforms.transforms.append(_transform(parent_frame, frames.of(name)))
            message = Odometry(child_frame_id=frames.of(name))
            message.header.frame_id = frames.odom
            publisher = node.create_publisher(Odometry, f"{name}/odom", RELIABLE)
            self._odometry.append((publisher, message))
        reckoned = Odometry(child_frame_id=frames.of("tractor"))
        reckoned.header.frame_id = frames.odom
        self._odometry.append((node.create_publisher(Odometry, "encoder_odom", RELIABLE), reckoned))
        self._tf = node.create_publisher(TFMessage, "/tf", TF)

        offset = engine.scenario.sensors.guide_offset
        fixed = [_transform(frames.of("drive_unit"), frames.of("guide_sensor"), offset)]
        if frames.has_map:
            fixed.append(_transform("map", frames.odom))
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=fixed))
        node.create_publisher(Path, "path", LATCHED).publish(_path(guide_line, frames.floor))

    def publish(self, stamp: Time) -> None:
        units = self._engine.units()
        for unit, parent, stamped in zip(
            units, self._parents, self._transforms.transforms, strict=True
        ):
            x, y, yaw = unit.x, unit.y, unit.yaw
            if parent is not None:
                base = units[parent]
                cos, sin, east, north = (
                    math.cos(base.yaw),
                    math.sin(base.yaw),
                    x - base.x,
                    y - base.y,
                )
                x, y, yaw = cos * east + sin * north, cos * north - sin * east, yaw - base.yaw
            stamped.header.stamp = stamp
            stamped.transform.translation.x, stamped.transform.translation.y = x, y
            set_rotation(stamped.transform.rotation, yaw)
        self._tf.publish(self._transforms)

        units.append(self._engine.reckoned_tractor())
        for unit, (publisher, message) in zip(units, self._odometry, strict=True):
            if publisher.get_subscription_count():
                pose, twist = message.pose.pose, message.twist.twist
                message.header.stamp = stamp
                pose.position.x, pose.position.y = unit.x, unit.y
                set_rotation(pose.orientation, unit.yaw)
                twist.linear.x, twist.linear.y = unit.speed, unit.lateral_speed
                twist.angular.z = unit.yaw_rate
                publisher.publish(message)


def _transform(parent: str, child: str, x: float = 0.0) -> TransformStamped:
    stamped = TransformStamped(child_frame_id=child)
    stamped.header.frame_id, stamped.header.stamp = parent, stamp_at(0.0)
    stamped.transform.translation.x = x
    return stamped


def _path(guide_line: list[Pose], frame: str) -> Path:
    path = Path()
    path.header.frame_id, path.header.stamp = frame, stamp_at(0.0)
    for x, y, yaw in guide_line:
        stamped = PoseStamped(header=path.header)
        stamped.pose.position.x, stamped.pose.position.y = x, y
        set_rotation(stamped.pose.orientation, yaw)
        path.poses.append(stamped)
    return path

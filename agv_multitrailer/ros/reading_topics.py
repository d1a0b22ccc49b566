"""Publishes a reading: `speed_reference`, `guide` and `joint_states` under one stamp."""

from __future__ import annotations

import math

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, TwistStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState

from ..kernels import column
from ..physics.model import LEFT_DRIVE_WHEEL, RIGHT_DRIVE_WHEEL
from ..simulation.engine import Engine
from .frames import Frames
from .messages import RELIABLE, WHEELS, set_rotation


class ReadingTopics:
    def __init__(self, node: Node, engine: Engine, frames: Frames) -> None:
        self._engine = engine
        self._reference, self._guide, self._joints = TwistStamped(), PoseStamped(), JointState()
        self._reference.header.frame_id = frames.of("drive_unit")
        self._guide.header.frame_id = frames.of("guide_sensor")
        self._joints.name = [*WHEELS, *(link.joint_name for link in engine.links[1:])]
        self._outlets = [
            (node.create_publisher(type(message), topic, RELIABLE), message)
            for topic, message in (
                ("speed_reference", self._reference),
                ("guide", self._guide),
                ("joint_states", self._joints),
            )
        ]

    def publish(self, stamp: Time) -> None:
        reading, state = self._engine.reading(), self._engine.plant.state
        self._reference.twist.linear.x = reading.speed_reference
        self._guide.pose.position.y = reading.guide_error
        is_lost = math.isnan(reading.guide_error)
        set_rotation(self._guide.pose.orientation, 0.0 if is_lost else reading.guide_heading)
        turned = [float(state.wheels[i].angle) for i in (LEFT_DRIVE_WHEEL, RIGHT_DRIVE_WHEEL)]
        rates = column(state.bodies, "yaw_rate")
        self._joints.position = [*turned, reading.steering_angle, *reading.hitch_angles]
        self._joints.velocity = [
            reading.left_wheel_rate,
            reading.right_wheel_rate,
            *(rates[index - 1] - rates[index] for index in range(1, len(rates))),
        ]
        for publisher, message in self._outlets:
            message.header.stamp = stamp
            publisher.publish(message)

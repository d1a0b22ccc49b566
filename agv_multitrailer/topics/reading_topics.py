"""Publishes a reading: `speed_reference`, `guide` and `joint_states` under one stamp."""

from __future__ import annotations

import math

import numpy as np

from ..kernels import column
from ..simulation.engine import Engine
from .bus import Bus, Message
from .conventions import WHEELS, set_rotation
from .frames import Frames


class ReadingTopics:
    def __init__(self, bus: Bus, engine: Engine, frames: Frames) -> None:
        self._msg, self._engine = bus.msg, engine
        self._reference = self._msg.TwistStamped()
        self._guide = self._msg.PoseStamped()
        self._joints = self._msg.JointState()
        self._reference.header.frame_id = frames.of("drive_unit")
        self._guide.header.frame_id = frames.of("guide_sensor")
        self._joints.name = [*WHEELS, *(link.joint_name for link in engine.links[1:])]
        self._publishers = [
            (bus.publisher(type(message), topic), message)
            for topic, message in (
                ("speed_reference", self._reference),
                ("guide", self._guide),
                ("joint_states", self._joints),
            )
        ]

    def publish(self, stamp: Message) -> None:
        reading, state = self._engine.reading(), self._engine.plant.state
        self._reference.twist.linear.x = reading.speed_reference
        self._guide.pose.position.y = reading.guide_error
        is_lost = math.isnan(reading.guide_error)
        set_rotation(self._guide.pose.orientation, 0.0 if is_lost else reading.guide_heading)
        rates = column(state.bodies, "yaw_rate")
        self._joints.position = np.array(
            [*self._engine.wheel_angles(), *self._engine.joint_angles()]
        )
        self._joints.velocity = np.array(
            [
                reading.left_wheel_rate,
                reading.right_wheel_rate,
                *(rates[index - 1] - rates[index] for index in range(1, len(rates))),
            ]
        )
        for publisher, message in self._publishers:
            message.header.stamp = stamp
            publisher.publish(message)

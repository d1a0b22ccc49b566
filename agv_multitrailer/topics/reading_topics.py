"""Publishes a reading: `speed_reference`, `guide` and `joint_states` under one stamp."""

from __future__ import annotations

import math

import numpy as np

from ..simulation.view import RunView
from .bus import Bus, Message
from .conventions import WHEELS, set_rotation
from .frames import Frames


class ReadingTopics:
    def __init__(self, bus: Bus, run: RunView, frames: Frames) -> None:
        self._msg, self._run = bus.msg, run
        self._reference = self._msg.TwistStamped()
        self._guide = self._msg.PoseStamped()
        self._joints = self._msg.JointState()
        self._reference.header.frame_id = frames.of("drive_unit")
        self._guide.header.frame_id = frames.of("guide_sensor")
        self._joints.name = [*WHEELS, *(link.joint_name for link in run.links[1:])]
        self._publishers = [
            (bus.publisher(type(message), topic), message)
            for topic, message in (
                ("speed_reference", self._reference),
                ("guide", self._guide),
                ("joint_states", self._joints),
            )
        ]

    def publish(self, stamp: Message) -> None:
        reading = self._run.reading()
        self._reference.twist.linear.x = reading.speed_reference
        self._guide.pose.position.y = reading.guide_error
        is_lost = math.isnan(reading.guide_error)
        set_rotation(self._guide.pose.orientation, 0.0 if is_lost else reading.guide_heading)
        self._joints.position = np.array(
            [*self._run.drive_wheel_angles(), *self._run.joint_angles()]
        )
        self._joints.velocity = np.array(
            [reading.left_wheel_rate, reading.right_wheel_rate, *self._run.joint_rates()]
        )
        for publisher, message in self._publishers:
            message.header.stamp = stamp
            publisher.publish(message)

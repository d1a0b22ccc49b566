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
        (error, heading), (angles, rates) = self._run.guide_reading(), self._run.encoders()
        self._reference.twist.linear.x = self._run.speed_reference
        self._guide.pose.position.y = error
        set_rotation(self._guide.pose.orientation, 0.0 if math.isnan(error) else heading)
        self._joints.position, self._joints.velocity = np.array(angles), np.array(rates)
        for publisher, message in self._publishers:
            message.header.stamp = stamp
            publisher.publish(message)

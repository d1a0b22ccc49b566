"""Publishes a reading: `speed_reference`, `guide` and `joint_states` under one stamp."""

from __future__ import annotations

import math

import numpy as np

from ...simulation.readout.view import RunView
from ...simulation.tour.stage import Consist
from ..bus import Bus, Message
from ..conventions import WHEELS, set_rotation
from ..frames import Frames
from ..guidance import as_numbers, has_guidance


class ReadingTopics:
    def __init__(self, bus: Bus, run: RunView, frames: Frames) -> None:
        self._msg, self._run = bus.msg, run
        self._reference = self._msg.TwistStamped()
        self._guide = self._msg.PoseStamped()
        self._joints = self._msg.JointState()
        self._reference.header.frame_id = frames.of("drive_unit")
        self._guide.header.frame_id = frames.of("guide_sensor")
        self._guidance = self._msg.JointState()
        self._consist: Consist | None = None
        self._has_guidance = has_guidance(run.scenario)
        self._publishers = [
            (bus.publisher(type(message), topic), message)
            for topic, message in (
                *[("guidance", self._guidance)] * self._has_guidance,
                ("speed_reference", self._reference),
                ("guide", self._guide),
                ("joint_states", self._joints),
            )
        ]

    def publish(self, stamp: Message) -> None:
        if (consist := self._run.consist) is not self._consist:
            self._consist, self._joint_names = consist, [x.joint_name for x in consist.links[1:]]
            self._joints.name = [*WHEELS, *self._joint_names]
        if self._has_guidance:
            numbers = as_numbers(self._run.guidance, self._joint_names, consist.makeup.loads)
            self._guidance.name, self._guidance.position = [*numbers], np.array([*numbers.values()])
        (error, heading), (angles, rates) = self._run.guide_reading(), self._run.encoders()
        self._reference.twist.linear.x = self._run.speed_reference
        self._guide.pose.position.y = error
        set_rotation(self._guide.pose.orientation, 0.0 if math.isnan(error) else heading)
        self._joints.position, self._joints.velocity = np.array(angles), np.array(rates)
        for publisher, message in self._publishers:
            message.header.stamp = stamp
            publisher.publish(message)

"""Publishes where things are: TF, true odometry, the footprint and the robot's description."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from transforms3d.euler import euler2mat, mat2euler

from ...analysis.footprint import Footprint
from ...sensors.reading import Odometry
from ...simulation.readout.view import RunView, UnitState
from ...vehicle.layout import encoder_axle
from ..bus import Bus, Message, Publisher
from ..conventions import WHEELS, set_rotation, set_vector, transform
from ..frames import Frames
from ..mounts import mounts
from ..odometry import OdometryTopic, estimated
from ..urdf import describe

TRACTOR = 1


class Poses(NamedTuple):
    stamp: Message
    units: list[UnitState]
    wheel_angles: list[float]
    odometry: Odometry


class PoseTopics:
    def __init__(self, bus: Bus, run: RunView, frames: Frames, tf: Publisher) -> None:
        self._msg, self._run, self._tf = bus.msg, run, tf
        names, base = [link.name for link in run.links], frames.of("tractor")
        self._bus, self._frames = bus, frames
        carrier, axle = encoder_axle(run.links)
        hubs = ((axle.x, side * axle.track / 2, axle.wheel_radius) for side in (1, -1))
        self._wheels = [
            transform(bus, frames.of(carrier.name), frames.of(name), hub)
            for name, hub in zip(WHEELS, hubs, strict=True)
        ]
        topics = [(unit, f"{name}/odom") for unit, name in enumerate(names)]
        self._true_odometry = [
            (unit, OdometryTopic(bus, topic, frames.truth, frames.of(names[unit])))
            for unit, topic in (topics if frames.drifts else [*topics, (TRACTOR, "odom")])
        ]
        # It begins at the true pose, also after a reset.
        self._encoder_odometry = OdometryTopic(bus, "encoder_odom", frames.truth, base)
        self._polygon = bus.msg.PolygonStamped()
        self._polygon.header.frame_id = base
        self._outline = bus.publisher(bus.msg.PolygonStamped, "footprint")

        fixed = bus.msg.TFMessage(transforms=_fixed_transforms(bus, run, frames))
        bus.publisher(bus.msg.TFMessage, "/tf_static", latched=True).publish(fixed)
        self._description = bus.publisher(bus.msg.String, "robot_description", latched=True)
        self._follow_train()

    def _follow_train(self) -> None:
        """The tractor is the root; the drive unit hangs on it, and each trailer on the unit ahead.

        Parked trailers hang on the frame of true poses.
        """
        run, frames = self._run, self._frames
        self._consist = consist = run.consist
        parents = {0: TRACTOR, **dict(zip(consist.bodies[2:], consist.bodies[1:], strict=False))}
        self._units = []
        for unit, link in enumerate(run.links):
            if unit != TRACTOR or not frames.drifts:
                parent = parents.get(unit)
                frame = frames.truth if parent is None else frames.of(run.links[parent].name)
                self._units.append(
                    (unit, parent, transform(self._bus, frame, frames.of(link.name)))
                )
        self._moving = self._msg.TFMessage(transforms=[t for *_, t in self._units] + self._wheels)
        self._footprint = Footprint(consist.links)
        self._description.publish(self._msg.String(data=describe(consist, frames)))

    def now(self, stamp: Message) -> Poses:
        run = self._run
        if run.consist is not self._consist:
            self._follow_train()
        return Poses(stamp, run.units(), run.drive_wheel_angles(), run.tractor_odometry())

    def publish(self, poses: Poses, stands: bool) -> None:
        stamp, units = poses.stamp, poses.units
        if self._tf.get_subscription_count():
            self._publish_transforms(poses)
        for unit, topic in self._true_odometry:
            if topic.is_heard:
                topic.publish(stamp, units[unit], stands)
        if self._encoder_odometry.is_heard:
            estimate, errors = estimated(self._run, poses.odometry)
            self._encoder_odometry.publish(stamp, estimate, stands, errors)
        if self._outline.get_subscription_count():
            corners = self._footprint.outline(
                [units[body] for body in self._consist.bodies], units[TRACTOR]
            ).tolist()
            self._polygon.polygon.points = [self._msg.Point32(x=x, y=y) for x, y in corners]
            self._polygon.header.stamp = stamp
            self._outline.publish(self._polygon)

    def _publish_transforms(self, poses: Poses) -> None:
        turns = [euler2mat(unit.roll, unit.pitch, unit.yaw) for unit in poses.units]
        places = np.array([(unit.x, unit.y, unit.z) for unit in poses.units])
        for unit, parent, stamped in self._units:
            place, turn = places[unit], turns[unit]
            if parent is not None:
                place, turn = (place - places[parent]) @ turns[parent], turns[parent].T @ turn
            roll, pitch, yaw = mat2euler(turn)
            set_vector(stamped.transform.translation, place.tolist())
            set_rotation(stamped.transform.rotation, yaw, roll, pitch)
        for stamped, angle in zip(self._wheels, poses.wheel_angles, strict=True):
            set_rotation(stamped.transform.rotation, 0.0, pitch=angle)
        for stamped in self._moving.transforms:
            stamped.header.stamp = poses.stamp
        self._tf.publish(self._moving)


def _fixed_transforms(bus: Bus, run: RunView, frames: Frames) -> list[Message]:
    fixed = []
    for name, unit, position, yaw in mounts(run.scenario):
        fixed.append(transform(bus, frames.of(unit), frames.of(name), position))
        set_rotation(fixed[-1].transform.rotation, yaw)
    fixed += [
        transform(bus, frames.of(link.name), frames.eye_of(link.name), (link.length, 0, 0))
        for link in run.links[TRACTOR + 1 :]
    ]
    if frames.has_map and not frames.drifts:
        fixed.append(transform(bus, "map", frames.odom))
    return fixed

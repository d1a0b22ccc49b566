"""Publishes where things are: TF, true odometry, the footprint and the robot's description."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from transforms3d.euler import euler2mat, mat2euler

from ..analysis.footprint import Footprint
from ..sensors.reading import Odometry
from ..simulation.view import RunView, UnitState
from ..vehicle.layout import encoder_axle
from .bus import Bus, Message, Publisher
from .conventions import WHEELS, set_rotation, set_vector, transform
from .frames import Frames
from .mounts import mounts
from .odometry import OdometryTopic, estimated
from .urdf import describe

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
        # The tractor is the root; the drive unit hangs on it, and each trailer on the unit ahead.
        parents = [TRACTOR, None, *range(TRACTOR, len(names) - 1)]
        self._units = []
        for unit, parent in enumerate(parents):
            if parent is not None or not frames.drifts:
                frame = frames.odom if parent is None else frames.of(names[parent])
                self._units.append((unit, parent, transform(bus, frame, frames.of(names[unit]))))
        carrier, axle = encoder_axle(run.links)
        hubs = ((axle.x, side * axle.track / 2, axle.wheel_radius) for side in (1, -1))
        self._wheels = [
            transform(bus, frames.of(carrier.name), frames.of(name), hub)
            for name, hub in zip(WHEELS, hubs, strict=True)
        ]
        self._moving = bus.msg.TFMessage(transforms=[t for *_, t in self._units] + self._wheels)
        topics = [(unit, f"{name}/odom") for unit, name in enumerate(names)]
        self._true_odometry = [
            (unit, OdometryTopic(bus, topic, frames.truth, frames.of(names[unit])))
            for unit, topic in (topics if frames.drifts else [*topics, (TRACTOR, "odom")])
        ]
        # It begins at the true pose, also after a reset.
        self._encoder_odometry = OdometryTopic(bus, "encoder_odom", frames.truth, base)
        self._footprint, self._polygon = Footprint(run.links), bus.msg.PolygonStamped()
        self._polygon.header.frame_id = base
        self._outline = bus.publisher(bus.msg.PolygonStamped, "footprint")

        for topic, message in {
            "/tf_static": bus.msg.TFMessage(transforms=_fixed_transforms(bus, run, frames)),
            "robot_description": bus.msg.String(data=describe(run.scenario, frames)),
        }.items():
            bus.publisher(type(message), topic, latched=True).publish(message)

    def now(self, stamp: Message) -> Poses:
        run = self._run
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
            corners = self._footprint.outline(units, seen_from=units[TRACTOR]).tolist()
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

"""Publishes where things are: TF, odometry and the robot's description."""

from __future__ import annotations

import numpy as np
from transforms3d.euler import euler2mat, mat2euler

from ..simulation.view import RunView, UnitState
from ..vehicle.layout import encoder_axle
from .bus import Bus, Message
from .conventions import WHEELS, set_rotation, stamp_at
from .frames import Frames
from .urdf import describe

TRACTOR = 1


class PoseTopics:
    def __init__(self, bus: Bus, run: RunView, frames: Frames) -> None:
        self._bus, self._run, msg = bus, run, bus.msg
        names = [link.name for link in run.links]
        # The tractor is the root; the drive unit hangs on it, and each trailer on the unit ahead.
        self._parents = [TRACTOR, None, *range(TRACTOR, len(names) - 1)]
        self._units = [
            self._transform(
                frames.odom if parent is None else frames.of(names[parent]), frames.of(name)
            )
            for name, parent in zip(names, self._parents, strict=True)
        ]
        carrier, axle = encoder_axle(run.links)
        self._wheels = [
            self._transform(
                frames.of(carrier.name),
                frames.of(name),
                axle.x,
                side * axle.track / 2,
                axle.wheel_radius,
            )
            for name, side in zip(WHEELS, (1, -1), strict=True)
        ]
        self._moving = msg.TFMessage(transforms=self._units + self._wheels)
        self._tf = bus.publisher(msg.TFMessage, "/tf", depth=100)
        self._odometry = []
        for topic, name in [
            *((f"{name}/odom", name) for name in names),
            ("encoder_odom", "tractor"),
        ]:
            message = msg.Odometry(child_frame_id=frames.of(name))
            message.header.frame_id = frames.odom
            self._odometry.append((bus.publisher(msg.Odometry, topic), message))

        for topic, message in {
            "/tf_static": msg.TFMessage(transforms=self._fixed_transforms(frames)),
            "robot_description": msg.String(data=describe(run.scenario, frames)),
        }.items():
            bus.publisher(type(message), topic, latched=True).publish(message)

    def publish(self, stamp: Message) -> None:
        units = self._run.units()
        turns = [euler2mat(unit.roll, unit.pitch, unit.yaw) for unit in units]
        places = np.array([(unit.x, unit.y, unit.z) for unit in units])
        for place, turn, parent, stamped in zip(
            places, turns, self._parents, self._units, strict=True
        ):
            if parent is not None:
                place, turn = (place - places[parent]) @ turns[parent], turns[parent].T @ turn
            shift, (roll, pitch, yaw) = stamped.transform.translation, mat2euler(turn)
            shift.x, shift.y, shift.z = place.tolist()
            set_rotation(stamped.transform.rotation, yaw, roll, pitch)
        for stamped, angle in zip(self._wheels, self._run.drive_wheel_angles(), strict=True):
            set_rotation(stamped.transform.rotation, 0.0, pitch=angle)
        for stamped in self._moving.transforms:
            stamped.header.stamp = stamp
        self._tf.publish(self._moving)

        own = self._run.tractor_odometry()
        units.append(UnitState(own.x, own.y, own.yaw, own.speed, 0.0, own.yaw_rate))
        for unit, (publisher, message) in zip(units, self._odometry, strict=True):
            if publisher.get_subscription_count():
                pose, twist = message.pose.pose, message.twist.twist
                message.header.stamp = stamp
                pose.position.x, pose.position.y, pose.position.z = unit.x, unit.y, unit.z
                set_rotation(pose.orientation, unit.yaw, unit.roll, unit.pitch)
                twist.linear.x, twist.linear.y = unit.speed, unit.lateral_speed
                twist.linear.z, twist.angular.z = unit.vertical_speed, unit.yaw_rate
                twist.angular.x, twist.angular.y = unit.roll_rate, unit.pitch_rate
                publisher.publish(message)

    def _fixed_transforms(self, frames: Frames) -> list[Message]:
        offset = self._run.scenario.sensors.guide_offset
        fixed = [self._transform(frames.of("drive_unit"), frames.of("guide_sensor"), offset)]
        fixed += [
            self._transform(frames.of(link.name), frames.eye_of(link.name), link.length)
            for link in self._run.links[TRACTOR + 1 :]
        ]
        return [*fixed, self._transform("map", frames.odom)] if frames.has_map else fixed

    def _transform(
        self, parent: str, child: str, x: float = 0.0, y: float = 0.0, z: float = 0.0
    ) -> Message:
        stamped = self._bus.msg.TransformStamped(child_frame_id=child)
        stamped.header.frame_id, stamped.header.stamp = parent, stamp_at(self._bus, 0.0)
        stamped.transform.translation = self._bus.msg.Vector3(x=x, y=y, z=z)
        return stamped

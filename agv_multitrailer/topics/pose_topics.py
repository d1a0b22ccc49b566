"""Publishes where things are: TF, odometry and the robot's description."""

from __future__ import annotations

import cmath

from ..simulation.engine import Engine
from .bus import Bus, Message
from .conventions import WHEELS, set_rotation, stamp_at
from .frames import Frames
from .urdf import describe

TRACTOR = 1


class PoseTopics:
    def __init__(self, bus: Bus, engine: Engine, frames: Frames) -> None:
        self._bus, self._engine, msg = bus, engine, bus.msg
        names = [link.name for link in engine.links]
        # The tractor is the root; the drive unit hangs on it, and each trailer on the unit ahead.
        self._parents = [TRACTOR, None, *range(TRACTOR, len(names) - 1)]
        self._units = [
            self._transform(
                frames.odom if parent is None else frames.of(names[parent]), frames.of(name)
            )
            for name, parent in zip(names, self._parents, strict=True)
        ]
        self._wheels = [
            self._transform(frames.of("drive_unit"), frames.of(name), 0.0, y, axle.wheel_radius)
            for name, (_, axle, y) in zip(WHEELS, engine.links[0].wheels(), strict=True)
        ]
        self._moving = msg.TFMessage(transforms=self._units + self._wheels)
        self._tf = bus.outlet(msg.TFMessage, "/tf", depth=100)
        self._odometry = []
        for topic, name in [
            *((f"{name}/odom", name) for name in names),
            ("encoder_odom", "tractor"),
        ]:
            message = msg.Odometry(child_frame_id=frames.of(name))
            message.header.frame_id = frames.odom
            self._odometry.append((bus.outlet(msg.Odometry, topic), message))

        for topic, message in {
            "/tf_static": msg.TFMessage(transforms=self._fixed_transforms(frames)),
            "robot_description": msg.String(data=describe(engine.scenario, frames)),
        }.items():
            bus.outlet(type(message), topic, latched=True).publish(message)

    def publish(self, stamp: Message) -> None:
        units = self._engine.units()
        for unit, parent, stamped in zip(units, self._parents, self._units, strict=True):
            place, yaw = complex(unit.x, unit.y), unit.yaw
            if parent is not None:
                base = units[parent]
                place = (place - complex(base.x, base.y)) * cmath.rect(1, -base.yaw)
                yaw -= base.yaw
            stamped.transform.translation.x, stamped.transform.translation.y = (
                place.real,
                place.imag,
            )
            set_rotation(stamped.transform.rotation, yaw)
        for stamped, angle in zip(self._wheels, self._engine.wheel_angles(), strict=True):
            set_rotation(stamped.transform.rotation, 0.0, pitch=angle)
        for stamped in self._moving.transforms:
            stamped.header.stamp = stamp
        self._tf.publish(self._moving)

        units.append(self._engine.reckoned_tractor())
        for unit, (outlet, message) in zip(units, self._odometry, strict=True):
            if outlet.get_subscription_count():
                pose, twist = message.pose.pose, message.twist.twist
                message.header.stamp = stamp
                pose.position.x, pose.position.y = unit.x, unit.y
                set_rotation(pose.orientation, unit.yaw)
                twist.linear.x, twist.linear.y = unit.speed, unit.lateral_speed
                twist.angular.z = unit.yaw_rate
                outlet.publish(message)

    def _fixed_transforms(self, frames: Frames) -> list[Message]:
        offset = self._engine.scenario.sensors.guide_offset
        fixed = [self._transform(frames.of("drive_unit"), frames.of("guide_sensor"), offset)]
        fixed += [
            self._transform(frames.of(link.name), frames.eye_of(link.name), link.length)
            for link in self._engine.links[TRACTOR + 1 :]
        ]
        return [*fixed, self._transform("map", frames.odom)] if frames.has_map else fixed

    def _transform(
        self, parent: str, child: str, x: float = 0.0, y: float = 0.0, z: float = 0.0
    ) -> Message:
        stamped = self._bus.msg.TransformStamped(child_frame_id=child)
        stamped.header.frame_id, stamped.header.stamp = parent, stamp_at(self._bus, 0.0)
        stamped.transform.translation = self._bus.msg.Vector3(x=x, y=y, z=z)
        return stamped

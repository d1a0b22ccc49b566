"""Odometry messages, and `odom` where it comes from the wheels and drifts (REP 105)."""

from __future__ import annotations

import cmath

import numpy as np
from transforms3d.euler import euler2mat

from ..sensors.reading import Odometry
from ..simulation.readout.view import RunView, UnitState
from ..simulation.rows import Array
from .bus import Bus, Message, Publisher
from .conventions import LEAST_VARIANCE, covariance, set_rotation, set_vector, transform
from .frames import Frames

PLANAR = np.ix_((0, 1, 5), (0, 1, 5))  # x, y and yaw among the six
EXACT = covariance(*6 * [0.0])
UNMEASURED = 1e3  # as a variance

Covariances = tuple[Array, Array]  # of the pose and of the twist


class OdometryTopic:
    def __init__(self, bus: Bus, topic: str, frame: str, child: str) -> None:
        self._publisher = bus.publisher(bus.msg.Odometry, topic)
        self._message = bus.msg.Odometry(child_frame_id=child)
        self._message.header.frame_id = frame

    @property
    def is_heard(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def publish(
        self, stamp: Message, unit: UnitState, stands: bool, errors: Covariances = (EXACT, EXACT)
    ) -> None:
        message = self._message
        pose, twist, message.header.stamp = message.pose.pose, message.twist.twist, stamp
        set_vector(pose.position, (unit.x, unit.y, unit.z))
        set_rotation(pose.orientation, unit.yaw, unit.roll, unit.pitch)
        linear = unit.speed, unit.lateral_speed, unit.vertical_speed
        angular = unit.roll_rate, unit.pitch_rate, unit.yaw_rate
        set_vector(twist.linear, (0, 0, 0) if stands else linear)
        set_vector(twist.angular, (0, 0, 0) if stands else angular)
        message.pose.covariance, message.twist.covariance = errors
        self._publisher.publish(message)


def estimated(
    run: RunView, odometry: Odometry, turn: float = 0.0, out_of_plane: float = UNMEASURED
) -> tuple[UnitState, Covariances]:
    """The covariance is for a frame in which the pose is turned by `turn`."""
    pose, rotation = covariance(0, 0, *3 * [out_of_plane], 0).reshape(6, 6), euler2mat(0, 0, turn)
    pose[PLANAR] = rotation @ odometry.covariance @ rotation.T + LEAST_VARIANCE * np.eye(3)
    speed, yaw_rate = run.odometry_variances(odometry.speed)
    unit = UnitState(odometry.x, odometry.y, odometry.yaw, odometry.speed, 0.0, odometry.yaw_rate)
    return unit, (pose.ravel(), covariance(speed, speed, *3 * [UNMEASURED], yaw_rate))


class DriftingOdometry:
    """`odom` and its transform. Height, roll and pitch are true, so that the picture is."""

    def __init__(self, bus: Bus, run: RunView, frames: Frames, tf: Publisher) -> None:
        self._run, self._tf = run, tf
        self._topic = OdometryTopic(bus, "odom", frames.odom, frames.of("tractor"))
        self._base = transform(bus, frames.odom, frames.of("tractor"))
        self._correction = transform(bus, "map", frames.odom)
        transforms = [self._base, self._correction] if frames.has_map else [self._base]
        self._transforms = bus.msg.TFMessage(transforms=transforms)
        self._offset = self._last = 0j, 0.0  # places as x + iy, and yaws

    def carry_over(self) -> None:
        """After a reset, go on from the last pose: this frame never jumps."""
        first = self._run.measurements.odom(self._run.samples)
        self._offset = _between(self._last, complex(first.x, first.y), first.yaw)

    def publish(self, stamp: Message, stands: bool) -> None:
        run, (shift, turn) = self._run, self._offset
        own = run.measurements.odom(run.samples)
        x, y, true_yaw, z, roll, pitch = run.measurements.truth_at_odom(run.samples)
        place, yaw = self._last = (
            shift + cmath.rect(1, turn) * complex(own.x, own.y),
            own.yaw + turn,
        )
        set_vector(self._base.transform.translation, (place.real, place.imag, z))
        set_rotation(self._base.transform.rotation, yaw, roll, pitch)
        origin, error = _between((complex(x, y), true_yaw), place, yaw)
        set_vector(self._correction.transform.translation, (origin.real, origin.imag, 0))
        set_rotation(self._correction.transform.rotation, error)
        self._base.header.stamp = self._correction.header.stamp = stamp
        self._tf.publish(self._transforms)
        if self._topic.is_heard:
            unit = UnitState(
                place.real, place.imag, yaw, own.speed, 0, own.yaw_rate, z, roll, pitch
            )
            self._topic.publish(stamp, unit, stands, estimated(run, own, turn, 0.0)[1])


def _between(target: tuple[complex, float], place: complex, yaw: float) -> tuple[complex, float]:
    """The shift and the turn that take a pose to the target."""
    turn = target[1] - yaw
    return target[0] - cmath.rect(1, turn) * place, turn

"""Publishes each sample of the lidars, the IMU, the pose and the wheel odometry as it arrives."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ...scenario.schema.sensors import Imu, Lidar, PoseSensor
from ...sensors.channels import IMU, LIDAR, ODOM, POSE
from ...simulation.readout.view import RunView
from ..bus import Bus, Message, Publisher
from ..conventions import covariance, set_rotation, set_vector, stamp_at
from ..frames import Frames
from ..mounts import IMU_FRAME
from ..odometry import UNMEASURED, DriftingOdometry


class SensorTopics:
    def __init__(self, bus: Bus, run: RunView, frames: Frames, tf: Publisher) -> None:
        self._bus, self._run, self._frames, sensors = bus, run, frames, run.scenario.sensors
        self._odometry = DriftingOdometry(bus, run, frames, tf) if frames.drifts else None
        self._topics: dict[int, tuple[Publisher, Message, Callable[[Message], None]]] = {}
        if sensors.imu:
            self._add(IMU, "imu", self._imu(sensors.imu), self._fill_imu)
        if sensors.pose:
            self._add(POSE, "pose", self._pose(sensors.pose), self._fill_pose)
        for index, lidar in enumerate(sensors.lidars):
            self._add(
                LIDAR + index, lidar.topic, self._scan(lidar), partial(self._fill_scan, index)
            )
        # Odometry is first, so that a scan's transform is there when it arrives.
        self._kinds = [ODOM] * frames.drifts + [*self._topics]
        self._published: dict[int, int] = {}  # the step of each one's last sample

    def restart(self) -> None:
        self._published.clear()
        if self._odometry:
            self._odometry.carry_over()

    def publish(self, start: int, again: bool = False, stands: bool = False) -> None:
        """What has arrived since the last call or, `again`, all. `start` is the stamp of t = 0."""
        run = self._run
        for kind in self._kinds:
            step = run.measurements.sampled_at(run.samples, kind)
            if step == self._published.get(kind) and not again:
                continue
            self._published[kind] = step
            stamp = stamp_at(self._bus, step * run.scenario.step, start)
            if kind == ODOM and self._odometry:
                self._odometry.publish(stamp, stands)
                continue
            publisher, message, fill = self._topics[kind]
            if publisher.get_subscription_count():
                message.header.stamp = stamp
                fill(message)
                publisher.publish(message)

    def _add(self, kind: int, topic: str, message: Message, fill: Callable[..., None]) -> None:
        self._topics[kind] = self._bus.publisher(type(message), topic), message, fill

    def _imu(self, imu: Imu) -> Message:
        message = self._bus.msg.Imu(
            orientation_covariance=covariance(0, 0, 0),
            angular_velocity_covariance=covariance(*3 * [imu.gyro_noise**2]),
            linear_acceleration_covariance=covariance(*3 * [imu.noise**2]),
        )
        message.header.frame_id = self._frames.of(IMU_FRAME)
        return message

    def _fill_imu(self, message: Message) -> None:
        sample = self._run.measurements.imu(self._run.samples)
        roll, pitch, yaw = sample.orientation
        set_rotation(message.orientation, yaw, roll, pitch)
        set_vector(message.angular_velocity, sample.angular_velocity)
        set_vector(message.linear_acceleration, sample.linear_acceleration)

    def _pose(self, sensor: PoseSensor) -> Message:
        message = self._bus.msg.PoseWithCovarianceStamped()
        message.header.frame_id = self._frames.floor
        variances = *2 * [sensor.noise**2], *3 * [UNMEASURED], sensor.yaw_noise**2
        message.pose.covariance = covariance(*variances)
        return message

    def _fill_pose(self, message: Message) -> None:
        sample = self._run.measurements.pose(self._run.samples)
        set_vector(message.pose.pose.position, (sample.x, sample.y, 0))
        set_rotation(message.pose.pose.orientation, sample.yaw)

    def _scan(self, lidar: Lidar) -> Message:
        message = self._bus.msg.LaserScan(
            scan_time=max(1 / lidar.rate, self._run.scenario.step),
            range_min=lidar.min_range,
            range_max=lidar.max_range,
        )
        message.header.frame_id = self._frames.of(lidar.frame)
        return message

    def _fill_scan(self, index: int, message: Message) -> None:
        scan = self._run.scan(index)
        message.angle_min, message.angle_increment = scan.angle_min, scan.angle_increment
        message.angle_max = scan.angle_min + (len(scan.ranges) - 1) * scan.angle_increment
        message.ranges = self._bus.sequence(np.array(scan.ranges, np.float32))

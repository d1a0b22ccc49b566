"""Reads the samples that the channels hold, as the parts of a `Reading`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..scenario.schema.root import Scenario
from ..vehicle.links import Link
from ..world.site import boxes_of, read_site
from .channels import IMU, LIDAR, ODOM, POSE, Channels, Samples
from .lidar import Scanner
from .reading import ImuSample, MeasuredPose, Odometry, Scan


class Measurements:
    def __init__(self, scenario: Scenario, links: list[Link], channels: Channels) -> None:
        self._step, lidars = scenario.step, scenario.sensors.lidars
        self._bodies = len(links)
        self._places = {
            channel.kind: (index, slice(channel.first, channel.first + channel.width))
            for index, channel in enumerate(channels.channels)
        }
        walls = boxes_of(read_site(scenario).map if lidars else None)  # no keep-out zone is a wall
        self._topics = [lidar.topic for lidar in lidars]
        self._scanners = [Scanner(scenario, links, index, walls) for index in range(len(lidars))]
        self.adds_to_reading = bool(lidars) or any(map(self.has, (POSE, ODOM, IMU)))

    def has(self, kind: int) -> bool:
        return kind in self._places

    def sampled_at(self, samples: Samples, kind: int) -> int:
        return samples.arrivals[self._places[kind][0]].sampled_at

    def numbers(self, samples: Samples, kind: int) -> Any:
        return samples.held[self._places[kind][1]]

    def of_reading(self, samples: Samples, scan: Callable[[int], Scan]) -> dict[str, Any]:
        return {
            "pose": self.pose(samples) if self.has(POSE) else None,
            "odom": self.odom(samples) if self.has(ODOM) else None,
            "imu": self.imu(samples) if self.has(IMU) else None,
            "scans": {topic: scan(index) for index, topic in enumerate(self._topics)},
        }

    def pose(self, samples: Samples) -> MeasuredPose:
        return MeasuredPose(self._time(samples, POSE), *self.numbers(samples, POSE))

    def odom(self, samples: Samples) -> Odometry:
        return odometry_from(self._time(samples, ODOM), self.numbers(samples, ODOM)[:11])

    def truth_at_odom(self, samples: Samples) -> list[float]:
        """The tractor's x, y, yaw, z, roll and pitch when that sample was taken."""
        return self.numbers(samples, ODOM)[11:]

    def imu(self, samples: Samples) -> ImuSample:
        values = self.numbers(samples, IMU)
        return ImuSample(self._time(samples, IMU), *(tuple(values[i : i + 3]) for i in (0, 3, 6)))

    def seen(self, samples: Samples, lidar: int) -> tuple[list[list[float]], list[float]]:
        """x, y and yaw of each coupled body, and each part's mass, when that scan was taken."""
        values, end = self.numbers(samples, LIDAR + lidar), 3 * self._bodies
        return [values[at : at + 3] for at in range(0, end, 3)], values[end:][::-1]

    def scan(self, samples: Samples, lidar: int, poses: list[Any], masses: list[float]) -> Scan:
        return self._scanners[lidar].scan(self.sampled_at(samples, LIDAR + lidar), poses, masses)

    def _time(self, samples: Samples, kind: int) -> float:
        return self.sampled_at(samples, kind) * self._step


def odometry_from(time: float, values: Sequence[float]) -> Odometry:
    """From those of `tractor_odometry` and `tractor_covariance`."""
    x, y, yaw, speed, yaw_rate, xx, xy, xt, yy, yt, tt = values
    return Odometry(time, x, y, yaw, speed, yaw_rate, ((xx, xy, xt), (xy, yy, yt), (xt, yt, tt)))

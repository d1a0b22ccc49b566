"""Where the sensors sit on the train, for TF and the URDF."""

from __future__ import annotations

from typing import NamedTuple

from ..scenario.schema.root import Scenario
from ..scenario.schema.vehicle import Triple

IMU_FRAME = "imu_link"


class Mount(NamedTuple):
    name: str
    unit: str
    position: Triple
    yaw: float = 0.0


def mounts(scenario: Scenario) -> list[Mount]:
    sensors = scenario.sensors
    found = [Mount("guide_sensor", "drive_unit", (sensors.guide_offset, 0.0, 0.0))]
    if sensors.imu:
        found.append(Mount(IMU_FRAME, sensors.imu.unit, sensors.imu.position))
    return found + [Mount(one.frame, one.unit, one.position, one.yaw) for one in sensors.lidars]

"""Checks of the sensors against each other and the train."""

from __future__ import annotations

from collections.abc import Iterator

from ...inputs.fields import Choice, refuse
from .. import train
from ..schema.root import Scenario
from ..schema.sensors import Timing

# The simulator's own topics, and the names that would give a lidar one of its frames.
TAKEN = (
    *("base", "battery_state", "clock", "cmd_vel", "diagnostics", "emergency_stop", "encoder_odom"),
    *("footprint", "guide", "imu", "initialpose", "joint_commands", "joint_states"),
    *("keep_out_mask", "map", "markers", "odom", "outcome", "path", "pose", "robot_description"),
    *("map_with_keep_out", "route", "speed_reference", "startup_markers", "tf", "tf_static"),
    *("arrivals", "emergency_stop_active", "guidance", "tour_state", "wheel_forces"),
)


def check_sensors(scenario: Scenario) -> None:
    sensors, units = scenario.sensors, Choice(*train.unit_names(scenario))
    if sensors.imu:
        units.read(sensors.imu.unit, "sensors.imu.unit")
    frames = set()
    for index, lidar in enumerate(sensors.lidars):
        where = f"sensors.lidars[{index}]"
        units.read(lidar.unit, f"{where}.unit")
        if lidar.topic in TAKEN or lidar.topic.endswith("/odom"):
            refuse(f"{where}.topic", lidar.topic, "the simulator uses that name; pick another")
        if lidar.frame in frames:
            refuse(f"{where}.topic", lidar.topic, "give each lidar a topic of its own")
        frames.add(lidar.frame)
        if lidar.min_range >= lidar.max_range:
            cure = f"must be above min_range, {lidar.min_range:g} m"
            refuse(f"{where}.max_range", lidar.max_range, cure)


def timing_warnings(scenario: Scenario) -> Iterator[str]:
    sensors = scenario.sensors
    named = {**vars(sensors), **{f"lidars[{i}]": one for i, one in enumerate(sensors.lidars)}}
    for name, sensor in named.items():
        if isinstance(sensor, Timing) and (sensor.rate or 0) * scenario.step > 1 + 1e-9:
            yield (
                f"sensors.{name}.rate is {sensor.rate:g} Hz, but a step of {scenario.step:g} s "
                f"allows only {1 / scenario.step:g} Hz"
            )
    if scenario.command_delay > scenario.safety.response_time:
        yield (
            f"command_delay is longer than safety.response_time ({scenario.safety.response_time:g}"
            " s); if an emergency stop takes the same way, the protective fields are too short"
        )

"""The keys that describe the sensors."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...inputs.fields import Group, ListOf, Name, Number, Pattern, Vector, key

DELAY = Number("s", 0, 2)
RATE = Number("Hz", 0.1, 10_000)
RANGE = Number("m", 0, 1000)
OFFSET = Number("m", -100, 100)
POSITION = Vector(x=OFFSET, y=OFFSET, z=OFFSET)
TOPIC = Pattern(
    r"(?!.*__)([A-Za-z]\w{0,60}/){0,2}[A-Za-z]\w{0,60}",
    "must be like `scan` or `front/scan`: letters, digits and single underscores",
)
SAMPLES, UNIT = "Samples a second; one a step at most", "That carries it"
PLACE = "In that unit's frame"


@dataclass(frozen=True)
class Timing:
    rate: float | None = key(RATE, "Samples a second; none is one a step", None)
    delay: float = key(DELAY, "From a sample to its arrival, rounded up to whole steps", 0.0)
    dropout: float = key(Number("", 0, 1), "The chance that a sample is lost", 0.0)


@dataclass(frozen=True)
class WheelOdometry(Timing):
    rate: float = key(RATE, SAMPLES, 50.0)


@dataclass(frozen=True)
class PoseSensor(Timing):
    noise: float = key(Number("m", 0, 10), "Standard deviation of x and of y", 0.0)
    yaw_noise: float = key(Number("rad", 0, 1), "The same of yaw", 0.0)


@dataclass(frozen=True)
class Imu(Timing):
    unit: str = key(Name(), UNIT, "tractor")
    position: tuple[float, float, float] = key(POSITION, PLACE, (0.0, 0.0, 0.0))
    noise: float = key(Number("m/s²", 0, 100), "Standard deviation of each acceleration", 0.0)
    bias: float = key(Number("m/s²", -100, 100), "Added to each acceleration", 0.0)
    gyro_noise: float = key(
        Number("rad/s", 0, 100), "The same for angular velocity", derived="the number in `noise`"
    )
    gyro_bias: float = key(
        Number("rad/s", -100, 100), "Added to each angular velocity", derived="the number in `bias`"
    )


@dataclass(frozen=True)
class Lidar(Timing):
    rate: float = key(RATE, SAMPLES, 10.0)
    topic: str = key(TOPIC, "Of its scans; its frame is `TOPIC_link`", "scan")
    unit: str = key(Name(), UNIT, "tractor")
    position: tuple[float, float, float] = key(POSITION, PLACE, (0.0, 0.0, 0.2))
    yaw: float = key(Number("rad", -7, 7), "Of its middle beam, in that frame", 0.0)
    fov: float = key(Number("rad", 0.001, 6.3), "Field of view; a full turn at most", 1.5 * math.pi)
    beams: int = key(Number("", 2, 20_000, whole=True), "Evenly spaced, from right to left", 541)
    min_range: float = key(RANGE, "Anything nearer reads as -inf", 0.05)
    max_range: float = key(RANGE, "Anything farther reads as inf", 30.0)
    noise: float = key(Number("m", 0, 10), "Standard deviation of each range", 0.0)

    @property
    def frame(self) -> str:
        return self.topic.replace("/", "_") + "_link"


@dataclass(frozen=True)
class Sensors:
    guide_noise: float = key(Number("m", 0, 1), "Standard deviation of the guide error", 0.0)
    speed_noise: float = key(Number("m/s", 0, 10), "The same for each drive wheel's speed", 0.0)
    hitch_noise: float = key(Number("rad", 0, 1), "The same for each hitch's angle", 0.0)
    guide_offset: float = key(Number("m", 0.02, 5), "Pivot forward to the guide sensor", 0.25)
    guide_width: float = key(
        Number("m", 0.01, 100), "The line is lost beyond half of this to either side", 0.4
    )
    guide: Timing = key(Group(Timing), "When the guide sensor reports", Timing())
    encoders: Timing = key(Group(Timing), "The same for wheels, steering and hitches", Timing())
    odom: WheelOdometry | None = key(
        Group(WheelOdometry), "With it, `odom` is [wheel odometry](sensors.md#odometry)", None
    )
    pose: PoseSensor | None = key(Group(PoseSensor), "The tractor's place in the map", None)
    imu: Imu | None = key(Group(Imu), "An [IMU](sensors.md#imu)", None)
    lidars: tuple[Lidar, ...] = key(ListOf(Group(Lidar), 16), "[2D lidars](sensors.md#lidars)", ())

    @property
    def disturb_control(self) -> bool:
        """Whether the shipped controllers see something else under another seed."""
        dropouts = self.guide.dropout, self.encoders.dropout
        return any((self.guide_noise, self.speed_noise, *dropouts))

    @property
    def disturb_reversing(self) -> bool:
        pose = self.pose or PoseSensor()
        return any((self.hitch_noise, pose.noise, pose.yaw_noise, pose.dropout))

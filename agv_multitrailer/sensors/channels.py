"""Each sensor's way to the controller: a sampling rate, errors, a delay and dropouts.

A sample is a row of numbers. It waits in a ring of slots, and on arrival is held until the next.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..kernels import Numbers, Tables, kernel, numbers, table
from ..scenario.schema.root import Scenario
from ..scenario.schema.sensors import Timing
from ..scenario.timing import period_in_steps, whole_steps
from ..vehicle.links import Link
from .draws import normal, uniform

GUIDE, ENCODERS, ODOM, POSE, IMU, LIDAR = range(6)  # further lidars count on
STREAMS = 1000  # for each sensor, so that adding one leaves the others' noise as it was


class Channel:
    kind: int
    seed: int
    period: float  # these two in steps
    delay: int
    dropout: float
    first: int  # of its numbers in `held`, and of its errors
    width: int
    first_queued: int
    slots: int
    body: int  # that an IMU is on, and where in its unit's frame
    x: float
    y: float
    z: float


class Error:
    noise: float
    bias: float


@dataclass(frozen=True)
class Channels(Tables):
    channels: Sequence[Channel]
    errors: Sequence[Error]


class Arrival:
    sampled_at: int  # the step of the sample that is held
    velocity_x: float  # of an IMU, a step ago
    velocity_y: float
    roll: float
    pitch: float


@dataclass(frozen=True)
class Samples(Tables):
    arrivals: Sequence[Arrival]
    queued: Numbers
    held: Numbers


class _Sensor(NamedTuple):
    timing: Timing
    errors: list[tuple[float, float]]  # noise and bias of each number


def build_channels(scenario: Scenario, links: list[Link]) -> tuple[Channels, Samples]:
    rows, errors, queued = [], list[tuple[float, float]](), 0
    for kind, (timing, own_errors) in _sensors(scenario, links).items():
        period, delay = (
            period_in_steps(timing, scenario.step),
            whole_steps(timing.delay, scenario.step),
        )
        slots = int(delay / period) + 2
        channel = {"kind": kind, "seed": scenario.seed, "period": period, "delay": delay}
        channel |= {"dropout": timing.dropout, "first": len(errors), "width": len(own_errors)}
        channel |= {"first_queued": queued, "slots": slots}
        if kind == IMU and (imu := scenario.sensors.imu):
            channel["body"] = [link.name for link in links].index(imu.unit)
            channel |= dict(zip("xyz", imu.position, strict=True))
        rows.append(channel)
        errors += own_errors
        queued += slots * len(own_errors)
    channels = Channels(
        table(Channel, rows), table(Error, [{"noise": a, "bias": b} for a, b in errors])
    )
    return channels, Samples(
        table(Arrival, [{}] * len(rows)), numbers(queued), numbers(len(errors))
    )


def show_new_body(
    channels: Channels,
    samples: Samples,
    body: int,
    pose: Sequence[float],
    angle: float,
    masses: dict[int, float],
) -> None:
    """Put a body that has just been coupled into the samples that are held or on their way."""
    for channel in channels.channels:
        values = {2 + 2 * body: angle, 3 + 2 * body: 0.0} if channel.kind == ENCODERS else {}
        if channel.kind >= LIDAR:
            values = dict(enumerate(pose, 3 * body))
            values |= {channel.width - 1 - part: mass for part, mass in masses.items()}
        for offset, value in values.items():
            samples.held[channel.first + offset] = value
            for slot_ in range(channel.slots):
                samples.queued[channel.first_queued + slot_ * channel.width + offset] = value


def _sensors(scenario: Scenario, links: list[Link]) -> dict[int, _Sensor]:
    """Those that need a channel; `sampling` says what their numbers are."""
    sensors, exact, found = scenario.sensors, [(0.0, 0.0)], {}
    bodies, parts = len(links), sum(len(link.parts) for link in links)
    if sensors.guide != Timing():
        found[GUIDE] = _Sensor(sensors.guide, 2 * exact)
    if sensors.encoders != Timing() or sensors.hitch_noise:
        hitches = (bodies - 2) * [(sensors.hitch_noise, 0.0), *exact]
        found[ENCODERS] = _Sensor(sensors.encoders, 6 * exact + hitches)
    if sensors.odom:
        found[ODOM] = _Sensor(sensors.odom, 17 * exact)
    if pose := sensors.pose:
        found[POSE] = _Sensor(pose, [(pose.noise, 0.0), (pose.noise, 0.0), (pose.yaw_noise, 0.0)])
    if imu := sensors.imu:
        errors = 3 * [(imu.noise, imu.bias)] + 3 * [(imu.gyro_noise, imu.gyro_bias)] + 3 * exact
        found[IMU] = _Sensor(imu, errors)
    for index, lidar in enumerate(sensors.lidars):
        found[LIDAR + index] = _Sensor(lidar, (3 * bodies + parts) * exact)
    return found


@kernel
def _count(channel: Channel, step: int) -> int:
    """Of the latest sample at this step: floor(step / period)."""
    return int(step / channel.period + 1e-6)


@kernel
def is_sampled(channel: Channel, step: int) -> bool:
    """A period that is no whole number of steps is kept on average."""
    return step == 0 or (step > 0 and _count(channel, step) > _count(channel, step - 1))


@kernel
def slot(channel: Channel, step: int) -> int:
    """Where in `queued` this step's sample begins."""
    return channel.first_queued + _count(channel, step) % channel.slots * channel.width


@kernel
def add_errors(channels: Channels, channel: Channel, queued: Numbers, step: int) -> None:
    """Each number becomes itself + bias + noise N(0, 1)."""
    first = slot(channel, step)
    for offset in range(channel.width):
        error = channels.errors[channel.first + offset]
        queued[first + offset] += error.bias
        if error.noise > 0.0:
            stream = STREAMS * channel.kind + 1 + offset
            queued[first + offset] += error.noise * normal(channel.seed, stream, step)


@kernel
def deliver(channel: Channel, arrival: Arrival, samples: Samples, step: int) -> None:
    """Hold the sample of `delay` steps ago, unless it is lost. The first comes at once."""
    sampled_at = 0 if step == 0 else step - channel.delay
    if step > 0:
        if sampled_at == 0 or not is_sampled(channel, sampled_at):
            return
        if uniform(channel.seed, STREAMS * channel.kind, sampled_at) < channel.dropout:
            return
    arrival.sampled_at, first = sampled_at, slot(channel, sampled_at)
    for offset in range(channel.width):
        samples.held[channel.first + offset] = samples.queued[first + offset]

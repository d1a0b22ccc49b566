"""What each kind of sensor measures, as the numbers of a sample."""

from __future__ import annotations

import math

from ..kernels import Numbers, feature, kernel
from ..physics.lean import in_deck_axes
from ..physics.motion import felt_gravity, floor_gravity, unit_attitude, unit_motion
from ..physics.state import BodyState, PhysicsState
from ..vehicle.model import LEFT, RIGHT, Model
from ..world.world import World
from .channels import (
    ENCODERS,
    GUIDE,
    IMU,
    ODOM,
    POSE,
    Arrival,
    Channel,
    Channels,
    Samples,
    add_errors,
    deliver,
    is_sampled,
    slot,
)
from .odometer import Odometer, OdometerState, tractor_covariance, tractor_odometry
from .reading import ReadingRow

TRACTOR = 1


@feature
def sample_sensors(
    channels: Channels,
    samples: Samples,
    model: Model,
    world: World,
    physics: PhysicsState,
    odometer: Odometer,
    odometry: OdometerState,
    reading: ReadingRow,
    step: int,
    dt: float,
) -> None:
    """Take the samples that are due, and put into the reading those that have arrived."""
    queued, held = samples.queued, samples.held
    for index in range(len(channels.channels)):
        channel, arrival = channels.channels[index], samples.arrivals[index]
        if is_sampled(channel, step):
            at = slot(channel, step)
            if channel.kind == GUIDE:
                queued[at], queued[at + 1] = reading.guide_error, reading.guide_heading
            elif channel.kind == ENCODERS:
                _sample_encoders(physics, reading, queued, at)
            elif channel.kind == ODOM:
                at = _put(queued, at, tractor_odometry(odometer, odometry))
                at = _put(queued, at, tractor_covariance(odometer, odometry))
                at = _put(queued, at, _pose(model, physics, TRACTOR))
                _put(queued, at, unit_attitude(model, world, physics, TRACTOR))
            elif channel.kind == POSE:
                _put(queued, at, _pose(model, physics, TRACTOR))
            elif channel.kind == IMU:
                body = physics.bodies[channel.body]
                _, roll, pitch = unit_attitude(model, world, physics, channel.body)
                at = _put(queued, at, _specific_force(model, body, channel, arrival, step, dt))
                at = _put(
                    queued, at, _angular_velocity(model, body, roll, pitch, arrival, step, dt)
                )
                _put(queued, at, (roll, pitch, body.yaw))
            else:  # a lidar's beams are cast only if somebody reads them
                for number in range(len(model.bodies)):
                    at = _put(queued, at, _pose(model, physics, number))
                last = slot(channel, step) + channel.width - 1
                for number in range(len(physics.parts)):  # from the end, as the train may grow
                    queued[last - number] = physics.parts[number].mass
            add_errors(channels, channel, queued, step)
        deliver(channel, arrival, samples, step)
        if channel.kind == GUIDE:
            reading.guide_error, reading.guide_heading = (
                held[channel.first],
                held[channel.first + 1],
            )
        elif channel.kind == ENCODERS:
            reading.left_wheel_rate = held[channel.first]
            reading.right_wheel_rate = held[channel.first + 1]
            reading.steering_angle = held[channel.first + 4]
        elif channel.kind == IMU:
            velocity = _velocity(model, physics.bodies[channel.body], channel)
            arrival.velocity_x, arrival.velocity_y = velocity
            _, arrival.roll, arrival.pitch = unit_attitude(model, world, physics, channel.body)


@kernel
def _put(queued: Numbers, at: int, values: tuple[float, ...]) -> int:
    for offset in range(len(values)):
        queued[at + offset] = values[offset]
    return at + len(values)


@kernel
def _pose(model: Model, physics: PhysicsState, index: int) -> tuple[float, float, float]:
    x, y, _, _ = unit_motion(model, physics, index)
    return x, y, physics.bodies[index].yaw


@kernel
def _sample_encoders(physics: PhysicsState, reading: ReadingRow, queued: Numbers, at: int) -> None:
    """Both wheels' rates, both wheels' angles, and then each joint's angle and rate."""
    at = _put(queued, at, (reading.left_wheel_rate, reading.right_wheel_rate))
    at = _put(queued, at, (physics.drives[LEFT].angle, physics.drives[RIGHT].angle))
    for index in range(1, len(physics.bodies)):
        ahead, body = physics.bodies[index - 1], physics.bodies[index]
        at = _put(queued, at, (ahead.yaw - body.yaw, ahead.yaw_rate - body.yaw_rate))


@kernel
def _velocity(model: Model, body: BodyState, channel: Channel) -> tuple[float, float]:
    """Of the sensor over the floor, if nothing leans: v + ω x r."""
    x, y = channel.x - model.bodies[channel.body].length, channel.y
    return (
        body.velocity_x - body.yaw_rate * (body.sin_yaw * x + body.cos_yaw * y),
        body.velocity_y + body.yaw_rate * (body.cos_yaw * x - body.sin_yaw * y),
    )


@kernel
def _specific_force(
    model: Model, body: BodyState, channel: Channel, before: Arrival, step: int, dt: float
) -> tuple[float, float, float]:
    """a - g in the deck's axes. The models that do not lean take a from the change of velocity."""
    if model.constants.leans:
        x = channel.x - model.bodies[channel.body].length
        x, y, down = felt_gravity(model, body, x, channel.y, channel.z)
        return -x, -y, down
    x, y = floor_gravity(model, body.cos_yaw, body.sin_yaw)
    if step > 0:
        east, north = _velocity(model, body, channel)
        east, north = (east - before.velocity_x) / dt, (north - before.velocity_y) / dt
        yaw = body.yaw - 0.5 * dt * body.yaw_rate
        x -= math.cos(yaw) * east + math.sin(yaw) * north
        y -= math.cos(yaw) * north - math.sin(yaw) * east
    x, y, down = in_deck_axes(body, x, y, model.constants.gravity_z)
    return -x, -y, down


@kernel
def _angular_velocity(
    model: Model, body: BodyState, roll: float, pitch: float, before: Arrival, step: int, dt: float
) -> tuple[float, float, float]:
    """As in the unit's odometry. The models that do not lean use the change of attitude."""
    if model.constants.leans or step == 0:
        return -body.lean_rate_y, body.lean_rate_x, body.yaw_rate
    return (
        (roll - before.roll) / dt - body.yaw_rate * math.sin(pitch),
        (pitch - before.pitch) / dt + body.yaw_rate * math.sin(roll),
        body.yaw_rate,
    )

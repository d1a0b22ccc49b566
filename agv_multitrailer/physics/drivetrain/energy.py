"""Where the energy goes, and the wear that slipping leaves."""

from __future__ import annotations

import math

from ...kernels import feature
from ...vehicle.model import CASTER, DRIVEN, LEFT, Model
from ...world.terrain import plane_height
from ...world.world import World
from ..lean import uprightness
from ..multibody.inertia import twice_kinetic_energy
from ..multibody.tyre import LEAST_GRIP, climbing_force, in_wheel_axes, traction, unused_force
from ..scratch import Scratch
from ..state import PhysicsState
from .motor import draw_power

LEAST_RADIUS = 0.005  # m


@feature
def account_energy(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Add the work of this step's forces, F · v dt, at the mid-step velocities."""
    train, given, given_left = state.train, 0.0, 0.0
    for number in range(len(model.wheels)):
        fixed, wheel = model.wheels[number], state.wheels[number]
        body = state.bodies[fixed.body]
        rate = body.yaw_rate + 0.5 * dt * body.yaw_acceleration
        x = body.mid_cos * body.velocity_x + body.mid_sin * body.velocity_y - rate * fixed.y
        y = body.mid_cos * body.velocity_y - body.mid_sin * body.velocity_x + rate * fixed.x
        x, y = x + 0.5 * dt * body.acceleration_x, y + 0.5 * dt * body.acceleration_y
        (along, across), (pull, side) = in_wheel_axes(wheel, x, y), traction(wheel)
        rim = along + wheel.slip_speed / wheel.path_ratio
        lost = dt * (wheel.drive_force * rim - pull * along - side * across)
        is_locked = unused_force(wheel) < 0.0 and wheel.usage >= 1.0
        in_axle = (
            0.0 if is_locked else dt * min(abs(wheel.drive_force - pull), wheel.drag) * abs(rim)
        )
        in_axle = lost if fixed.kind == CASTER else in_axle
        given += dt * wheel.drive_force * rim
        if number % 2 == LEFT:
            given_left += dt * wheel.drive_force * rim
        train.rolling_and_brakes += in_axle
        train.tyre_slip += lost - in_axle
        train.wheel_springs += dt * max(wheel.press, 0.0) * scratch.wheels[number].mean_sink_rate
        if wheel.is_at_wall:
            train.impacts -= dt * climbing_force(wheel, wheel.velocity_x)[0] * x
    for index in range(1, len(model.bodies)):
        ahead, body, joint = state.bodies[index - 1], state.bodies[index], scratch.bodies[index]
        rate = 0.5 * (body.yaw_rate - ahead.yaw_rate + body.joint_rate)
        slide = 0.5 * (body.stretch_rate + body.slide_rate)
        train.joints += dt * (joint.linear_pull * slide - joint.linear_torque * rate)
    draw_power(model, state, given, given_left, dt)


def stored_energy(model: Model, world: World, state: PhysicsState) -> tuple[float, float]:
    """Kinetic and potential."""
    kinetic = potential = 0.0
    floor = world.floor
    gravity = math.sqrt(floor.gravity_x**2 + floor.gravity_y**2 + floor.gravity_z**2)
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        cos, sin, height = body.cos_yaw, body.sin_yaw, body.cm_z
        forward = cos * body.velocity_x + sin * body.velocity_y
        leftward = cos * body.velocity_y - sin * body.velocity_x
        turn = body.lean_rate_x, body.lean_rate_y, body.yaw_rate
        kinetic += 0.5 * twice_kinetic_energy(body, (forward, leftward, body.z_rate), turn)
        x, y = body.cm_x + height * body.lean_x, body.cm_y + height * body.lean_y
        plane = plane_height(world, body.x + cos * x - sin * y, body.y + sin * x + cos * y)
        above = body.z - body.lean_x * body.cm_x - body.lean_y * body.cm_y
        above += height * uprightness(body.lean_x, body.lean_y)
        potential += body.mass * (gravity * plane + floor.gravity_z * (above - height))
    return kinetic, potential


@feature
def wear_wheels(model: Model, state: PhysicsState, dt: float) -> None:
    """Archard's law: the radius lost is in proportion to load and to the distance slipped."""
    constants = model.constants
    for number in range(len(model.wheels)):
        kind = model.wheels[number].kind
        wheel = state.wheels[number]
        if kind == CASTER:
            continue
        along, across = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
        slip = wheel.slip_speed
        if kind != DRIVEN:
            pull = traction(wheel)[0] / max(wheel.load, LEAST_GRIP)
            slip = (
                along if unused_force(wheel) < 0.0 else constants.longitudinal_slip * pull * along
            )
        lost = constants.wear_rate * wheel.load * math.hypot(slip, across) * dt
        lost = min(lost, max(0.0, wheel.radius - LEAST_RADIUS))
        wheel.worn, wheel.radius = wheel.worn + lost, wheel.radius - lost

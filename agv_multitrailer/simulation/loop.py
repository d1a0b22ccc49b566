"""The loop itself, as kernels: the same one serves the command line, Python and ROS."""

from __future__ import annotations

import math

from ..guidance.control import Controller, control
from ..guidance.guide_sensor import find_line, speed_to_stop_in_time
from ..guidance.odometer import reckon
from ..guidance.signals import value_at
from ..kernels import kernel
from ..physics.alarms import EVENT_KINDS, GUIDE_LOST
from ..physics.iterative import advance_iterative, check_limits
from ..physics.model import LEFT_DRIVE_WHEEL, RIGHT_DRIVE_WHEEL
from ..physics.motion import place_bodies, unit_motion
from ..physics.step import advance, set_inputs, stand
from .columns import record
from .disturbances import disturb
from .plant import NOISE_BLOCK, Plant

KIND_COUNT = len(EVENT_KINDS)
ALARM_HOLD = 1.0  # s; a condition that returns within this time is still the same event


@kernel
def begin(plant: Plant) -> None:
    place_bodies(plant.model, plant.state)
    disturb(plant.disturbances, plant.model, plant.state, 0.0)
    stand(plant.model, plant.state)
    if plant.run[0].is_iterative:
        check_limits(plant.model, plant.state)
    _sense(plant)
    _detect(plant)


@kernel
def take_step(plant: Plant, left: float, right: float, brake: float) -> None:
    run = plant.run[0]
    set_inputs(plant.model, plant.state, left, right, brake)
    if run.step % run.record_every == 0:
        record(plant)
    if run.is_iterative:
        advance_iterative(plant.model, plant.state, run.dt)
    elif not advance(plant.model, plant.state, run.dt):
        run.unsettled_steps += 1
    run.step += 1
    disturb(plant.disturbances, plant.model, plant.state, run.step * run.dt)
    _sense(plant)
    reckon(plant.odometer[0], plant.reading[0], run.dt)
    _detect(plant)
    _add_up(plant)


@kernel
def drive(plant: Plant, controller: Controller, steps: int) -> None:
    """Take up to this many steps in closed loop; fewer if an event begins or the buffer fills."""
    run = plant.run[0]
    for _ in range(steps):
        left, right, brake = control(controller, plant.reading[0], run.dt)
        take_step(plant, left, right, brake)
        if run.has_news or run.rows_used == len(plant.rows):
            break


@kernel
def _sense(plant: Plant) -> None:
    run, reading, drive_unit = plant.run[0], plant.reading[0], plant.state.bodies[0]
    noise = plant.noise[run.step % NOISE_BLOCK]
    reading.time = run.step * run.dt
    error, reading.guide_heading = find_line(
        plant.sensor, drive_unit.x, drive_unit.y, drive_unit.cos_yaw, drive_unit.sin_yaw
    )
    reading.guide_error = error + noise.guide
    if math.isnan(error):
        drive_unit.alarms |= GUIDE_LOST
    else:
        run.guide_error = error
    wanted = value_at(plant.speed, 0, reading.time)
    reading.speed_reference = speed_to_stop_in_time(plant.sensor, wanted)
    left, right = plant.state.wheels[LEFT_DRIVE_WHEEL], plant.state.wheels[RIGHT_DRIVE_WHEEL]
    reading.left_wheel_rate = left.rate + noise.left_speed / left.radius
    reading.right_wheel_rate = right.rate + noise.right_speed / right.radius


@kernel
def _detect(plant: Plant) -> None:
    run, time = plant.run[0], plant.reading[0].time
    for index in range(len(plant.state.bodies)):
        body = plant.state.bodies[index]
        run.min_skid_margin = min(run.min_skid_margin, body.skid_margin)
        run.min_capsize_margin = min(run.min_capsize_margin, body.capsize_margin)
        if body.alarms == 0:
            continue
        run.stopped_by |= body.alarms & run.stopping_alarms
        for kind in range(KIND_COUNT):
            if body.alarms & (1 << kind):
                watch = plant.watches[index * KIND_COUNT + kind]
                if time > watch.showing_until:
                    watch.is_new = run.has_news = True
                watch.showing_until = time + ALARM_HOLD


@kernel
def _add_up(plant: Plant) -> None:
    run, bodies, wheels = plant.run[0], plant.state.bodies, plant.state.wheels
    _, _, speed, _ = unit_motion(plant.model, plant.state, 0)
    speed_error = plant.reading[0].speed_reference - speed
    left, right = wheels[LEFT_DRIVE_WHEEL].drive_force, wheels[RIGHT_DRIVE_WHEEL].drive_force
    run.squared_guide_error += run.guide_error * run.guide_error
    run.squared_speed_error += speed_error * speed_error
    run.squared_force += left * left + right * right
    run.distance += abs(speed) * run.dt
    run.max_guide_error = max(run.max_guide_error, abs(run.guide_error))
    for index in range(2, len(bodies)):
        angle = abs(bodies[index - 1].yaw - bodies[index].yaw)
        run.max_hitch_angle = max(run.max_hitch_angle, angle)

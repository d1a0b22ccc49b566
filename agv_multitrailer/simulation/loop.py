"""The loop itself, as kernels: the same one serves the command line, Python and ROS."""

from __future__ import annotations

import math

from ..control.line_follower import Controller, control
from ..control.signals import value_at
from ..kernels import clamp, entry_point, kernel, rare_kernel
from ..physics.alarms import assess
from ..physics.collision import look_around
from ..physics.drivetrain.drive import set_inputs
from ..physics.events import EVENT_KINDS, GUIDE_LOST
from ..physics.ground.terrain import feel_relief
from ..physics.iterative import advance_iterative, check_limits
from ..physics.kinematic import drag_to, roll_at
from ..physics.motion import unit_motion
from ..physics.multibody.step import advance, stand
from ..sensors.guide import find_line, speed_to_stop_in_time, way_left
from ..sensors.odometer import reckon
from ..vehicle.model import LEFT, RIGHT
from .columns import record
from .disturbances import disturb
from .line_motion import glide, stand_on_line
from .log import make_entry, note_extremes
from .plant import ITERATIVE, KINEMATIC, NOISE_BLOCK, Plant

Inputs = tuple[float, float, float, float]  # left force, right force, brake and steering

CLOSED_LOOP = (math.nan, math.nan, math.nan, math.nan)
KIND_COUNT = len(EVENT_KINDS)
ALARM_HOLD = 1.0  # s; a condition that returns within this time is still the same event
LONGEST_DRAG = 0.02  # m in one move of the kinematic model
NEAR_END, AT_REST = 0.05, 1e-3  # m, m/s


@entry_point
def begin(plant: Plant) -> None:
    run, pivot = plant.run[0], plant.state.bodies[0]
    roll_at(plant.model, plant.state, run.start_speed, run.start_yaw_rate, 0.0)
    disturb(plant.disturbances, plant.model, plant.state, 0.0)
    stand(plant.model, plant.state, run.dt)
    if plant.run[0].model == ITERATIVE:
        check_limits(plant.model, plant.state)
    elif plant.run[0].model == KINEMATIC:
        stand_on_line(plant.sensor, pivot.x, pivot.y)
    _observe(plant)


@kernel
def _take_step(plant: Plant, left: float, right: float, brake: float, steering: float) -> None:
    run = plant.run[0]
    if run.model != KINEMATIC:
        set_inputs(plant.model, plant.state, left, right, brake, steering)
    if run.step % run.record_every == 0:
        record(plant)
    if run.model == ITERATIVE:
        advance_iterative(plant.model, plant.state, run.dt)
    elif run.model == KINEMATIC:
        _advance_kinematic(plant)
    elif not advance(plant.model, plant.state, run.dt):
        run.unsettled_steps += 1
    run.step += 1
    disturb(plant.disturbances, plant.model, plant.state, run.step * run.dt)
    if len(plant.model.strips):
        feel_relief(plant.model, plant.state, run.dt, False)
    _observe(plant)
    if not run.skips_odometer:
        reckon(plant.odometer[0], plant.reading[0], run.dt)
    _add_up(plant)


@entry_point
def drive(
    plant: Plant, controller: Controller, steps: int, until_distance: float, given: Inputs
) -> None:
    """Take up to this many steps; fewer if there is news or a buffer fills.

    The controller decides if the `given` left force is NaN.
    """
    run, book = plant.run[0], plant.logbook
    for _ in range(steps):
        inputs = control(controller, plant.reading[0], run.dt) if math.isnan(given[0]) else given
        _take_step(plant, *inputs)
        is_full = run.rows_used == len(plant.rows) or book.pen[0].rows_used == len(book.rows)
        if run.has_news or is_full or run.distance >= until_distance:
            break


@rare_kernel
def _advance_kinematic(plant: Plant) -> None:
    """Wheel loads stay those of the standing train."""
    model, state, dt = plant.model, plant.state, plant.run[0].dt
    speed, pivot = plant.reading[0].speed_reference, state.bodies[0]
    curvature, parts = 0.0, 1 + int(abs(speed) * dt / LONGEST_DRAG)
    for _ in range(parts if speed != 0.0 else 0):
        x, y, yaw, curvature = glide(plant.sensor, pivot.x, pivot.y, pivot.yaw, speed * dt / parts)
        drag_to(model, state, x, y, yaw)
    roll_at(model, state, speed, speed * curvature, dt)
    assess(model, state)


@kernel
def _observe(plant: Plant) -> None:
    run, pen = plant.run[0], plant.logbook.pen[0]
    look_around(plant.world, plant.state, run.dt)
    _sense(plant)
    _detect(plant)
    note_extremes(plant.logbook, plant.state, run.guide_error)
    if plant.world.sweep[0].moved >= pen.moved_due or plant.reading[0].time >= pen.time_due:
        log_instant(plant)


@entry_point
def log_instant(plant: Plant) -> None:
    station = plant.sensor.bar[0].pivot_station
    make_entry(plant.logbook, plant.model, plant.state, plant.world, plant.reading[0], station)


@kernel
def _sense(plant: Plant) -> None:
    run, reading, drive_unit = plant.run[0], plant.reading[0], plant.state.bodies[0]
    noise, bar = plant.noise[run.step % NOISE_BLOCK], plant.sensor.bar[0]
    reading.time = run.step * run.dt
    if run.model == KINEMATIC:  # it is on the line for good, or never
        error = reading.guide_heading = 0.0 if bar.sees_line else math.nan
    else:
        error, reading.guide_heading = find_line(
            plant.sensor, drive_unit.x, drive_unit.y, drive_unit.cos_yaw, drive_unit.sin_yaw
        )
    reading.guide_error = error + noise.guide
    if math.isnan(error):
        drive_unit.alarms |= GUIDE_LOST
    else:
        run.guide_error = error
    reading.speed_reference = _wanted_speed(plant)
    reading.steering_angle = drive_unit.yaw - plant.state.bodies[1].yaw
    left, right = plant.state.drives[LEFT], plant.state.drives[RIGHT]
    reading.left_wheel_rate = left.rate + noise.left_speed / left.radius
    reading.right_wheel_rate = right.rate + noise.right_speed / right.radius


@kernel
def _wanted_speed(plant: Plant) -> float:
    """Here and now. It also notes when the train has come to rest at the end of its path."""
    run, bar, pivot = plant.run[0], plant.sensor.bar[0], plant.state.bodies[0]
    wanted = value_at(plant.speed, 0, plant.reading[0].time)
    if run.model == KINEMATIC and not bar.sees_line:
        return 0.0
    if len(plant.speed.signals) > 1:
        station = bar.pivot_station % bar.perimeter if bar.perimeter > 0.0 else bar.pivot_station
        limit = value_at(plant.speed, 1, station)
        wanted = clamp(wanted, -limit, limit)
    is_at_end = run.stops_at_end and wanted != 0.0 and way_left(bar, wanted) < NEAR_END
    if is_at_end and abs(pivot.velocity_x) + abs(pivot.velocity_y) < AT_REST:
        run.has_arrived = run.has_news = True
    return speed_to_stop_in_time(bar, wanted)


@kernel
def _detect(plant: Plant) -> None:
    run, time = plant.run[0], plant.reading[0].time
    for index in range(len(plant.state.bodies)):
        body = plant.state.bodies[index]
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
    run, bodies, drives = plant.run[0], plant.state.bodies, plant.state.drives
    _, _, speed, _ = unit_motion(plant.model, plant.state, 0)
    speed_error = plant.reading[0].speed_reference - speed
    left, right = drives[LEFT].command, drives[RIGHT].command
    run.squared_guide_error += run.guide_error * run.guide_error
    run.squared_speed_error += speed_error * speed_error
    run.squared_force += left * left + right * right
    mean_speed = speed if run.model == KINEMATIC else 0.5 * (run.last_speed + speed)
    run.distance += abs(mean_speed) * run.dt
    run.last_speed = speed
    run.max_guide_error = max(run.max_guide_error, abs(run.guide_error))
    for index in range(2, len(bodies)):
        angle = abs(bodies[index - 1].yaw - bodies[index].yaw)
        run.max_hitch_angle = max(run.max_hitch_angle, angle)

"""The loop itself, as kernels: the same one serves the command line, Python and ROS."""

from __future__ import annotations

import math

from ..control.command import delayed
from ..control.line_follower import control
from ..control.reverse import back_up
from ..control.velocity import follow_velocity
from ..kernels import Numbers, entry_point, kernel
from ..kernels.lanes import any_lane, blocks, lanes, lanes_ahead, largest_lane, rarely, where
from ..physics.alarms import update_alarms
from ..physics.collision import check_collisions, check_parked
from ..physics.drivetrain.drive import set_inputs
from ..physics.events import EVENT_KINDS, GUIDE_LOST
from ..physics.ground.terrain import lie_on_terrain
from ..physics.iterative import advance_iterative, check_limits
from ..physics.kinematic import roll_at
from ..physics.motion import unit_motion
from ..physics.multibody.settling import settle
from ..physics.multibody.step import advance
from ..physics.state import PhysicsState
from ..physics.statics import stand
from ..sensors.guide import find_line
from ..sensors.odometer import integrate_odometry, tractor_odometry
from ..sensors.sampling import sample_sensors
from ..sensors.tail import locate_tail, read_tail
from ..vehicle.model import LEFT, RIGHT
from ..world.signals import value_at
from .columns import record
from .disturbances import disturb
from .driving.line_motion import advance_kinematic, stand_on_line
from .driving.wanted_speed import choose_direction, is_at_coupling, wanted_speed
from .log import log_instant, note_extremes
from .rows import is_full
from .tables import ITERATIVE, KINEMATIC, NOISE_BLOCK, RunState, Setup, Workspace

KIND_COUNT = len(EVENT_KINDS)
ALARM_HOLD = 1.0  # s; a condition that returns within this time is still the same event


@entry_point
def place(setup: Setup, state: RunState, work: Workspace) -> None:
    """Put the train on its wheels: at its start, or where it has just been changed."""
    settings, model, world, physics = setup.settings, setup.model, setup.world, state.physics
    rolls = 1.0 if state.progress.step == 0 else 0.0
    speed, yaw_rate = rolls * settings.start_speed, rolls * settings.start_yaw_rate
    roll_at(model, physics, work.scratch, speed, yaw_rate, 0.0)
    disturb(setup.disturbances, model, world, physics, state.progress.step * settings.dt)
    stand(model, world, physics, work.scratch, settings.dt)
    if settings.physics == ITERATIVE:
        check_limits(model, world, physics)
    elif settings.physics == KINEMATIC:
        stand_on_line(setup.sensor, state.guide, physics.bodies[0].x, physics.bodies[0].y)
    else:
        settle(model, world, physics, work.scratch)
        update_alarms(model, physics, 0.0)


@entry_point
def sense(setup: Setup, state: RunState, work: Workspace) -> None:
    """The reading of this instant, at the start or after a change."""
    observe(setup, state, work)
    _sample(setup, state, work.noise)


@entry_point
def decide(setup: Setup, state: RunState) -> None:
    """Set the command by the scenario's own controller."""
    tables, memory, dt = setup.controller, state.controller, setup.settings.dt
    if state.guidance.row.is_reversing:
        back_up(tables, memory, state.reading, state.guidance, state.command, dt)
    else:
        control(tables, memory, state.reading, state.command, dt)


@entry_point
def drive(
    setup: Setup,
    state: RunState,
    work: Workspace,
    steps: int,
    until_distance: float,
    is_closed_loop: bool,
) -> None:
    """Take up to this many steps; fewer if there is news or a buffer fills.

    In open loop, the state's command holds.
    """
    settings, model, world = setup.settings, setup.model, setup.world
    physics, progress, command, dt = state.physics, state.progress, state.command, settings.dt
    for _ in range(steps):
        if is_closed_loop:
            command.is_velocity = progress.skips_delay = False
            decide(setup, state)
        if settings.physics != KINEMATIC:
            _carry_out_command(setup, state)
        if progress.step % settings.record_every == 0:
            record(setup, state, work.trace)
        if settings.physics == ITERATIVE:
            advance_iterative(model, world, physics, work.scratch, dt)
        elif settings.physics == KINEMATIC:
            speed = state.reading.speed_reference
            advance_kinematic(model, physics, work.scratch, setup.sensor, state.guide, speed, dt)
        elif not advance(model, world, physics, work.scratch, dt):
            progress.unsettled_steps += 1
        progress.step += 1
        disturb(setup.disturbances, model, world, physics, progress.step * dt)
        if settings.physics == KINEMATIC and model.constants.has_terrain:
            lie_on_terrain(model, world, physics, dt, False)
        observe(setup, state, work)
        if not progress.skips_odometer:
            integrate_odometry(setup.odometer, state.odometer, state.reading, dt)
        _sample(setup, state, work.noise)
        if progress.charging > 0.0:
            physics.train.charge = min(physics.train.charge + progress.charging * dt, 1.0)
        _accumulate_metrics(setup, state)
        has_rows = is_full(work.trace) or is_full(work.log)
        if progress.has_news or has_rows or progress.distance >= until_distance:
            break
        if progress.creep_speed > 0.0 and fastest_body(physics) < progress.creep_speed:
            break


@kernel
def _carry_out_command(setup: Setup, state: RunState) -> None:
    command = state.command
    if len(state.commands_under_way) > 0:
        arrived = delayed(state.commands_under_way, command, state.progress.step)
        command = command if state.progress.skips_delay else arrived
    if command.is_velocity:
        follow_velocity(
            setup.controller, state.controller, state.reading, command, setup.settings.dt
        )
    set_inputs(
        setup.model, state.physics, command.left, command.right, command.brake, command.steering
    )


@kernel
def _sample(setup: Setup, state: RunState, noise: Numbers) -> None:
    """After the odometer, which is on board and so has the encoders' values at once."""
    if len(setup.channels.channels) > 0:
        sample_sensors(
            setup.channels,
            state.samples,
            setup.model,
            setup.world,
            state.physics,
            setup.odometer,
            state.odometer,
            state.reading,
            state.progress.step,
            setup.settings.dt,
        )
    if _is_backing(state):
        _, _, _, speed, yaw_rate = tractor_odometry(setup.odometer, state.odometer)
        read_tail(
            setup.model,
            setup.sensor,
            setup.plan,
            setup.channels,
            state.samples,
            state.physics,
            state.guidance,
            noise[state.progress.step % NOISE_BLOCK],
            state.progress.step,
            speed * setup.settings.dt,
            yaw_rate * setup.settings.dt,
        )


@kernel
def _is_backing(state: RunState) -> bool:
    guidance = state.guidance.row
    return guidance.is_reversing and not (guidance.needs_plan or state.progress.is_held)


@entry_point
def fastest_body(physics: PhysicsState) -> float:
    """No point within a metre of any body's joint moves faster over the floor."""
    fastest = 0.0
    for index in range(len(physics.bodies)):
        body = physics.bodies[index]
        fastest = max(fastest, math.hypot(body.velocity_x, body.velocity_y) + abs(body.yaw_rate))
    return fastest


@kernel
def observe(setup: Setup, state: RunState, work: Workspace) -> None:
    """Check for collisions, read the sensors, raise events, and keep the log."""
    check_collisions(setup.model, setup.world, state.physics, work.scratch, setup.settings.dt)
    _read_sensors(setup, state, work.noise)
    if len(setup.parked.boxes) > 0:
        is_excused = is_at_coupling(setup, state)
        check_parked(
            setup.model, setup.world, setup.parked, state.physics, work.scratch, is_excused
        )
    if rarely(_has_alarms(state.physics)):
        _detect_events(state, setup.settings.stopping_alarms)
    note_extremes(state)
    log = state.log
    if state.physics.proximity.moved >= log.moved_due or state.reading.time >= log.time_due:
        log_instant(setup.model, setup.world, state, work.log)


@kernel
def _read_sensors(setup: Setup, state: RunState, noise: Numbers) -> None:
    """The reading is the true values, with Gaussian noise on guide error and wheel speeds."""
    reading, physics, step = state.reading, state.physics, state.progress.step
    pivot, draw = physics.bodies[0], step % NOISE_BLOCK
    reading.time = step * setup.settings.dt
    guide, guidance = state.guide, state.guidance.row
    asked = setup.stretch.sign * value_at(setup.speed, 0, reading.time)
    choose_direction(setup, state, asked)
    station, facing = guide.pivot_station, guide.direction
    if setup.settings.physics == KINEMATIC:  # it is on the line for good, or never
        error = reading.guide_heading = 0.0 if state.guide.sees_line else math.nan
    else:
        error, reading.guide_heading = find_line(
            setup.sensor, state.guide, pivot.x, pivot.y, pivot.cos_yaw, pivot.sin_yaw
        )
    reading.guide_error = error + noise[draw]
    if _is_backing(state):
        state.progress.guide_error = locate_tail(
            setup.model, setup.sensor, setup.plan, physics, guide, guidance
        )
    elif guidance.is_reversing:
        guide.pivot_station, guide.direction = station, facing
    elif math.isnan(error):
        pivot.alarms |= GUIDE_LOST
    else:
        state.progress.guide_error = error
    reading.speed_reference = wanted_speed(setup, state, asked)
    reading.steering_angle = pivot.yaw - physics.bodies[1].yaw
    left, right = physics.drives[LEFT], physics.drives[RIGHT]
    reading.left_wheel_rate = left.rate + noise[NOISE_BLOCK + draw] / left.radius
    reading.right_wheel_rate = right.rate + noise[2 * NOISE_BLOCK + draw] / right.radius


@kernel
def _has_alarms(physics: PhysicsState) -> bool:
    alarms = 0
    for block in blocks(physics.bodies):
        alarms |= lanes(physics.bodies, block).alarms
    return any_lane(alarms != 0)


@kernel
def _detect_events(state: RunState, stopping_alarms: int) -> None:
    """Debounce the alarms: one is a new event if it has been off for more than ALARM_HOLD."""
    progress, time = state.progress, state.reading.time
    for index in range(len(state.physics.bodies)):
        alarms = state.physics.bodies[index].alarms
        progress.stopped_by |= alarms & stopping_alarms
        for kind in range(KIND_COUNT if alarms else 0):
            if alarms & (1 << kind):
                watch = state.watches[index * KIND_COUNT + kind]
                if time > watch.showing_until:
                    watch.is_new = progress.has_news = True
                watch.showing_until = time + ALARM_HOLD


@kernel
def _accumulate_metrics(setup: Setup, state: RunState) -> None:
    """Add this step to the sums of squares, the maxima, and the distance ∫ |v| dt."""
    sums, bodies, drives = state.progress, state.physics.bodies, state.physics.drives
    _, _, speed, _ = unit_motion(setup.model, state.physics, 0)
    speed_error = state.reading.speed_reference - speed
    left, right = drives[LEFT].command, drives[RIGHT].command
    sums.squared_guide_error += sums.guide_error * sums.guide_error
    sums.squared_speed_error += speed_error * speed_error
    sums.squared_force += left * left + right * right
    mean_speed = speed if setup.settings.physics == KINEMATIC else 0.5 * (sums.last_speed + speed)
    sums.distance += abs(mean_speed) * setup.settings.dt
    sums.last_speed = speed
    sums.max_guide_error = max(sums.max_guide_error, abs(sums.guide_error))
    widest = 0.0
    for block in blocks(bodies):
        angle = abs(lanes_ahead(bodies, block).yaw - lanes(bodies, block).yaw)
        widest = max(widest, where(lanes(setup.model.bodies, block).is_towed, angle, 0.0))
    if any_lane(widest > sums.max_hitch_angle):
        sums.max_hitch_angle = largest_lane(widest)

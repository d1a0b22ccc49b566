"""Default gains and limits of the controller, worked out from the train (see docs/model.md)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from ...inputs.fields import fill
from .. import train
from ..schema.controller import Controller, FuzzySteering, Pid
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import highest, initial, largest_size, lowest
from ..schema.sensors import Timing
from ..timing import hold_time, loop_lag
from ..turning import chain_links
from .fuzzy import fuzzy_speed, fuzzy_steering

GRIP_SHARE = 0.85
SCRUB = 40.0  # 1/s: the damping, per inertia, that stands for the scrub of tracks
YAW_BANDWIDTHS = {"hybrid": 20.0, "differential": 40.0, "tracked": 50.0}  # 1/s, at most
DELAY_PHASE = 0.75  # rad that the step and the filter may cost at that bandwidth
SHORTEST_FILTER = 0.005  # s
PREVIEW_LAGS = 2.5  # lags of a differential tractor's tyres
STEERING_SHARE, TRACKED_STEERING_SHARE = 0.6, 0.95  # of the force
WIDE_OFFSET = 0.1  # m
LONGEST_PREVIEW = 10.0  # s
REVERSE_SPEED, LAG_IN_ARMS = 0.5, 0.15  # m/s
KEPT_SPEED = 2.0  # m/s
TRACK_LEAD = 0.1  # wheelbases, from where tracks turn to where the sensor should seem to be
NOISE_SHARE = 0.05  # of the force
COMFORTABLE_ACCELERATION = 0.5  # m/s²
LEAST_ACCELERATION = 1e-4  # m/s²


def tuned_controller(scenario: Scenario) -> Controller:
    given = scenario.controller
    controller = fill(given, max_force=_usable_force(scenario, 1) / 2)
    reverse = _usable_force(scenario, -1) / 2 if given.max_force is None else given.max_force
    controller = fill(controller, max_reverse_force=reverse)
    controller = fill(controller, preview_time=_preview_time(scenario, controller))
    laden = train.with_payload(scenario, highest)
    resistance, climb = train.rolling_force(laden), train.climbing_range(laden)[1]
    force = 2 * controller.max_force
    controller = fill(
        controller,
        max_acceleration=_ramp(laden, force - resistance, lost_to_slope=climb),
        max_deceleration=_deceleration(laden, controller, 0.0),
        max_reverse_speed=_reverse_speed(scenario),
    )
    # Critically damped, slow enough that 5 cm/s of error does not saturate the drive, and still
    # stable when the train is at its lightest.
    mass = train.total_mass(scenario)
    lightest = train.total_mass(train.with_payload(scenario, lowest))
    period = _period(scenario, scenario.sensors.encoders)
    bandwidth = max(0.01, min(4.0, force / (0.05 * mass), 0.2 / period * lightest / mass))
    kp, ki = mass * bandwidth / 2, mass * bandwidth**2 / 8
    controller = replace(
        controller,
        speed_pid=fill(controller.speed_pid, kp=kp, ki=ki, kd=0.0, filter=0.05),
        guide_pid=_guide_pid(scenario, controller),
        fuzzy=fuzzy_speed(controller.fuzzy, kp, ki),
    )
    return replace(controller, fuzzy_steering=_fuzzy_steering(scenario, controller))


def is_assumed(scenario: Scenario, name: str) -> bool:
    """Whether a setting of the controller has the value that it would get by default."""
    unset: dict[str, Any] = {name: None}
    default = tuned_controller(replace(scenario, controller=replace(scenario.controller, **unset)))
    return math.isclose(getattr(default, name), getattr(scenario.controller, name))


def without_derived(scenario: Scenario) -> Controller:
    """With None for each setting that has the value which it would get by default."""
    own = bare = scenario.controller
    for path in _derivable(own):
        if tuned_controller(replace(scenario, controller=_unset(bare, *path))) == own:
            bare = _unset(bare, *path)
    return bare


def _derivable(group: Any) -> Iterator[tuple[str, ...]]:
    for field in fields(group):
        if is_dataclass(value := getattr(group, field.name)):
            yield from ((field.name, *path) for path in _derivable(value))
        elif field.metadata["derived"]:
            yield (field.name,)


def _unset(group: Any, name: str, *deeper: str) -> Any:
    return replace(group, **{name: _unset(getattr(group, name), *deeper) if deeper else None})


def deceleration_down(scenario: Scenario, descent: float) -> float:
    """What the default deceleration is on a ramp that falls by `descent` m per m."""
    return _deceleration(train.with_payload(scenario, highest), scenario.controller, descent)


def _deceleration(laden: Scenario, controller: Controller, descent: float) -> float:
    braking = 2 * min(controller.max_force, controller.max_reverse_force)
    pull = descent * train.total_mass(laden) * train.GRAVITY - train.climbing_range(laden)[0]
    return _ramp(laden, braking + train.rolling_force(laden), lost_to_slope=pull)


def _usable_force(scenario: Scenario, direction: int) -> float:
    """For both wheels, forward (1) or backward: short of spinning them or pitching the tractor."""
    from .. import ramps  # it needs numpy, which a refusal should not wait for

    laden = train.with_payload(scenario, highest)
    grip, (descent, climb) = train.grip_limit(scenario, direction), ramps.climbing_range(laden)
    needed = direction * (train.rolling_force(laden) + (climb if direction > 0 else descent))
    force = max(GRIP_SHARE * grip, min(grip, (grip + needed) / 2))
    pitching = GRIP_SHARE * train.pitching_force(scenario, direction)
    return max(0.0, min(force, pitching, 2 * scenario.tractor.drive_unit.max_force))


def _ramp(scenario: Scenario, spare_force: float, lost_to_slope: float) -> float:
    """With half of the spare force; the rest is for steering, curves and feedback."""
    force = 0.5 * max(0.1 * spare_force, spare_force - max(0.0, lost_to_slope))
    ceiling = COMFORTABLE_ACCELERATION
    for chassis in (scenario.tractor, *scenario.trailers):
        (x, _, z), kind = train.laden_centre(chassis), getattr(chassis, "steering", "")
        behind = chassis.wheelbase if kind == "centre_axle" else getattr(chassis, "rear_casters", 0)
        if z > 0 and kind != "two_wheel":  # a quarter of what would pitch the unit over
            to_edge = min(x + (behind or 0.0), chassis.wheelbase - x)
            ceiling = min(ceiling, 0.25 * train.GRAVITY * to_edge / z)
    return max(LEAST_ACCELERATION, min(ceiling, force / train.total_mass(scenario)))


def _reverse_speed(scenario: Scenario) -> float:
    """A joint's angle grows e times in the length of its arm; the steering must be well ahead."""
    fleet = replace(
        scenario, trailers=scenario.trailers + tuple(p.trailer for p in scenario.parked)
    )
    arm = min((link.to_joint for link in chain_links(fleet)[1:]), default=math.inf)
    return max(0.01, round(min(REVERSE_SPEED, LAG_IN_ARMS * arm / steering_lag(scenario)), 2))


def sensing_period(scenario: Scenario) -> float:
    """The step, and the delays of the commands and of the later of pose and encoders."""
    sensors = scenario.sensors
    return max(_period(scenario, one) for one in (sensors.encoders, sensors.pose or Timing()))


def steering_lag(scenario: Scenario) -> float:
    """In reverse: the time from a change of the train's angles to that of its steering."""
    period, servo = sensing_period(scenario), scenario.tractor.servo
    return period + (servo.lag if servo else 1 / steering_bandwidths(period)[1])


def steering_bandwidths(step: float) -> tuple[float, float]:
    """In 1/s: of the yaw rate under `cmd_vel`, and of the error around any yaw rate."""
    return min(20.0, 0.4 / step), min(5.0, 0.2 / step)


def steered_body(scenario: Scenario) -> tuple[float, float]:
    """Yaw inertia and damping of what the force difference turns."""
    tractor, drive = scenario.tractor, scenario.tractor.drive_unit
    if tractor.type == "hybrid":
        return drive.inertia, drive.steering_damping
    parts = [(tractor.mass, tractor.cm), *((initial(p.mass), p.position) for p in tractor.packages)]
    inertia, lead = drive.inertia + tractor.inertia, train.pivot_lead(scenario)
    inertia += sum(mass * ((x - lead) ** 2 + y**2) for mass, (x, y, _) in parts)
    return inertia, SCRUB * inertia if tractor.type == "tracked" else 0.0


def least_reach(scenario: Scenario, preview_time: float) -> float:
    """In m. Tracks need their preview at a crawl too, so they keep what it adds at KEPT_SPEED."""
    is_tracked = scenario.tractor.type == "tracked"
    return KEPT_SPEED * (preview_time - _step_preview(scenario)) if is_tracked else 0.0


def steering_share(scenario: Scenario) -> float:
    """Of the force. Tracks leave enough to roll on, or they could stand and strain for ever.

    Stored gains with no `least_reach` were run without that reserve, and must repeat their run.
    """
    controller, tractor = scenario.controller, scenario.tractor
    if tractor.type != "tracked":
        return STEERING_SHARE
    if least_reach(scenario, controller.preview_time) <= 0:
        return TRACKED_STEERING_SHARE
    reserve = 1.5 * train.rolling_force(train.with_payload(scenario, highest)) / 2
    force = max(min(controller.max_force, tractor.drive_unit.max_force), 1e-9)
    return max(STEERING_SHARE, min(1 - reserve / force, TRACKED_STEERING_SHARE))


def _period(scenario: Scenario, timing: Timing) -> float:
    """Gains are set as if the step were longer by the loop's delays."""
    return scenario.step + loop_lag(scenario, timing)


def _guide_period(scenario: Scenario) -> float:
    return _period(scenario, scenario.sensors.guide)


def _smoothing(scenario: Scenario) -> float:
    """The filter under which a held sample's jump does not saturate the derivative."""
    return hold_time(scenario.sensors.guide, scenario.step) / 2


def _step_preview(scenario: Scenario) -> float:
    return 0.02 + 5 * _guide_period(scenario)


def _preview_time(scenario: Scenario, controller: Controller) -> float:
    """A force difference turns the tractor about some point; the sensor must seem ahead of that.

    Behind it, the sensor first swings the wrong way: a zero in the right half plane.
    """
    laden, added = train.with_payload(scenario, highest), 0.0
    tractor = laden.tractor
    mass = train.laden_mass(tractor) + tractor.drive_unit.mass
    ahead = train.laden_centre(tractor)[0] - train.pivot_lead(laden)
    ahead *= train.laden_mass(tractor) / mass
    if tractor.type == "tracked":  # sliding, it turns about the one pair of wheels that still grips
        gripping = max(ahead, 0.0) + tractor.wheelbase / (2 * (tractor.road_wheels - 1))
        added = (gripping + TRACK_LEAD * tractor.wheelbase) / KEPT_SPEED
    elif tractor.type == "differential":  # about its centre of mass, until its tyres take hold
        lag_per_speed = scenario.tyre.lateral_slip * mass / max(train.drive_load(laden)[0], 1e-9)
        swing = (ahead - scenario.sensors.guide_offset) * _yaw_bandwidth(scenario, SHORTEST_FILTER)
        added = PREVIEW_LAGS * lag_per_speed * max(swing, _top_speed(scenario))
        added = max(added, _unsaturated_preview(laden, controller) - _step_preview(scenario))
    return min(_step_preview(scenario) + added, LONGEST_PREVIEW)


def _unsaturated_preview(scenario: Scenario, controller: Controller) -> float:
    """To close an offset e in T takes a yaw acceleration of e / (v T³), which the force limits."""
    force = STEERING_SHARE * min(controller.max_force, controller.max_reverse_force)
    most = force * scenario.tractor.drive_unit.track / steered_body(scenario)[0]
    return math.pow(WIDE_OFFSET / max(most, 1e-9) / max(_top_speed(scenario), 0.1), 1 / 3)


def _guide_pid(scenario: Scenario, controller: Controller) -> Pid:
    """The derivative sets how fast the drive unit's yaw rate follows; the rest closes the gap."""
    if scenario.tractor.type == "steered":
        return _servo_pid(scenario)
    leverage = scenario.sensors.guide_offset * scenario.tractor.drive_unit.track
    noise = scenario.sensors.guide_noise / max(NOISE_SHARE * controller.max_force, 1e-9)
    inertia, damping = steered_body(train.with_payload(scenario, lowest))
    closing_rate = steering_bandwidths(_guide_period(scenario))[1]
    if scenario.tractor.type == "hybrid":  # the pivot's damping makes up for some of the delay
        bandwidth = min(
            YAW_BANDWIDTHS["hybrid"], 0.6 / _guide_period(scenario) + damping / inertia / 2
        )
        kd = inertia * bandwidth / leverage
        kp = closing_rate * (kd + damping / leverage)
        lag = _filter(scenario, kd * noise)
        return fill(controller.guide_pid, kp=kp, ki=kp * closing_rate / 4, kd=kd, filter=lag)
    # Trailers push a fixed drive unit about, so it is as stiff as delay and noise allow. Tracks
    # need a larger kp: once they slide, their scrub is a large, constant torque.
    lag = _filter(scenario, math.sqrt(DELAY_PHASE * inertia / leverage * noise))
    bandwidth = _yaw_bandwidth(scenario, lag)
    kd = inertia * bandwidth / leverage
    if scenario.tractor.type == "tracked":
        kp = max(0.3 * bandwidth * kd, closing_rate * (kd + damping / leverage))
    else:
        kp = kd * min(closing_rate, 0.3 * bandwidth)
    # Slower than the preview closes an offset.
    preview = max(controller.preview_time, _step_preview(scenario))
    ki = kp * min(kp / kd / 4, 0.5 / preview)
    return fill(controller.guide_pid, kp=kp, ki=ki, kd=kd, filter=lag)


def _servo_pid(scenario: Scenario) -> Pid:
    """The derivative cancels the servo's lag; the gain suits the lags that are left."""
    servo, sensors, step = scenario.tractor.servo, scenario.sensors, _guide_period(scenario)
    # Noise may use a quarter of the servo's rate.
    calming = sensors.guide_noise / sensors.guide_offset / (0.25 * servo.max_rate)
    lag = max(0.02, min(calming - step, 0.2), _smoothing(scenario))
    tyres = scenario.tyre.lateral_slip / train.GRAVITY * max(_top_speed(scenario), 5.0)
    # A servo at its top rate lags too, by the angle that it is asked for over that rate.
    gain = min(0.55 / (lag + 1.5 * step + tyres), servo.max_rate / 0.2)
    kd = servo.lag + 2 * scenario.step
    return fill(scenario.controller.guide_pid, kp=gain, ki=gain**2 / 20, kd=kd, filter=lag)


def _fuzzy_steering(scenario: Scenario, controller: Controller) -> FuzzySteering:
    """From the guide PID, which already suits the train, the delays and the noise."""
    given, gains, drive = (
        controller.fuzzy_steering,
        controller.guide_pid,
        scenario.tractor.drive_unit,
    )
    if scenario.tractor.type == "steered":  # its inputs are angles, which the plain law adds
        return fuzzy_steering(given, 1.0, 1.0, drive.max_steering_angle)
    force = min(controller.max_force, controller.max_reverse_force, drive.max_force)
    share = steering_share(replace(scenario, controller=controller))
    return fuzzy_steering(given, gains.kp, gains.kd, share * force)


def _yaw_bandwidth(scenario: Scenario, lag: float) -> float:
    return min(YAW_BANDWIDTHS[scenario.tractor.type], DELAY_PHASE / (_guide_period(scenario) + lag))


def _filter(scenario: Scenario, calming: float) -> float:
    """With the step, as long as `calming` the noise takes, if the top speed allows such a lag."""
    tolerable = min(0.04, 0.2 * scenario.sensors.guide_offset / max(_top_speed(scenario), 0.1))
    return max(SHORTEST_FILTER, min(calming - scenario.step, tolerable), _smoothing(scenario))


def _top_speed(scenario: Scenario) -> float:
    return largest_size(wanted_speed(scenario))

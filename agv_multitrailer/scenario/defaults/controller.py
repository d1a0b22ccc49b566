"""Default gains and limits of the controller, worked out from the train (see docs/model.md)."""

from __future__ import annotations

from dataclasses import replace

from ...inputs.fields import fill
from .. import train
from ..schema.controller import Controller, Fuzzy, Pid, Sets
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import highest, initial, largest_size, lowest

GRIP_SHARE = 0.85
SCRUB = 40.0  # 1/s: the damping, per inertia, that stands for the scrub of tracks
NOISE_SHARE = 0.05  # of the force
COMFORTABLE_ACCELERATION = 0.5  # m/s²
LEAST_ACCELERATION = 1e-4  # m/s²
INPUT_NAMES = ("NB", "NS", "ZE", "PS", "PB")
OUTPUT_NAMES = ("NV", "NB", "NM", "NS", "ZE", "PS", "PM", "PB", "PV")


def tuned_controller(scenario: Scenario) -> Controller:
    given = scenario.controller
    controller = fill(
        given, max_force=_usable_force(scenario, 1) / 2, preview_time=0.02 + 5 * scenario.step
    )
    reverse = _usable_force(scenario, -1) / 2 if given.max_force is None else given.max_force
    controller = fill(controller, max_reverse_force=reverse)
    laden = train.with_payload(scenario, highest)
    resistance, (descent, climb) = train.rolling_force(laden), train.climbing_range(laden)
    force = 2 * controller.max_force
    braking = 2 * min(controller.max_force, controller.max_reverse_force) + resistance
    controller = fill(
        controller,
        max_acceleration=_ramp(laden, force - resistance, lost_to_slope=climb),
        max_deceleration=_ramp(laden, braking, lost_to_slope=-descent),
    )
    # Critically damped, slow enough that 5 cm/s of error does not saturate the drive, and still
    # stable when the train is at its lightest.
    mass = train.total_mass(scenario)
    lightest = train.total_mass(train.with_payload(scenario, lowest))
    bandwidth = max(0.01, min(4.0, force / (0.05 * mass), 0.2 / scenario.step * lightest / mass))
    kp, ki = mass * bandwidth / 2, mass * bandwidth**2 / 8
    return replace(
        controller,
        speed_pid=fill(controller.speed_pid, kp=kp, ki=ki, kd=0.0, filter=0.05),
        guide_pid=_guide_pid(scenario, controller.max_force),
        fuzzy=_fuzzy(controller.fuzzy, kp, ki),
    )


def _usable_force(scenario: Scenario, direction: int) -> float:
    """For both wheels, forward (1) or backward: short of spinning them or pitching the tractor."""
    laden = train.with_payload(scenario, highest)
    grip, (descent, climb) = train.grip_limit(scenario, direction), train.climbing_range(laden)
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


def steering_bandwidths(step: float) -> tuple[float, float]:
    """In 1/s: of the yaw rate, and of the error around it."""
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


def _guide_pid(scenario: Scenario, max_force: float) -> Pid:
    """The derivative sets how fast the drive unit's yaw rate follows; the rest closes the gap."""
    drive, sensors, step = scenario.tractor.drive_unit, scenario.sensors, scenario.step
    if scenario.tractor.type == "steered":
        gain = min(3.0, 0.3 / (scenario.tractor.servo.lag + 2 * step))
        return fill(scenario.controller.guide_pid, kp=gain, ki=gain / 6, kd=0.0, filter=0.02)
    yaw_bandwidth, closing_rate = steering_bandwidths(step)
    inertia, damping = steered_body(scenario)
    leverage = sensors.guide_offset * drive.track
    kd = inertia * yaw_bandwidth / leverage
    kp = closing_rate * (kd + damping / leverage)
    # Long enough to keep the noise small, as far as the top speed allows a lag.
    calming = kd * sensors.guide_noise / max(NOISE_SHARE * max_force, 1e-9) - step
    tolerable = min(
        0.04, 0.2 * sensors.guide_offset / max(largest_size(wanted_speed(scenario)), 0.1)
    )
    lag = max(0.005, min(calming, tolerable))
    return fill(scenario.controller.guide_pid, kp=kp, ki=kp * closing_rate / 4, kd=kd, filter=lag)


def _triangles(names: tuple[str, ...]) -> Sets:
    """Evenly spaced from -1 to 1, each reaching to its neighbours' peaks."""
    spacing = 2 / (len(names) - 1)
    peaks = {name: -1 + index * spacing for index, name in enumerate(names)}
    return {name: (peak - spacing, peak, peak + spacing) for name, peak in peaks.items()}


def _fuzzy(fuzzy: Fuzzy, kp: float, ki: float) -> Fuzzy:
    """The default rules give about (error + rate) / 2, so these scales match the PID's gains."""
    return fill(
        fuzzy,
        rate_scale=fuzzy.error_scale * ki / kp,
        output_scale=2 * fuzzy.error_scale * ki,
        error_sets=_triangles(INPUT_NAMES),
        rate_sets=_triangles(INPUT_NAMES),
        output_sets=_triangles(OUTPUT_NAMES),
        rules={name: OUTPUT_NAMES[row : row + 5] for row, name in enumerate(INPUT_NAMES)},
    )

"""Default gains and limits of the controller, worked out from the train (see docs/model.md)."""

from __future__ import annotations

from dataclasses import replace

from . import train
from .controller_keys import Controller, Fuzzy, Pid, Sets
from .fields import fill
from .keys import Scenario

GRIP_SHARE = 0.85
COMFORTABLE_ACCELERATION = 0.5  # m/s²
LEAST_ACCELERATION = 1e-4  # m/s²
INPUT_NAMES = ("NB", "NS", "ZE", "PS", "PB")
OUTPUT_NAMES = ("NV", "NB", "NM", "NS", "ZE", "PS", "PM", "PB", "PV")


def tuned_controller(scenario: Scenario) -> Controller:
    controller = fill(scenario.controller, max_force=_usable_force(scenario) / 2)
    mass, resistance = train.total_mass(scenario), train.rolling_force(scenario)
    force, ceiling = 2 * controller.max_force, _acceleration_ceiling(scenario)
    # Half of the spare force is left for steering, curves and feedback.
    controller = fill(
        controller,
        max_acceleration=max(LEAST_ACCELERATION, min(ceiling, 0.5 * (force - resistance) / mass)),
        max_deceleration=max(LEAST_ACCELERATION, min(ceiling, 0.5 * (force + resistance) / mass)),
    )
    # Critically damped, and slow enough that 5 cm/s of error does not saturate the drive.
    bandwidth = max(0.01, min(4.0, force / (0.05 * mass), 0.2 / scenario.step))
    kp, ki = mass * bandwidth / 2, mass * bandwidth**2 / 8
    return replace(
        controller,
        speed_pid=fill(controller.speed_pid, kp=kp, ki=ki, kd=0.0, filter=0.05),
        guide_pid=_guide_pid(scenario),
        fuzzy=_fuzzy(controller.fuzzy, kp, ki),
    )


def _usable_force(scenario: Scenario) -> float:
    """For both wheels: short of spinning them, and of lifting the tractor's nose."""
    grip, resistance = train.grip_limit(scenario), train.rolling_force(scenario)
    force = max(GRIP_SHARE * grip, min(0.99 * grip, (grip + resistance) / 2))
    tractor, height = scenario.tractor, train.pull_height(scenario)
    nose_lift = train.pivot_mass(scenario) * train.GRAVITY * tractor.wheelbase / height
    return max(0.0, min(force, GRIP_SHARE * nose_lift, 2 * tractor.drive_unit.max_force))


def _acceleration_ceiling(scenario: Scenario) -> float:
    """A quarter of what would pitch any unit over."""
    ceiling = COMFORTABLE_ACCELERATION
    for chassis in (scenario.tractor, *scenario.trailers):
        x, _, z = train.laden_centre(chassis)
        if z > 0:
            ceiling = min(ceiling, 0.25 * train.GRAVITY * min(x, chassis.wheelbase - x) / z)
    return ceiling


def _guide_pid(scenario: Scenario) -> Pid:
    """The derivative sets how fast the drive unit's yaw rate follows; the rest closes the gap."""
    drive = scenario.tractor.drive_unit
    yaw_bandwidth = min(20.0, 0.4 / scenario.step)
    closing_rate = min(5.0, 0.2 / scenario.step)
    leverage = scenario.sensors.guide_offset * drive.track
    kd = drive.inertia * yaw_bandwidth / leverage
    kp = closing_rate * (kd + drive.steering_damping / leverage)
    return fill(scenario.controller.guide_pid, kp=kp, ki=kp * closing_rate / 4, kd=kd, filter=0.005)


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

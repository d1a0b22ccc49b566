"""What topics, reports and analysis may know of a run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import pairwise
from typing import NamedTuple

from ...kernels import column, entry_point
from ...physics.drivetrain.motor import open_circuit_voltage
from ...physics.events import EVENT_KINDS, Event
from ...physics.lean import pitch_rate
from ...physics.motion import unit_attitude, unit_motion
from ...physics.state import PhysicsState
from ...scenario.schema.root import Scenario
from ...scenario.tour.halts import Itinerary
from ...sensors.channels import ENCODERS, Samples
from ...sensors.guide import way_left
from ...sensors.joint_angles import JointAngles, measure_joints
from ...sensors.measurements import Measurements, odometry_from
from ...sensors.odometer import tractor_covariance, tractor_odometry, turn_variance
from ...sensors.reading import Odometry, Reading, Scan, blank_reading
from ...sensors.tail import Guidance
from ...vehicle.links import Link
from ...vehicle.model import Model
from ...world.friction_field import friction_factor
from ...world.terrain import floor_height
from ...world.world import UNCHANGED, World
from ..driving.mission import Mission
from ..log import LogHistory
from ..rows import RowBuffer, append, build_buffer
from ..tables import RunState, Setup
from ..tour.stage import Consist, merged
from ..tour.state import NEVER, StageStart, Tour, Visit
from .duty import DriveDuty, drive_duty
from .unit_state import UnitState as UnitState

RUNNING, COMPLETED, INTERRUPTED = "running", "completed", "interrupted"
BRAKING_GRIP_SHARE = 0.7
STANDING = 0.005  # m/s


class BatteryView(NamedTuple):
    charge: float  # 0 to 1
    current: float  # A, positive while it discharges
    voltage: float


class RunView:
    """Nothing here changes the run. Lists follow `links`, and each link's wheels and parts.

    `links` has parked trailers too. What concerns joints follows the `consist` instead.
    """

    scenario: Scenario
    links: list[Link]
    itinerary: Itinerary
    outcome: str
    events: tuple[Event, ...]
    log: LogHistory  # complete once the run has finished
    measurements: Measurements
    _joint_angles: JointAngles
    _setup: Setup
    _state: RunState
    _tour: Tour

    @property
    def mission(self) -> Mission:
        return self._tour.mission

    @property
    def consist(self) -> Consist:
        return self._tour.consist

    @property
    def visits(self) -> tuple[Visit, ...]:
        return self._tour.visits

    @property
    def stages(self) -> tuple[StageStart, ...]:
        return self._tour.stages

    @property
    def next_halt(self) -> int:
        """Within the itinerary; or that at which it stands."""
        return self._tour.halt

    @property
    def is_at_halt(self) -> bool:
        return self._tour.leaves_at is not None

    @property
    def has_finished_tour(self) -> bool:
        return self._tour.leaves_at == NEVER

    @property
    def guidance(self) -> Guidance:
        """To be read only."""
        return self._state.guidance

    @property
    def time(self) -> float:
        return self._state.reading.time

    @property
    def distance(self) -> float:
        """That the pivot has run."""
        return self._state.progress.distance

    @property
    def guide_error(self) -> float:
        """Without noise; it holds while the line is lost."""
        return self._state.progress.guide_error

    @property
    def station(self) -> float:
        """Of the pivot; it goes on counting round a closed line."""
        return self._state.guide.pivot_station

    @property
    def speed_reference(self) -> float:
        return self._state.reading.speed_reference

    def speeds(self) -> list[float]:
        """Forward, of each coupled body."""
        bodies = self._state.physics.bodies
        return [b.cos_yaw * b.velocity_x + b.sin_yaw * b.velocity_y for b in bodies]

    @property
    def has_arrived(self) -> bool:
        return self._state.progress.has_arrived

    def way_left(self, speed: float) -> float:
        """To the end of the path, forward or backward as `speed` is."""
        return way_left(self._setup.sensor.bar, self._state.guide, speed)

    def reading(self) -> Reading:
        measure_joints(self._state.physics, self._state.samples, self._joint_angles)
        return self._reading_as_measured()

    def _reading_as_measured(self) -> Reading:
        state = self._state
        now, tour = state.reading, state.guidance.row
        hitches, drawbars = self._joint_angles.of_hitches_and_drawbars()
        reading, values = blank_reading()
        values["time"] = now.time
        values["guide_error"] = now.guide_error
        values["guide_heading"] = now.guide_heading
        values["speed_reference"] = now.speed_reference
        values["left_wheel_rate"] = now.left_wheel_rate
        values["right_wheel_rate"] = now.right_wheel_rate
        values["steering_angle"] = now.steering_angle
        values["hitch_angles"] = hitches
        values["drawbar_angles"] = drawbars
        values["direction"] = int(tour.direction)
        values["distance_to_stop"] = tour.distance_to_stop
        if tour.is_reversing:
            values["tail_error"] = -state.guidance.measured[0]
            values["tail_heading"] = -state.guidance.measured[1]
        if self.measurements.adds_to_reading:
            values.update(self.measurements.of_reading(state.samples, self.scan))
        return reading

    @property
    def samples(self) -> Samples:
        """For `measurements` to read."""
        return self._state.samples

    def scan(self, index: int) -> Scan:
        poses, masses = self.measurements.seen(self.samples, index)
        if self._tour.seen:
            poses = merged(poses, self.consist.bodies, [[u.x, u.y, u.yaw] for u in self.units()])
            masses = merged(masses, self.consist.parts, self.part_masses())
        return self.measurements.scan(self.samples, index, poses, masses)

    def guide_reading(self) -> tuple[float, float]:
        """The line's offset and heading, as the sensor reports them."""
        return self._state.reading.guide_error, self._state.reading.guide_heading

    def encoders(self) -> tuple[list[float], list[float]]:
        """Angles and rates as reported: of both drive wheels, and then of each joint."""
        if self.measurements.has(ENCODERS):
            values = self.measurements.numbers(self.samples, ENCODERS)
            values = values[: 2 + 2 * len(self.consist.bodies)]
            return values[2:4] + values[4::2], values[:2] + values[5::2]
        now = self._state.reading
        rates = [now.left_wheel_rate, now.right_wheel_rate, *self.joint_rates()]
        return self.drive_wheel_angles() + self.joint_angles(), rates

    def units(self) -> list[UnitState]:
        buffer = build_buffer(len(fields(UnitState)), len(self.consist.bodies))
        locate_units(self._setup.model, self._setup.world, self._state.physics, buffer)
        units = [UnitState(*values) for values in buffer.take().tolist()]
        if not (seen := self._tour.seen):
            return units
        for body, turns in enumerate(self.consist.turns):
            units[body] = replace(units[body], yaw=units[body].yaw - turns)
        return merged(units, self.consist.bodies, seen.units_at(self.time))

    def tractor_odometry(self) -> Odometry:
        """Where the encoders put the tractor."""
        odometer = self._setup.odometer, self._state.odometer
        return odometry_from(self.time, tractor_odometry(*odometer) + tractor_covariance(*odometer))

    def odometry_variances(self, speed: float) -> tuple[float, float]:
        """Of the speed and the yaw rate that it gives; slip counts as over a metre."""
        odometer, steering = self._setup.odometer, self._state.odometer.steering
        noise, slip = odometer.speed_noise**2, (odometer.slip * speed) ** 2
        return (noise + slip) / 2, turn_variance(odometer, steering, noise, slip)

    def margins(self) -> list[tuple[float, float]]:
        """Against a skid, and against a capsize."""
        own = [(body.skid_margin, body.capsize_margin) for body in self._state.physics.bodies]
        if not (seen := self._tour.seen):
            return own
        return merged(
            own, self.consist.bodies, [(u.skid_margin, u.capsize_margin) for u in seen.units]
        )

    def alarms(self) -> list[list[str]]:
        """For each unit, the kinds of event that hold now or did a moment ago, gravest first."""
        showing: list[list[str]] = [[] for _ in self.links]
        time = self.time
        for index, watch in enumerate(self._state.watches):
            if time <= watch.showing_until:
                body, kind = divmod(index, len(EVENT_KINDS))
                showing[self.consist.bodies[body]].append(EVENT_KINDS[kind])
        return showing

    def joint_angles(self) -> list[float]:
        return _differences(column(self._state.physics.bodies, "yaw"))

    def joint_rates(self) -> list[float]:
        return _differences(column(self._state.physics.bodies, "yaw_rate"))

    def drive_wheel_angles(self) -> list[float]:
        """Left and right."""
        return column(self._state.physics.drives, "angle")

    def drive_wheel_radii(self) -> list[float]:
        return column(self._state.physics.drives, "radius")

    def wheel_loads(self) -> list[float]:
        own, seen = column(self._state.physics.wheels, "load"), self._tour.seen
        return merged(own, self.consist.wheels, seen.wheel_loads) if seen else own

    def wheel_steering_angles(self) -> list[float]:
        own = [math.atan2(w.steer_sin, w.steer_cos) for w in self._state.physics.wheels]
        return (
            merged(own, self.consist.wheels, seen.wheel_angles)
            if (seen := self._tour.seen)
            else own
        )

    def part_masses(self) -> list[float]:
        own, seen = column(self._state.physics.parts, "mass"), self._tour.seen
        return merged(own, self.consist.parts, seen.part_masses) if seen else own

    def battery(self) -> BatteryView:
        train = self._state.physics.train
        resting = open_circuit_voltage(self._setup.model.constants, train.charge)
        power = self._state.progress.charging * self._setup.model.constants.battery_capacity
        voltage = train.voltage or resting
        return BatteryView(
            train.charge, train.current - power * (train.charge < 1) / voltage, voltage
        )

    def drive_duty(self) -> DriveDuty | None:
        """Since the start; None where no pull is rated."""
        return drive_duty(self._setup.model.constants, self._state.physics.train, self.time)

    def safe_brake(self) -> float:
        """The brake that stops the train without locking a wheel, and full once it stands."""
        if all(abs(drive.speed) < STANDING for drive in self._state.physics.drives):
            return 1.0
        shares = [
            BRAKING_GRIP_SHARE * wheel.friction * wheel.load / fixed.brake_force
            for fixed, wheel in zip(
                self._setup.model.wheels, self._state.physics.wheels, strict=True
            )
            if fixed.brake_force and wheel.load
        ]
        return min([1.0, *shares])

    def zone_values(self) -> list[list[float | None]]:
        """Friction, lateral friction and rolling resistance now; None where a zone leaves one."""
        zones = self._state.physics.surfaces[1:]
        rows = ((zone.friction, zone.lateral_friction, zone.rolling_resistance) for zone in zones)
        return [[None if value == UNCHANGED else value for value in row] for row in rows]

    def floor_height(self, x: float, y: float) -> float:
        return (
            floor_height(self._setup.world, x, y) if self._setup.settings.records_heights else 0.0
        )

    def friction_factor(self, x: float, y: float) -> float:
        return friction_factor(self._setup.world, x, y)


def _differences(values: Sequence[float]) -> list[float]:
    return [ahead - behind for ahead, behind in pairwise(values)]


@entry_point
def locate_units(model: Model, world: World, state: PhysicsState, buffer: RowBuffer) -> None:
    """Add a row for each unit, with the fields of `UnitState`."""
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        x, y, speed, leftward = unit_motion(model, state, index)
        append(buffer, (x, y, body.yaw, speed, leftward, body.yaw_rate))
        append(buffer, unit_attitude(model, world, state, index))
        append(buffer, (body.mass, body.skid_margin, body.capsize_margin))
        # Along its own z axis, to which a steady climb adds nothing.
        rising = body.z_rate + model.bodies[index].length * pitch_rate(body)
        rising += body.lean_x * speed + body.lean_y * leftward if model.constants.leans else 0.0
        append(buffer, (rising, -body.lean_rate_y, body.lean_rate_x))

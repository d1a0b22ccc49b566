"""Lays a scenario's vehicles out as a chain of bodies. The solver knows no vehicle types."""

from __future__ import annotations

import math
from dataclasses import replace

from ..scenario import train
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import highest
from ..scenario.schema.vehicle import Chassis, DriveUnit, Outline, Tractor, Trailer
from .links import BAR_WIDTH, Axle, Link
from .model import CASTER, DRIVEN, FIXED

CASTER_SIZE = 0.75  # of the other wheels'
TREAD_SCRUB = 0.028  # of a caster's radius: the torque per load that twists its tread on the floor
LINKAGE = 0.01  # of a steered drive unit's inertia; the rest turns with the tractor
WELD = 1e8  # 1/s: the damping, per inertia, of a joint that must not turn
# A trailer's `mass` and `cm` include its drawbar, which has only the inertia of its own swing.
DRAWBAR_MASS, SWINGING_MASS = 1e-12, 0.1  # of the trailer's


def lay_out(scenario: Scenario) -> list[Link]:
    """The drive unit and the tractor come first, whatever the tractor's type."""
    links = _tractor(scenario.tractor, train.pivot_lead(scenario))
    for number, trailer in enumerate(train.each_trailer(scenario), 1):
        links += _trailer(trailer, number, scenario.tractor.drive_unit.wheel_radius)
    return links


def _tractor(tractor: Tractor, lead: float) -> list[Link]:
    drive, radius = tractor.drive_unit, tractor.drive_unit.wheel_radius
    axle = Axle("", DRIVEN, 0.0, drive.track, radius, 1.0, drive.brake_force)
    drive_unit = Link(
        name="drive_unit",
        unit="drive_unit",
        joint_name="",
        mass=drive.mass,
        inertia=drive.inertia,
        roll_inertia=drive.mass * (drive.track**2 + (2 * radius) ** 2) / 12,
        pitch_inertia=drive.mass * ((4 * radius) ** 2 + (2 * radius) ** 2) / 12,
        cm=(0.0, 0.0, radius),
        outline=Outline(radius, radius, 0.8 * drive.track, 2 * radius),
        packages=(),
        conditions=drive.wheels,
        axles=(axle,),
        length=0.0,
        hitch_offset=0.0,
        joint_height=0.0,
        wheel_stiffness=tractor.wheel_stiffness,
        wheel_damping=tractor.wheel_damping,
        is_part_of_next=True,
    )
    body = _link(tractor, "tractor", "steering", lead, tractor.pivot_height)
    rear, stop = Axle("rear_", FIXED, 0.0, tractor.track, radius), drive.max_steering_angle
    if tractor.type == "hybrid":
        outline = replace(drive_unit.outline, front=2 * radius, rear=2 * radius)
        return [
            replace(drive_unit, outline=outline, is_part_of_next=False, leans_on_next=True),
            replace(
                body,
                axles=(rear,),
                joint_damping=drive.steering_damping,
                joint_stop=stop,
                rests_on_joint=True,
            ),
        ]
    body = replace(body, joint_damping=WELD * drive.inertia)
    if tractor.type == "steered":  # the drive unit is the linkage, and the servo holds its joint
        front = replace(
            rear,
            name="front_",
            x=lead,
            track=drive.track,
            steer_arm=lead,
            steering_play=tractor.steering_play or 0.0,
        )
        share = 0.5 if tractor.drive == "all" else 1.0
        axles = tuple(
            _driven(axle, share, drive) if tractor.drive in ("all", axle.name[:-1]) else axle
            for axle in (front, rear)
        )
        body = replace(body, inertia=body.inertia + (1 - LINKAGE) * drive.inertia)
        conditions = {**(drive.wheels or {}), **(tractor.wheels or {})}
        return [
            replace(
                drive_unit,
                axles=(),
                outline=replace(drive_unit.outline, width=radius),
                inertia=LINKAGE * drive.inertia,
            ),
            replace(body, axles=axles, conditions=conditions, steer_base=lead, joint_stop=stop),
        ]
    if tractor.type == "tracked":
        count, length = tractor.road_wheels, tractor.wheelbase
        belt = length, length * tractor.belt_width / count
        axles = tuple(
            replace(
                _driven(axle, 1 / count, drive),
                name=f"{n + 1}_",
                x=lead - length * n / (count - 1),
                belt=belt,
            )
            for n in range(count)
        )
        outline = Outline(
            lead + radius, lead + radius, drive.track + tractor.belt_width, 2 * radius
        )
        return [replace(drive_unit, axles=axles, outline=outline), replace(body, is_welded=True)]
    casters = _casters(tractor, radius, tractor.rear_casters, tractor.axle_load_share)
    return [drive_unit, replace(body, axles=casters, is_welded=True)]


def _driven(axle: Axle, share: float, drive: DriveUnit) -> Axle:
    return replace(axle, kind=DRIVEN, drive_share=share, brake_force=share * drive.brake_force)


def encoder_axle(links: list[Link]) -> tuple[Link, Axle]:
    """Where the frames `left_wheel` and `right_wheel` are."""
    return [(link, axle) for link in links[:2] for axle in link.axles if axle.kind == DRIVEN][-1]


def _trailer(trailer: Trailer, number: int, radius: float) -> list[Link]:
    body = _link(
        trailer, f"trailer_{number}", f"hitch_{number}", trailer.length, trailer.hitch_height
    )
    spring = {
        name: getattr(trailer, name) or 0.0
        for name in ("hitch_stiffness", "hitch_damping", "hitch_slack")
    }
    body = replace(body, jackknife_angle=trailer.max_hitch_angle, **spring)  # type: ignore[arg-type]
    rear = Axle("rear_", FIXED, 0.0, trailer.track, radius, brake_force=trailer.brake_force)
    if trailer.steering == "two_wheel":
        return [replace(body, axles=(rear,), rests_on_joint=True, is_held_down=True)]
    if trailer.steering == "fixed_axle":
        return [replace(body, axles=(*_casters(trailer, radius), rear))]
    if trailer.steering == "centre_axle":
        casters = _casters(trailer, radius, trailer.wheelbase, trailer.axle_load_share)
        return [replace(body, axles=(*casters, replace(rear, name="centre_")))]

    drawbar, front = (
        _drawbar(trailer, body),
        replace(rear, name="front_", steering_play=trailer.steering_play or 0.0),
    )
    body = replace(
        body, joint_name=f"drawbar_{number}", length=trailer.wheelbase, hitch_stiffness=0.0
    )
    if trailer.steering == "turntable":
        outline = replace(drawbar.outline, front=radius, rear=radius, width=0.8 * trailer.track)
        return [replace(drawbar, axles=(front,), outline=outline), replace(body, axles=(rear,))]
    half = trailer.wheelbase / 2
    axles = (
        replace(front, x=trailer.wheelbase, steer_arm=half),
        replace(front, name=rear.name, steer_arm=-half),
    )
    return [drawbar, replace(body, axles=axles, steer_base=half)]


def _drawbar(trailer: Trailer, body: Link) -> Link:
    """Its frame is under the middle of the front axle."""
    swing = trailer.track**2 / 4 + trailer.drawbar_length**2 / 3
    return replace(
        body,
        name=f"{body.name}_drawbar",
        mass=DRAWBAR_MASS * trailer.mass,
        inertia=SWINGING_MASS * trailer.mass * swing,
        roll_inertia=0.0,
        pitch_inertia=0.0,
        cm=(0.0, 0.0, 0.0),
        outline=Outline(BAR_WIDTH, BAR_WIDTH, 2 * BAR_WIDTH, max(trailer.hitch_height, BAR_WIDTH)),
        packages=(),
        length=trailer.drawbar_length,
        hitch_offset=0.0,
        is_part_of_next=True,
    )


def _casters(
    chassis: Chassis, radius: float, behind: float | None = None, axle_share: float = 0.0
) -> tuple[Axle, ...]:
    """With a pair `behind` the axle too, their springs leave it its share wherever the load is."""
    ahead = chassis.wheelbase
    front = Axle("front_", CASTER, ahead, chassis.track, CASTER_SIZE * radius)
    if chassis.caster_trail:
        arm = max(chassis.caster_friction or 0.0, TREAD_SCRUB * front.wheel_radius)
        front = replace(front, trail=chassis.caster_trail, swivel_drag=arm / chassis.caster_trail)
    if behind is None:
        return (front,)
    per_lever = (1 - axle_share) / axle_share / (ahead + behind)
    rear = replace(front, name="rear_", x=-behind, stiffness=per_lever * ahead)
    return replace(front, stiffness=per_lever * behind), rear


def hardest_caster_angle(scenario: Scenario) -> float:
    """For a start: a caster at this angle resists with N (f cos + swivel drag sin), at its most."""
    drag = max(axle.swivel_drag for link in lay_out(scenario) for axle in link.axles)
    return math.atan2(drag, highest(scenario.floor.rolling_resistance))


def _link(
    unit: Tractor | Trailer, name: str, joint_name: str, length: float, height: float
) -> Link:
    return Link(
        name=name,
        unit=name,
        joint_name=joint_name,
        mass=unit.mass,
        inertia=unit.inertia,
        roll_inertia=unit.roll_inertia,
        pitch_inertia=unit.pitch_inertia,
        cm=unit.cm,
        outline=unit.body,
        packages=unit.packages,
        axles=(),
        conditions=unit.wheels,
        length=length,
        hitch_offset=unit.hitch_offset,
        joint_height=height,
        wheel_stiffness=unit.wheel_stiffness,
        wheel_damping=unit.wheel_damping,
    )

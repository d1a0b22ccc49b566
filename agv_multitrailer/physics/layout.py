"""Lays a scenario's vehicles out as a chain of bodies. The solver knows no vehicle types."""

from __future__ import annotations

from dataclasses import replace

from ..scenario import train
from ..scenario.keys import Scenario
from ..scenario.vehicle_keys import Chassis, Outline, Tractor, Trailer
from .links import BAR_WIDTH, Axle, Link
from .model import CASTER, DRIVEN, FIXED

CASTER_SIZE = 0.75  # of the other wheels'
WELD = 1e9  # 1/s: the damping, per inertia, of a joint that must not turn
# A trailer's `mass` and `cm` include its drawbar, which has only the inertia of its own swing.
DRAWBAR_MASS, SWINGING_MASS = 1e-12, 0.1  # of the trailer's


def lay_out(scenario: Scenario) -> list[Link]:
    """The drive unit and the tractor come first, whatever the tractor's type."""
    links = _tractor(scenario.tractor)
    for number, trailer in enumerate(train.each_trailer(scenario), 1):
        links += _trailer(trailer, number, scenario.tractor.drive_unit.wheel_radius)
    return links


def _tractor(tractor: Tractor) -> list[Link]:
    drive, radius = tractor.drive_unit, tractor.drive_unit.wheel_radius
    axle = Axle("", DRIVEN, 0.0, drive.track, radius, drive.max_force, drive.brake_force)
    drive_unit = Link(
        name="drive_unit",
        unit="drive_unit",
        joint_name="",
        mass=drive.mass,
        inertia=drive.inertia,
        cm=(0.0, 0.0, radius),
        outline=Outline(2 * radius, 2 * radius, 0.8 * drive.track, 2 * radius),
        packages=(),
        conditions=drive.wheels,
        axles=(axle,),
        length=0.0,
        hitch_offset=0.0,
        joint_height=0.0,
    )
    body = _link(tractor, "tractor", "steering", tractor.wheelbase, tractor.pivot_height)
    if tractor.type == "hybrid":
        return [
            replace(drive_unit, leans_on_next=True),
            replace(
                body,
                axles=(Axle("rear_", FIXED, 0.0, tractor.track, radius),),
                joint_damping=drive.steering_damping,
                joint_stop=drive.max_steering_angle,
                rests_on_joint=True,
            ),
        ]
    casters = _casters(tractor, radius, tractor.rear_casters, tractor.axle_load_share)
    housing = Outline(radius, radius, 0.8 * drive.track, 2 * radius)
    return [
        replace(drive_unit, outline=housing, is_part_of_next=True),
        replace(body, axles=casters, length=0.0, joint_damping=WELD * drive.inertia),
    ]


def _trailer(trailer: Trailer, number: int, radius: float) -> list[Link]:
    body = _link(
        trailer, f"trailer_{number}", f"hitch_{number}", trailer.length, trailer.hitch_height
    )
    body = replace(body, jackknife_angle=trailer.max_hitch_angle)
    rear = Axle("rear_", FIXED, 0.0, trailer.track, radius)
    if trailer.steering == "two_wheel":
        return [replace(body, axles=(rear,), rests_on_joint=True, is_held_down=True)]
    if trailer.steering == "fixed_axle":
        return [replace(body, axles=(*_casters(trailer, radius), rear))]
    if trailer.steering == "centre_axle":
        casters = _casters(trailer, radius, trailer.wheelbase, trailer.axle_load_share)
        return [replace(body, axles=(*casters, replace(rear, name="centre_")))]

    drawbar, front = _drawbar(trailer, body), replace(rear, name="front_")
    body = replace(body, joint_name=f"drawbar_{number}", length=trailer.wheelbase)
    if trailer.steering == "turntable":
        outline = replace(drawbar.outline, front=radius, rear=radius, width=0.8 * trailer.track)
        return [replace(drawbar, axles=(front,), outline=outline), replace(body, axles=(rear,))]
    half = trailer.wheelbase / 2
    axles = replace(front, x=trailer.wheelbase, steer_arm=half), replace(rear, steer_arm=-half)
    return [drawbar, replace(body, axles=axles, steer_base=half)]


def _drawbar(trailer: Trailer, body: Link) -> Link:
    """Its frame is under the middle of the front axle."""
    swing = trailer.track**2 / 4 + trailer.drawbar_length**2 / 3
    return replace(
        body,
        name=f"{body.name}_drawbar",
        mass=DRAWBAR_MASS * trailer.mass,
        inertia=SWINGING_MASS * trailer.mass * swing,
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
    if behind is None:
        return (front,)
    per_lever = (1 - axle_share) / axle_share / (ahead + behind)
    rear = replace(front, name="rear_", x=-behind, stiffness=per_lever * ahead)
    return replace(front, stiffness=per_lever * behind), rear


def _link(
    unit: Tractor | Trailer, name: str, joint_name: str, length: float, height: float
) -> Link:
    return Link(
        name=name,
        unit=name,
        joint_name=joint_name,
        mass=unit.mass,
        inertia=unit.inertia,
        cm=unit.cm,
        outline=unit.body,
        packages=unit.packages,
        axles=(),
        conditions=unit.wheels,
        length=length,
        hitch_offset=unit.hitch_offset,
        joint_height=height,
    )

"""Lays a scenario's vehicles out as a chain of bodies. Only this file knows the vehicle types."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ..scenario import train
from ..scenario.keys import Scenario
from ..scenario.vehicle_keys import Chassis, Outline, Package, Triple, WheelCondition, Wheels
from .model import CASTER, DRIVEN, FIXED


@dataclass(frozen=True)
class Axle:
    """In the unit's frame. `name` starts its wheels' names, as in `rear_left`."""

    name: str
    kind: int
    x: float
    track: float
    wheel_radius: float
    max_force: float = 0.0
    brake_force: float = 0.0


@dataclass(frozen=True)
class Link:
    """One body, in its unit's frame; see `model.Body` for what the joint's fields mean."""

    name: str
    joint_name: str
    mass: float
    inertia: float
    cm: Triple
    outline: Outline
    packages: tuple[Package, ...]
    axles: tuple[Axle, ...]
    conditions: Wheels
    length: float
    hitch_offset: float
    joint_height: float
    joint_damping: float = 0.0
    joint_stop: float = math.inf
    jackknife_angle: float = math.inf
    rests_on_joint: bool = False
    leans_on_next: bool = False
    is_held_down: bool = False  # by its joint, so that it cannot tip backward

    @property
    def parts(self) -> tuple[Package, ...]:
        """The bare body as a package, its packages, and an empty one for a payload set live."""
        deck = (self.outline.front - self.outline.rear) / 2, 0.0, self.outline.height + 0.2
        spare = [Package(mass=0.0, position=deck)] if self.joint_name else []
        return (Package(mass=self.mass, position=self.cm), *self.packages, *spare)

    def box(self) -> tuple[Triple, Triple]:
        """Size and middle of the body, drawn clear of its wheels."""
        outline = self.outline
        underside = min(2.1 * self.axles[-1].wheel_radius, outline.height / 2)
        size = (outline.front + outline.rear, outline.width, outline.height - underside)
        return size, ((outline.front - outline.rear) / 2, 0.0, (outline.height + underside) / 2)

    def condition(self, wheel: str) -> WheelCondition:
        return (self.conditions or {}).get(wheel, WheelCondition())

    def wheels(self) -> list[tuple[str, Axle, float]]:
        """Name, axle and y of each wheel, in the order of the model's table."""
        return [
            (axle.name + side, axle, sign * axle.track / 2)
            for axle in self.axles
            for side, sign in (("left", 1), ("right", -1))
        ]


def lay_out(scenario: Scenario) -> list[Link]:
    tractor, drive = scenario.tractor, scenario.tractor.drive_unit
    radius = drive.wheel_radius
    drive_name, tractor_name, *trailer_names = train.unit_names(scenario)
    links = [
        Link(
            name=drive_name,
            joint_name="",
            mass=drive.mass,
            inertia=drive.inertia,
            cm=(0.0, 0.0, radius),
            outline=Outline(2 * radius, 2 * radius, 0.8 * drive.track, 2 * radius),
            packages=(),
            conditions=drive.wheels,
            axles=(Axle("", DRIVEN, 0.0, drive.track, radius, drive.max_force, drive.brake_force),),
            length=0.0,
            hitch_offset=0.0,
            joint_height=0.0,
            leans_on_next=True,
        ),
        _link(
            tractor,
            name=tractor_name,
            joint_name="steering",
            conditions=tractor.wheels,
            axles=(Axle("rear_", FIXED, 0.0, tractor.track, radius),),
            length=tractor.wheelbase,
            joint_height=tractor.pivot_height,
            joint_damping=drive.steering_damping,
            joint_stop=drive.max_steering_angle,
            rests_on_joint=True,
        ),
    ]
    for index, trailer in enumerate(train.each_trailer(scenario)):
        is_two_wheeled = trailer.steering == "two_wheel"
        axles = (
            Axle("front_", CASTER, trailer.wheelbase, trailer.track, 0.75 * radius),
            Axle("rear_", FIXED, 0.0, trailer.track, radius),
        )
        links.append(
            _link(
                trailer,
                name=trailer_names[index],
                joint_name=f"hitch_{index + 1}",
                axles=axles[1:] if is_two_wheeled else axles,
                conditions=trailer.wheels,
                rests_on_joint=is_two_wheeled,
                is_held_down=is_two_wheeled,
                length=trailer.length,
                joint_height=trailer.hitch_height,
                jackknife_angle=trailer.max_hitch_angle,
            )
        )
    return links


def _link(chassis: Chassis, **particulars: Any) -> Link:
    return Link(
        mass=chassis.mass,
        inertia=chassis.inertia,
        cm=chassis.cm,
        outline=chassis.body,
        packages=chassis.packages,
        hitch_offset=chassis.hitch_offset,
        **particulars,
    )

"""The description of one body of a train, which the solver's tables and the pictures follow."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..scenario.schema.schedule import highest
from ..scenario.schema.vehicle import Outline, Package, Triple, WheelCondition, Wheels

BAR_WIDTH = 0.05  # m, of drawbars
MOST_LEAN = 0.3  # rad that a body is taken to lean, at most, with all wheels down


@dataclass(frozen=True)
class Axle:
    """In the body's frame. `name` starts its wheels' names, as in `rear_left`."""

    name: str
    kind: int
    x: float
    track: float
    wheel_radius: float
    drive_share: float = 0.0
    brake_force: float = 0.0
    stiffness: float = 1.0  # of its springs, against the unit's other supports
    steer_arm: float = 0.0  # see `model.Wheel`
    steering_play: float = 0.0
    trail: float = 0.0
    swivel_drag: float = 0.0
    belt: tuple[float, float] | None = None  # length of its track, and the area under each wheel


class Rectangle(NamedTuple):
    """Seen from above, in the body's frame."""

    x: float
    y: float
    length: float
    width: float
    kind: str  # body, load or bar
    height: float  # of its top


@dataclass(frozen=True)
class Link:
    """One body, in its own frame; see `model.Body` for what the joint's fields mean."""

    name: str
    unit: str  # that it is part of
    joint_name: str
    mass: float
    inertia: float
    roll_inertia: float
    pitch_inertia: float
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
    hitch_stiffness: float = 0.0
    hitch_damping: float = 0.0
    hitch_slack: float = 0.0
    wheel_stiffness: float = 0.0
    wheel_damping: float = 0.0
    steer_base: float = 0.0
    is_welded: bool = False  # to the body ahead
    rests_on_joint: bool = False
    leans_on_next: bool = False
    is_part_of_next: bool = False
    is_held_down: bool = False  # by its joint, so that it cannot tip backward

    @property
    def is_drawbar(self) -> bool:
        return self.name != self.unit

    @property
    def trail(self) -> float:
        return 0.0 if self.is_welded else self.steer_base or self.length

    @property
    def parts(self) -> tuple[Package, ...]:
        """The bare body as a package, its packages, and an empty one for a payload set live."""
        deck = (self.outline.front - self.outline.rear) / 2, 0.0, self.outline.height + 0.2
        has_deck = self.joint_name and not self.is_drawbar
        spare = [Package(mass=0.0, position=deck)] if has_deck else []
        return (Package(mass=self.mass, position=self.cm), *self.packages, *spare)

    def box(self) -> tuple[Triple, Triple]:
        """Size and middle of the body, drawn clear of its wheels."""
        outline = self.outline
        radius = max((axle.wheel_radius for axle in self.axles), default=math.inf)
        underside = min(2.1 * radius, outline.height / 2)
        size = (outline.front + outline.rear, outline.width, outline.height - underside)
        return size, ((outline.front - outline.rear) / 2, 0.0, (outline.height + underside) / 2)

    def footprint(self, lean: float = 0.0) -> list[Rectangle]:
        """The body with its wheels, then the loads and the bar that stick out from it.

        With `lean`, in rad, also the tall loads that would then stick out.
        """
        front, rear = self.outline.front, -self.outline.rear
        width = max([self.outline.width, *(axle.track for axle in self.axles)])
        shapes = [
            Rectangle((front + rear) / 2, 0.0, front - rear, width, "body", self.outline.height)
        ]
        for package in self.packages:
            (x, y, z), (length, across, height) = package.position, package.size
            overhang = max(
                x + length / 2 - front, rear - x + length / 2, abs(y) + (across - width) / 2
            )
            overhang += lean * max(0.0, z + height / 2 - self.outline.height)
            if overhang > 0 and highest(package.mass) > 0:
                shapes.append(Rectangle(x, y, length, across, "load", z + height / 2))
        if self.length > front or -self.hitch_offset < rear:
            reach = self.length + self.hitch_offset
            shapes.append(Rectangle(self.length - reach / 2, 0.0, reach, BAR_WIDTH, "bar", 0.0))
        return shapes

    def condition(self, wheel: str) -> WheelCondition:
        """A drive unit's `left` and `right` stand for all the driven wheels of that side."""
        given = self.conditions or {}
        is_driven = any(a.drive_share for n, a, _ in self.wheels() if n == wheel)
        side = given.get(wheel.rpartition("_")[2]) if is_driven else None
        return given.get(wheel) or side or WheelCondition()

    def wheels(self) -> list[tuple[str, Axle, float]]:
        """Name, axle and y of each wheel, in the order of the model's table."""
        return [
            (axle.name + side, axle, sign * axle.track / 2)
            for axle in self.axles
            for side, sign in (("left", 1), ("right", -1))
        ]

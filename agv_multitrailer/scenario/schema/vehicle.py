"""The keys that describe the train."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ...inputs.fields import Choice, Group, ListOf, Named, Number, Vector, key
from .data_sheet import DataSheet
from .drive import Motor, Servo
from .schedule import OverTime, Schedule

MAX_TRAILERS = 200
SWIVELLING = ("hybrid", "steered")  # tractors whose drive unit turns under them
MOST_STEERED_ANGLE = 1.4  # rad, of a `steered` tractor
WITH_DRAWBAR = ("turntable", "quad_steer")

MASS = Number("kg", 0.1, 1e6)
INERTIA = Number("kg·m²", 1e-6, 1e10)
SIZE = Number("m", 0.01, 50)
OUTLINE_SIZE = Number("m", 0.01, 100)
DISTANCE = Number("m", 0, 50)
FORCE = Number("N", 0, 1e7)
POSITION = Vector(x=Number("m", -50, 50), y=Number("m", -50, 50), z=DISTANCE)

SHARE = Number("", 0.05, 0.95)

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Package:
    mass: Schedule = key(OverTime(Number("kg", 0, 1e6)), "Mass of the package")
    position: Triple = key(
        POSITION, "Its centre, in the unit's frame", derived="on the middle of the deck"
    )
    size: Triple = key(
        Vector(x=SIZE, y=SIZE, z=SIZE), "It counts as a uniform box of this size", (0.4, 0.4, 0.4)
    )

    deck_friction: float | None = key(
        Number("", 0, 3), "Makes it unsecured: sliding or toppling raises `load_shift`", None
    )


@dataclass(frozen=True)
class WheelCondition:
    radius: Schedule | None = key(
        OverTime(Number("m", 0.005, 2)), "As it wears; none is the nominal radius", None
    )
    dry_friction: Schedule = key(
        OverTime(Number("N·m", 0, 1e7)), "Torque that resists its turning; much blocks it", 0.0
    )
    viscous_friction: Schedule = key(
        OverTime(Number("N·m·s/rad", 0, 1e4)), "The same, in proportion to its rate", 0.0
    )


Wheels = dict[str, WheelCondition] | None


def wheels_key(*names: str) -> Any:
    kind = Named(Group(WheelCondition), len(names), Choice(*names))
    return key(kind, "Wear and axle friction of single wheels", None)


@dataclass(frozen=True)
class Outline:
    front: float = key(
        OUTLINE_SIZE,
        "The unit's frame forward to the front",
        derived="wheelbase; 1.125 wheelbase for the tractor",
    )
    rear: float = key(
        DISTANCE, "The same back to the rear", derived="0.125 wheelbase, or to the rear casters"
    )
    width: float = key(OUTLINE_SIZE, "Width", derived="track + 0.08")
    height: float = key(OUTLINE_SIZE, "Floor to deck", derived="1.2 cm height, at least 0.3")


@dataclass(frozen=True)
class Chassis:
    """What the tractor and the trailers have in common."""

    mass: float = key(MASS, "Without packages, and without the drive unit", 100.0)
    inertia: float = key(
        INERTIA, "Yaw inertia about `cm`, without packages", derived="uniform over `body`"
    )
    roll_inertia: float = key(INERTIA, "The same in roll", derived="uniform over `body`")
    pitch_inertia: float = key(INERTIA, "The same in pitch", derived="uniform over `body`")
    cm: Triple = key(
        POSITION,
        "Centre of mass in the unit's frame, without packages",
        derived="[x by [type](trains.md), 0, 0.3 (tractor) or 0.5 (trailer)]",
    )
    wheelbase: float = key(SIZE, "Rear axle forward to the pivot, or to the front wheels", 1.0)
    track: float = key(SIZE, "Distance between the left and right wheels", 0.7)
    hitch_offset: float = key(
        DISTANCE, "The unit's frame back to the towing pin", derived="0.3, behind any rear casters"
    )
    body: Outline = key(Group(Outline), "Outline, for clearance and the default inertia", Outline())
    packages: tuple[Package, ...] = key(ListOf(Group(Package), 100), "Its loads", ())
    wheel_stiffness: float = key(
        Number("N/m", 1, 1e10),
        "Of a wheel with the frame's give; a unit on soft ones leans, and tips sooner",
        derived="200000; with over two axles, springs that sink 3 cm",
    )
    wheel_damping: float = key(
        Number("N·s/m", 0, 1e12), "Beside that spring", derived="a fifth of critical in heave"
    )
    caster_trail: float | None = key(
        Number("m", 0, 0.5),
        "Swivel axis back to the wheel of each [caster](trains.md#casters); none swivels at once",
        None,
    )
    caster_friction: float | None = key(
        Number("m", 0, 0.1),
        "With `caster_trail`: the torque that swivels one, over its load",
        None,
    )
    steering_play: float | None = key(
        Number("rad", 0, 0.2),
        "`steered`, `turntable` and `quad_steer`: [free play](trains.md#steering-play), end to end",
        None,
    )


@dataclass(frozen=True)
class DriveUnit:
    mass: float = key(MASS, "Its centre is on the pivot's axis, at the height of the axle", 50.0)
    inertia: float = key(INERTIA, "Yaw inertia", derived="uniform over track by 4 wheel radii")
    track: float = key(
        SIZE,
        "Distance between the two drive wheels",
        derived="0.52; the tractor's if tracked or steered",
    )
    wheel_radius: float = key(Number("m", 0.01, 2), "Radius of the drive wheels", 0.1)
    max_force: float = key(
        Number("N", 0.1, 1e7),
        "Largest drive force per side",
        derived="the motor's stall force, or 400; if tracked, half the tractor's weight",
    )
    brake_force: float = key(FORCE, "Force per side at full brake", derived="max_force")
    max_steering_angle: float = key(
        Number("rad", 0.01, 3.1), "The steering stop, each way", derived="1.4; 0.7 if steered"
    )
    steering_damping: float = key(
        Number("N·m·s/rad", 0, 1e11), "Viscous friction of the pivot", derived="inertia / 0.1 s"
    )
    motor: Motor | None = key(
        Group(Motor), "[One a side](drive.md); none gives any force at once", None
    )
    wheels: Wheels = wheels_key("left", "right")


@dataclass(frozen=True)
class Tractor(Chassis):
    type: str = key(
        Choice("hybrid", "differential", "tracked", "steered"),
        "[Its kind](trains.md#tractors)",
        "hybrid",
    )
    rear_casters: float | None = key(
        SIZE, "`differential`: drive axle back to a second pair of casters", None
    )
    axle_load_share: float = key(
        SHARE, "With `rear_casters`: the part of its weight on the drive axle", derived="0.6"
    )
    road_wheels: int = key(
        Number("", 2, 20, whole=True), "`tracked`: a side, over the wheelbase", derived="4"
    )
    belt_width: float = key(SIZE, "`tracked`: of each track", derived="0.15")
    drive: str = key(Choice("front", "rear", "all"), "`steered`: the driven wheels", derived="rear")
    servo: Servo = key(Group(Servo), "`steered`: turns the front wheels", derived="its defaults")
    pivot_height: float = key(DISTANCE, "Height at which the drive unit pushes the tractor", 0.2)
    drive_unit: DriveUnit = key(Group(DriveUnit), "The steered, driven axle", DriveUnit())
    data_sheet: DataSheet | None = key(
        Group(DataSheet), "[Its maker's figures](data-sheet.md), which fill in `drive_unit`", None
    )
    wheels: Wheels = wheels_key("front_left", "front_right", "rear_left", "rear_right")


@dataclass(frozen=True)
class Trailer(Chassis):
    wheelbase: float = key(
        SIZE,
        "Its frame forward to the front wheels; with none, it only sizes the defaults",
        derived="length less any `drawbar_length`; else 2/3 length, or half for `centre_axle`",
    )
    track: float = key(SIZE, "Distance between the left and right wheels", 0.6)
    count: int = key(Number("", 0, MAX_TRAILERS, whole=True), "Trailers of this kind in a row", 1)
    steering: str = key(
        Choice("fixed_axle", "centre_axle", *WITH_DRAWBAR, "two_wheel"),
        "[Its kind](trains.md#trailers)",
        "fixed_axle",
    )
    length: float = key(
        Number("m", 0.01, 75),
        "Its frame forward to the towing eye, standing straight",
        derived="wheelbase + any `drawbar_length`; else in the ratio above, or 1.2",
    )
    drawbar_length: float = key(
        SIZE,
        "`turntable` and `quad_steer`: front axle forward to the eye",
        derived="length - wheelbase",
    )
    axle_load_share: float = key(
        SHARE, "`centre_axle`: the part of its weight on the fixed axle", derived="0.6"
    )
    hitch_height: float = key(DISTANCE, "Height of its towing eye", 0.2)
    hitch_stiffness: float | None = key(
        Number("N/m", 1, 1e15),
        "Makes its drawbar [elastic](drive.md#elastic-hitches); none is rigid",
        None,
    )
    hitch_damping: float = key(
        Number("N·s/m", 0, 1e12), "Beside that spring", derived="a tenth of critical for its mass"
    )
    hitch_slack: float = key(Number("m", 0, 0.5), "Free play, from end to end", derived="0")
    brake_force: float = key(FORCE, "Of each wheel but its casters, at full brake", 0.0)
    max_hitch_angle: float = key(
        Number("rad", 0.01, 3.14),
        "A larger angle at its eye or drawbar is a `jackknife`",
        math.pi / 2,
    )
    wheels: Wheels = wheels_key(
        "front_left", "front_right", "centre_left", "centre_right", "rear_left", "rear_right"
    )

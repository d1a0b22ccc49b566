"""The keys that describe the controller."""

from __future__ import annotations

from dataclasses import dataclass

from ...inputs.fields import Choice, Flag, Group, ListOf, Name, Named, Number, Points, Vector, key
from .schedule import MAX_POINTS, TIME

GAIN = Number("", 0, 1e15)
SCALE = Number("", 1e-12, 1e15)
ACCELERATION = Number("m/s²", 1e-6, 100)
WHEEL_FORCE = Number("N", -1e7, 1e7)
CORNER = Number("", -2, 2)
SETS = Named(Vector(optional=1, a=CORNER, b=CORNER, c=CORNER, d=CORNER), 15)
FROM_TRAIN = "from the train"

Sets = dict[str, tuple[float, ...]]


@dataclass(frozen=True)
class Pid:
    kp: float = key(GAIN, "N per wheel, per unit of error", derived=FROM_TRAIN)
    ki: float = key(GAIN, "The same per second", derived=FROM_TRAIN)
    kd: float = key(GAIN, "N per wheel, per unit of error per second", derived=FROM_TRAIN)
    filter: float = key(
        Number("s", 0, 100),
        "Time constant of the low-pass filter on the speed error, or on the guide error's rate",
        derived="0.05 for speed, 0.005 to 0.04 for guidance, or to 0.2 if steered",
    )


@dataclass(frozen=True)
class Fuzzy:
    preset: str = key(
        Choice("nonlinear", "linear"),
        "Gives the [sets and rules](model.md#fuzzy-control) that are left out",
        derived="`nonlinear`; `linear` if any sets or rules are given",
    )
    error_scale: float = key(
        SCALE, "Speed error that counts as 1, in m/s", derived="0.1; 0.5 if `linear`"
    )
    rate_scale: float = key(SCALE, "Rate of that error that counts as 1, m/s²", derived=FROM_TRAIN)
    output_scale: float = key(
        SCALE, "Rate of force per wheel for an output of 1, in N/s", derived=FROM_TRAIN
    )
    error_sets: Sets = key(
        SETS, "Triangles (3 corners) or trapezoids (4) that cover -1 to 1", derived="5 triangles"
    )
    rate_sets: Sets = key(SETS, "The same for the rate", derived="5 triangles")
    output_sets: Sets = key(SETS, "The same for the output", derived="9 triangles")
    rules: dict[str, tuple[str, ...]] = key(
        Named(ListOf(Name(), 15), 15),
        "For each error set, an output set per rate set",
        derived="the preset's",
    )


@dataclass(frozen=True)
class FuzzySteering(Fuzzy):
    error_scale: float = key(
        SCALE, "Guide error that counts as 1, in m; rad if steered", derived=FROM_TRAIN
    )
    rate_scale: float = key(
        SCALE, "Rate of that error that counts as 1, in m/s; rad if steered", derived=FROM_TRAIN
    )
    output_scale: float = key(
        SCALE, "Force difference for an output of 1, in N; rad if steered", derived=FROM_TRAIN
    )


@dataclass(frozen=True)
class Controller:
    type: str = key(
        Choice("pid", "fuzzy", "forces"), "The speed loop's kind, or open-loop `forces`", "pid"
    )
    steering: str = key(Choice("pid", "fuzzy"), "The guidance loop's kind", "pid")
    feed_forward: bool = key(
        Flag(), "Add the force that the train's mass and rolling resistance need", True
    )
    max_force: float = key(
        Number("N", 0, 1e7),
        "Largest forward force it asks of a wheel",
        derived="within force and grip",
    )
    max_reverse_force: float = key(
        Number("N", 0, 1e7), "The same backward", derived="max_force if given, else within grip"
    )
    preview_time: float = key(
        Number("s", 0, 10),
        "It steers as if its sensor were at least this far ahead",
        derived="0.02 + 5 step; more with delays, or if differential or tracked",
    )
    max_acceleration: float = key(
        ACCELERATION, "Of the ramp toward the wanted speed", derived="within force and grip"
    )
    max_deceleration: float = key(
        ACCELERATION, "The same when slowing", derived="within force and grip"
    )
    max_reverse_speed: float = key(
        Number("m/s", 0.01, 30),
        "On a reverse leg",
        derived="0.5; less with short drawbars or long delays",
    )
    speed_pid: Pid = key(Group(Pid), "Speed error in m/s to the force on both wheels", Pid())
    guide_pid: Pid = key(
        Group(Pid),
        "Guide error in m to the force difference, or to [the steering](model.md#guidance)",
        Pid(),
    )
    fuzzy: Fuzzy = key(Group(Fuzzy), "The speed loop of `type: fuzzy`", Fuzzy())
    fuzzy_steering: FuzzySteering = key(
        Group(FuzzySteering), "The guidance loop of `steering: fuzzy`", FuzzySteering()
    )
    points: tuple[tuple[float, ...], ...] | None = key(
        Points(
            Vector(
                optional=2,
                t=TIME,
                left=WHEEL_FORCE,
                right=WHEEL_FORCE,
                brake=Number("", 0, 1),
                steering=Number("rad", -1.4, 1.4),
            ),
            MAX_POINTS,
        ),
        "For `type: forces`, read as a table; `brake` and `steering` may be left out",
        None,
    )

    def fuzzy_loops(self) -> list[str]:
        """Which of `speed` and `steering` run on fuzzy rules."""
        kinds = {} if self.type == "forces" else {"speed": self.type, "steering": self.steering}
        return [loop for loop, kind in kinds.items() if kind == "fuzzy"]

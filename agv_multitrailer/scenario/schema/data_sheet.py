"""The keys for what a tractor's maker gives. See docs/data-sheet.md."""

from __future__ import annotations

from dataclasses import dataclass

from ...inputs.fields import Flag, Number, key

PULL = Number("N", 1, 1e7)
# Of the floor that the figures are taken to be measured on. It is not the scenario's: a rougher
# floor must not make the drive stronger, or the brakes weaker.
TEST_ROLLING_RESISTANCE = 0.015


@dataclass(frozen=True)
class DataSheet:
    rated_drawbar_pull: float | None = key(
        PULL, "At the hitch, for any length of time; none sets no such limit", None
    )
    peak_drawbar_pull: float | None = key(PULL, "The most at the hitch; sets `max_force`", None)
    peak_pull_time: float = key(
        Number("s", 0.01, 1e5),
        "With `rated_drawbar_pull`: how long a cold drive gives `max_force`",
        derived="10",
    )
    braking_deceleration: float | None = key(
        Number("m/s²", 0.2, 10),
        "At full brake, of the tractor and `braking_test_load`; sets `brake_force`",
        None,
    )
    braking_test_load: float = key(
        Number("kg", 0, 1e6),
        "With `braking_deceleration`: the mass that it carried or towed, unbraked, in that test",
        derived="0",
    )
    outer_turning_radius: float | None = key(
        Number("m", 0.01, 1e4),
        "`hybrid` and `steered`: Wa, of the outermost corner of `body`; sets `max_steering_angle`",
        None,
    )
    drive_efficiency: float | None = key(
        Number("", 0.05, 1),
        "From the battery's terminals to the wheels, and back; none loses only in motor windings",
        None,
    )
    regenerative_braking: bool | None = key(
        Flag(), "Whether braking with the drive returns energy; none is as true", None
    )

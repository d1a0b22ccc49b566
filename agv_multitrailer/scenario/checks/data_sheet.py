"""Checks that a data sheet agrees with itself, and with the tractor's other keys."""

from __future__ import annotations

import math

from ...errors import InputError
from ...inputs.fields import refuse
from ..data_sheet import implied_keys, stall_force
from ..schema.data_sheet import DataSheet
from ..schema.vehicle import SWIVELLING, Tractor
from ..train import force_for_pull

SHEET, DRIVE = "tractor.data_sheet", "tractor.drive_unit"
ROUNDING = 0.01  # by which two figures may differ and still be the same
NEEDS = {"peak_pull_time": "rated_drawbar_pull", "braking_test_load": "braking_deceleration"}


def check_data_sheet(tractor: Tractor) -> None:
    if (sheet := tractor.data_sheet) is None:
        return
    for name, needed in NEEDS.items():
        if getattr(sheet, name) is not None and getattr(sheet, needed) is None:
            raise InputError(f"{SHEET}.{name} needs a `{needed}`; set that, or remove the key")
    if sheet.outer_turning_radius is not None and tractor.type not in SWIVELLING:
        raise InputError(
            f"{SHEET}.outer_turning_radius needs `type: hybrid` or `steered`; "
            f"a {tractor.type} tractor turns on the spot, so remove the key"
        )
    for name, (value, unit, source) in implied_keys(tractor).items():
        given = getattr(tractor.drive_unit, name)
        if not math.isclose(given, value, rel_tol=ROUNDING):
            raise InputError(
                f"{DRIVE}.{name} is {given:g} {unit}, but {SHEET}.{source} "
                f"({getattr(sheet, source):g}) makes it {value:g} {unit}; remove one of the two"
            )
    _check_pulls(tractor, sheet)


def _check_pulls(tractor: Tractor, sheet: DataSheet) -> None:
    rated, peak, drive = sheet.rated_drawbar_pull, sheet.peak_drawbar_pull, tractor.drive_unit
    if rated and peak and rated > peak:
        cure = f"must be at most {SHEET}.peak_drawbar_pull, {peak:g} N"
        refuse(f"{SHEET}.rated_drawbar_pull", rated, cure)
    name, pull = ("peak_drawbar_pull", peak) if peak else ("rated_drawbar_pull", rated)
    if pull is None:
        return
    needed = force_for_pull(tractor, pull) / 2
    for source, force in (("motor", stall_force(drive)), ("max_force", drive.max_force)):
        if force < (1 - ROUNDING) * needed:
            raise InputError(
                f"{DRIVE}.{source} gives {force:g} N a side at most, but {SHEET}.{name} "
                f"({pull:g}) takes {needed:g} N; change or remove one of the two"
            )

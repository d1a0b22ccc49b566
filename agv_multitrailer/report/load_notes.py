"""What is assumed of the loads, as sentences. Both assumptions can turn a failure into a pass."""

from __future__ import annotations

from ..analysis.assumptions import units_with_default_shape, units_with_secured_load
from ..scenario.schema.root import Scenario
from ..scenario.schema.vehicle import Package

MOST_NAMES = 4


def load_notes(scenario: Scenario) -> list[str]:
    notes = []
    if units := units_with_secured_load(scenario):
        notes.append(
            f"Packages with no deck_friction are taken to be secured (on {_listed(units)}): they "
            "never slide or fall. Give deck_friction to each package that is loose."
        )
    if units := units_with_default_shape(scenario):
        note = (
            f"The load on {_listed(units)} is taken to be a {Package.size[0]:g} m cube on the "
            "middle of the deck. A taller load can tip the unit over where this one does not. "
            "Give the real size and position in the unit's packages"
        )
        has_loading = any(stop.load for stop in scenario.stops)
        notes.append(note + ", with mass: 0 if it is empty until a stop" * has_loading + ".")
    return notes


def _listed(units: list[str]) -> str:
    more = len(units) - MOST_NAMES
    return ", ".join(units[:MOST_NAMES]) + f" and {more} more" * (more > 0)

"""Simulates an automated guided vehicle that tows a train of trailers.

The names in `__all__` are the public interface; the submodules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError
    from .scenario.load import load_scenario
    from .sensors.reading import Command, Reading
    from .simulation.api import Simulation, simulate

__all__ = ["Command", "InputError", "Reading", "Simulation", "load_scenario", "simulate"]

_HOMES = {
    "Command": ".sensors.reading",
    "InputError": ".errors",
    "Reading": ".sensors.reading",
    "Simulation": ".simulation.api",
    "load_scenario": ".scenario.load",
    "simulate": ".simulation.api",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and a refusal do not wait for numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

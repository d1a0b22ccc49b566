"""Simulates an automated guided vehicle that tows a train of trailers.

The names in `__all__` are the public interface; the submodules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import Simulation, simulate
    from .control.command import Command, VelocityCommand
    from .errors import InputError
    from .physics.events import Event
    from .scenario.load import load_scenario
    from .scenario.schema.root import Scenario
    from .sensors.reading import Reading
    from .simulation.readout.view import UnitState
    from .simulation.result import Result
    from .simulation.state import State

__all__ = [
    "Command",
    "Event",
    "InputError",
    "Reading",
    "Result",
    "Scenario",
    "Simulation",
    "State",
    "UnitState",
    "VelocityCommand",
    "load_scenario",
    "simulate",
]

_HOMES = {
    "Command": ".control.command",
    "Event": ".physics.events",
    "InputError": ".errors",
    "Reading": ".sensors.reading",
    "Result": ".simulation.result",
    "Scenario": ".scenario.schema.root",
    "Simulation": ".api",
    "State": ".simulation.state",
    "UnitState": ".simulation.readout.unit_state",
    "VelocityCommand": ".control.command",
    "load_scenario": ".scenario.load",
    "simulate": ".api",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and a refusal do not wait for numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

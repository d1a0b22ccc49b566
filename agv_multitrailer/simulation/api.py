"""The two ways to run a scenario from Python."""

from __future__ import annotations

import math

from ..errors import InputError
from ..interrupts import deferred_interrupts
from ..scenario.schema.root import Scenario
from ..sensors.reading import Command, Reading
from .engine import RUNNING, Engine, Folder
from .log import Event
from .result import Result


def simulate(scenario: Scenario, out: Folder = None, *, force: bool = False) -> Result:
    """Run a scenario with its own controller.

    With `out`, trace.csv and summary.json go to that folder; `force` replaces earlier ones.
    On Ctrl-C, what the run has is written before KeyboardInterrupt goes on.
    """
    with deferred_interrupts() as interrupted:
        result = Engine(scenario, out, force).drive_to_end(interrupted)
    if interrupted():
        raise KeyboardInterrupt
    return result


class Simulation:
    """A run that your own controller steps. `out` and `force` are as for `simulate`."""

    def __init__(self, scenario: Scenario, out: Folder = None, *, force: bool = False) -> None:
        self._engine = Engine(scenario, out, force)

    @property
    def outcome(self) -> str:
        """`running`, then as in summary.json."""
        return self._engine.outcome

    @property
    def reading(self) -> Reading:
        """What the sensors see now."""
        return self._engine.reading()

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._engine.events)

    def step(self, command: Command) -> Reading:
        """Hold a command for one step, within the drive's limits, and return the next reading."""
        if self.outcome != RUNNING:
            raise RuntimeError(f"the run has ended ({self.outcome}); step only while it is running")
        if not isinstance(command, Command):
            raise TypeError(f"a controller must give a Command, not {type(command).__name__}")
        if not all(
            map(math.isfinite, (command.left, command.right, command.brake, command.steering or 0))
        ):
            raise InputError(f"{command} must hold finite numbers; is the guide line lost?")
        self._engine.step(command)
        if self.outcome != RUNNING:
            self.finish()
        return self.reading

    def finish(self) -> Result:
        """The result. A run that is still going ends here, as `interrupted`."""
        return self._engine.finish()

"""The two ways to run a scenario from Python."""

from __future__ import annotations

import copy
import hashlib
import logging
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any

from .analysis.safety.safe_speed import start_run
from .control.command import Command, VelocityCommand
from .errors import InputError
from .inputs.fields import Choice, Number, without_numpy
from .interrupts import deferred_interrupts
from .output.folder import Folder, PathName, run_folder
from .physics.events import Event
from .scenario import train
from .scenario.input_files import input_files
from .scenario.schema.root import SPEED, Scenario
from .scenario.tour.makeup import whole_fleet
from .sensors.reading import Reading
from .simulation.readout.view import RUNNING, UnitState
from .simulation.result import Result
from .simulation.state import State

PAYLOAD = Number("kg", 0, 1e6)
FASTEST_TURN = 100.0  # rad/s
IGNORES_COMMANDS = (
    "model kinematic ignores commands, and follows the line at the scenario's speed; "
    "use model multibody to drive it"
)

logger = logging.getLogger(__name__)


def simulate(scenario: Scenario, out: PathName | None = None, *, force: bool = False) -> Result:
    """Run a scenario with its own controller.

    With `out`, trace.csv and summary.json go to that folder; `force` replaces earlier ones.
    On Ctrl-C, what the run has is written before KeyboardInterrupt goes on.
    """
    with (
        deferred_interrupts() as interrupted,
        _claim(scenario, out, force) or nullcontext() as folder,
    ):
        result = start_run(scenario, out=folder).drive_to_end(interrupted)
    if interrupted():
        raise KeyboardInterrupt
    return result


def _claim(scenario: Scenario, out: PathName | None, force: bool) -> Folder | None:
    if not isinstance(scenario, Scenario):
        raise TypeError(f"expected what load_scenario returns, not {type(scenario).__name__}")
    return None if out is None else run_folder(out, force, input_files(scenario))


def _file_digests(scenario: Scenario) -> dict[str, bytes]:
    """A scenario holds only its files' names, but a state belongs to one route and one map."""
    digests = {}
    for name in input_files(scenario):
        with suppress(OSError):  # it was there a moment ago, when the run was built
            digests[name] = hashlib.sha256(Path(name).read_bytes()).digest()
    return digests


class Simulation:
    """A run that your own controller steps. `out` and `force` are as for `simulate`.

    Without `out`, a copy or a pickle of it is a twin that goes on exactly alike.
    """

    def __init__(
        self, scenario: Scenario, out: PathName | None = None, *, force: bool = False
    ) -> None:
        self._folder = _claim(scenario, out, force)
        with ExitStack() as on_failure:
            on_failure.enter_context(self._folder or nullcontext())
            self._engine = start_run(scenario, out=self._folder)
            self._file_digests = _file_digests(scenario)
            on_failure.pop_all()

    @property
    def outcome(self) -> str:
        """`running`, then as in summary.json."""
        return self._engine.outcome

    @property
    def reading(self) -> Reading:
        """What the sensors see now."""
        return self._engine.reading()

    @property
    def units(self) -> dict[str, UnitState]:
        """Each unit's true pose, speed and margins now, under its name in the trace."""
        names = (link.name for link in self._engine.links)
        return dict(zip(names, self._engine.units(), strict=True))

    @property
    def footprint(self) -> list[tuple[float, float]]:
        """The corners of the whole train's outline now, anticlockwise, in the map."""
        from .analysis.footprint import Footprint  # shapely is slow to import

        consist, units = self._engine.consist, self._engine.units()
        outline = Footprint(consist.links).outline([units[body] for body in consist.bodies])
        return [(x, y) for x, y in outline.tolist()]

    @property
    def events(self) -> tuple[Event, ...]:
        return self._engine.events

    def step(self, command: Command | VelocityCommand) -> Reading:
        """Hold a command for one step, within the drive's limits, and return the next reading."""
        engine = self._engine
        self._require_running("step")
        if self._folder:
            self._folder.check_held()
        if engine.scenario.model == "kinematic" and engine.time == 0:
            logger.warning(IGNORES_COMMANDS)
        if isinstance(command, Command):
            if not (
                isfinite(command.left)
                and isfinite(command.right)
                and isfinite(command.brake)
                and isfinite(command.steering or 0)
            ):
                raise InputError(f"{command} must hold finite numbers; is the guide line lost?")
            engine.hold(command)
        elif isinstance(command, VelocityCommand):
            if not (abs(command.speed) <= SPEED.high and abs(command.yaw_rate) <= FASTEST_TURN):
                raise InputError(
                    f"{command} must hold finite numbers, within {SPEED.high:g} m/s and "
                    f"{FASTEST_TURN:g} rad/s"
                )
            engine.hold_velocity(command)
        else:
            kind = type(command).__name__
            raise TypeError(f"a controller must give a Command, not {kind}; or a VelocityCommand")
        reading = engine.step_and_read()
        if engine.outcome != RUNNING:
            self.finish()
        return reading

    def set_payload(self, unit: str, mass: float) -> None:
        """From the next step, carry this many kg on the middle of the unit's deck.

        It replaces the last such payload; the scenario's own packages stay.
        """
        self._require_running("set a payload")
        unit = Choice(*train.unit_names(whole_fleet(self._engine.scenario))[1:]).read(unit, "unit")
        mass = PAYLOAD.read(without_numpy(mass), f"the payload of {unit}")
        self._engine.set_payload(unit, mass)

    def get_state(self) -> State:
        """A snapshot of the run, for `set_state`."""
        return replace(self._engine.get_state(), _file_digests=self._file_digests)

    def set_state(self, state: State) -> Reading:
        """Go to a snapshot of any run of this scenario: its time, events and trace too."""
        self._require_no_folder("go to another state")
        if not isinstance(state, State):
            raise TypeError(f"expected what get_state returns, not {type(state).__name__}")
        theirs, ours = vars(state._scenario), vars(self._engine.scenario)
        if differing := [key for key in ours if theirs[key] != ours[key]]:
            raise InputError(
                f"that state is of another scenario: they differ in {', '.join(differing)}"
            )
        for name, digest in self._file_digests.items():
            if state._file_digests.get(name) != digest:
                raise InputError(f"that state is of another scenario: {name} has changed")
        self._engine.set_state(state)
        return self.reading

    def reset(self) -> Reading:
        """Go back to the start, with the same noise to come."""
        self._require_no_folder("be reset")
        self._engine.set_state(self._engine.first_state)
        return self.reading

    def finish(self) -> Result:
        """The result. A run that is still going ends here, as `interrupted`."""
        with self._folder or nullcontext():
            return self._engine.finish()

    def __getstate__(self) -> dict[str, Any]:
        self._require_no_folder("be copied or pickled")
        return vars(self)

    def __copy__(self) -> Simulation:
        return copy.deepcopy(self)  # two that shared one run would step each other

    def _require_running(self, action: str) -> None:
        if self._engine.outcome != RUNNING:
            raise RuntimeError(f"the run has ended ({self.outcome}); {action} only while it runs")

    def _require_no_folder(self, action: str) -> None:
        if self._folder:
            raise InputError(
                f"a Simulation with `out` cannot {action}, because its trace is already in that "
                "folder; leave out `out`"
            )

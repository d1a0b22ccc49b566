"""A snapshot of a run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..physics.events import Event
from ..scenario.schema.root import Scenario
from .log import LogHistory
from .rows import History
from .tables import RunState
from .tour.state import Tour


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """All that a run has become by one instant, from `Simulation.get_state`. It never changes."""

    outcome: str
    _scenario: Scenario
    _tables: RunState
    _events: tuple[Event, ...]
    _trace: History
    _log: LogHistory
    _tour: Tour
    _file_digests: Mapping[str, bytes] = field(default_factory=dict)  # of what the scenario names

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._tables.reading.time

    def __repr__(self) -> str:
        return f"<State at {self.time:g} s, {self.outcome}>"

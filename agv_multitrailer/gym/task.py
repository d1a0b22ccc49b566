"""What the single and the vector environment share: their arguments, spaces and trains."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium.spaces import Box

from ..errors import InputError
from ..inputs.fields import Choice, Number, show, without_numpy
from ..scenario.load import Source
from ..scenario.schema.root import MAX_STEPS, Scenario
from .batch.observation import observation_limits
from .batch.trains import Trains
from .scenarios import Scenarios, Vary

ACTION = Choice("forces", "velocity")
STEPS = Number("", 1, MAX_STEPS, whole=True)


class Task:
    def __init__(
        self,
        count: int,
        most_actions: int | None,
        /,
        scenario: Source | Scenario = "lap",
        action: str = "forces",
        action_repeat: int = 1,
        vary: Vary | None = None,
        render_mode: None = None,
    ) -> None:
        """For this many trains. The keywords are those of `gymnasium.make`."""
        if render_mode is not None:  # a TypeError, as from any environment without this keyword
            raise TypeError(f"render_mode is {show(render_mode)}, but this draws no pictures")
        most_actions = MAX_STEPS + 1 if most_actions is None else _steps(most_actions)
        options = {
            "takes_velocity": ACTION.read(action, "action") == "velocity",
            "action_repeat": _steps(action_repeat, "action_repeat"),
            "most_actions": most_actions,
        }
        scenarios = Scenarios(scenario, vary)
        options["action_size"] = size = 3 if scenarios.has_steering and action == "forces" else 2
        limits = observation_limits(scenarios.most_trailers)
        bounds = np.array([*limits.values()], np.float32)
        self.observation_names = tuple(limits)
        self.observation_space, self.action_space = Box(-bounds, bounds), Box(-1.0, 1.0, (size,))
        self._is_varied = scenarios.is_varied
        self.trains = Trains(count, options, bounds.tolist(), scenarios.course, self._is_varied)

    def reset(self, index: int, generator: np.random.Generator | None) -> dict[str, Any]:
        """A generator seeds all the train's episodes from this one on. Gives the info."""
        self.trains.begin(index, int(generator.integers(2**32)) if generator else None)
        return self.first_info(index)

    def first_info(self, index: int) -> dict[str, Any]:
        return {"scenario": self.trains.course(index).scenario} if self._is_varied else {}


def checked_actions(given: Any, shape: tuple[int, ...]) -> Any:
    try:
        actions = np.asarray(given, float)
    except (TypeError, ValueError):
        raise InputError(f"an action must be numbers, in an array of shape {shape}") from None
    if actions.shape != shape:
        raise InputError(f"the action has shape {actions.shape}; it must have shape {shape}")
    if np.count_nonzero(np.isfinite(actions)) < actions.size:
        place = np.argwhere(~np.isfinite(actions))[0].tolist()
        raise InputError(f"action{place} is {actions[tuple(place)]}; it must be a finite number")
    return actions


def refuse_options(options: dict[str, Any] | None, *known: str) -> None:
    if unknown := [name for name in options or () if name not in known]:
        raise InputError(f"reset has no option {show(unknown[0])}; `vary` changes the scenario")


def _steps(value: Any, name: str = "max_episode_steps") -> int:
    return int(STEPS.read(without_numpy(value), name))
